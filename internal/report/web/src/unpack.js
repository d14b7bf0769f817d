import { byId } from "./dom.js";

/**
 * Returns a function that gives the next unsigned varint of a base64 string.
 * @param {string} base64
 */
function varints(base64) {
  const bytes = atob(base64);
  let at = 0;
  return () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = bytes.charCodeAt(at++);
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  };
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
  const next = varints(base64);
  const weight = weightReader(packed);
  const capacity = Math.ceil((base64.length * 3) / 8); // an entry takes two bytes or more
  const offsets = new Uint32Array(packed.coded + 1);
  const atoms = new Uint32Array(capacity);
  const weights = new Float64Array(capacity);
  const lengths = new Float64Array(packed.coded);
  for (let row = 0; row < packed.coded; row++) {
    offsets[row + 1] = offsets[row] + next();
    let ticks = 0;
    let squares = 0;
    for (let at = offsets[row]; at < offsets[row + 1]; at++) {
      const signedAtom = next();
      ticks = at === offsets[row] ? next() : ticks - next();
      atoms[at] = signedAtom >>> 1;
      weights[at] = weight(ticks, signedAtom & 1);
      squares += weights[at] ** 2;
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
  const next = varints(packed.rareRows);
  const rows = new Uint32Array(count);
  for (let i = 0; i < count; i++) rows[i] = (rows[i - 1] ?? 0) + next();
  return rows;
}

/**
 * Returns the top words of atom j's positive end at 2j, and of its negative end at 2j + 1.
 * @param {PackedLanguage} packed
 * @param {Uint32Array} rareRows
 * @returns {Hit[][]}
 */
export function unpackEnds(packed, rareRows) {
  const next = varints(packed.ends);
  const weight = weightReader(packed);
  const rareIndex = new Uint32Array(rareRows.length ? packed.total : 0);
  for (let i = 0; i < rareRows.length; i++) rareIndex[rareRows[i]] = packed.coded + i;
  const ends = [];
  for (let end = 0; end < 2 * packed.uses.length; end++) {
    const hits = [];
    for (let left = next(); left > 0; left--) {
      const row = next();
      hits.push({ index: row < packed.coded ? row : rareIndex[row], value: weight(next(), end & 1) });
    }
    ends.push(hits);
  }
  return ends;
}
