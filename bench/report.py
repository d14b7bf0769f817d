"""Time the report of a model with 27 languages of 200,000 words: writing it, opening it, and searching it.

The words are generated: random letters, with real rows that are repeated with noise and rotated for each language.
It needs Chromium and Node.js, and `npm ci` in cmd/sparselex/internal/report/web.
"""

import argparse
import subprocess
from pathlib import Path

import numpy as np
from harness import Rows, Workbench

WORDS, LANGUAGES, PAIRS = 200_000, 27, 5000
ALPHABETS = ("abcdefghijklmnopqrstuvwxyz", "abcdeéfghiíjklmnñoöprstuüz", "абвгдежзийклмнопрстуфхцчшя")
TIMER = Path(__file__).resolve().parent.parent / "cmd/sparselex/internal/report/web/test/timing.js"


def spellings(rng: np.random.Generator, alphabet: str) -> list[str]:
    words: dict[str, None] = {}
    while len(words) < WORDS:
        letters = rng.choice(list(alphabet), (WORDS, 12)).view("U12").ravel()
        words |= dict.fromkeys(word[:length] for word, length in zip(letters, rng.integers(4, 13, WORDS), strict=True))
    return list(words)[:WORDS]


def build(bench: Workbench, real: Rows, model: Path) -> None:
    rng, folder, dim = np.random.default_rng(1), bench.folder, real.shape[1]
    names = [f"l{number}" for number in range(LANGUAGES)]
    source = spellings(rng, ALPHABETS[0])
    for number, name in enumerate(names):
        words = spellings(rng, ALPHABETS[number % len(ALPHABETS)]) if number else source
        pairs = zip(words[:PAIRS], source[:PAIRS], strict=True)
        (folder / f"{name}.words.txt").write_text("".join(f"{word}\n" for word in words), encoding="utf-8")
        (folder / f"{name}.txt").write_text("".join(f"{a} {b}\n" for a, b in pairs), encoding="utf-8")
        rows = np.resize(real, (WORDS, dim)) + 0.02 * rng.standard_normal((WORDS, dim), np.float32)
        np.save(folder / f"{name}.npy", rows @ np.linalg.qr(rng.normal(size=(dim, dim)))[0].astype(np.float32))
    inputs = ["--vectors", folder / "{lang}.npy", "--lexicon", folder / "{lang}.txt"]
    bench.run("mamus", "--source", names[0], "--targets", ",".join(names[1:]), *inputs, "-o", model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="the real rows")
    parser.add_argument("--model", type=Path, help="keep the model in this folder, and use it again if it is there")
    args, bench = parser.parse_args(), Workbench()
    model, page = args.model or bench.folder / "model", bench.folder / "report.html"
    print(bench.machine())
    if not model.exists():
        build(bench, bench.unit_rows(args.rows)[0], model)
    run = bench.run("report", model, "-o", page)
    print(
        f"Wrote {page.stat().st_size / 1e6:.1f} MB in {run.seconds:.1f} s, with {run.report['words_in_page']:,} words' codes\n",
        flush=True,
    )
    subprocess.run(["node", TIMER, page], check=True)


if __name__ == "__main__":
    main()
