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
  total: number;
  coded: number;
  decimals: number;
  uses: number[];
  words: string;
  rareRows: string;
  ends: string;
}

/** A word, by its place in its language's `words`, with a weight or a cosine. */
interface Hit {
  index: number;
  value: number;
}

/** A word's atoms with their weights, the heaviest first. */
type Code = { atom: number; weight: number }[];
