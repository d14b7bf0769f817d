"""Time `sparselex encode`, as a whole process, against SPAMS's lasso call alone.

Both get the same float32 rows, scaled to unit length, and run in turn.
"""

import argparse
import itertools
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import scipy.sparse
from harness import Rows, Workbench, heading, listed, median_ratio, row, timed
from tuned_spams import spams


def objective(rows: Rows, dictionary: Rows, codes: Any, lam: float) -> float:
    """The mean objective, in float64."""
    codes = codes.astype(np.float64)
    residual = rows - codes @ dictionary.astype(np.float64)
    return float(((residual**2).sum() / 2 + lam * abs(codes).sum()) / len(rows))


def spams_lasso(rows: Rows, dictionary: Rows, lam: float, threads: int) -> tuple[float, Any]:
    """The seconds of the call, and the codes. The transposes are Fortran-ordered, which SPAMS wants."""
    call = partial(spams.lasso, rows.T, D=dictionary.T, lambda1=lam, pos=True, mode=2, numThreads=threads)
    seconds, codes = timed(call)
    return seconds, codes.T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help=".npy, or any file of word vectors")
    parser.add_argument("--dictionary", type=Path, help="atoms as rows (default: learn 1,200)")
    parser.add_argument("--count", type=int, default=0, help="cut or repeat the rows to this number")
    parser.add_argument("--lambda", dest="lambdas", type=listed(float), default=[0.1])
    parser.add_argument("--threads", type=listed(int), default=[1])
    parser.add_argument("--solvers", type=listed(str), default=["active"], help="such as active,active@avx2,cd")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()

    bench = Workbench()
    rows, rows_path = bench.unit_rows(args.rows, args.count)
    atoms_path, codes_path = args.dictionary or bench.folder / "atoms.npy", bench.folder / "codes.npz"
    if not args.dictionary:
        bench.run("learn", rows_path, "-o", atoms_path)
    dictionary = np.ascontiguousarray(np.load(atoms_path), dtype=np.float32)
    print(f"{args.rows.name}: {len(rows):,} × {rows.shape[1]}, {len(dictionary):,} atoms. {bench.machine()}.")
    heading("Solver", "λ", "Threads", "SPAMS, s", "sparselex, s", "Ratio", "SPAMS objective", "sparselex objective")
    for lam, threads in itertools.product(args.lambdas, args.threads):
        theirs: list[float] = []
        ours: dict[str, list[float]] = {solver: [] for solver in args.solvers}
        reached = {}
        for _ in range(args.rounds):
            seconds, codes = spams_lasso(rows, dictionary, lam, threads)
            theirs.append(seconds)
            for solver, times in ours.items():
                name, _, level = solver.partition("@")
                flags = ["--dictionary", atoms_path, "--lambda", lam, "--threads", threads, "--solver", name]
                times.append(bench.run("encode", rows_path, "-o", codes_path, *flags, kernels=level).seconds)
                reached[solver] = objective(rows, dictionary, scipy.sparse.load_npz(codes_path), lam)
        for solver, times in ours.items():
            speed = [f"{median(theirs):.2f}", f"{median(times):.2f}", median_ratio(theirs, times)]
            row([solver, lam, threads, *speed, f"{objective(rows, dictionary, codes, lam):.8f}", f"{reached[solver]:.8f}"])


if __name__ == "__main__":
    main()
