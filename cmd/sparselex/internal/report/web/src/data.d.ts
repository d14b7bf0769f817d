/** What browser.go writes into the page. */
interface PageData {
  model: string;
  ranked: boolean;
  top: number;
  atoms: { name?: string; coherence: number; near: [atom: number, cosine: number][] }[];
  featured: number[];
  languages: PackedLanguage[];
}

/** pack.go defines the fields. */
interface PackedLanguage {
  name: string;
  title: string;
  blend: number;
  total: number;
  coded: number;
  droppedBits: number;
  uses: number[];
  words: string;
  rareRows: string;
  ends: string;
}

/** A word, by its place in its language's `words`, with a weight. */
interface Hit {
  index: number;
  value: number;
}

/** A word's atoms with their weights, the heaviest first. */
type Code = { atom: number; weight: number }[];

/** An atom of two codes, with its weight in each and its part of their cosine. */
interface SharedAtom {
  atom: number;
  weights: number[];
  contribution: number;
}

// The modules' own types, which most of them name.
type Child = import("./dom.js").Child;
type Language = import("./language.js").Language;
type View = import("./parts.js").View;
type Word = import("./model.js").Word;
