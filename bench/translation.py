"""Time eval translation at 200,000 words a side beside an earlier build, and compare their answers.

The words are generated: blends of real rows, with noise that leaves some translations first and others far down.
"""

import argparse
import json
import resource
import string
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from harness import Rows, Workbench, heading, row

TEST_WORDS = range(5000, 6500)


def spellings(rng: np.random.Generator, count: int) -> list[str]:
    words: dict[str, None] = {}
    while len(words) < count:
        words["".join(string.ascii_lowercase[i] for i in rng.integers(26, size=rng.integers(4, 12)))] = None
    return list(words)


def generate(folder: Path, real: Rows, count: int) -> None:
    rng, dim = np.random.default_rng(1), real.shape[1]
    meanings = np.resize(real, (count, dim)) + 0.7 * real[rng.integers(len(real), size=count)]
    noise = rng.uniform(0.3, 1.3, size=(count, 1)) / np.sqrt(dim)
    rows = np.vstack([meanings + noise * rng.standard_normal((count, dim), np.float32) for _ in range(2)])
    np.save(folder / "dense.npy", (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32))
    words = spellings(rng, 2 * count)
    for i in TEST_WORDS[::4]:  # cognates
        words[count + i] = words[i] + "ó"
    (folder / "dense.words.txt").write_text("".join(f"{'en' if i < count else 'es'}:{word}\n" for i, word in enumerate(words)))
    (folder / "pairs.txt").write_text("".join(f"{words[count + i]} {words[i]}\n" for i in TEST_WORDS))


def evaluate(command: Path, subject: Path) -> tuple[float, dict[str, Any]]:
    """The CPU time of one whole process on one thread, and its figures."""
    line = [
        str(command),
        "eval",
        "translation",
        str(subject),
        f"--lexicon=es={subject.parent / 'pairs.txt'}",
        "--threads=1",
        "--json",
    ]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(line, capture_output=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, json.loads(output)["languages"]["es"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="the real rows")
    parser.add_argument("earlier", type=Path, help="the sparselex command to compare with")
    parser.add_argument("--words", type=int, default=200_000, help="on each side")
    args = parser.parse_args()
    bench = Workbench()
    print(bench.machine())
    dense, codes, atoms = (bench.folder / name for name in ("dense.npy", "codes.npz", "atoms.npy"))
    generate(bench.folder, bench.unit_rows(args.rows)[0], args.words)
    bench.run("learn", dense, "--batches=100", "--threads=1", "-o", atoms)
    bench.run("encode", dense, "--dictionary", atoms, "--threads=1", "-o", codes)
    heading(
        "Rows",
        "Build",
        "CPU seconds",
        "Speed-up",
        "P@1",
        "P@5",
        "P@10",
        "MRR",
        "Estimated ranks",
        "MRR by spelling",
        text_columns=2,
    )
    for subject in (dense, codes):
        runs = {"this": evaluate(bench.command, subject), "earlier": evaluate(args.earlier, subject)}
        for build, (seconds, r) in runs.items():
            times = [f"{seconds:.1f}", f"{runs['earlier'][0] / seconds:.1f}×"]
            scores = [f"{r[f'p_at_{k}']:.2f}" for k in (1, 5, 10)]
            row(
                [
                    subject.stem,
                    build,
                    *times,
                    *scores,
                    f"{r['mrr']:.6f}",
                    r.get("estimated_ranks", 0),
                    f"{r['edit_distance']['mrr']:.6f}",
                ]
            )


if __name__ == "__main__":
    main()
