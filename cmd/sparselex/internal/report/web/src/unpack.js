import { byId } from "./dom.js";

/** @param {string} base64 */
function decodeBase64(base64) {
  if (typeof Uint8Array.fromBase64 === "function") return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** Reads unsigned varints from a base64 string. */
class Varints {
  /** @param {string} base64 */
  constructor(base64) {
    this.bytes = decodeBase64(base64);
    this.at = 0;
  }

  next() {
    let byte = this.bytes[this.at++];
    let value = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) {
      byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
    }
    return value;
  }
}

/**
 * Ticks were cut off, not rounded, so the best guess is the middle of one.
 * @param {PackedLanguage} packed
 * @returns {(ticks: number, negative: number) => number}
 */
function weightReader(packed) {
  const tick = 10 ** -(packed.decimals + 1);
  return (ticks, negative) => (ticks + 0.5) * (negative ? -tick : tick);
}

/**
 * Returns the codes as a sparse matrix by rows, with each row's length.
 * @param {PackedLanguage} packed
 */
export function unpackCodes(packed) {
  const base64 = /** @type {HTMLTemplateElement} */ (byId(`codes-${packed.name}`)).content.textContent;
  const numbers = new Varints(base64);
  const weight = weightReader(packed);
  const capacity = numbers.bytes.length >> 1; // an entry takes two bytes or more
  const offsets = new Uint32Array(packed.coded + 1);
  const atoms = new Uint32Array(capacity);
  const weights = new Float64Array(capacity);
  const lengths = new Float64Array(packed.coded);
  for (let row = 0; row < packed.coded; row++) {
    offsets[row + 1] = offsets[row] + numbers.next();
    let ticks = 0;
    let squares = 0;
    for (let at = offsets[row]; at < offsets[row + 1]; at++) {
      const signedAtom = numbers.next();
      ticks = at === offsets[row] ? numbers.next() : ticks - numbers.next();
      atoms[at] = signedAtom >>> 1;
      weights[at] = weight(ticks, signedAtom & 1);
      squares += weights[at] * weights[at];
    }
    lengths[row] = Math.sqrt(squares);
  }
  return { offsets, atoms, weights, lengths };
}

/**
 * Returns the model's rows of the words that follow the coded ones.
 * @param {PackedLanguage} packed
 * @param {number} count
 */
export function unpackRareRows(packed, count) {
  const numbers = new Varints(packed.rareRows);
  const rows = new Uint32Array(count);
  for (let i = 0; i < count; i++) rows[i] = (rows[i - 1] ?? 0) + numbers.next();
  return rows;
}

/**
 * Returns the top words as a sparse matrix. Atom j's positive end is row 2j, and its negative end the next.
 * @param {PackedLanguage} packed
 * @param {Uint32Array} rareRows
 */
export function unpackEnds(packed, rareRows) {
  const numbers = new Varints(packed.ends);
  const weight = weightReader(packed);
  const rareIndex = new Uint32Array(rareRows.length ? packed.total : 0);
  for (let i = 0; i < rareRows.length; i++) rareIndex[rareRows[i]] = packed.coded + i;
  const offsets = new Uint32Array(2 * packed.uses.length + 1);
  const indices = new Uint32Array(numbers.bytes.length >> 1);
  const weights = new Float64Array(indices.length);
  for (let end = 0; end + 1 < offsets.length; end++) {
    offsets[end + 1] = offsets[end] + numbers.next();
    for (let at = offsets[end]; at < offsets[end + 1]; at++) {
      const row = numbers.next();
      indices[at] = row < packed.coded ? row : rareIndex[row];
      weights[at] = weight(numbers.next(), end & 1);
    }
  }
  return { offsets, indices, weights };
}
