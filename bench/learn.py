"""Time `sparselex learn`, as a whole process, against SPAMS's trainDL call alone.

SPAMS has the settings of the MAMUS paper, and sparselex its defaults. Each
dictionary is judged by a fresh encode of all rows.
"""

import argparse
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from harness import Workbench, heading, listed, median_ratio, row, timed
from tuned_spams import spams


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help=".npy, or any file of word vectors")
    parser.add_argument("--lambda", dest="lam", type=float, default=0.1)
    parser.add_argument("--atoms", type=int, default=1200)
    parser.add_argument("--threads", type=listed(int), default=[2])
    parser.add_argument("--kernels", type=listed(str), default=[""], help="levels, such as avx512,avx2")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    bench = Workbench()
    rows, rows_path = bench.unit_rows(args.rows)
    atoms_path = bench.folder / "atoms.npy"

    def judge() -> float:
        flags = ["--dictionary", atoms_path, "--lambda", args.lam, "-o", bench.folder / "codes.npz"]
        return float(bench.run("encode", rows_path, *flags).report["objective"])

    print(f"{args.rows.name}: {len(rows):,} × {rows.shape[1]}, {args.atoms:,} atoms. {bench.machine()}.")
    heading("Kernels", "Threads", "SPAMS, s", "sparselex, s", "Ratio", "SPAMS objective", "sparselex objective")
    for threads in args.threads:
        times: dict[str, list[float]] = {name: [] for name in ["spams", *args.kernels]}
        reached: dict[str, list[float]] = {name: [] for name in times}
        train = partial(spams.trainDL, rows.T, K=args.atoms, lambda1=args.lam, posAlpha=True, verbose=False)
        for seed in range(1, args.rounds + 1):
            seconds, columns = timed(partial(train, iter=1000, batchsize=400, numThreads=threads))
            np.save(atoms_path, columns.T)
            times["spams"].append(seconds)
            reached["spams"].append(judge())
            for level in args.kernels:
                flags = ["--atoms", args.atoms, "--lambda", args.lam, "--threads", threads, "--seed", seed]
                times[level].append(bench.run("learn", rows_path, "-o", atoms_path, *flags, kernels=level).seconds)
                reached[level].append(judge())
        for level in args.kernels:
            seconds_cells = [f"{median(times[name]):.1f}" for name in ("spams", level)]
            objectives = [f"{median(reached[name]):.5f}" for name in ("spams", level)]
            row([level or "best", threads, *seconds_cells, median_ratio(times["spams"], times[level]), *objectives])


if __name__ == "__main__":
    main()
