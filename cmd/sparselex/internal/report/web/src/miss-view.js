import { atomCard } from "./atom-card.js";
import { element } from "./dom.js";
import { closeness, matchAtoms, matchWords } from "./match.js";
import { model } from "./model.js";
import { codedWords, command, heading, languageTag, note, wordLink } from "./parts.js";

/** @param {string} word */
function inQuotes(word) {
  return ["“", element("bdi", {}, word), "”"];
}

/**
 * Says why a word that was asked for is not here.
 * @param {string} term
 */
export function missReason(term) {
  const { language, word } = model.parseTerm(term);
  const named = model.languages.length > 1 ? language : undefined;
  const partial = (language ? [language] : model.languages).find(({ coded, total }) => coded < total);
  if (partial) {
    const held = `the codes of only the ${codedWords(partial)}`;
    const choice = language ? "" : `, with its language in place of ${partial.name}`;
    const ask = command("atoms", `${partial.name}:${word}`);
    return [...inQuotes(word), ` is not in this page, which holds ${held}. To ask the whole model, run this${choice}: `, ask];
  }
  const prefixed = !language && /^[\w-]+:./.test(term);
  return [
    "The model has no word ",
    ...inQuotes(word),
    named ? ` in ${named.title}.` : ".",
    prefixed && ` Its languages are ${model.languages.map(({ name }) => name).join(", ")}.`,
  ];
}

/**
 * Reports whether the best matches are longer labels that hold the text, such as tokens in context. Finding those is no miss.
 * @param {{best: number}[]} found
 */
export function isInLabels(found) {
  return !model.ranked && found[0]?.best === closeness.amongOthers;
}

/**
 * Serves a word that is not in the page, or that was named without its language.
 * @param {string} term
 * @param {(term: string) => string} addressOf where choosing another word leads
 * @returns {View}
 */
export function missView(term, addressOf) {
  const { language: named, word } = model.parseTerm(term);
  const limit = model.languages.length > 1 ? 12 : 100;
  const found = matchWords(model.languages, word, limit);
  const rows = found.map(({ language, indices }) => {
    const links = indices.flatMap((index) => {
      const link = wordLink({ language, index });
      link.setAttribute("href", addressOf(language.term(index)));
      return [link, " "];
    });
    return element("div", {}, element("dt", {}, languageTag(language)), element("dd", {}, links));
  });
  const offers =
    rows.length > 0 && element("div", { class: isInLabels(found) ? "card one-a-line" : "card" }, element("dl", {}, rows));
  if (!named && model.languages.some((language) => language.find(word) >= 0)) {
    return { title: term, content: [heading("Which ", ...inQuotes(word), "?"), note("The address names no language."), offers] };
  }
  if (isInLabels(found)) {
    const scope = `No label${model.complete ? "" : " in this page"} is exactly that. Up to ${limit} are shown.`;
    return { title: term, content: [heading("Labels that hold ", ...inQuotes(word)), note(scope), offers] };
  }
  const atoms = matchAtoms(term, 6).map((atom) => atomCard(atom, []));
  return {
    title: term,
    content: [
      heading("Word not found"),
      element("p", { class: "lead" }, missReason(term)),
      offers && element("h2", {}, "Words that are spelled like it"),
      offers,
      atoms.length > 0 && element("h2", {}, "Atoms that are named like it"),
      element("div", { class: "cards" }, atoms),
    ],
  };
}
