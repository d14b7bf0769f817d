/** @import { Language } from "./language.js" */
/** @import { Model } from "./model.js" */
/** @import { View } from "./parts.js" */
import { atomAddress } from "./address.js";
import { element } from "./dom.js";
import { missView, rareWordView } from "./miss-view.js";
import { atomCard, bar, counted, languageTag, note, weightText, wordHeading, wordLink, wordPlace, wordText } from "./parts.js";

const neighboursShown = 5;
const sharedShown = 4;

/**
 * @param {Model} model
 * @param {string} term such as "es:rey"
 * @returns {View}
 */
export function wordView(model, term) {
  const { language, word } = model.parseTerm(term);
  const index = language?.find(word) ?? -1;
  if (!language || index < 0) return missView(model, term);
  if (index >= language.coded) return rareWordView(model, language, index);
  const code = language.code(index);
  const content = [wordHeading(language, index), note(`${counted(code.length, "atom")} · ${wordPlace(model, language, index)}`)];
  if (code.length === 0) {
    content.push(
      element(
        "p",
        {},
        "Its code is empty: no atom fits it well enough to be chosen. Unless its vector is zero, a smaller λ or error bound gives it atoms.",
      ),
    );
  } else {
    const nearest = nearestSection(model, language, index, code);
    const jump = element("button", { type: "button", class: "jump" }, "Skip to its nearest words");
    jump.addEventListener("click", () => {
      nearest.focus({ preventScroll: true });
      nearest.scrollIntoView();
    });
    content.push(jump, element("div", { class: "split" }, codeSection(model, language, index, code), nearest));
  }
  return { title: language.term(index), content };
}

/**
 * @param {Model} model
 * @param {Language} language
 * @param {number} index
 * @param {Code} code
 */
function codeSection(model, language, index, code) {
  const cards = code.map(({ atom, weight }) => {
    const figures = [bar(weight / Math.abs(code[0].weight)), element("span", { class: "weight" }, weightText(language, weight))];
    return atomCard(model, atom, figures, { negative: weight < 0, current: { language, index } });
  });
  return element(
    "section",
    { id: "code" },
    element("h2", {}, "Its atoms"),
    note("The heaviest first, each with its weight in this word and its own top words."),
    cards,
  );
}

/**
 * @param {Model} model
 * @param {Language} home
 * @param {number} index
 * @param {Code} code
 */
function nearestSection(model, home, index, code) {
  const lists = [...model.languages.filter((language) => language !== home), home].map((language) => {
    const items = language.nearest(code, neighboursShown, language === home ? index : -1).map((hit) => {
      const cosine = element("span", { class: "weight" }, hit.value.toFixed(2));
      return element("li", {}, wordLink(language, hit.index), cosine, sharedAtoms(model, code, language.code(hit.index)));
    });
    return element(
      "div",
      { class: "card", "data-language": language.name },
      element("h3", {}, languageTag(language)),
      items.length ? element("ol", { class: "neighbours" }, items) : note("No word's code is near it."),
    );
  });
  const among = model.complete ? "" : " Only the words whose codes are in this page are compared.";
  return element(
    "section",
    { id: "nearest", tabindex: "-1" },
    element("h2", {}, "Nearest words"),
    note(`By the cosine of their codes, with the atoms that they share.${among}`),
    lists,
  );
}

/**
 * Lists the atoms of both codes, by how much they add to the cosine.
 * @param {Model} model
 * @param {Code} code
 * @param {Code} other
 */
function sharedAtoms(model, code, other) {
  const weights = new Map(code.map(({ atom, weight }) => [atom, weight]));
  const links = other
    .map(({ atom, weight }) => ({ atom, product: weight * (weights.get(atom) ?? 0) }))
    .filter(({ product }) => product !== 0)
    .sort((a, b) => b.product - a.product)
    .map(({ atom }) => atomChip(model, atom, (weights.get(atom) ?? 0) < 0));
  const list = element("span", { class: "shared" }, links.slice(0, sharedShown));
  const rest = links.slice(sharedShown);
  if (rest.length > 0) {
    const more = element(
      "button",
      { type: "button", "aria-label": `Show ${counted(rest.length, "more shared atom")}` },
      `+${rest.length}`,
    );
    more.addEventListener("click", () => {
      more.replaceWith(...rest);
      rest[0].focus();
    });
    list.append(more);
  }
  return list;
}

/**
 * An atom's number, with its name or else its first top word as a reminder.
 * @param {Model} model
 * @param {number} atom
 * @param {boolean} negative
 */
function atomChip(model, atom, negative) {
  const language = model.languages.find((candidate) => candidate.topWords(atom, negative).length > 0);
  const hint = model.atoms[atom].name ?? (language && wordText(language, language.topWords(atom, negative)[0].index));
  return element("a", { href: atomAddress(atom), "data-atom": String(atom) }, `${atom} `, element("bdi", {}, hint));
}
