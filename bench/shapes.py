"""Time lasso calls from Python against SPAMS, scikit-learn and celer, over λ, dimensions, atoms and rows, and plot them.

It needs the sparselex package, and downloads two models for their token embeddings.
"""

import argparse
import warnings
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import sparselex
from celer import celer_path
from encode import objective, spams_lasso
from harness import Rows, Workbench, heading, median_ratio, row, timed
from huggingface_hub import hf_hub_download
from matplotlib import pyplot, rcParams
from safetensors import safe_open
from sklearn.decomposition import sparse_encode
from threadpoolctl import threadpool_limits

SETUP_SHARE = 0.03  # scikit-learn gets rows until its set-up is this share of its time, or until it has them all
CELER_ROWS = 100  # it has no set-up, as it takes one row a call


@dataclass
class Case:
    name: str
    rows: Rows
    atoms: Rows
    lam: float = 0.1


def unit(rows: Rows) -> Rows:
    scaled: Rows = (rows / np.linalg.norm(rows.astype(np.float64), axis=1, keepdims=True)).astype(np.float32)
    return scaled


def embeddings(model: str, tensor: str) -> Rows:
    with safe_open(hf_hub_download(model, "model.safetensors"), "numpy") as weights:
        table = weights.get_tensor(tensor)
    return unit(np.random.default_rng(1).permutation(table - table.mean(axis=0)))


def sklearn_seconds(case: Case) -> float:
    """A row's, with the faster of lasso_lars and lasso_cd."""

    def seconds(algorithm: str, count: int) -> float:
        return timed(partial(sparse_encode, case.rows[:count], case.atoms, algorithm=algorithm, alpha=case.lam, positive=True))[0]

    count = min(30, len(case.rows))
    algorithm = min(("lasso_lars", "lasso_cd"), key=lambda name: seconds(name, count))
    setup, total = seconds(algorithm, 1), seconds(algorithm, count)
    while SETUP_SHARE * total < setup and count < len(case.rows):
        count = min(3 * count, len(case.rows))
        total = seconds(algorithm, count)
    return total / count


def celer_seconds(case: Case) -> float:
    """A row's. celer divides the squared error by the number of dimensions."""
    rows, alphas = case.rows[:CELER_ROWS], np.array([case.lam / case.rows.shape[1]], np.float32)
    solve = partial(celer_path, case.atoms.T, pb="lasso", alphas=alphas, positive=True, tol=1e-4, p0=40)
    return timed(lambda: [solve(x) for x in rows])[0] / len(rows)


def measure(case: Case, rounds: int, with_all_peers: bool) -> list[float]:
    """Prints a row, and returns the microseconds a row of sparselex, SPAMS and perhaps the other peers."""
    ours, theirs, count = [], [], len(case.rows)
    for _ in range(rounds if count > 100 else 15):
        seconds, their_codes = spams_lasso(case.rows, case.atoms, case.lam, 1)
        theirs.append(seconds)
        seconds, codes = timed(partial(sparselex.encode, case.rows, case.atoms, lambda1=case.lam, threads=1))
        ours.append(seconds)
    each = [1e6 * median(times) / count for times in (ours, theirs)]
    if with_all_peers:
        with threadpool_limits(1):
            each += [1e6 * sklearn_seconds(case), 1e6 * celer_seconds(case)]
    gap = objective(case.rows, case.atoms, codes, case.lam) - objective(case.rows, case.atoms, their_codes, case.lam)
    shape = [case.name, case.rows.shape[1], f"{len(case.atoms):,}", f"{count:,}", case.lam, f"{codes.nnz / count:.0f}"]
    times = [f"{value:,.0f}" for value in each] + ["-"] * (4 - len(each))
    row([*shape, *times, median_ratio(theirs, ours), f"{gap:.0e}"])
    return each


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with lasso/NAME.rows.npy and lasso/NAME.dictionary.npy")
    parser.add_argument("--plot", type=Path, default=Path("shapes.svg"))
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    print(Workbench().machine())
    warnings.filterwarnings("ignore", module="sklearn")  # its duality gap of 1e-8 is out of reach in float32
    rows, atoms = unit(np.load(args.data / "lasso/fasttext100.rows.npy")), np.load(args.data / "lasso/fasttext100.dictionary.npy")
    mpnet = embeddings("sentence-transformers/all-mpnet-base-v2", "embeddings.word_embeddings.weight")
    t5 = embeddings("google-t5/t5-small", "shared.weight")

    def learned(name: str, given: Rows, k: int, count: int = 5000, lam: float = 0.1) -> Case:
        return Case(name, given[:count], sparselex.learn_dictionary(given, k, lambda1=lam, batches=10), lam)

    sweeps: dict[str, dict[float, Case]] = {
        "λ": {lam: Case("fasttext100", rows[:5000], atoms, lam) for lam in (0.02, 0.05, 0.1, 0.3)},
        "dimensions": {m: learned("mpnet, cut", unit(mpnet[:, :m]), 1200) for m in (50, 100, 300, 768)},
        "atoms": {k: learned("fasttext100", rows, k) for k in (300, 1200, 4800)},
        "rows": {n: Case("fasttext100", rows[:n], atoms) for n in (1, 10, 100, 1000, 30000)},
    }
    heading(
        "Rows from",
        "m",
        "k",
        "Rows",
        "λ",
        "Non-zeros",
        "sparselex, µs",
        "SPAMS, µs",
        "scikit-learn, µs",
        "celer, µs",
        "Ratio to SPAMS",
        "Objective gap",
    )
    rcParams["svg.fonttype"] = "none"
    figure, panels = pyplot.subplots(1, 4, figsize=(12, 3.2), sharey=True, layout="constrained")
    for panel, (label, cases) in zip(panels, sweeps.items(), strict=True):
        panel.loglog(list(cases), [measure(case, args.rounds, True) for case in cases.values()], marker="o")
        panel.set_xlabel(label)
        panel.minorticks_off()
        panel.set_xticks(list(cases), [f"{value:,}" for value in cases])
    panels[0].set_ylabel("µs a row, one thread")
    figure.legend(["sparselex", "SPAMS", "scikit-learn", "celer"], loc="outside upper center", ncols=4)
    figure.savefig(args.plot, metadata={"Date": None, "Creator": None})

    noisy = np.resize(rows[3000:], (32768, 100)) + np.random.default_rng(1).normal(scale=0.03, size=(32768, 100))
    for case in (
        learned("mpnet", mpnet, 3000, 2000, 0.05),
        Case("t5-small; atoms are other rows", t5[:2000], t5[-10000:]),
        Case("fasttext100; generated atoms", rows[:2000], unit(noisy.astype(np.float32))),
    ):
        measure(case, args.rounds, False)


if __name__ == "__main__":
    main()
