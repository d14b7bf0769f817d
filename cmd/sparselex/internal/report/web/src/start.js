import { parseAddress, positiveOr } from "./address.js";
import { atomView } from "./atom-view.js";
import { byId } from "./dom.js";
import { connectLegends, labelCells } from "./figures.js";
import { featuredView, listView } from "./list-view.js";
import { Model } from "./model.js";
import { SearchBox } from "./search-box.js";
import { wordView } from "./word-view.js";

/**
 * Returns the view that an address names, or undefined for the overview.
 * @param {Model} model
 * @param {URLSearchParams} address
 */
function viewAt(model, address) {
  const [word, atom, order] = ["word", "atom", "atoms"].map((key) => address.get(key));
  if (word) return wordView(model, word);
  if (atom !== null) return atomView(model, atom, positiveOr(address.get("words"), Math.max(model.top, 12)));
  if (order !== null) return listView(model, order, positiveOr(address.get("page"), 1));
  return undefined;
}

/**
 * @param {Model} model
 * @returns {HTMLElement} where reading starts
 */
function render(model) {
  const address = parseAddress(location.hash);
  const view = viewAt(model, address);
  const { title, content } = view ?? featuredView(model);
  for (const section of document.querySelectorAll(".overview")) section.toggleAttribute("hidden", view !== undefined);
  byId("view").replaceChildren(...content.filter((child) => child instanceof Node));
  document.title = `${title ? `${title} · ` : ""}${model.name}: sparselex report`;
  if (!view && address.has("figures")) return byId("figures");
  return byId(view ? "view" : "introduction").querySelector("h1") ?? byId("view");
}

/** Views are drawn after the browser has tried to restore the scroll, so each entry of the history keeps its own. */
function rememberScroll() {
  history.replaceState({ scroll: scrollY }, "");
}

/** @param {HTMLElement} beginning */
function restoreScroll(beginning) {
  scrollTo(0, history.state?.scroll ?? 0);
  if (!history.state && beginning.id === "figures") beginning.scrollIntoView();
}

/** @param {PageData | null} data null for a model without codes */
export function start(data) {
  connectLegends();
  labelCells();
  if (!data) return;
  const model = new Model(data);
  const search = new SearchBox(model);
  history.scrollRestoration = "manual";
  restoreScroll(render(model));

  let settling = 0;
  addEventListener("scroll", () => {
    clearTimeout(settling);
    settling = setTimeout(rememberScroll, 200);
  });
  addEventListener("hashchange", () => {
    clearTimeout(settling);
    search.reset();
    const beginning = render(model);
    beginning.focus({ preventScroll: true });
    restoreScroll(beginning);
  });
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    rememberScroll();
    if (link.hash === "#figures" && location.hash === link.hash) byId("figures").scrollIntoView();
    if (!link.hasAttribute("data-stay")) return;
    // A longer list is the same view, so it takes no step in the history and keeps the reader's place.
    event.preventDefault();
    history.replaceState(history.state, "", link.hash);
    const beginning = render(model);
    (document.getElementById(link.id) ?? beginning).focus({ preventScroll: true });
    restoreScroll(beginning);
  });
}
