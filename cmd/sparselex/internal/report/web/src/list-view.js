import { wordAddress } from "./address.js";
import { atomCard } from "./atom-card.js";
import { element } from "./dom.js";
import { model } from "./model.js";
import { counted, heading, note, termOf, wordName } from "./parts.js";

const atomsEachPage = 48;

/** @type {[string, {label: string, key: (atom: {coherence: number, uses: number}) => number}][]} */
const atomOrders = [
  ["coherence", { label: "Most coherent", key: ({ coherence }) => -coherence }],
  ["use", { label: "Most used", key: ({ uses }) => -uses }],
  ["number", { label: "By number", key: () => 0 }],
];

function coherenceNote() {
  const pairs = model.languages.length > 1 ? "in different languages" : "taken in pairs";
  const scale = `Higher is better, up to 1, and the median atom has ${model.medianCoherence().toFixed(2)}.`;
  return `Coherence says how alike an atom's five top words are: it is the mean cosine of their codes, ${pairs}. ${scale}`;
}

/** @param {number[]} atoms */
function atomGrid(atoms) {
  const cards = atoms.map((atom) => {
    const { coherence, uses } = model.atoms[atom];
    return atomCard(atom, [note(`coherence ${coherence.toFixed(2)} · ${counted(uses, "word")}`)]);
  });
  return element("div", { class: "cards" }, cards);
}

/** Offers a first pair to compare: the most frequent top word of the featured atoms, and its nearest word of the source. */
export function exampleLink() {
  const [source, language = source] = model.languages;
  const index = Math.min(...model.featured.flatMap((atom) => language.topWords(atom, false).map((hit) => hit.index)));
  if (index >= language.coded) return [];
  return source.nearest(language.code(index), 1, language === source ? index : -1).map((nearest) => {
    const words = [
      { language, index },
      { language: source, index: nearest },
    ];
    const href = wordAddress(...words.map(termOf));
    const [first, second] = words.map((word) => [language !== source && `${word.language.title} `, wordName(word)]);
    return element("a", { class: "action", href }, "See why ", first, " is near ", second);
  });
}

/**
 * Stands between the introduction and the figures.
 * @returns {View}
 */
export function featuredView() {
  return {
    title: "",
    content: [
      element("h2", {}, model.languages.length > 1 ? "Atoms that are coherent across languages" : "Coherent atoms"),
      note(
        model.featured.length > 0
          ? `${coherenceNote()} These are among the best, not typical.`
          : "Every code is empty. Try a smaller λ.",
      ),
      atomGrid(model.featured),
      element("a", { href: "#atoms", class: "action" }, `All ${counted(model.atoms.length, "atom")}`),
    ],
  };
}

/**
 * @param {string} orderName
 * @param {number} wantedPage from 1
 * @returns {View}
 */
export function listView(orderName, wantedPage) {
  const [name, { key }] = atomOrders.find(([candidate]) => candidate === orderName) ?? atomOrders[0];
  const pages = Math.ceil(model.atoms.length / atomsEachPage);
  const page = Math.min(wantedPage, pages);
  const sorted = [...model.atoms.keys()].sort((a, b) => key(model.atoms[a]) - key(model.atoms[b]));
  const tabs = atomOrders.map(([other, { label }]) =>
    element("a", { href: `#atoms=${other}`, id: `by-${other}`, class: "action", "aria-current": String(other === name) }, label),
  );
  /** @type {(to: number, label: string) => HTMLElement | false} */
  const turn = (to, label) =>
    to >= 1 &&
    to <= pages &&
    element("a", { href: `#atoms=${name}&page=${to}`, id: label.toLowerCase(), class: "action" }, label);
  const pager = element(
    "nav",
    { "aria-label": "Pages" },
    turn(page - 1, "Previous"),
    element("h2", {}, `Page ${page} of ${pages}`),
    turn(page + 1, "Next"),
  );
  return {
    title: `Atoms, page ${page}`,
    content: [
      heading(`All ${counted(model.atoms.length, "atom")}`),
      note(coherenceNote()),
      element("nav", { "aria-label": "Order" }, tabs),
      element("div", { class: "paged" }, pager, atomGrid(sorted.slice((page - 1) * atomsEachPage, page * atomsEachPage))),
    ],
  };
}
