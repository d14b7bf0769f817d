// Accents, Hebrew and Arabic vowel points, and joiners. The marks of other scripts are letters in their own right.
const optionalMarks = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]|\u0640|\u200c|\u200d/g;

/** @type {Record<string, string>} Letters that Unicode does not decompose. */
const plainLetters = { ß: "ss", æ: "ae", œ: "oe", ø: "o", đ: "d", ł: "l", ı: "i", ς: "σ", ی: "ي", ک: "ك", "’": "'" };
const specialLetters = new RegExp(`[${Object.keys(plainLetters).join("")}]`, "g");

/**
 * Removes case and accents, and keeps line ends.
 * @param {string} text
 */
export function fold(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(optionalMarks, "")
    .replace(specialLetters, (letter) => plainLetters[letter]);
}
