"""Compare MAMUS with MultiSparse and BiSparse at equal sparsity, and check that MultiSparse has converged."""

import argparse
import gzip
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import scipy.sparse
from harness import Workbench, heading, row

TARGETS = ["es", "da", "it"]


def pair_cosine(model: Path, lexicons: Path, split: str) -> float:
    """The mean cosine between the codes of translations, over the targets."""

    def codes(language: str) -> tuple[dict[str, int], Any]:
        words = (model / f"{language}.words.txt").read_text().split("\n")
        dense = scipy.sparse.load_npz(model / f"{language}.codes.npz").toarray()
        return {word: i for i, word in enumerate(words)}, dense / np.linalg.norm(dense, axis=1, keepdims=True).clip(1e-30)

    english, english_codes = codes("en")
    means = []
    for language in TARGETS:
        own, own_codes = codes(language)
        pairs = map(str.split, gzip.decompress((lexicons / f"{language}-en.{split}.txt.gz").read_bytes()).decode().splitlines())
        means.append(mean(float(own_codes[own[a]] @ english_codes[english[b]]) for a, b in pairs if a in own and b in english))
    return mean(means)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with vectors/bible.LANG.vec.gz and lexicons/")
    parser.add_argument("--plot", type=Path, default=Path("progress.svg"))
    args, bench = parser.parse_args(), Workbench()
    lexicons = args.data / "lexicons"
    inputs = ["--source=en", "--targets", ",".join(TARGETS), "--vectors", args.data / "vectors/bible.{lang}.vec.gz"]
    inputs += ["--lexicon", lexicons / "{lang}-en.train.txt.gz"]
    print(bench.machine())
    options = ["--test", lexicons / "{lang}-en.test.txt.gz", "--nonzeros=22", "--rival-lambda=0.25", "--plot", args.plot]
    methods = bench.run("compare", *inputs, *options).report["methods"]
    heading("Method", "λ", "Seconds", "× MAMUS", "Seconds a target", "Peak, MB", "Non-zeros", "Relative error", "P@1")
    for method in methods:
        targets = [language for language in method["languages"] if language["language"] != "en"]
        means = [mean(target[key] for target in targets) for key in ("seconds", "nonzeros", "relative_error")]
        cost = [f"{method['seconds']:.1f}", f"{method['seconds'] / methods[0]['seconds']:.1f}", f"{means[0]:.1f}"]
        quality = [f"{means[1]:.0f}", f"{means[2]:.2f}", f"{mean(target['translation']['p_at_1'] for target in targets):.1f}"]
        row([method["method"], f"{method['lambda']:.2g}", *cost, f"{method['peak_bytes'] / 1e6:.0f}", *quality])

    most = max(language["iterations"] for language in methods[1]["languages"])
    heading("MultiSparse", "Iterations", "Objectives", "Cosine of training pairs", "Of test pairs", text_columns=3)
    variants = {"defaults": [], "twice as long": [f"--iterations={2 * most}", "--tolerance=0"], "λx = 0": ["--lambda-cross=0"]}
    for name, flags in variants.items():
        model = bench.folder / "model"
        figures = bench.run("multisparse", *inputs, "--lambda", methods[1]["lambda"], *flags, "-o", model, "--force").report[
            "languages"
        ]
        columns = [
            ", ".join(f"{figures[language][key]:.4g}" for language in ["en", *TARGETS]) for key in ("iterations", "objective")
        ]
        row([name, *columns, *(f"{pair_cosine(model, lexicons, split):.2f}" for split in ("train", "test"))])


if __name__ == "__main__":
    main()
