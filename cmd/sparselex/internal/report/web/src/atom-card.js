import { atomAddress } from "./address.js";
import { element } from "./dom.js";
import { model } from "./model.js";
import { bar, languageTag, note, significant, termOf, wordLink, wordText } from "./parts.js";

/** @param {number} atom */
export function atomLabel(atom) {
  const name = model.atoms[atom].name;
  return [`Atom ${atom}`, name && " ", name && element("bdi", { class: "atom-name" }, name)];
}

/**
 * Returns an atom's name, or else its first top word, as a reminder of what it stands for.
 * @param {number} atom
 * @param {boolean} negative
 */
export function atomHint(atom, negative) {
  const language = model.languages.find((candidate) => candidate.topWords(atom, negative).length > 0);
  return model.atoms[atom].name ?? (language && wordText({ language, index: language.topWords(atom, negative)[0].index }));
}

/**
 * Shows an atom through its top words. It is one stop for the Tab key, and the arrow keys go on to its words.
 * @param {number} atom
 * @param {Child[]} figures what stands beside its title
 * @param {{negative?: boolean, marked?: Word[], languages?: Language[]}} [options] which end; words to mark, here and in its own view
 */
export function atomCard(atom, figures, { negative, marked = [], languages = model.languages } = {}) {
  negative ??= model.languages.every((language) => language.topWords(atom, false).length === 0) && model.atoms[atom].uses > 0;
  const rows = languages.map((language) => {
    const links = language.topWords(atom, negative).flatMap(({ index }) => {
      const link = wordLink({ language, index }, marked);
      link.tabIndex = -1;
      return [link, " "];
    });
    return element("div", {}, element("dt", {}, languageTag(language)), element("dd", {}, links.length ? links : "–"));
  });
  const title = element("h3", {}, element("a", { href: atomAddress(atom, marked.map(termOf)) }, atomLabel(atom)));
  return element(
    "article",
    { class: "card", "data-atom": String(atom), "data-arrows": "" },
    element("div", { class: "card-head" }, title, figures, negative && note("The words of its negative end")),
    element("dl", {}, rows),
  );
}

/**
 * Shows an atom with its weight in a word.
 * @param {Word} word
 * @param {Code[number]} entry
 * @param {number} heaviest the weight that fills a bar
 * @param {Language[]} [languages]
 */
export function weightedCard(word, { atom, weight }, heaviest, languages) {
  const figures = [bar(weight / Math.abs(heaviest)), element("span", { class: "weight" }, significant(weight))];
  return atomCard(atom, figures, { negative: weight < 0, marked: [word], languages });
}
