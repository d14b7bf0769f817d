"""Time `sparselex learn`, as a whole process, against the SPAMS schedules that come near its objective.

SPAMS is timed for its trainDL call alone, once for each schedule, and sparselex with its defaults before and
after each. Every dictionary is judged by a fresh encode of all rows.
"""

import argparse
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np
from harness import Workbench, heading, listed, row, timed
from tuned_spams import spams


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help=".npy, or any file of word vectors")
    parser.add_argument("--lambda", dest="lam", type=float, default=0.1)
    parser.add_argument("--atoms", type=int, default=1200)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--schedules", type=listed(str), default=["1000x400"], help="SPAMS's, as BATCHESxROWS (default: MAMUS's)")
    args = parser.parse_args()

    bench = Workbench()
    rows, rows_path = bench.unit_rows(args.rows)
    atoms_path = bench.folder / "atoms.npy"

    def judge() -> str:
        flags = ["--dictionary", atoms_path, "--lambda", args.lam, "-o", bench.folder / "codes.npz"]
        return f"{bench.run('encode', rows_path, *flags).report['objective']:.5f}"

    def ours() -> float:
        flags = ["--atoms", args.atoms, "--lambda", args.lam, "--threads", args.threads]
        return bench.run("learn", rows_path, "-o", atoms_path, *flags).seconds

    print(f"{args.rows.name}: {len(rows):,} × {rows.shape[1]}, {args.atoms:,} atoms. {bench.machine()}.")
    heading("SPAMS's schedule", "SPAMS, s", "sparselex, s", "Ratio", "SPAMS objective", "sparselex objective")
    train = partial(spams.trainDL, rows.T, K=args.atoms, lambda1=args.lam, posAlpha=True, verbose=False, numThreads=args.threads)
    for schedule in args.schedules:
        batches, size = map(int, schedule.split("x"))
        before, our_objective = ours(), judge()
        theirs, columns = timed(partial(train, iter=batches, batchsize=size))
        seconds = mean([before, ours()])
        np.save(atoms_path, columns.T)
        row([f"{batches:,} × {size}", f"{theirs:.0f}", f"{seconds:.1f}", f"{theirs / seconds:.1f}×", judge(), our_objective])


if __name__ == "__main__":
    main()
