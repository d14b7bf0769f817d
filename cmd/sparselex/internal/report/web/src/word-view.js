import { atomAddress, wordAddress } from "./address.js";
import { atomHint, weightedCard } from "./atom-card.js";
import { splitCosine } from "./cosine.js";
import { element } from "./dom.js";
import { missView } from "./miss-view.js";
import { model } from "./model.js";
import {
  blendNote,
  codedWords,
  command,
  compareButton,
  counted,
  disclosure,
  heading,
  languageTag,
  note,
  significant,
  termOf,
  wordLink,
  wordText,
} from "./parts.js";

const neighboursShown = 5;
const sharedShown = 3;

/**
 * @param {string} term such as "es:rey"
 * @returns {View}
 */
export function wordView(term) {
  const word = model.find(term);
  if (!word) return missView(term, wordAddress);
  const { language, index } = word;
  const rank = language.rank(index);
  const place = model.ranked
    ? `Number ${counted(rank)} of ${counted(language.total, "word")} by frequency`
    : `Row ${rank - 1} of ${counted(language.total)}, counting from 0`;
  const title = heading(element("bdi", {}, wordText(word)), " ", languageTag(language));
  const rest = index < language.coded ? codedWord(word) : rareWord(word);
  return { title: termOf(word), content: [title, note(place), ...rest] };
}

/** @param {Word} word */
function codedWord(word) {
  const code = word.language.code(word.index);
  if (code.length === 0) {
    const remedy = "Unless its vector is zero, a smaller λ or error bound gives it atoms.";
    return [element("p", {}, `Its code is empty: no atom fits it well enough to be chosen. ${remedy}`)];
  }
  const atoms = element(
    "section",
    { id: "code" },
    element("h2", {}, "Its atoms"),
    note(`${counted(code.length, "atom")}, the heaviest first, each with its weight in this word and its own top words.`),
    code.map((entry) => weightedCard(word, entry, code[0].weight)),
  );
  const nearest = nearestSection(word, code);
  const jump = element("button", { type: "button", class: "action jump" }, "Skip to its nearest words");
  jump.addEventListener("click", () => {
    nearest.focus({ preventScroll: true });
    nearest.scrollIntoView();
  });
  return [
    blendNote([word]),
    element("p", {}, compareButton(word, "Compare with another word"), jump),
    element("div", { class: "split" }, atoms, nearest),
  ];
}

/**
 * Serves a top word whose code was left out.
 * @param {Word} word
 */
function rareWord(word) {
  const { language, index } = word;
  const known = model.atoms
    .flatMap((_, atom) =>
      [...language.topWords(atom, false), ...language.topWords(atom, true)]
        .filter((hit) => hit.index === index)
        .map(({ value }) => ({ atom, weight: value })),
    )
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
  const reason = `Its code is not in this page, which holds those of only the ${codedWords(language)}. For all its atoms, run `;
  return [
    element("p", { class: "warning" }, reason, command("atoms", termOf(word))),
    element("h2", {}, "The atoms that have it among their top words"),
    element(
      "div",
      { class: "cards" },
      known.map((entry) => weightedCard(word, entry, known[0].weight)),
    ),
  ];
}

/**
 * @param {Word} word
 * @param {Code} code
 */
function nearestSection(word, code) {
  const home = word.language;
  const lists = [...model.languages.filter((language) => language !== home), home].map((language) => {
    const indices = language.nearest(code, neighboursShown, language === home ? word.index : -1);
    const items = indices.map((index) => neighbour([word, { language, index }], code));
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
    note(`By the cosine of their codes, which is 1 at most.${among}`),
    lists,
  );
}

/**
 * Shows the second word with its cosine to the first, and the atoms that they share.
 * @param {Word[]} words
 * @param {Code} code the first's
 */
function neighbour(words, code) {
  const { language, index } = words[1];
  const { cosine, shared } = splitCosine(code, language.code(index));
  const terms = words.map(termOf);
  const chips = shared.map(({ atom, weights }) => {
    const attributes = { href: atomAddress(atom, terms), "data-atom": String(atom), tabindex: "-1" };
    return element("a", attributes, `${atom} `, element("bdi", {}, atomHint(atom, weights[0] < 0)));
  });
  const rest = disclosure("span", chips.slice(sharedShown), `${chips.length - sharedShown} more`);
  return element(
    "li",
    { "data-arrows": "" },
    wordLink(words[1]),
    element("span", { class: "weight" }, significant(cosine)),
    element("a", { class: "why", href: wordAddress(...terms), "aria-label": `Why? Compare with ${terms[1]}` }, "Why?"),
    element("span", { class: "shared" }, element("span", { class: "note" }, "shares"), chips.slice(0, sharedShown), rest),
  );
}
