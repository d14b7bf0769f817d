/** @import { Child } from "./dom.js" */
/** @import { Language } from "./language.js" */
/** @import { Model } from "./model.js" */
import { atomAddress, wordAddress } from "./address.js";
import { element } from "./dom.js";

/** @typedef {{title: string, content: Child[]}} View */

const countFormat = new Intl.NumberFormat("en");

/**
 * @param {number} count
 * @param {string} [noun] in the singular
 */
export function counted(count, noun) {
  return countFormat.format(count) + (noun ? ` ${noun}${count === 1 ? "" : "s"}` : "");
}

/**
 * @param {Language} language
 * @param {number} weight
 */
export function weightText(language, weight) {
  return language.decimals >= 0 && language.decimals <= 6 ? weight.toFixed(language.decimals) : weight.toExponential(2);
}

/** @param {Child[]} children */
export function heading(...children) {
  return element("h1", { tabindex: "-1" }, children);
}

/** @param {(Child | Child[])[]} children */
export function note(...children) {
  return element("p", { class: "note" }, ...children);
}

/** @param {Language} language */
export function languageTag(language) {
  return element("span", { class: "language" }, language.name);
}

/**
 * Shows a word, in quotes if its ends could not be seen otherwise, and with its count if it has come before.
 * @param {Language} language
 * @param {number} index
 * @returns {Child[]}
 */
export function wordText(language, index) {
  const { text, count } = language.label(index);
  /** @param {string} sign */
  const mark = (sign) => element("span", { class: "mark" }, sign);
  const isOpen = /^\s|\s$|^\p{Cf}*$/u.test(text);
  return [isOpen && mark('"'), text, isOpen && mark('"'), count > 1 && mark(`#${count}`)];
}

/**
 * @param {Language} language
 * @param {number} index
 */
export function wordLink(language, index) {
  const link = element("a", { class: "word", dir: "auto", href: wordAddress(language.term(index)) }, wordText(language, index));
  link.classList.toggle("rare", index >= language.coded);
  link.classList.toggle("phrase", /\S\s+\S/.test(language.label(index).text));
  return link;
}

/**
 * @param {Language} language
 * @param {number} index
 */
export function wordHeading(language, index) {
  return heading(element("bdi", {}, wordText(language, index)), " ", languageTag(language));
}

/**
 * @param {Model} model
 * @param {Language} language
 * @param {number} index
 */
export function wordPlace(model, language, index) {
  const rank = language.rank(index);
  return model.ranked
    ? `rank ${counted(rank)} of ${counted(language.total, "word")}`
    : `row ${rank - 1} of ${counted(language.total)}, counting from 0`;
}

/**
 * Describes the words whose codes are in the page.
 * @param {Model} model
 * @param {Language} language
 */
export function codedWords(model, language) {
  return model.ranked ? `${counted(language.coded)} most frequent words` : `first ${counted(language.coded, "word")}`;
}

/**
 * @param {Model} model
 * @param {number} atom
 */
export function atomLabel(model, atom) {
  const name = model.atoms[atom].name;
  return [`Atom ${atom}`, name && " ", name && element("bdi", { class: "atom-name" }, name)];
}

/** @param {number} share from -1 to 1 */
export function bar(share) {
  const fill = element("span", { class: share < 0 ? "negative" : "", style: `width:${(100 * Math.abs(share)).toFixed(1)}%` });
  return element("span", { class: "bar", "aria-hidden": "true" }, fill);
}

/**
 * Shows an atom through its top words in every language.
 * @param {Model} model
 * @param {number} atom
 * @param {Child[]} figures what stands beside its title
 * @param {{negative?: boolean, current?: {language: Language, index: number}}} [options] which end, and a word to mark
 */
export function atomCard(model, atom, figures, { negative, current } = {}) {
  negative ??= model.languages.every((language) => language.topWords(atom, false).length === 0) && model.atoms[atom].uses > 0;
  const rows = model.languages.map((language) => {
    const links = language.topWords(atom, negative).flatMap(({ index }) => {
      const link = wordLink(language, index);
      if (language === current?.language && index === current.index) link.setAttribute("aria-current", "true");
      return [link, " "];
    });
    return element("div", {}, element("dt", {}, languageTag(language)), element("dd", {}, links.length ? links : "–"));
  });
  const title = element("h3", {}, element("a", { href: atomAddress(atom) }, atomLabel(model, atom)));
  return element(
    "article",
    { class: "card", "data-atom": String(atom) },
    element("div", { class: "card-head" }, title, figures),
    negative && note("The words of its negative end"),
    element("dl", {}, rows),
  );
}

/**
 * Writes a command on the model, quoted for a shell.
 * @param {Model} model
 * @param {string} name
 * @param {string[]} rest
 */
export function command(model, name, ...rest) {
  const quoted = [model.name, ...rest].map((text) => {
    if (/^[\p{L}\p{M}\p{N}_.:/-]+$/u.test(text)) return text;
    if (/\\x[\da-f]{2}/.test(text)) return `$'${text.replaceAll("'", "\\'")}'`; // a byte that the page shows escaped
    return `'${text.replaceAll("'", "'\\''")}'`;
  });
  return element("code", { class: "command" }, ["sparselex", name, ...quoted].join(" "));
}
