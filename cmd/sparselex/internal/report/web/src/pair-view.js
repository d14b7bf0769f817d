import { wordAddress } from "./address.js";
import { atomCard, atomHint, weightedCard } from "./atom-card.js";
import { splitCosine, squaredLength } from "./cosine.js";
import { element } from "./dom.js";
import { missView } from "./miss-view.js";
import { model } from "./model.js";
import {
  bar,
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
  wordName,
} from "./parts.js";

const aloneShown = 4;
const termsShown = 8;

/**
 * Shows why two words are near.
 * @param {string[]} asked two terms
 * @returns {View}
 */
export function pairView(asked) {
  const [first, second] = asked.map((term) => model.find(term));
  if (!first) return missView(asked[0], (term) => wordAddress(term, asked[1]));
  if (!second) return missView(asked[1], (term) => wordAddress(asked[0], term));
  const words = [first, second];
  const terms = words.map(termOf);
  const [left, right] = words.map((word) => element("span", { class: "side" }, wordLink(word), " ", languageTag(word.language)));
  const rare = words.find(({ language, index }) => index >= language.coded);
  const content = rare ? [leftOutWarning(rare, terms)] : explanation(words);
  return { title: terms.join(" and "), content: [heading(left, " and ", right), ...content] };
}

/**
 * @param {Word} word
 * @param {string[]} terms
 */
function leftOutWarning(word, terms) {
  const reason = ` is not in this page, which holds those of only the ${codedWords(word.language)}. To compare the two, run `;
  return element("p", { class: "warning" }, "The code of ", wordName(word), reason, command("atoms", ...terms));
}

/** @param {Word[]} words */
function explanation(words) {
  const codes = words.map(({ language, index }) => language.code(index));
  const { cosine, shared } = splitCosine(codes[0], codes[1]);
  const isShared = new Set(shared.map(({ atom }) => atom));
  const alone = words.map((word, i) => aloneSection(word, codes[i], isShared));
  const sum = shared.length > 0 ? `, from the ${counted(shared.length, "atom")} that they share.` : ", as they share no atom.";
  return [
    element(
      "p",
      { class: "lead" },
      "Their codes have a cosine of ",
      element("strong", { id: "cosine" }, significant(cosine)),
      `${sum} `,
      cosine > 0 && standing(words, codes[0]),
    ),
    blendNote(words),
    shared.length > 0 && sumFigure(shared, cosine),
    element(
      "p",
      {},
      words.map((word) => compareButton(word, "Compare ", wordName(word), " with another word")),
    ),
    shared.length > 0 && sharedSection(words, shared),
    element("div", { class: "columns" }, alone),
  ];
}

/**
 * Gives the cosine a scale: how many words of the second's language are nearer to the first.
 * @param {Word[]} words
 * @param {Code} code the first's
 */
function standing([first, second], code) {
  const { language, index } = second;
  const cosines = language.cosines(code);
  const own = first.language === language ? first.index : -1;
  if (own === index) return undefined;
  const nearer = cosines.filter((value, other) => value > cosines[index] && other !== own).length;
  const noun = model.languages.length > 1 ? `${language.title} word` : "word";
  const where = language.coded < language.total ? " in this page" : "";
  const count = nearer === 0 ? `No ${noun}` : counted(nearer, noun);
  return [`${count}${where} ${nearer > 1 ? "are" : "is"} nearer to `, wordName(first), "."];
}

/**
 * Lays the contributions end to end on a scale up to 1. Negative ones run back in a second lane.
 * @param {SharedAtom[]} shared
 * @param {number} cosine
 */
function sumFigure(shared, cosine) {
  const low = cosine < 0 ? -1 : 0;
  /** @param {number} length */
  const percent = (length) => `${((100 * length) / (1 - low)).toFixed(2)}%`;
  let sum = 0;
  const segments = shared.map(({ atom, weights, contribution }) => {
    const start = Math.min(sum, sum + contribution);
    sum += contribution;
    const style = `left:${percent(start - low)};width:${percent(Math.abs(contribution))}`;
    const hint = element("span", {}, `${atom} `, element("bdi", {}, atomHint(atom, weights[0] < 0)));
    const title = `Atom ${hint.textContent}: ${significant(contribution)}`;
    const label = element("span", {}, element("b", {}, significant(contribution)), hint);
    return element("span", { class: contribution < 0 ? "negative" : "", style, title }, label);
  });
  const total = element("span", { class: "total", style: `left:${percent(cosine - low)}` });
  const ends = [low ? "−1, opposite codes" : "0, nothing in common", "1, the same code"];
  return element(
    "figure",
    { class: "sum" },
    element("div", { class: "strip", role: "img", "aria-label": "The contributions, laid end to end" }, segments, total),
    element(
      "p",
      { class: "note ends" },
      ends.map((end) => element("span", {}, end)),
    ),
    element("figcaption", {}, `${significant(cosine)} = ${sumText(shared.map(({ contribution }) => contribution))}`),
  );
}

/** @param {number[]} terms of which the last, if there are many, are written as one */
function sumText(terms) {
  const rest = terms.length > termsShown + 1 ? terms.slice(termsShown) : [];
  const written = rest.length > 0 ? [...terms.slice(0, termsShown), rest.reduce((sum, term) => sum + term)] : terms;
  const text = written.map((term) => `${term < 0 ? "−" : "+"}\u00a0${significant(Math.abs(term))}`).join(" ");
  return text.replace(/^\+\s/, "") + (rest.length > 0 ? ` from the other ${rest.length}` : "");
}

/**
 * @param {Word[]} words
 * @param {SharedAtom[]} shared
 */
function sharedSection(words, shared) {
  const largest = Math.max(...shared.map(({ contribution }) => Math.abs(contribution)));
  const languages = [...new Set(words.map(({ language }) => language))];
  const cards = shared.map(({ atom, weights, contribution }) => {
    const each = words.map((word, i) => element("span", {}, wordName(word), ` ${significant(weights[i])} `));
    const figures = [
      bar(contribution / largest),
      element("strong", { class: "weight" }, significant(contribution)),
      element("p", { class: "note weights" }, each),
    ];
    return atomCard(atom, figures, { negative: weights[0] < 0, marked: words, languages });
  });
  return element(
    "section",
    { id: "shared" },
    element("h2", {}, "What they share"),
    note(
      "Each atom with its contribution, its weight in each word, and its top words. It contributes the product of the two weights, over that of the codes' lengths.",
    ),
    cards,
  );
}

/**
 * @param {Word} word
 * @param {Code} code
 * @param {Set<number>} isShared
 */
function aloneSection(word, code, isShared) {
  const alone = code.filter(({ atom }) => !isShared.has(atom));
  const languages = [...new Set([word.language, model.languages[0]])];
  const cards = alone.map((entry) => weightedCard(word, entry, code[0].weight, languages));
  const share = Number(((100 * squaredLength(alone)) / squaredLength(code)).toPrecision(2));
  const none = code.length > 0 ? "None: it shares all its atoms." : "None: its code is empty.";
  return element(
    "section",
    { class: "alone" },
    element("h2", {}, "Only in ", wordName(word), " ", languageTag(word.language)),
    note(alone.length > 0 ? `${counted(alone.length, "atom")}, with ${share}% of its code's squared weights.` : none),
    cards.slice(0, aloneShown),
    disclosure("div", cards.slice(aloneShown), counted(cards.length - aloneShown, "lighter atom")),
  );
}
