"""Times sparselex.spams against SPAMS on problems from microscopy, MRI, spectroscopy and imaging."""

import argparse
import importlib
import multiprocessing
import os
import statistics
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import problems
import scipy.sparse
from harness import heading, listed, median_ratio, row, timed
from numpy.typing import NDArray
from problems import Columns

Call = tuple[NDArray[Any], ...]  # the signals, the atoms, and perhaps weights or a mask


@dataclass
class Job:
    name: str
    calls: Callable[[], list[Call]]
    options: dict[str, Any]
    function: str = "lasso"
    bits: tuple[int, ...] = (64, 32)  # in float32, SPAMS's omp can give empty codes, and its decompSimplex may not end


def one_by_one(signals: Columns, atoms: Columns) -> list[Call]:
    return [(signals[:, [i]], atoms) for i in range(signals.shape[1])]


def spectra(noise: float) -> list[Call]:
    return [problems.spectra(2000, noise)]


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
            yield Job(name, partial(spectra, noise), {"lambda1": 1e-4, "pos": pos})
    yield Job("Recovery", lambda: [problems.recovery(2000)], {"lambda1": 1e-6})
    yield Job("Patches, `L=10`", lambda: [problems.patches(20_000)], {"lambda1": 0.01, "L": 10})
    yield Job("Embeddings, `L=29`", lambda: [problems.embeddings(2000)], {"lambda1": 0.0, "L": 29})
    if data:
        words = {"lambda1": 0.1, "pos": True}
        yield Job("fasttext100", lambda: [problems.words(data, 15_000)], words)
        yield Job("fasttext100, `L=90`", lambda: [problems.words(data, 15_000)], words | {"L": 90})


def forms(data: Path | None) -> Iterator[Job]:
    rng = np.random.default_rng(1)
    yield Job("Patches, `omp`, `L=10`", lambda: [problems.patches(20_000)], {"L": 10}, "omp", (64,))
    seen = rng.random((64, 3000)) < 0.7
    yield Job("Patches, `ompMask`, `L=10`", lambda: [(*problems.patches(3000), seen)], {"L": 10}, "ompMask", (64,))
    yield Job("Patches, `lassoMask`", lambda: [(*problems.patches(3000), seen)], {"lambda1": 0.15}, "lassoMask")
    yield Job("Spectra, `decompSimplex`", lambda: [problems.spectra(1000, 1e-3)], {}, "decompSimplex", (64,))
    ridge = {"loss": "square", "regul": "elastic-net", "lambda1": 0.15, "lambda2": 0.1}
    yield Job("Patches, `fistaFlat`", lambda: [(*problems.patches(100), np.zeros((256, 100)))], ridge, "fistaFlat")
    if data:
        words, weights = problems.words(data, 6000), rng.uniform(0.7, 1.4, (1200, 6000))
        yield Job("fasttext100, `omp`, `L=20`", lambda: [words], {"L": 20}, "omp", (64,))
        yield Job("fasttext100, mode 0", lambda: [words], {"mode": 0, "lambda1": 1.2, "pos": True})
        yield Job("fasttext100, mode 1", lambda: [words], {"mode": 1, "lambda1": 0.15, "pos": True})
        yield Job("fasttext100, `lassoWeighted`", lambda: [(*words, weights)], {"lambda1": 0.1, "pos": True}, "lassoWeighted")
        yield Job("fasttext100, `ols`", lambda: [words], {"lambda1": 0.1, "pos": True, "ols": True})


def peer_processes() -> list[Executor]:
    """One for each set of BLAS kernels that SPAMS can use here, as no one set is fastest on every job."""
    processes: list[Executor] = []
    for core in ("Haswell", "SkylakeX"):
        with patch.dict(os.environ, OPENBLAS_CORETYPE=core):
            process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            trial: list[Call] = [tuple(map(np.asfortranarray, problems.recovery(200)))]
            if process.submit(run, "spams", trial, {"lambda1": 0.1}).exception() is None:
                processes.append(process)
    return processes or [ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))]


def run(name: str, calls: list[Call], options: dict[str, Any], function: str = "lasso") -> tuple[float, list[Any]]:
    module = importlib.import_module(name)
    module.lasso(np.ones((1, 1)), D=np.ones((1, 1)), lambda1=0.1)  # so that no dictionary is prepared already
    return timed(lambda: [getattr(module, function)(*call, numThreads=1, **options) for call in calls])


def objectives(calls: list[Call], codes: list[Any], job: Job) -> Columns:
    """What each signal's code minimises."""
    parts, mode = [], job.options.get("mode", 2)
    penalty = 0 if job.options.get("ols") or mode == 0 else job.options.get("lambda1", 0)
    for (signals, atoms, *third), sparse in zip(calls, codes, strict=True):
        code = scipy.sparse.csc_matrix(sparse, dtype=float)
        seen = third[0] if job.function.endswith("Mask") else np.ones((1, 1))
        sizes = np.ravel(abs(code.multiply(third[0]) if job.function == "lassoWeighted" else code).sum(axis=0))
        ridge = job.options.get("lambda2", 0) * np.ravel(code.power(2).sum(axis=0))
        error = ((seen * (signals - atoms.astype(float) @ code)) ** 2).sum(axis=0)
        parts.append(sizes if mode == 1 else (error + ridge) / 2 + penalty * seen.mean(axis=0) * sizes)
    return np.concatenate(parts)


def compare(job: Job, bits: int, rounds: int, peers: list[Executor]) -> None:
    converted: dict[int, Columns] = {}
    originals = job.calls()
    for pair in originals:
        for array in pair:
            converted.setdefault(id(array), np.asfortranarray(array, bool if array.dtype == bool else f"float{bits}"))
    calls = [tuple(converted[id(array)] for array in call) for call in originals]
    each_peer: list[list[float]] = [[] for _ in peers]
    mine = []
    for _ in range(rounds):
        for process, times in zip(peers, each_peer, strict=True):
            seconds, peer_codes = process.submit(run, "spams", calls, job.options, job.function).result()
            times.append(seconds)
        seconds, codes = run("sparselex.spams", calls, job.options, job.function)
        mine.append(seconds)
    theirs = min(each_peer, key=statistics.median)
    peer, own = objectives(calls, peer_codes, job), objectives(calls, codes, job)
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
    parser.add_argument("--forms", action="store_true", help="time the other forms than the lasso")
    parser.add_argument("--only", default="", help="run the jobs whose names hold this text")
    parser.add_argument("--bits", type=listed(int), default=[64, 32])
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    peers = peer_processes()
    heading("Job", "m×k", "Rows", "Bits", "SPAMS, µs", "sparselex, µs", "Ratio", "Objective over SPAMS's", text_columns=2)
    for job in (forms if args.forms else jobs)(args.data):
        for bits in job.bits:
            if args.only in job.name and bits in args.bits:
                compare(job, bits, args.rounds, peers)


if __name__ == "__main__":
    main()
