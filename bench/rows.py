"""Time coding and learning beside SPAMS on your own rows, and check that the objectives agree.

It exits with status 1 if our codes' objective is above SPAMS's by more than the solver's tolerance.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

import numpy as np
import sparselex
from coding import Contest, Job, spread
from harness import Workbench, note, unit
from learn import Learners
from workers import spams_workers

TOLERANCE = 1e-4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help=".npy, .safetensors, or any file of word vectors")
    parser.add_argument("--tensor", help="the one to take from a .safetensors file")
    parser.add_argument("--dictionary", type=Path, help="atoms as rows, for coding (default: learn them)")
    parser.add_argument(
        "--atoms", type=int, help="how many to learn (default: the dictionary's, or a fifth of the rows up to 1,200)"
    )
    parser.add_argument("--lambda", dest="lam", type=float, default=0.1, help="default: 0.1")
    parser.add_argument("--signed", action="store_true", help="allow negative coefficients")
    parser.add_argument("--raw", action="store_true", help="do not scale the rows to unit length")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--count", type=int, default=5000, help="the most rows to code (default: 5,000)")
    parser.add_argument(
        "--seconds", type=float, default=15, help="for each of SPAMS's three learnings (default: 15); 0 skips them"
    )
    args = parser.parse_args()
    if min(args.threads, args.count) < 1:
        parser.error("--threads and --count must be at least 1")

    rows = sparselex.load_vectors(args.rows, tensor=args.tensor)[1]
    rows = rows if args.raw else unit(rows)
    given = sparselex.load_vectors(args.dictionary)[1] if args.dictionary else None
    if given is not None and given.shape[1] != rows.shape[1]:
        parser.error(f"{args.dictionary} has atoms of {given.shape[1]} values, but the rows have {rows.shape[1]}")
    atoms = args.atoms or (min(1200, max(1, len(rows) // 5)) if given is None else len(given))
    bench, options = Workbench(), {"lambda1": args.lam, "signed": args.signed}
    spams_workers()
    print(bench.machine())
    note(f"{args.rows.name}: {len(rows):,} rows of {rows.shape[1]} values, at λ = {args.lam}. Threads: {args.threads}.")
    dictionary = sparselex.learn_dictionary(rows, atoms, batches=20, **options) if given is None else given

    contest = Contest(bench.levels[:1], quick=False)
    contest.heading("Coding")
    settings = {"lambda1": args.lam, "pos": not args.signed, "numThreads": args.threads}
    calls = partial(spread, rows.T, dictionary.T, args.count)
    excesses = np.array([contest.measure(Job("`lasso`", calls, settings, bits=bits)) for bits in (32, 64)])
    if (excesses > TOLERANCE).any():
        sys.exit("\nThe objectives do NOT agree: ours is higher.")
    agree = (abs(excesses) <= TOLERANCE).all()
    note(f"The objectives agree within {TOLERANCE:g}." if agree else "Where the objectives differ, SPAMS missed the optimum.")
    if args.seconds > 0:
        note(f"Learning {atoms:,} atoms, until we reach SPAMS's objective:")
        Learners(bench.levels[:1], rows, atoms, threads=args.threads, **options).race(args.seconds)


if __name__ == "__main__":
    try:
        main()
    except (ImportError, OSError, sparselex.SparselexError) as error:
        sys.exit(f"bench/run rows: {error}")
