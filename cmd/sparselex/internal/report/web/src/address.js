/**
 * @param {string} term such as "es:rey"
 */
export function wordAddress(term) {
  return `#word=${encodeURIComponent(term).replaceAll("%3A", ":")}`;
}

/**
 * @param {number} atom
 * @param {number} [words] how many to list in each language
 */
export function atomAddress(atom, words) {
  return words ? `#atom=${atom}&words=${words}` : `#atom=${atom}`;
}

/**
 * Reads a fragment. A word runs to its end, and one that was typed with a bare % is taken as it is.
 * @param {string} hash
 * @returns {URLSearchParams}
 */
export function parseAddress(hash) {
  if (!hash.startsWith("#word=")) return new URLSearchParams(hash.slice(1));
  const word = hash.slice("#word=".length).replace(/(%[\da-f]{2})+/gi, (escaped) => {
    try {
      return decodeURIComponent(escaped);
    } catch {
      return escaped;
    }
  });
  return new URLSearchParams({ word });
}

/**
 * @param {string | null} text
 * @param {number} otherwise
 */
export function positiveOr(text, otherwise) {
  return /^[1-9]\d{0,8}$/.test(text ?? "") ? Number(text) : otherwise;
}
