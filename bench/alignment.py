"""Measure self-learning: its precision, when it warns, and its speed beside VecMap's procedure.

Everything runs on one thread, and times are CPU times.
"""

import os
import resource
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy reads it on import

import numpy as np
import vecmap
from harness import Workbench, arguments, heading, listed, median_ratio, note, row

BIBLE, DISTANT = ["es", "da", "it"], ["ru", "fi", "zh", "he", "hu"]


@dataclass
class Outcome:
    precision: float
    warned: bool
    seconds: float


def describe(runs: list[Outcome]) -> str:
    return f"{mean(run.precision for run in runs):.1f}" + "\\*" * sum(run.warned for run in runs)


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

    def build(self, vectors: Path, language: str, seed: int, *options: object) -> Outcome:
        model, before = self.bench.folder / "model", resource.getrusage(resource.RUSAGE_CHILDREN)
        inputs = ["--source=en", f"--targets={language}", "--vectors", vectors, f"--seed={seed}"]
        figures = self.bench.run("align", *inputs, *options, "--threads=1", "--force", "-o", model).report["languages"][language]
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return Outcome(self.precision(model, language), figures["alignment_failed"], seconds)

    def starts(self, language: str) -> dict[str, list[object]]:
        lexicon: list[object] = ["--lexicon", self.lexicon(language, "train"), "--self-learn"]
        return {
            "The training lexicon": lexicon,
            "The same, `--map whitened`": [*lexicon, "--map=whitened"],
            "25 pairs": [*lexicon, "--max-pairs=25"],
            "Nothing": ["--unsupervised"],
        }

    def table(self, near: list[str], distant: list[str]) -> None:
        for language in ["en", *distant] if distant else []:
            text = self.data / f"bible/{language}.txt.gz"
            self.bench.run("train", text, "--epochs=15", "--threads=1", "-o", self.bench.folder / f"{language}.vec")
        heading("P@1 from", *near, *distant, "Mean", "CPU seconds")
        for start in self.starts("en"):
            found = []
            for language in near + distant:
                vectors = self.bench.folder / "{lang}.vec" if language in distant else self.data / "vectors/bible.{lang}.vec.gz"
                found.append([self.build(vectors, language, seed, *self.starts(language)[start]) for seed in self.seeds])
            runs = [run for some in found for run in some]
            row(
                [
                    start,
                    *map(describe, found),
                    f"{mean(run.precision for run in runs):.1f}",
                    f"{mean(run.seconds for run in runs):.1f}",
                ]
            )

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
                outcome = self.build(vectors, language, seed, "--unsupervised")
                ours.append((outcome.seconds, outcome.precision))
        heading("From nothing", "Median seconds", "Mean P@1", "Speed")
        for name, runs in (("VecMap in NumPy", theirs), ("`align --unsupervised`", ours)):
            seconds, precisions = zip(*runs, strict=True)
            row([name, f"{median(seconds):.2f}", f"{mean(precisions):.1f}", median_ratio([run[0] for run in theirs], seconds)])


def main() -> None:
    parser = arguments(__doc__, needs_data=True)
    parser.add_argument("--seeds", type=listed(int), default=[1])
    args = parser.parse_args()
    trial = Trial(Workbench(), args.data, args.seeds)
    trial.table(*((BIBLE[:1], []) if args.quick else (BIBLE, DISTANT)))
    note(f"Seeds: {', '.join(map(str, args.seeds))}. An asterisk marks a warning that the alignment may have failed.")
    if not args.quick:
        trial.speed()


if __name__ == "__main__":
    main()
