import { wordAddress } from "./address.js";
import { element } from "./dom.js";
import { model } from "./model.js";

/** @typedef {{title: string, content: Child[]}} View */

const countFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/**
 * @param {number} count
 * @param {string} [noun] in the singular
 */
export function counted(count, noun) {
  return countFormat.format(count) + (noun ? ` ${noun}${count === 1 ? "" : "s"}` : "");
}

/**
 * Gives three significant digits, or more of a large number.
 * @param {number} value
 */
export function significant(value) {
  return value === 0 || Math.abs(value) >= 100 ? counted(value) : value.toPrecision(3);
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
  return element("span", { class: "language" }, language.title);
}

/** @param {Word} word */
export function termOf({ language, index }) {
  return language.term(index);
}

/**
 * Shows a word, in quotes if its ends could not be seen otherwise, and with its count if it has come before.
 * @param {Word} word
 * @returns {Child[]}
 */
export function wordText({ language, index }) {
  const { text, count } = language.label(index);
  /** @param {string} sign */
  const mark = (sign) => element("span", { class: "mark" }, sign);
  const isOpen = /^\s|\s$|^\p{Cf}*$/u.test(text);
  return [isOpen && mark('"'), text, isOpen && mark('"'), count > 1 && mark(`#${count}`)];
}

/**
 * Sets a word off from the sentence that it stands in.
 * @param {Word} word
 */
export function wordName(word) {
  return element("bdi", { class: "named" }, wordText(word));
}

/**
 * @param {Word} word
 * @param {Word[]} [marked] words that are to stand out
 */
export function wordLink(word, marked = []) {
  const { language, index } = word;
  const link = element("a", { class: "word", dir: "auto", href: wordAddress(termOf(word)) }, wordText(word));
  link.classList.toggle("rare", index >= language.coded);
  link.classList.toggle("phrase", /\S\s+\S/.test(language.label(index).text));
  if (marked.some((each) => each.language === language && each.index === index)) link.setAttribute("aria-current", "true");
  return link;
}

/**
 * Makes the search box ask for a second word.
 * @param {Word} word
 * @param {Child[]} label
 */
export function compareButton(word, ...label) {
  return element("button", { type: "button", class: "action", "data-compare": termOf(word) }, label);
}

/**
 * Says so if the codes of some of the words describe a blend.
 * @param {Word[]} words
 */
export function blendNote(words) {
  const sentences = words.flatMap((word) => {
    const share = Math.round(100 * word.language.blend);
    const mixture = `${100 - share}% its own vector, and ${share}% its nearest ${model.languages[0].title} words. `;
    return word.language.blend > 0 ? ["The code of ", wordName(word), ` describes a blend: ${mixture}`] : [];
  });
  return (
    sentences.length > 0 &&
    element("p", { class: "warning" }, sentences, "A blend looks nearer to those words than the word itself is.")
  );
}

/**
 * Describes the words whose codes are in the page.
 * @param {Language} language
 */
export function codedWords(language) {
  return model.ranked ? `${counted(language.coded)} most frequent words` : `first ${counted(language.coded, "word")}`;
}

/** @param {number} share from -1 to 1 */
export function bar(share) {
  const fill = element("span", { class: share < 0 ? "negative" : "", style: `width:${(100 * Math.abs(share)).toFixed(1)}%` });
  return element("span", { class: "bar", "aria-hidden": "true" }, fill);
}

/**
 * Hides items, if there are any, behind a button. The history keeps which are open.
 * @param {string} tag of the element that holds them
 * @param {HTMLElement[]} items
 * @param {string} label
 */
export function disclosure(tag, items, label) {
  if (items.length === 0) return [];
  const list = element(tag, { hidden: "" }, items);
  const button = element("button", { type: "button", "aria-expanded": "false" }, label);
  button.addEventListener("click", () => button.setAttribute("aria-expanded", String(!list.toggleAttribute("hidden"))));
  return [button, list];
}

/**
 * Writes a command on the model, quoted for a shell.
 * @param {string} name
 * @param {string[]} rest
 */
export function command(name, ...rest) {
  const quoted = [model.name, ...rest].map((text) => {
    if (/^[\p{L}\p{M}\p{N}_.:/-]+$/u.test(text)) return text;
    if (/\\x[\da-f]{2}/.test(text)) return `$'${text.replaceAll("'", "\\'")}'`; // a byte that the page shows escaped
    return `'${text.replaceAll("'", "'\\''")}'`;
  });
  return element("code", { class: "command" }, ["sparselex", name, ...quoted].join(" "));
}
