/** @import { Language } from "./language.js" */
/** @import { Model } from "./model.js" */
import { fold } from "./fold.js";

/**
 * Finds the words that hold a text, whatever their case and accents. In each language the exact spelling comes first,
 * then the words that fold to it, those that start with it, and the rest. Languages are ordered by their best match.
 * @param {Language[]} languages
 * @param {string} text
 * @param {number} limit for each language
 */
export function matchWords(languages, text, limit) {
  const wanted = fold(text);
  const groups = languages.map((language) => {
    const alike = language.foldingTo(text);
    const tiers = [
      alike.filter((index) => language.words.at(index) === text),
      alike.concat(language.marked(text)),
      language.folded.holding(`\n${wanted}`, limit),
      language.folded.holding(wanted, limit),
    ];
    return { language, indices: [...new Set(tiers.flat())].slice(0, limit), tier: tiers.findIndex((found) => found.length > 0) };
  });
  return groups.filter(({ tier }) => tier >= 0).sort((a, b) => a.tier - b.tier);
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
 * @param {Model} model
 * @param {string} text
 * @param {number} limit
 */
export function matchAtoms(model, text, limit) {
  const number = atomNumber(text) ?? /^\d+$/.exec(text)?.[0];
  const found = new Set(number && Number(number) < model.atoms.length ? [Number(number)] : []);
  const wanted = fold(text.replace(/^atom\s+/i, ""));
  const named = model.atoms.flatMap(({ name }, atom) => (name && fold(name).includes(wanted) ? [{ atom, name }] : []));
  for (const { atom } of named.sort((a, b) => a.name.length - b.name.length)) found.add(atom);
  return [...found].slice(0, limit);
}
