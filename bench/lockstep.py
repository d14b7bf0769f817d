"""Measure each trainer's P@1 as it would be on many cores, on a machine of any size.

It builds sparselex with the tag lockstep, under which the threads take turns on one core, and each stops between the
reads and the writes of every update.
"""

import math
import os
import shutil
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import Run, Workbench, arguments, attempt, heading, listed, note, row
from train import PARTNERS, precision

PROBE_EPOCHS = 8
Scored = tuple[Run, float]


class Trainers:
    def __init__(self, data: Path, cpus: int, dim: int) -> None:
        os.environ["GOFLAGS"] = "-tags=lockstep"
        self.bench, self.data, self.dim = Workbench(), data, f"--dim={dim}"
        os.environ["GOMAXPROCS"] = str(cpus)  # the command takes no more threads than that
        self.model, self.base = self.bench.folder / "model", self.bench.folder / "base"
        self.output = ["-o", self.model, "--force", self.dim]
        self.parallel = ["--parallel", data / "bible/{side}.txt.gz"]
        self.both = self.bench.joined("lexicon.txt", *data.glob("lexicons/es-en.t*.gz"))

    def score(self, lexicon: Path) -> float:
        report = self.bench.run("eval", "translation", self.model, f"--lexicon=es={lexicon}", "--threads=1").report
        return float(report["languages"]["es"]["p_at_1"])

    def alone(self, *flags: object) -> Scored:
        english = self.bench.folder / "en.vec"
        run = self.bench.run("train", self.data / "bible/en.txt.gz", "-o", english, self.dim, *flags)
        return run, precision(self.bench, self.data, english)

    def transgram(self, *flags: object) -> Scored:
        run = self.bench.run("transgram", "--pivot=en", "--targets=es", *self.parallel, *self.output, *flags)
        return run, self.score(self.both)

    def add(self, *flags: object) -> Scored:
        if not self.base.exists():  # without links, which would hide a poor training
            options = ["-o", self.base, self.dim, "--links=0", "--epochs=5", "--threads=1"]
            self.bench.run("transgram", "--pivot=en", "--targets=it", *self.parallel, *options)
        shutil.rmtree(self.model, ignore_errors=True)
        shutil.copytree(self.base, self.model)
        return self.bench.run("add", self.model, "--targets=es", *self.parallel, *flags), self.score(self.both)

    def merged(self, *flags: object) -> Scored:
        """Training like that of multicluster, which does not report its threads."""
        texts = [self.data / f"bible/{language}.txt.gz" for language in ("en", "es")]
        return self.bench.run("train", *texts, "-o", self.bench.folder / "merged.vec", self.dim, *flags), math.nan

    def multicluster(self, *flags: object) -> Scored:
        given, tested = halves = self.bench.folder / "given.txt", self.bench.folder / "tested.txt"
        pairs = self.both.read_bytes().splitlines(keepends=True)
        for half, path in enumerate(halves):
            path.write_bytes(b"".join(pair for pair in pairs if zlib.crc32(pair.split()[0]) % 2 == half))
        inputs = ["--mono", self.data / "bible/{lang}.txt.gz", f"--lexicon=es={given}"]
        return self.bench.run("multicluster", "--source=en", "--targets=es", *inputs, *self.output, *flags), self.score(tested)


def main() -> None:
    parser = arguments(__doc__, needs_data=True)
    parser.add_argument("--threads", type=int, default=192)
    parser.add_argument("--only", type=listed(str), default=["skipgram"], help="trainers, or all; each takes minutes")
    parser.add_argument("--dim", type=int, default=40, help="fewer dimensions make it quicker")
    args = parser.parse_args()
    threads = 2 if args.quick else args.threads
    trainers = Trainers(args.data, 1024, args.dim)
    methods: dict[str, Callable[..., Scored]] = {
        "skipgram": trainers.alone,
        "cbow": partial(trainers.alone, "--model=cbow"),
        "subwords": partial(trainers.alone, "--subwords"),
        "paper": partial(trainers.transgram, "--preset=paper"),
        "aligned": partial(trainers.transgram, "--preset=aligned"),
        "add": trainers.add,
        "multicluster": trainers.multicluster,
    }
    note(
        f"**Simulated** threads on the Bible, at {args.dim} dimensions and with one seed. A short run takes fewer threads than "
        "it is given, so each has about the fewest epochs that use them all, which is the hardest case. Skip-gram, CBOW and "
        f"subwords train English, and Procrustes maps ready vectors of {PARTNERS.replace(',', ', ')} to it. "
        "The others translate Spanish into English."
    )
    heading("Trainer", "Epochs", "Updates in flight", "P@1", "P@1 on one thread", "Loss", "Loss on one thread")
    for name in methods if args.only == ["all"] else args.only:
        with attempt(name):
            probe = trainers.merged if name == "multicluster" else methods[name]
            filled = probe("--threads=1024", f"--epochs={PROBE_EPOCHS}")[0].report["training_threads"]
            epochs = math.ceil(PROBE_EPOCHS * threads / filled)
            runs, scores = zip(*(methods[name](f"--threads={n}", f"--epochs={epochs}") for n in (threads, 1)), strict=True)
            losses = [f"{run.report['loss']:.2f}" if "loss" in run.report else "-" for run in runs]
            in_flight = runs[0].report.get("training_threads", "-")
            row([name, epochs, in_flight, *(f"{score:.1f}" for score in scores), *losses])


if __name__ == "__main__":
    main()
