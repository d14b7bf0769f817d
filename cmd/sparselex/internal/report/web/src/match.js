import { fold } from "./fold.js";
import { model } from "./model.js";

/** How a word can match a text, the best first. Up to `alike`, it is the word that was asked for. */
export const closeness = { exact: 0, alike: 1, amongOthers: 2, atStart: 3, oneTypo: 4, inside: 5 };

const letter = "[\\p{L}\\p{M}\\p{N}]";

/** @param {string} text */
function escapedLetters(text) {
  return [...text].map((each) => `\\u{${each.codePointAt(0)?.toString(16)}}`);
}

/**
 * Matches the lines that have one letter more than a text, one fewer, one changed, or two swapped.
 * @param {string} text
 */
function typoPattern(text) {
  const letters = escapedLetters(text);
  if (letters.length < 3 || letters.length > 64) return undefined;
  const edits = letters.flatMap((each, at) => [
    letters.toSpliced(at, 1, ".?"),
    letters.toSpliced(at, 0, "."),
    letters.toSpliced(at, 2, letters[at + 1] ?? "", each),
  ]);
  return new RegExp(`\\n(?:${[...edits, [...letters, "."]].map((edit) => edit.join("")).join("|")})\\n`, "gu");
}

/**
 * Finds the words that are spelled like a text, whatever their case and accents, and whatever punctuation it has at
 * its ends. Words are ordered by their closeness, and languages by that of their best.
 * @param {Language[]} languages
 * @param {string} text
 * @param {number} limit for each language
 * @returns {{language: Language, indices: number[], best: number}[]}
 */
export function matchWords(languages, text, limit) {
  const bare = text.replace(/^[\p{P}\s]+|[\p{P}\s]+$/gu, "") || text;
  const wanted = fold(text);
  const literal = escapedLetters(wanted).join("");
  const whole = new RegExp(`${literal}(?<!${letter}${literal})(?!${letter})`, "gu");
  const alike = languages.map((language) => [
    ...language.foldingTo(text),
    ...language.marked(text),
    ...(bare === text ? [] : language.foldingTo(bare)),
  ]);
  const typo = alike.flat().length === 0 ? typoPattern(fold(bare)) : undefined;
  const groups = languages.map((language, i) => {
    const folded = language.folded();
    const tiers = [
      alike[i].filter((index) => language.words.at(index) === text),
      alike[i],
      wanted ? folded.holding(whole, limit) : [],
      folded.holding(`\n${wanted}`, limit),
      typo ? folded.holding(typo, limit) : [],
      folded.holding(wanted, limit),
    ];
    return { language, indices: [...new Set(tiers.flat())].slice(0, limit), best: tiers.findIndex((found) => found.length > 0) };
  });
  const found = groups.filter(({ best }) => best >= 0).sort((a, b) => a.best - b.best);
  return found.length > 0 || bare === text ? found : matchWords(languages, bare, limit);
}

/**
 * Returns the number in "atom 12" or "#12", whether or not the model has that atom.
 * @param {string} text
 */
export function atomNumber(text) {
  return /^(?:atom\s*[=:#]?|#)\s*(\d+)$/i.exec(text)?.[1];
}

/**
 * Finds atoms by number, and then by name.
 * @param {string} text
 * @param {number} limit
 */
export function matchAtoms(text, limit) {
  const number = atomNumber(text) ?? /^\d+$/.exec(text)?.[0];
  const found = new Set(number && Number(number) < model.atoms.length ? [Number(number)] : []);
  const wanted = fold(text.replace(/^atom\s+/i, ""));
  const named = model.atoms.flatMap(({ name }, atom) => (name && fold(name).includes(wanted) ? [{ atom, name }] : []));
  for (const { atom } of named.sort((a, b) => a.name.length - b.name.length)) found.add(atom);
  return [...found].slice(0, limit);
}
