import { atomAddress, wordAddress } from "./address.js";
import { atomCard, atomLabel } from "./atom-card.js";
import { element } from "./dom.js";
import { model } from "./model.js";
import { bar, command, counted, heading, languageTag, note, significant, termOf, wordLink } from "./parts.js";

/** @typedef {{atom: number, negative: boolean, lists: Map<Language, Hit[]>}} End all words of one end of an atom */

/** @param {string} number */
export function noSuchAtom(number) {
  return `The model has no atom ${number}. Its atoms are numbered from 0 to ${model.atoms.length - 1}.`;
}

/**
 * @param {string} number as the address has it
 * @param {string[]} terms the words that the reader came from
 * @param {number} shown how many words to list in each language
 * @returns {View}
 */
export function atomView(number, terms, shown) {
  const atom = Number(number);
  if (!/^\d+$/.test(number) || atom >= model.atoms.length) {
    return { title: "No such atom", content: [heading("No such atom"), element("p", {}, noSuchAtom(number))] };
  }
  const title = heading(...atomLabel(atom));
  title.dataset.atom = String(atom);
  const marked = terms.flatMap((term) => model.find(term) ?? []);
  const languages = [...new Set([...marked.map(({ language }) => language), ...model.languages])];
  const ends = [false, true].map((negative) => {
    return { atom, negative, lists: new Map(languages.map((language) => [language, language.allWords(atom, negative)])) };
  });
  const near = model.atoms[atom].near.map(([other, cosine]) => atomCard(other, [note(`cosine ${cosine.toFixed(2)}`)]));
  const dictionary = model.languages.length > 1 ? ` in the dictionary of ${model.languages[0].title}` : "";
  return {
    title: title.textContent,
    content: [
      title,
      note(atomUse(atom)),
      ...marked.map((word) => element("p", { class: "lead standing" }, wordLink(word, marked), placeInAtom(word, ends))),
      marked.length > 1 && element("a", { class: "action", href: wordAddress(...terms) }, "Back to the two words"),
      ...ends.map((end) => endSection(end, marked, shown)),
      element("h2", {}, "Nearest atoms"),
      note(`By the cosine of their directions${dictionary}. At 1, two atoms would be the same.`),
      element("div", { class: "cards" }, near),
    ],
  };
}

/** @param {number} atom */
function atomUse(atom) {
  const { uses, coherence } = model.atoms[atom];
  if (uses === 0) return "No word uses it.";
  const rank = 1 + model.atoms.filter((other) => other.uses > uses).length;
  const share = Number(((100 * uses) / model.words).toPrecision(2));
  const place = `number ${counted(rank)} of ${counted(model.atoms.length, "atom")} by use`;
  const median = model.medianCoherence().toFixed(2);
  return `Used by ${counted(uses, "word")}, ${share}% of all · ${place} · coherence ${coherence.toFixed(2)} (median ${median}, best possible 1)`;
}

/**
 * @param {Word} word
 * @param {End[]} ends
 */
function placeInAtom({ language, index }, ends) {
  for (const { negative, lists } of ends) {
    const hits = lists.get(language) ?? [];
    const at = hits.findIndex((hit) => hit.index === index);
    if (at < 0) continue;
    const words = counted(hits.length, model.languages.length > 1 ? `${language.title} word` : "word");
    const where = `${negative ? "of its negative end" : "that weigh this atom"}${language.coded < language.total ? " in this page" : ""}`;
    return ` is number ${counted(at + 1)} of the ${words} ${where}, with a weight of ${significant(hits[at].value)}.`;
  }
  return index < language.coded ? " does not use this atom." : " is not among its top words.";
}

/**
 * @param {End} end
 * @param {Word[]} marked which are listed however far down they are
 * @param {number} shown
 */
function endSection({ atom, negative, lists }, marked, shown) {
  const longest = Math.max(...[...lists.values()].map((hits) => hits.length));
  if (longest === 0) return undefined;
  const firsts = model.languages.flatMap((language) => [language.topWords(atom, false)[0], language.topWords(atom, true)[0]]);
  const heaviest = Math.max(...firsts.map((hit) => Math.abs(hit?.value ?? 0)));
  const cards = [...lists].map(([language, hits]) => {
    const items = hits.flatMap(({ index, value }, at) => {
      if (at >= shown && !marked.some((word) => word.language === language && word.index === index)) return [];
      return element(
        "li",
        { value: String(at + 1), class: at > shown ? "far" : "" },
        element("span", { class: "place note" }, counted(at + 1)),
        wordLink({ language, index }, marked),
        bar(value / heaviest),
        element("span", { class: "weight" }, significant(value)),
      );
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
  const ask = !negative && [" For all, run ", command("atoms", "--atom", String(atom), "--top", String(shown))];
  const href = atomAddress(atom, marked.map(termOf), 4 * shown);
  const more = { href, id: negative ? "more-negative" : "more", class: "action", "data-stay": "" };
  return element(
    "section",
    { id: negative ? "negative-end" : "positive-end" },
    element("h2", {}, negative ? "Its negative end" : "Its words, by weight"),
    element("div", { class: "cards narrow" }, cards),
    longest > shown && element("a", more, "Show more words"),
    !model.complete && shown > model.top && note(partial, ask),
  );
}
