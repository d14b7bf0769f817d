import { Language } from "./language.js";

/** @typedef {{language: Language, index: number}} Word */

/** @type {Model} The page's one model, which never changes once it is loaded. */
export let model;

/** @param {PageData} data */
export function loadModel(data) {
  model = new Model(data);
}

class Model {
  /** @param {PageData} data */
  constructor(data) {
    this.name = data.model;
    this.ranked = data.ranked;
    this.top = data.top;
    this.featured = data.featured;
    this.languages = data.languages.map((packed) => new Language(packed));
    this.words = this.languages.reduce((sum, language) => sum + language.total, 0);
    this.complete = this.languages.every((language) => language.coded === language.total);
    this.atoms = data.atoms.map((summary, atom) => ({
      ...summary,
      uses: this.languages.reduce((sum, language) => sum + language.uses[atom], 0),
    }));
  }

  medianCoherence() {
    const scores = Float64Array.from(this.atoms, ({ coherence }) => coherence).sort();
    return scores[scores.length >> 1];
  }

  /**
   * @param {string} term such as "es:rey"
   * @returns {Word | undefined}
   */
  find(term) {
    const { language, word } = this.parseTerm(term);
    const index = language?.find(word) ?? -1;
    return language && index >= 0 ? { language, index } : undefined;
  }

  /**
   * Splits "es:rey". If no language's name comes first, all of the text is the word.
   * @param {string} text
   * @returns {{language: Language | undefined, word: string}}
   */
  parseTerm(text) {
    const language = this.languages.find(({ name }) => text.slice(0, name.length + 1).toLowerCase() === `${name.toLowerCase()}:`);
    const only = this.languages.length === 1 ? this.languages[0] : undefined;
    if (!language) return { language: only, word: text };
    const word = text.slice(language.name.length + 1);
    return { language, word: only?.has(text) && !only.has(word) ? text : word };
  }
}
