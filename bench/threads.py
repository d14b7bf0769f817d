"""Time the long commands on 1, 2, 4 … threads up to this machine's count, beside SPAMS and gensim, and plot it.

The inputs grow with the machine. Files go to the temporary folder, so TMPDIR chooses the disk.
"""

import os
import re
import shutil
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import inputs
import numpy as np
from coding import WORDS, run
from harness import Workbench, arguments, attempt, figure, heading, median_ratio, note, ratio, row, save_plot
from learn import train_dl
from matplotlib.figure import Figure
from train import run_gensim
from workers import spams_workers

Times = dict[int, list[float]]  # of each round, by threads


@dataclass
class Job:
    command: list[object]
    output: str
    peer_name: str = ""
    peer: Callable[[int], float] | None = None  # from threads to seconds, on a share of the work


def jobs(bench: Workbench, data: Path | None, scale: float) -> list[Job]:
    folder, (vectors, rows), (text, *sides) = bench.folder, inputs.word_vectors(data), inputs.parallel_text(data)
    note(f"The inputs are {vectors}, {text}, and four generated languages. sparselex is timed as a whole process.")
    np.save(path := folder / "rows.npy", np.resize(rows, (int(200_000 * scale), rows.shape[1])))
    bench.run("learn", path, "-o", folder / "atoms.npy", "--batches=10")
    calls = [(np.resize(rows, (int(4000 * scale), rows.shape[1])).T, np.load(folder / "atoms.npy").T)]
    inputs.write_languages(folder, "abcd", int(20_000 * scale), pairs=1000)
    for name, lines in zip("ab", sides, strict=True):
        repeated = np.resize(np.array(lines, object), int(len(lines) * scale))
        (folder / f"{name}.txt").write_text(re.sub(r"[^\w\n]+", " ", "\n".join(repeated).lower()) + "\n", encoding="utf-8")
    (folder / "some.txt").write_bytes((folder / "a.txt").read_bytes()[: int(1e6 * scale)].rpartition(b"\n")[0])

    def lasso(threads: int) -> float:
        return spams_workers()[0](run, "spams", "lasso", calls, WORDS | {"numThreads": threads})[0]

    def learning(threads: int) -> float:
        options = {"K": 1200, "lambda1": 0.1, "posAlpha": True, "iter": max(1, int(8 * scale)), "batchsize": 400}
        return spams_workers()[0](train_dl, rows, numThreads=threads, **options)[0]

    def gensim(threads: int) -> float:
        return 1 / run_gensim(folder / "some.txt", folder / "gensim.vec", threads, 1)

    languages = ["--source=a", "--targets=b,c,d", "--vectors", folder / "{lang}.npy", "--lexicon", folder / "{lang}.train"]
    parallel = ["--pivot=a", "--targets=b", "--parallel", folder / "{side}.txt"]
    return [
        Job(["encode", path, "--dictionary", folder / "atoms.npy"], "codes.npz", "SPAMS", lasso),
        Job(["learn", path, "--batches", int(60 * scale)], "atoms.npy", "SPAMS", learning),
        Job(["mamus", *languages, "--batches", int(30 * scale)], "model"),
        Job(["train", folder / "a.txt"], "out.vec", "gensim", gensim),
        Job(["transgram", *parallel, "--epochs=2"], "model"),
    ]


def cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def measure(bench: Workbench, job: Job, counts: list[int], rounds: int) -> tuple[Times, Times]:
    """Prints a row, and returns our times and the peer's."""
    ours: Times = defaultdict(list)
    theirs: Times = defaultdict(list)
    serial, peer, missing, outputs = [], job.peer, "", bench.folder / "outputs"
    for threads in counts * rounds:
        shutil.rmtree(outputs, ignore_errors=True)  # or the run would also pay for deleting the last one's
        outputs.mkdir()
        before = cpu_seconds()
        done = bench.run(*job.command, "-o", outputs / job.output, "--threads", threads)
        ours[threads].append(done.seconds)
        if threads == 2:
            serial.append(max(0.0, 2 * done.seconds / (cpu_seconds() - before - done.report["waiting_seconds"]) - 1))
        try:
            if peer:
                theirs[threads].append(peer(threads))
        except ImportError as error:
            peer, missing, theirs = None, str(error), {}
    gains = [median_ratio(ours[1], ours[threads]) for threads in counts[1:]]
    beside = f"{job.peer_name}: {median_ratio(theirs[1], theirs[counts[-1]])}" if theirs else missing
    amdahl = [f"{median(serial):.1%}", f"{64 / (1 + 63 * min(median(serial), 1)):.0f}×"] if serial else []
    row([f"`{job.command[0]}`", figure(median(ours[1])), *gains, beside, *amdahl])
    return ours, theirs


def main() -> None:
    args, bench = arguments(__doc__).parse_args(), Workbench()
    cpus = int(bench.info["threads"])
    counts = sorted({cpus, *(1 << power for power in range(cpus.bit_length()))})
    chosen = jobs(bench, args.data, 0.1 if args.quick else max(1, cpus // 16))
    gains = [f"Gain on {threads}" for threads in counts[1:]]
    heading("Command", "Seconds on 1 thread", *gains, f"The peer's gain on {cpus}", "Serial share", "Projected on 64")
    plot = Figure(figsize=(7, 4), layout="constrained")
    axes = plot.subplots()
    for n, job in enumerate(chosen):
        with attempt(f"`{job.command[0]}`"):
            measured = measure(bench, job, counts, 1 if args.quick else 3)
            for times, label, style in zip(measured, (job.command[0], job.peer_name), ("o-", "o:"), strict=True):
                if times:
                    axes.loglog(counts, [ratio(times[1], times[count]) for count in counts], style, color=f"C{n}", label=label)
    if len(counts) > 2:  # or the table says it all
        axes.set(xlabel="Threads", ylabel="Gain over one thread")
        for axis in axes.xaxis, axes.yaxis:
            axis.set_ticks(counts, map(str, counts))
        axes.minorticks_off()
        axes.legend()
        save_plot(plot, "threads", "Each command's gain against its threads")


if __name__ == "__main__":
    main()
