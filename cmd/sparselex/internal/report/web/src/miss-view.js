/** @import { Language } from "./language.js" */
/** @import { Model } from "./model.js" */
/** @import { View } from "./parts.js" */
import { element } from "./dom.js";
import { matchWords } from "./match.js";
import {
  atomCard,
  codedWords,
  command,
  heading,
  languageTag,
  note,
  weightText,
  wordHeading,
  wordLink,
  wordPlace,
} from "./parts.js";

/**
 * Says why a word that was asked for is not here.
 * @param {Model} model
 * @param {string} term
 */
export function missReason(model, term) {
  const { language, word } = model.parseTerm(term);
  const quoted = ["“", element("bdi", {}, word), "”"];
  const partial = (language ? [language] : model.languages).find(({ coded, total }) => coded < total);
  if (partial) {
    const held = `the codes of only the ${codedWords(model, partial)} of ${language?.name ?? "a language"}`;
    const choice = language ? "" : `, with its language in place of ${partial.name}`;
    const ask = command(model, "atoms", `${partial.name}:${word}`);
    return [...quoted, ` is not in this page, which holds ${held}. To ask the whole model, run this${choice}: `, ask];
  }
  const names = model.languages.map(({ name }) => name).join(", ");
  const prefixed = !language && /^[\w-]+:./.test(term);
  const where = language ? ` in ${language.name}` : "";
  return [
    `The model has no word `,
    ...quoted,
    `${where}. `,
    prefixed ? `Its languages are ${names}.` : "All its words are in this page.",
  ];
}

/**
 * Serves a word that is not in the page, or that was named without its language.
 * @param {Model} model
 * @param {string} term
 * @returns {View}
 */
export function missView(model, term) {
  const { language: named, word } = model.parseTerm(term);
  const ambiguous = !named && model.languages.some((language) => language.find(word) >= 0);
  const rows = matchWords(model.languages, word, 8).map(({ language, indices }) => {
    const links = indices.flatMap((index) => [wordLink(language, index), " "]);
    return element("div", {}, element("dt", {}, languageTag(language)), element("dd", {}, links));
  });
  return {
    title: term,
    content: [
      heading(element("bdi", {}, word), " ", named && languageTag(named)),
      element("p", {}, ambiguous ? "The address names no language. Choose one:" : missReason(model, term)),
      rows.length > 0 &&
        element("div", { class: "card" }, element("h2", {}, "Words that are spelled like it"), element("dl", {}, rows)),
    ],
  };
}

/**
 * Serves a top word whose code was left out.
 * @param {Model} model
 * @param {Language} language
 * @param {number} index
 * @returns {View}
 */
export function rareWordView(model, language, index) {
  const term = language.term(index);
  const cards = model.atoms
    .flatMap((_, atom) =>
      [...language.topWords(atom, false), ...language.topWords(atom, true)]
        .filter((hit) => hit.index === index)
        .map(({ value }) => ({ atom, weight: value })),
    )
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
    .map(({ atom, weight }) => {
      const figure = element("span", { class: "weight" }, weightText(language, weight));
      return atomCard(model, atom, [figure], { negative: weight < 0, current: { language, index } });
    });
  const held = `only the ${codedWords(model, language)} of ${language.name}`;
  return {
    title: term,
    content: [
      wordHeading(language, index),
      note(wordPlace(model, language, index)),
      element(
        "p",
        { class: "warning" },
        `Its code is not in this page, which holds those of ${held}. For all its atoms, run `,
        command(model, "atoms", term),
      ),
      element("h2", {}, "The atoms that have it among their top words"),
      element("div", { class: "cards" }, cards),
    ],
  };
}
