/** @import { Model } from "./model.js" */
/** @import { View } from "./parts.js" */
import { atomAddress } from "./address.js";
import { element } from "./dom.js";
import { atomCard, atomLabel, bar, command, counted, heading, languageTag, note, weightText, wordLink } from "./parts.js";

/**
 * @param {Model} model
 * @param {string} number
 */
export function noSuchAtom(model, number) {
  return `The model has no atom ${number}. Its atoms are numbered from 0 to ${model.atoms.length - 1}.`;
}

/**
 * @param {Model} model
 * @param {string} number as the address has it
 * @param {number} shown how many words to list in each language
 * @returns {View}
 */
export function atomView(model, number, shown) {
  const atom = Number(number);
  if (!/^\d+$/.test(number) || atom >= model.atoms.length) {
    return { title: "No such atom", content: [heading("No such atom"), element("p", {}, noSuchAtom(model, number))] };
  }
  const title = heading(...atomLabel(model, atom));
  title.dataset.atom = String(atom);
  const near = model.atoms[atom].near.map(([other, cosine]) => atomCard(model, other, [note(`cosine ${cosine.toFixed(2)}`)]));
  return {
    title: title.textContent,
    content: [
      title,
      note(atomUse(model, atom)),
      endSection(model, atom, false, shown),
      endSection(model, atom, true, shown),
      element("h2", {}, "Nearest atoms"),
      note(
        `By the cosine of their directions in the dictionary${model.languages.length > 1 ? ` of ${model.languages[0].name}` : ""}.`,
      ),
      element("div", { class: "cards" }, near),
    ],
  };
}

/**
 * @param {Model} model
 * @param {number} atom
 */
function atomUse(model, atom) {
  const { uses, coherence } = model.atoms[atom];
  if (uses === 0) return "No word uses it.";
  const rank = 1 + model.atoms.filter((other) => other.uses > uses).length;
  const share = Number(((100 * uses) / model.words).toPrecision(2));
  const place = `rank ${counted(rank)} of ${counted(model.atoms.length, "atom")} by use`;
  return `Used by ${counted(uses, "word")}, ${share}% of all · ${place} · coherence ${coherence.toFixed(2)}`;
}

/**
 * @param {Model} model
 * @param {number} atom
 * @param {boolean} negative
 * @param {number} shown
 */
function endSection(model, atom, negative, shown) {
  const lists = model.languages.map((language) => language.allWords(atom, negative));
  if (lists.every((hits) => hits.length === 0)) return undefined;
  const firsts = model.languages.flatMap((language) => [language.topWords(atom, false)[0], language.topWords(atom, true)[0]]);
  const heaviest = Math.max(...firsts.map((hit) => Math.abs(hit?.value ?? 0)));
  const cards = model.languages.map((language, i) => {
    const items = lists[i].slice(0, shown).map(({ index, value }) => {
      const weight = element("span", { class: "weight" }, weightText(language, value));
      return element("li", {}, wordLink(language, index), bar(value / heaviest), weight);
    });
    const uses = !negative && note(`used by ${counted(language.uses[atom], "word")}`);
    return element(
      "div",
      { class: "card", "data-language": language.name },
      element("div", { class: "card-head" }, element("h3", {}, languageTag(language)), uses),
      element("ol", { class: "weighted" }, items),
    );
  });
  const partial = `The first ${model.top} are chosen from all words, and later ones from those whose codes are in this page.`;
  const ask = !negative && [" For all, run ", command(model, "atoms", "--atom", String(atom), "--top", String(shown))];
  const more = { href: atomAddress(atom, 4 * shown), id: negative ? "more-negative" : "more", class: "action", "data-stay": "" };
  return element(
    "section",
    {},
    element("h2", {}, negative ? "Its negative end" : "Its words, by weight"),
    !model.complete && shown > model.top && note(partial, ask),
    element("div", { class: "cards narrow" }, cards),
    lists.some((hits) => hits.length > shown) && element("a", more, "Show more words"),
  );
}
