"""Words and text for the benchmarks: real where a folder of data is given, and otherwise generated, as each name says."""

import gzip
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from harness import Rows, unit


def word_vectors(data: Path | None, dim: int = 100) -> tuple[str, Rows]:
    """A name, and rows of unit length in 100 or 300 dimensions."""
    if data:
        name = {100: "fasttext100", 300: "word2vec300"}[dim]
        return name, unit(np.load(data / f"lasso/{name}.rows.npy"))
    return f"generated{dim}", generated_vectors({100: 30_000, 300: 5000}[dim], dim)


def generated_vectors(count: int, dim: int) -> Rows:
    """Each word is noise and a few of 2,000 topics, of which some are common. Its codes are about as long as a real word's."""
    rng, spectrum = np.random.default_rng(1), np.arange(1, dim + 1) ** -0.45
    topics, rows = unit(rng.normal(size=(2000, dim)) * spectrum), 0.45 * unit(rng.normal(size=(count, dim)) * spectrum)
    for weight in (1, 0.5, 0.3, 0.2):
        rows += weight * topics[(2000 * rng.random(count) ** 2).astype(int)]
    return unit(rows)


def parallel_text(data: Path | None, lines: int = 31_102) -> tuple[str, list[str], list[str]]:
    """A name, and lines of English and Spanish, or of two generated languages in which a5 translates b5."""
    if data:
        sides = (gzip.decompress((data / f"bible/{side}.txt.gz").read_bytes()).decode().split("\n") for side in ("en", "es"))
        return "the Bible", next(sides)[:-1][:lines], next(sides)[:-1][:lines]
    # Words follow Zipf's law, and half of a line's come from its topic: the words with one remainder by 50.
    rng = np.random.default_rng(1)
    words = (12_000 ** rng.random((lines, 25))).astype(int)
    words = np.where((rng.random(words.shape) < 0.5) & (words >= 50), words // 50 * 50 + rng.integers(50, size=(lines, 1)), words)
    first, second = ([" ".join(f"{side}{word}" for word in line) for line in words.tolist()] for side in "ab")
    return "generated text", first, second


def write_languages(folder: Path, names: Sequence[str], words: int, pairs: int = 5000) -> None:
    """Each NAME.npy holds the same meanings with noise and a rotation. NAME.train and NAME.test are lexicons into the first."""
    rng, meanings = np.random.default_rng(1), generated_vectors(words, 100)
    # Words are distinct numbers of up to eight digits, written with letters.
    numbers = [str(number) for number in rng.choice(10**8, words + len(names), replace=False)]
    for n, name in enumerate(names):
        letters = str.maketrans("0123456789", ("aeiostnrlk", "aéiñostnrö", "аеиостнрдж")[n % 3])
        spelled = [number.translate(letters) for number in numbers[n : n + words]]
        if n == 0:
            first = spelled
        rotation = np.linalg.qr(rng.normal(size=(100, 100)))[0].astype(np.float32)
        np.save(folder / f"{name}.npy", (meanings + 0.03 * rng.standard_normal(meanings.shape, np.float32)) @ rotation)
        (folder / f"{name}.words.txt").write_text("\n".join(spelled) + "\n", encoding="utf-8")
        for part, span in {"train": range(pairs), "test": range(pairs, min(pairs + 1500, words))}.items():
            (folder / f"{name}.{part}").write_text("".join(f"{spelled[i]} {first[i]}\n" for i in span), encoding="utf-8")
