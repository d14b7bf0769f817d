"""Build a model at the MAMUS paper's scale, 27 languages of 200,000 generated words, and then use it.

It needs 6 GB in the temporary folder. The report's rows need Chromium and Node.js.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median

import inputs
import numpy as np
import sparselex
from harness import ROOT, Workbench, arguments, attempt, figure, heading, median_ratio, note, peer, row, timed
from threadpoolctl import threadpool_limits

QUERIES = 40


def commands(bench: Workbench, names: list[str]) -> None:
    folder, model = bench.folder, bench.folder / "model"
    files = ["--source", names[0], "--targets", ",".join(names[1:]), "--vectors", folder / "{lang}.npy"]
    word = (folder / "l1.words.txt").read_text(encoding="utf-8").split()[7]
    lines: dict[str, list[object]] = {
        f"`mamus`, {len(names)} languages": ["mamus", *files, "--lexicon", folder / "{lang}.train", "-o", model],
        "`translate`, one word": ["translate", model, f"l1:{word}", "--to=l0"],
        "`eval translation`, 1,500 words by CSLS": ["eval", "translation", model, f"--lexicon=l1={folder / 'l1.test'}"],
        "`report`": ["report", model, "-o", folder / "report.html"],
    }
    heading("Command", "Seconds", "Peak, MB")
    for name, line in lines.items():
        with attempt(name):
            run = bench.run(*line)
            row([name, figure(run.seconds), f"{run.megabytes:,.0f}" if "peak_memory_bytes" in run.report else ""])


def against_gensim(bench: Workbench) -> None:
    folder, keyed, model = bench.folder, peer("gensim.models").KeyedVectors, sparselex.load_model(bench.folder / "model")
    np.save(folder / "l0.npy", np.load(folder / "l0.npy").round(4))
    bench.run("convert", folder / "l0.npy", "-o", folder / "l0.vec")
    theirs, vectors = timed(partial(keyed.load_word2vec_format, folder / "l0.vec"))
    ours = timed(partial(sparselex.load_vectors, folder / "l0.vec", threads=1))[0]
    row(["Loading a language's text", figure(1e3 * theirs), figure(1e3 * ours), median_ratio([theirs], [ours])])

    def rounds(space: str) -> tuple[list[float], list[float]]:
        """The first round builds the indexes, and is left out."""
        words, theirs, ours = vectors.index_to_key[:QUERIES], [], []
        for _ in range(4):
            theirs.append(timed(lambda: [vectors.most_similar(word, topn=10) for word in words])[0] / QUERIES)
            ask = partial(model.nearest, to="l0", top=10, space=space, metric="cosine", threads=1)
            ours.append(timed(lambda: [ask(f"l0:{word}") for word in words])[0] / QUERIES)  # noqa: B023
        return theirs[1:], ours[1:]

    for space, name in {"dense": "The ten nearest words", "codes": "The same, by codes"}.items():
        with threadpool_limits(1):
            times = rounds(space)
        row([name, *(figure(1e3 * median(each)) for each in times), median_ratio(*times)])


def in_browser(page: Path) -> None:
    web = ROOT / "cmd/sparselex/internal/report/web"
    heading(f"The report, of {page.stat().st_size / 1e6:.0f} MB", "Median, ms", "Slowest, ms")
    if not (web / "node_modules").exists():
        subprocess.run(["npm", "ci"], cwd=web, stdout=sys.stderr, check=True)
    browser, _, _, _, *steps = subprocess.check_output(["node", web / "test/timing.js", page], text=True).splitlines()
    print("\n".join(steps).replace("| Open |", f"| Open, in {browser} |"))


def main() -> None:
    args, bench = arguments(__doc__).parse_args(), Workbench()
    names, words = [f"l{number}" for number in range(2 if args.quick else 27)], 10_000 if args.quick else 200_000
    inputs.write_languages(bench.folder, names, words)
    note(f"Each language is a `.npy` of {words:,} generated words in 100 dimensions. Commands are single runs on all cores.")
    commands(bench, names)
    heading("From Python, on one thread", "gensim, ms", "sparselex, ms", "Ratio")
    with attempt("gensim"):
        against_gensim(bench)
    with attempt("The report in a browser"):
        in_browser(bench.folder / "report.html")


if __name__ == "__main__":
    main()
