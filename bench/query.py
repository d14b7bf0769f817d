"""Time one query for the ten nearest of 200,000 words, on an open model and with gensim's most_similar.

sparselex runs as the Go benchmark BenchmarkQuery. Both search generated vectors, and gensim's time does not depend on them.
"""

import argparse
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from statistics import median

import numpy as np
from gensim.models import KeyedVectors
from harness import Workbench, heading, median_ratio, row, timed
from threadpoolctl import threadpool_limits

WORDS, QUERIES = 200_000, 40
RESULT = re.compile(r"^BenchmarkQuery/dim=\d+/(\w+)/threads=(\d+)\S*\s+\d+\s+([\d.]+) ns/op", re.MULTILINE)


def keyed_vectors(dim: int) -> KeyedVectors:
    vectors = KeyedVectors(dim)
    vectors.add_vectors([str(word) for word in range(WORDS)], np.random.default_rng(1).standard_normal((WORDS, dim), np.float32))
    vectors.most_similar("0")  # the first query measures the lengths
    return vectors


def gensim_ms(vectors: KeyedVectors, threads: int) -> float:
    with threadpool_limits(threads):
        return 1e3 * timed(lambda: [vectors.most_similar(str(word), topn=10) for word in range(QUERIES)])[0] / QUERIES


def sparselex_ms(program: Path, dim: int) -> dict[tuple[str, int], float]:
    """By space and number of threads."""
    line = [str(program), "-test.run=^$", f"-test.bench=^BenchmarkQuery$/dim={dim}/(dense|codes)"]
    printed = subprocess.run([*line, "-test.benchtime=0.3s"], capture_output=True, text=True, check=True).stdout
    return {(space, int(threads)): float(ns) / 1e6 for space, threads, ns in RESULT.findall(printed)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    args, bench = parser.parse_args(), Workbench()
    program = bench.folder / "bench.test"
    subprocess.run(["go", "test", "-c", "-o", program], cwd=Path(__file__).parent, check=True)
    print(bench.machine())
    heading("Dimensions", "Threads", "gensim, ms", "Dense, ms", "Against gensim", "By codes, ms")
    for dim in (100, 300):
        vectors = keyed_vectors(dim)
        times: dict[int, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for _ in range(args.rounds):
            for (space, threads), ms in sparselex_ms(program, dim).items():
                times[threads][space].append(ms)
            for threads, by_name in times.items():
                by_name["gensim"].append(gensim_ms(vectors, threads))
        for threads, by_name in times.items():
            gensim, dense, codes = (f"{median(by_name[name]):.2f}" for name in ("gensim", "dense", "codes"))
            row([dim, threads, gensim, dense, median_ratio(by_name["gensim"], by_name["dense"]), codes])


if __name__ == "__main__":
    main()
