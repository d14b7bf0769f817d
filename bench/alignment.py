"""Measure self-learning: its precision, how often it fails and says so, and its speed beside VecMap's procedure.

Everything runs on one thread, and times are CPU times.
"""

import argparse
import os
import resource
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy reads it on import

import numpy as np
import vecmap
from harness import Workbench, heading, listed, median_ratio, row

BIBLE, DISTANT = ["es", "da", "it"], ["ru", "fi", "zh", "he", "hu"]
FAILED_BELOW = 5  # P@1


@dataclass
class Outcome:
    precision: float
    agreement: float
    warned: bool
    seconds: float


def describe(runs: list[Outcome]) -> str:
    """The mean P@1, and in brackets how many runs failed and how many warned, if any did."""
    failed, warned = sum(run.precision < FAILED_BELOW for run in runs), sum(run.warned for run in runs)
    return f"{mean(run.precision for run in runs):.1f}" + (f" ({failed}, {warned})" if failed or warned else "")


@dataclass
class Trial:
    bench: Workbench
    data: Path
    seeds: list[int]

    def lexicon(self, language: str, part: str) -> Path:
        return self.data / f"lexicons/{language}-en.{part}.txt.gz"

    def precision(self, subject: Path, language: str, *options: object) -> float:
        lexicon = f"--lexicon={language}={self.lexicon(language, 'test')}"
        report = self.bench.run("eval", "translation", subject, lexicon, "--threads=1", *options).report
        return float(report["languages"][language]["p_at_1"])

    def build(self, command: str, vectors: Path, language: str, seed: int, *options: object) -> Outcome:
        model, before = self.bench.folder / "model", resource.getrusage(resource.RUSAGE_CHILDREN)
        inputs = ["--source=en", f"--targets={language}", "--vectors", vectors, f"--seed={seed}"]
        figures = self.bench.run(command, *inputs, *options, "--threads=1", "--force", "-o", model).report["languages"][language]
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return Outcome(self.precision(model, language), figures["agreement"], figures["alignment_failed"], seconds)

    def starts(self, language: str) -> Iterator[tuple[str, list[object]]]:
        lexicon = ["--lexicon", self.lexicon(language, "train"), "--self-learn"]
        for suffix, fit in (("", "--map=procrustes"), (", whitened", "--map=whitened")):
            yield "The training lexicon" + suffix, [*lexicon, fit]
            yield "25 pairs" + suffix, [*lexicon, "--max-pairs=25", fit]
            yield "Nothing" + suffix, ["--unsupervised", fit]

    def table(self, vectors: Path, languages: list[str]) -> None:
        outcomes: dict[str, dict[str, list[Outcome]]] = {}
        for language in languages:
            for start, options in self.starts(language):
                runs = [self.build("align", vectors, language, seed, *options) for seed in self.seeds]
                outcomes.setdefault(start, {})[language] = runs
        heading("Start", *languages, "Mean", "Agreement, %", "Failed", "Of those, warned", "Others warned", "Seconds")
        for start, by_language in outcomes.items():
            runs = [run for found in by_language.values() for run in found]
            failed = [run.warned for run in runs if run.precision < FAILED_BELOW]
            precisions = [*map(describe, by_language.values()), f"{mean(run.precision for run in runs):.1f}"]
            agreements = f"{100 * min(run.agreement for run in runs):.0f}–{100 * max(run.agreement for run in runs):.0f}"
            counts = [f"{len(failed)} of {len(runs)}", sum(failed), sum(run.warned for run in runs) - sum(failed)]
            row([start, *precisions, agreements, *counts, f"{mean(run.seconds for run in runs):.1f}"])

    def bible(self) -> None:
        self.table(self.data / "vectors/bible.{lang}.vec.gz", BIBLE)

    def distant(self) -> None:
        for language in ["en", *DISTANT]:
            text = self.data / f"bible/{language}.txt.gz"
            self.bench.run("train", text, "--epochs=15", "--threads=1", "-o", self.bench.folder / f"{language}.vec")
        self.table(self.bench.folder / "{lang}.vec", DISTANT)

    def codes(self) -> None:
        vectors, model = self.data / "vectors/bible.{lang}.vec.gz", self.bench.folder / "model"
        lexicon = self.data / "lexicons/{lang}-en.train.txt.gz"
        inputs = ["--source=en", "--targets", ",".join(BIBLE), "--vectors", vectors, "--lexicon", lexicon]
        heading("Codes", "Non-zeros", "P@1, dense", "P@1, codes", "Kept")
        for options in (["--preset=aligned"], ["--preset=aligned", "--blend=0"]):
            figures = []
            for seed in self.seeds:
                built = self.bench.run("mamus", *inputs, *options, f"--seed={seed}", "--threads=1", "--force", "-o", model).report
                for language in BIBLE:
                    precisions = [self.precision(model, language, f"--space={space}") for space in ("dense", "codes")]
                    figures.append([built["languages"][language]["nonzeros"], *precisions])
            means = np.mean(figures, axis=0)
            row([f"`{' '.join(options)}`", *(f"{figure:.1f}" for figure in means), f"{means[2] / means[1]:.0%}"])

    def peer(self, language: str, seed: int) -> tuple[float, float]:
        """VecMap's seconds and P@1, on as many words as sparselex searches."""
        folder, rows, words = self.bench.folder, [], []
        for name in (language, "en"):
            self.bench.run("convert", self.data / f"vectors/bible.{name}.vec.gz", "-o", folder / "one.npy")
            rows.append(np.load(folder / "one.npy"))
            words += [f"{name}:{word}\n" for word in (folder / "one.words.txt").read_text().split("\n")[:-1]]
        start = time.process_time()
        mapped = vecmap.align(rows[0], rows[1], min(map(len, rows)) // 4, seed)
        seconds = time.process_time() - start
        np.save(folder / "both.npy", np.vstack(mapped))
        (folder / "both.words.txt").write_text("".join(words))
        return seconds, self.precision(folder / "both.npy", language, "--to=en")

    def speed(self) -> None:
        vectors, theirs, ours = self.data / "vectors/bible.{lang}.vec.gz", [], []
        for seed in self.seeds:
            for language in BIBLE:
                theirs.append(self.peer(language, seed))
                outcome = self.build("align", vectors, language, seed, "--unsupervised")
                ours.append((outcome.seconds, outcome.precision))
        heading("From nothing", "Median seconds", "Mean P@1", "Speed")
        for name, runs in (("VecMap in NumPy", theirs), ("`align --unsupervised`", ours)):
            seconds, precisions = zip(*runs, strict=True)
            row([name, f"{median(seconds):.2f}", f"{mean(precisions):.1f}", median_ratio([run[0] for run in theirs], seconds)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with vectors/, lexicons/ and bible/")
    parser.add_argument("--seeds", type=listed(int), default=[1, 2, 3])
    parser.add_argument("--tables", type=listed(str), default=["bible", "distant", "speed", "codes"])
    arguments = parser.parse_args()
    trial = Trial(Workbench(), arguments.data, arguments.seeds)
    tables = {"bible": trial.bible, "distant": trial.distant, "speed": trial.speed, "codes": trial.codes}
    for name in arguments.tables:
        tables[name]()


if __name__ == "__main__":
    main()
