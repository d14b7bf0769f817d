/** Lets each entry of a chart's legend single out its line. */
export function connectLegends() {
  for (const plot of document.querySelectorAll(".plot")) {
    const buttons = [...plot.querySelectorAll("button")];
    for (const button of buttons) {
      button.addEventListener("click", () => {
        button.setAttribute("aria-pressed", String(button.getAttribute("aria-pressed") !== "true"));
        const chosen = buttons
          .filter((other) => other.getAttribute("aria-pressed") === "true")
          .map((other) => other.dataset.line);
        for (const line of plot.querySelectorAll(".plot-area [data-line]")) {
          line.classList.toggle("faded", chosen.length > 0 && !chosen.includes(line.getAttribute("data-line") ?? ""));
        }
      });
    }
  }
}

/** Gives each cell its column's heading, which a narrow screen shows beside it. */
export function labelCells() {
  for (const table of document.querySelectorAll("table")) {
    for (const cell of table.querySelectorAll("td"))
      cell.dataset.heading = table.rows[0].cells[cell.cellIndex].textContent.trim();
    table.classList.add("labelled");
  }
}
