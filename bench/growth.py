"""Run every command on generated input and on ten times as much, and print how time and memory grow."""

import argparse
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
from harness import Workbench, heading, row, timed

INPUTS = "--source en --targets es --vectors {lang}.vec --lexicon pairs.txt --force"
RIVAL = f"{INPUTS} --atoms 128 --lambda 0.15 --iterations 3"
COMMANDS = [
    "convert en.npy -o en.vec",
    "convert es.npy -o es.vec",
    "inspect en.vec",
    "learn en.vec --atoms 128 -o atoms.npy",
    "encode en.vec --dictionary atoms.npy -o codes.npz",
    f"mamus {INPUTS} --atoms 128 -o model",
    "add model --targets de --vectors es.vec --lexicon pairs.txt",
    f"align {INPUTS} --refine 1 -o dense",
    f"multisparse {RIVAL} -o rival",
    f"bisparse {RIVAL} -o rival",
    "translate model es:w1 --to en",
    "nearest model es:w1",
    "atoms model",
    "export model -o model.txt",
    "report model -o report.html",
    "eval translation model --lexicon es=pairs.txt",
    "eval qvec model --oracle en=features.txt",
    "eval similarity model --pairs ratings.txt",
    "eval classify model --train en=topics.txt --test es=topics.txt",
    "eval nli model --train en=nli.txt --test es=nli.txt",
    "eval parse model --train en=trees.txt --test es=trees.txt",
    "train en.txt -o trained.vec",
    "transgram --pivot en --targets es --parallel {side}.txt -o trained",
    "multicluster --source en --targets es --mono {lang}.txt --lexicon pairs.txt -o clusters",
]


def generate(folder: Path, words: int) -> None:
    rng, items = np.random.default_rng(1), range(words // 20)

    def text() -> str:
        return " ".join(f"w{number}" for number in rng.zipf(1.2, 20) % 5000)

    lines = {
        "pairs.txt": [f"w{i} w{i}" for i in range(1000)],
        "features.txt": [f'w{i}\t{{"kind{i % 9}": 1}}' for i in items],
        "ratings.txt": [f"w{i}\tw{i + 1}\t{i % 7}" for i in items],
        "topics.txt": [f"{i % 5}\t{text()}" for i in items],
        "nli.txt": [f"{i % 3}\t{text()}\t{text()}" for i in items],
        "trees.txt": ["".join(f"{n + 1}\tw{i + n}\t_\tX\t_\t_\t{n}\t_\n" for n in range(4)) for i in items],
    }
    for language in ("en", "es"):
        np.save(folder / f"{language}.npy", rng.normal(scale=0.14, size=(words, 50)).astype(np.float32))
        lines[f"{language}.words.txt"], lines[f"{language}.txt"] = [f"w{i}" for i in range(words)], [text() for _ in range(words)]
    for name, content in lines.items():
        (folder / name).write_text("\n".join(content) + "\n")


def main() -> None:
    argparse.ArgumentParser(description=__doc__ + " It needs GNU time.").parse_args()
    bench = Workbench()
    measured: dict[str, list[tuple[float, float]]] = {}
    for words in (20_000, 200_000):
        folder = bench.folder / str(words)
        folder.mkdir()
        generate(folder, words)
        for command in COMMANDS:
            line = ["time", "--format=%M", "--output=peak", str(bench.command), *command.split()]
            seconds, _ = timed(partial(subprocess.run, line, cwd=folder, check=True, capture_output=True))
            measured.setdefault(command, []).append((seconds, int((folder / "peak").read_text()) / 1000))
    heading("Command", "Seconds", "At ten times", "MB", "At ten times")
    for command, (small, large) in measured.items():
        name = " ".join(command.split()[: 2 if command.startswith("eval") else 1])
        row([name, f"{small[0]:.2f}", f"{large[0]:.2f}", f"{small[1]:.0f}", f"{large[1]:.0f}"])


if __name__ == "__main__":
    main()
