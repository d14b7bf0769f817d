/** @import { Model } from "./model.js" */
/** @import { View } from "./parts.js" */
import { element } from "./dom.js";
import { atomCard, counted, heading, note } from "./parts.js";

const atomsEachPage = 48;

/** @type {[string, {label: string, key: (atom: {coherence: number, uses: number}) => number}][]} */
const atomOrders = [
  ["coherence", { label: "Most coherent", key: ({ coherence }) => -coherence }],
  ["use", { label: "Most used", key: ({ uses }) => -uses }],
  ["number", { label: "By number", key: () => 0 }],
];

/** @param {Model} model */
function coherenceNote(model) {
  const pairs = model.languages.length > 1 ? "in different languages" : "taken in pairs";
  return `Coherence is the mean cosine between the codes of an atom's five top words, ${pairs}. Missing words count as 0.`;
}

/**
 * @param {Model} model
 * @param {number[]} atoms
 */
function atomGrid(model, atoms) {
  const cards = atoms.map((atom) => {
    const { coherence, uses } = model.atoms[atom];
    return atomCard(model, atom, [note(`coherence ${coherence.toFixed(2)} · ${counted(uses, "word")}`)]);
  });
  return element("div", { class: "cards" }, cards);
}

/**
 * Stands between the introduction and the figures.
 * @param {Model} model
 * @returns {View}
 */
export function featuredView(model) {
  return {
    title: "",
    content: [
      element("h2", {}, model.languages.length > 1 ? "Atoms that are coherent across languages" : "Coherent atoms"),
      note(
        model.featured.length > 0
          ? `${coherenceNote(model)} These are among the best, not typical.`
          : "Every code is empty. Try a smaller λ.",
      ),
      atomGrid(model, model.featured),
      element("a", { href: "#atoms", class: "action" }, `All ${counted(model.atoms.length, "atom")}`),
    ],
  };
}

/**
 * @param {Model} model
 * @param {string} orderName
 * @param {number} wantedPage from 1
 * @returns {View}
 */
export function listView(model, orderName, wantedPage) {
  const [name, { key }] = atomOrders.find(([candidate]) => candidate === orderName) ?? atomOrders[0];
  const pages = Math.ceil(model.atoms.length / atomsEachPage);
  const page = Math.min(wantedPage, pages);
  const sorted = [...model.atoms.keys()].sort((a, b) => key(model.atoms[a]) - key(model.atoms[b]));
  const tabs = atomOrders.map(([other, { label }]) =>
    element("a", { href: `#atoms=${other}`, class: "action", "aria-current": String(other === name) }, label),
  );
  /** @type {(to: number, label: string) => HTMLElement | false} */
  const turn = (to, label) =>
    to >= 1 && to <= pages && element("a", { href: `#atoms=${name}&page=${to}`, class: "action" }, label);
  return {
    title: `Atoms, page ${page}`,
    content: [
      heading(`All ${counted(model.atoms.length, "atom")}`),
      note(coherenceNote(model)),
      element("nav", { "aria-label": "Order" }, tabs),
      atomGrid(model, sorted.slice((page - 1) * atomsEachPage, page * atomsEachPage)),
      element("nav", { "aria-label": "Pages" }, turn(page - 1, "Previous"), `Page ${page} of ${pages}`, turn(page + 1, "Next")),
    ],
  };
}
