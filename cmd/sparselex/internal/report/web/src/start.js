import { parseAddress, positiveOr } from "./address.js";
import { atomView } from "./atom-view.js";
import { byId } from "./dom.js";
import { connectCharts, labelCells } from "./figures.js";
import { exampleLink, featuredView, listView } from "./list-view.js";
import { loadModel, model } from "./model.js";
import { pairView } from "./pair-view.js";
import { PlaceKeeper } from "./place.js";
import { SearchBox } from "./search-box.js";
import { wordView } from "./word-view.js";

/**
 * Returns the view that an address names, or undefined for the overview.
 * @param {Map<string, string>} address
 */
function viewAt(address) {
  const [atom, order] = [address.get("atom"), address.get("atoms")];
  const terms = ["word", "with"].flatMap((key) => address.get(key) || []);
  if (atom !== undefined) return atomView(atom, terms, positiveOr(address.get("words"), Math.max(model.top, 12)));
  if (terms.length > 0) return terms.length > 1 ? pairView(terms) : wordView(terms[0]);
  if (order !== undefined) return listView(order, positiveOr(address.get("page"), 1));
  return undefined;
}

/** @returns {HTMLElement} where reading starts */
function render() {
  const address = parseAddress(location.hash);
  const view = viewAt(address);
  const { title, content } = view ?? featuredView();
  for (const section of document.querySelectorAll(".overview")) section.toggleAttribute("hidden", view !== undefined);
  byId("view").replaceChildren(...content.filter((child) => child instanceof Node));
  document.title = `${title ? `${title} · ` : ""}${model.name}: sparselex report`;
  if (!view && address.has("figures")) return byId("figures");
  return byId(view ? "view" : "introduction").querySelector("h1") ?? byId("view");
}

/**
 * Moves among the links of a card, most of which the Tab key passes over.
 * @param {KeyboardEvent} event
 */
function stepByArrow(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || event.altKey || event.metaKey || !(event.target instanceof HTMLElement)) return;
  const links = event.target.closest("[data-arrows]")?.querySelectorAll(":is(a, button):not([hidden] *)") ?? [];
  const next = links[[...links].indexOf(event.target) + step];
  if (next instanceof HTMLElement) next.focus();
}

/** @param {PageData | null} data null for a model without codes */
export function start(data) {
  connectCharts();
  labelCells();
  if (!data) return;
  loadModel(data);
  const search = new SearchBox();
  const place = new PlaceKeeper();
  byId("example").append(...exampleLink());
  place.restore(render(), true);

  addEventListener("hashchange", () => {
    search.reset();
    place.restore(render(), false);
  });
  document.addEventListener("keydown", stepByArrow);
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (link.hash === "#figures" && location.hash === link.hash) byId("figures").scrollIntoView();
    if (!link.hasAttribute("data-stay")) return;
    // A longer list is the same view, so it takes no step in the history and keeps the reader's place.
    event.preventDefault();
    history.replaceState(history.state, "", link.hash);
    place.restore(render(), false);
  });
}
