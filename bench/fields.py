"""Times sparselex.spams.lasso against spams.lasso on problems from microscopy, MRI, spectroscopy and imaging."""

import argparse
import importlib
import multiprocessing
import os
import statistics
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import problems
from harness import heading, listed, median_ratio, row, timed
from problems import Columns

Call = tuple[Columns, Columns]


@dataclass
class Job:
    name: str
    calls: Callable[[], list[Call]]
    options: dict[str, Any]


def one_by_one(signals: Columns, atoms: Columns) -> list[Call]:
    return [(signals[:, [i]], atoms) for i in range(signals.shape[1])]


def jobs(data: Path | None) -> Iterator[Job]:
    stain, voxel = {"lambda1": 0.01, "pos": True}, {"lambda1": 0.5, "lambda2": 1e-3, "pos": True}
    yield Job("Stains", lambda: [problems.stains(1_000_000)], stain)
    yield Job("Stains, a call for each pixel", lambda: one_by_one(*problems.stains(2000)), stain)
    yield Job("MRI, a call for each voxel", lambda: one_by_one(*problems.diffusion(300)), voxel)
    yield Job("MRI, a dictionary for each voxel", lambda: [problems.diffusion(1, seed) for seed in range(300)], voxel)
    yield Job("MRI, one call", lambda: [problems.diffusion(2000)], voxel)
    for noise in (1e-3, 0.0):
        for pos in (True, False):
            name = f"Spectra, {'non-negative' if pos else 'signed'}, {'noisy' if noise else 'clean'}"
            yield Job(name, lambda noise=noise: [problems.spectra(2000, noise)], {"lambda1": 1e-4, "pos": pos})  # type: ignore[misc]
    yield Job("Recovery", lambda: [problems.recovery(2000)], {"lambda1": 1e-6})
    yield Job("Patches, `L=10`", lambda: [problems.patches(20_000)], {"lambda1": 0.01, "L": 10})
    yield Job("Embeddings, `L=29`", lambda: [problems.embeddings(2000)], {"lambda1": 0.0, "L": 29})
    if data:
        rows, atoms = (np.load(data / f"fasttext100.{part}.npy").T.astype(float) for part in ("rows", "dictionary"))
        words = {"lambda1": 0.1, "pos": True}
        yield Job("fasttext100", lambda: [(problems.unit(rows[:, ::2]), atoms)], words)
        yield Job("fasttext100, `L=90`", lambda: [(problems.unit(rows[:, ::2]), atoms)], words | {"L": 90})


def peer_processes() -> list[Executor]:
    """One for each set of BLAS kernels that SPAMS can use here, as no one set is fastest on every job."""
    processes: list[Executor] = []
    for core in ("Haswell", "SkylakeX"):
        with patch.dict(os.environ, OPENBLAS_CORETYPE=core):
            process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            trial = [(np.asfortranarray(signals), np.asfortranarray(atoms)) for signals, atoms in [problems.recovery(200)]]
            if process.submit(run, "spams", trial, {"lambda1": 0.1}).exception() is None:
                processes.append(process)
    return processes or [ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))]


def run(name: str, calls: list[Call], options: dict[str, Any]) -> tuple[float, list[Any]]:
    module = importlib.import_module(name)
    module.lasso(np.ones((1, 1)), D=np.ones((1, 1)), lambda1=0.1)  # so that no dictionary is prepared already
    return timed(lambda: [module.lasso(signals, D=atoms, numThreads=1, **options) for signals, atoms in calls])


def objectives(calls: list[Call], codes: list[Any], options: dict[str, Any]) -> Columns:
    parts = []
    for (signals, atoms), sparse in zip(calls, codes, strict=True):
        code = sparse.astype(float)
        penalties = options["lambda1"] * abs(code).sum(axis=0) + options.get("lambda2", 0) / 2 * code.power(2).sum(axis=0)
        parts.append(((signals - atoms.astype(float) @ code) ** 2).sum(axis=0) / 2 + np.asarray(penalties).ravel())
    return np.concatenate(parts)


def compare(job: Job, bits: int, rounds: int, peers: list[Executor]) -> None:
    converted: dict[int, Columns] = {}
    originals = job.calls()
    for pair in originals:
        for array in pair:
            converted.setdefault(id(array), np.asfortranarray(array, f"float{bits}"))
    calls = [(converted[id(signals)], converted[id(atoms)]) for signals, atoms in originals]
    each_peer: list[list[float]] = [[] for _ in peers]
    mine = []
    for _ in range(rounds):
        for process, times in zip(peers, each_peer, strict=True):
            seconds, peer_codes = process.submit(run, "spams", calls, job.options).result()
            times.append(seconds)
        seconds, codes = run("sparselex.spams", calls, job.options)
        mine.append(seconds)
    theirs = min(each_peer, key=statistics.median)
    peer, own = objectives(calls, peer_codes, job.options), objectives(calls, codes, job.options)
    micros = [f"{statistics.median(times) / len(own) * 1e6:.3g}" for times in (theirs, mine)]
    shape, excess = "×".join(map(str, calls[0][1].shape)), own.sum() / peer.sum() - 1
    row(
        [
            job.name,
            shape,
            f"{len(own):,}",
            bits,
            *micros,
            median_ratio(theirs, mine),
            "SPAMS gives NaN" if np.isnan(peer).any() else f"{excess:+.0e}",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder with fasttext100.rows.npy and fasttext100.dictionary.npy")
    parser.add_argument("--only", default="", help="run the jobs whose names hold this text")
    parser.add_argument("--bits", type=listed(int), default=[64, 32])
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    peers = peer_processes()
    heading("Job", "m×k", "Rows", "Bits", "SPAMS, µs", "sparselex, µs", "Ratio", "Objective over SPAMS's", text_columns=2)
    for job in jobs(args.data):
        for bits in args.bits if args.only in job.name else []:
            compare(job, bits, args.rounds, peers)


if __name__ == "__main__":
    main()
