"""Measure word links on the Bible: Trans-gram's default beside IBM model 2, awkward corpora, and the aligner's speed."""

import gzip
import itertools
import json
import random
import re
import subprocess
import sys
import unicodedata
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from harness import Rows, Workbench, arguments, attempt, figure, heading, listed, median_ratio, note, peer, row, timed, unit
from numpy.typing import NDArray

Vocabulary = dict[str, int]
MILLION = 1_000_000
WITHOUT_LINKS = ("--links=0", "--epochs=5")
MARKS = "".join(chr(c) for c in range(0x300, 0x1000) if unicodedata.category(chr(c)).startswith("M"))
LETTERS = rf"(?:[^\W_\u3400-\u9fff]|[{MARKS}])+"
WORD = re.compile(rf"[\u3400-\u9fff]|{LETTERS}(?:[\u200c\u200d]+{LETTERS})*")


def words(line: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFC", line.lower()))


def lines(path: Path) -> list[str]:
    return gzip.decompress(path.read_bytes()).decode().split("\n")[:-1]


def numbered(text: list[str], vocabulary: Vocabulary) -> list[list[int]]:
    return [[vocabulary[word] for word in words(line) if word in vocabulary] for line in text]


def nearest(queries: Rows, candidates: Rows) -> NDArray[np.intp]:
    """By CSLS."""
    cosines = unit(candidates) @ unit(queries).T
    return np.asarray((2 * cosines - np.partition(cosines, -10)[:, -10:].mean(1, keepdims=True)).argmax(0))


def found(foreign: Rows, english: Rows) -> str:
    """The percentage of rows that find their own on the other side, once both are centred."""
    return f"{100 * np.mean(nearest(foreign - foreign.mean(0), english - english.mean(0)) == np.arange(len(foreign))):.1f}"


def spellings(sentences: list[str]) -> Rows:
    """Each sentence's character n-grams of 3 to 6, hashed and weighted by their rarity."""
    rows = np.zeros((len(sentences), 1 << 15), np.float32)
    for held, sentence in zip(rows, sentences, strict=True):
        grams = (f"<{word}>"[i : i + n] for word in words(sentence) for n in range(3, 7) for i in range(len(word) + 3 - n))
        held[[zlib.crc32(gram.encode()) % len(held) for gram in grams]] = 1
    return np.asarray(rows * np.log(len(rows) / (1 + rows.sum(0))))


def model_two(foreign: list[list[int]], english: list[list[int]]) -> dict[int, int]:
    """Each word's best translation by t(f|e)·t(e|f), after five rounds of plain IBM model 2 in each direction."""
    pairs = [pair for pair in zip(foreign, english, strict=True) if all(pair)]
    sides = [np.concatenate(side) for side in zip(*pairs, strict=True)]
    places = [np.concatenate([(np.arange(len(s)) + 0.5) / len(s) for s in side]) for side in zip(*pairs, strict=True)]
    sizes = np.array([(len(f), len(e)) for f, e in pairs])
    grids = [np.indices(size).reshape(2, -1) + start[:, None] for size, start in zip(sizes, sizes.cumsum(0) - sizes, strict=True)]
    tokens = np.hstack(grids)
    prior = np.exp(-4 * np.abs(places[0][tokens[0]] - places[1][tokens[1]]))
    keys, entry = np.unique(sides[0][tokens[0]] << 32 | sides[1][tokens[1]], return_inverse=True)
    owners, scores = (keys >> 32, keys & 0xFFFFFFFF), np.ones(len(keys))
    for token, given in zip(tokens, reversed(owners), strict=True):
        table = np.ones(len(keys))
        for _ in range(5):
            weights = prior * table[entry]
            counts = np.bincount(entry, weights / np.bincount(token, weights)[token])
            table = counts / np.bincount(given, counts)[given] + 1e-12
        scores *= table
    order = np.argsort(scores)
    return dict(zip(owners[0][order].tolist(), owners[1][order].tolist(), strict=True))


class Experiment:
    def __init__(self, data: Path, verses: int | None) -> None:
        self.data, self.verses, self.bench = data, verses, Workbench()
        self.every = sorted(path.name[:2] for path in data.glob("bible/??.txt.gz") if path.name[:2] != "en")
        self.model, self.pattern = self.bench.folder / "model", self.bench.folder / "{side}.txt"

    def bible(self, language: str) -> list[str]:
        return lines(self.data / f"bible/{language}.txt.gz")[: self.verses]

    def place(self, texts: dict[str, list[str]]) -> None:
        for language, text in texts.items():
            (self.bench.folder / f"{language}.txt").write_text("".join(line + "\n" for line in text))

    def train(self, target: str, *flags: str, pivot: str = "en") -> Any:
        inputs = ["--pivot", pivot, "--targets", target, "--parallel", self.pattern, "--threads=1"]
        return self.bench.run("transgram", *inputs, "-o", self.model, "--force", *flags)

    def vocabulary(self, language: str) -> Vocabulary:
        return {word: i for i, word in enumerate((self.model / f"{language}.words.txt").read_text().split("\n")[:-1])}

    def vectors(self, language: str) -> Rows:
        return unit(np.load(self.model / f"{language}.vectors.npy"))

    def precision(self, target: str, texts: dict[str, list[str]] | None = None) -> str:
        """P@1 of the model, or given texts, of IBM model 2 on the model's words."""
        foreign, english = self.vocabulary(target), self.vocabulary("en")
        right: dict[int, set[int]] = {}
        for path in self.data.glob(f"lexicons/{target}-en.[tp]*.gz"):
            for pair in (re.sub(r"\b(pl|en):|\|\|\|", "", line).split() for line in lines(path)):
                if len(pair) == 2 and pair[0] in foreign and pair[1] in english:
                    right.setdefault(foreign[pair[0]], set()).add(english[pair[1]])
        if texts:
            chosen = model_two(numbered(texts[target], foreign), numbered(texts["en"], english))
        else:
            chosen = dict(enumerate(nearest(self.vectors(target), self.vectors("en")).tolist()))
        return f"{100 * np.mean([chosen.get(word) in translations for word, translations in right.items()]):.1f}"

    def news(self, language: str) -> list[str]:
        return [line.split("\t")[-1] for line in lines(self.data / f"eval/sib200/{language}.tsv.gz")]

    def sentences(self, target: str) -> str:
        """The share of SIB-200's sentences that find their translation, as centred sums of words weighted by rarity."""
        sums = []
        for language in target, "en":
            vocabulary = self.vocabulary(language)
            counts = 1 + np.bincount(numbered([" ".join(self.bible(language))], vocabulary)[0], minlength=len(vocabulary))
            weighted = self.vectors(language) * np.log(counts.sum() / counts)[:, None]
            sums.append(np.array([weighted[sentence].sum(0) for sentence in numbered(self.news(language), vocabulary)]))
        return found(*sums)

    def whole(self, target: str) -> dict[str, list[str]]:
        self.place(texts := {language: self.bible(language) for language in (target, "en")})
        return texts

    def presets(self, targets: list[str]) -> None:
        note(
            "Trans-gram on the Bible, with each language alone beside English. P@1 is into English by CSLS, over the training "
            "and test lexicons, of which it sees neither. IBM model 2 is a plain word aligner, and gives each word its best "
            "link. *Sentences* is the percentage of SIB-200's that find their translation. *No links* is `--links 0 --epochs 5`."
        )
        heading("", "P@1, `paper`", "No links", "IBM model 2", "Default", "Sentences, no links", "Default", "Time over no links")
        for target in targets:
            texts = self.whole(target)
            self.train(target, "--preset=paper")
            paper, before = self.precision(target), self.train(target, *WITHOUT_LINKS).seconds
            plain = self.precision(target), self.sentences(target)
            time = median_ratio([self.train(target).seconds], [before])
            linked = self.precision(target, texts), self.precision(target)
            row([target, paper, plain[0], *linked, plain[1], self.sentences(target), time])

    def languages(self, targets: list[str]) -> None:
        scores = []
        for target in targets:
            texts = self.whole(target)
            self.train(target)
            scores.append((self.precision(target, texts), self.precision(target)))
            print(target, *scores[-1], file=sys.stderr)
        heading("P@1 into English", *targets)
        for name, cells in zip(("IBM model 2", "Default"), zip(*scores, strict=True), strict=True):
            row([name, *cells])

    def shapes(self, targets: list[str]) -> None:
        heading("", "Text", "P@1, IBM model 2", "Default", "Held-out sentences found, %", text_columns=2)
        for target in targets:
            foreign, english = self.bible(target), self.bible("en")
            joined = [[" ".join(text[i : i + 10]) for i in range(0, len(text), 10)] for text in (foreign, english)]
            some = sorted(random.Random(1).sample(range(len(english)), 500))
            for name, sides in {
                "500 verses at random": [[text[i] for i in some] for text in (foreign, english)],
                "The first 500, beside all of English": (foreign[:500] + [""] * (len(english) - 500), english),
                "Ten verses a line": joined,
                "3,000 verses, shifted by a line": (foreign[1:3001], english[:3000]),
            }.items():
                self.place(texts := dict(zip((target, "en"), sides, strict=True)))
                self.train(target)
                agreement = json.loads((self.model / "model.json").read_text())["languages"][target]["statistics"]["agreement"]
                baseline = self.precision(target, {target: foreign, "en": english} if sides is joined else texts)
                row([target, name, baseline, self.precision(target), f"{100 * agreement:.0f}"])

    def between(self, targets: list[str]) -> None:
        note("English is a target here, and French the pivot.")
        heading("", "", "P@1 into English", "By `mamus --from`'s codes", "English ρ, MEN", "SimLex-999", text_columns=2)
        coded, ratings = self.bench.folder / "coded", self.data / "eval/wordsim"
        for target, (name, flags) in itertools.product(targets, {"No links": WITHOUT_LINKS, "Default": ()}.items()):
            self.place({language: self.bible(language) for language in (target, "en", "fr")})
            self.train(f"en,{target}", *flags, pivot="fr")
            self.bench.run("mamus", "--from", self.model, "-o", coded, "--force")
            lexicon = self.bench.joined("lexicon", *self.data.glob(f"lexicons/{target}-en.t*.gz"))
            cells = []
            for model in self.model, coded:
                report = self.bench.run("eval", "translation", model, f"--lexicon={target}={lexicon}", "--to=en").report
                cells.append(f"{report['languages'][target]['p_at_1']:.1f}")
            for pairs in "en-men-tr-3k.txt.gz", "en-simlex-999.txt.gz":
                report = self.bench.run("eval", "similarity", self.model, "--pairs", ratings / pairs).report
                cells += [f"{figures['spearman']:.2f}" for figures in report["files"].values()]
            row([target, name, *cells])

    def subwords(self, targets: list[str]) -> None:
        heading("SIB-200's sentences found, %", "Character n-grams alone", "Stored words", "With `--subwords`' unseen words")
        for target in targets:
            self.whole(target)
            self.train(target, "--subwords")
            model, sides = peer("sparselex").load_model(self.model), (target, "en")
            embedded = [model.transform_texts(self.news(side), language=side, space="dense") for side in sides]
            row([target, found(*(spellings(self.news(side)) for side in sides)), self.sentences(target), found(*embedded)])

    def aligner(self, targets: list[str]) -> None:
        links = ["links", "--from=xx", "--to=en", "--parallel", self.pattern, "-o", self.bench.folder / "links"]
        rival = ["eflomal-align", "-s", "xx.txt", "-t", "en.txt", "-f", "f", "-r", "r", "--n-samplers=1", "--overwrite"]
        tokens = [[" ".join(words(line)) for line in self.bible(language)] for language in (targets[0], "en")]
        pairs = [pair for pair in zip(*tokens, strict=True) if all(pair)]
        texts = {"xx": [pair[0] for pair in pairs], "en": [pair[1] for pair in pairs]}
        names = [name for name in self.every if name != "zh"]
        foreign = [line for name in names for line in self.bible(name)]
        heading("`links`", "Pairs", "Seconds", "Peak, MB")
        for name, sides in {
            "All languages as one": {"xx": (2 * foreign)[:MILLION], "en": (2 * len(names) * self.bible("en"))[:MILLION]},
            f"{targets[0]}, ten times over": {language: 10 * text for language, text in texts.items()},
            targets[0]: texts,
        }.items():
            self.place(sides)
            run = self.bench.run(*links)
            row([name, f"{run.report['pairs']:,}", figure(run.seconds), f"{run.megabytes:.0f}"])
        with attempt("eflomal"):
            seconds = timed(lambda: subprocess.run(rival, cwd=self.bench.folder, stdout=sys.stderr, check=True))[0]
            row([f"{targets[0]}, by eflomal with one sampler", f"{len(pairs):,}", figure(seconds), ""])


def main() -> None:
    parser = arguments(__doc__, needs_data=True)
    usual = {"presets": "es,fi,ru", "languages": "", "shapes": "hi", "between": "es", "subwords": "es,fi", "aligner": "de"}
    parser.add_argument("--only", choices=usual, default="presets", help="the table to make; the others take minutes")
    parser.add_argument("--targets", type=listed(str))
    args = parser.parse_args()
    experiment = Experiment(args.data, 1500 if args.quick else None)
    targets = usual[args.only].split(",") if usual[args.only] else experiment.every
    getattr(experiment, args.only)(args.targets or targets[: 1 if args.quick else None])


if __name__ == "__main__":
    main()
