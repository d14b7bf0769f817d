"""Processes that time calls, each on its own kernels.

sparselex and OpenBLAS both choose their kernels when they are loaded. SPAMS's wheel holds an OpenBLAS of 2021, which
falls back to SSE on newer CPUs and then takes up to twice as long, so it is told which to use.
"""

import importlib
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import Any, TypeVar
from unittest.mock import patch

import numpy as np
from harness import install, timed

T = TypeVar("T")


class Worker:
    def __init__(self, **environment: str) -> None:
        self.environment = environment
        with patch.dict(os.environ, environment):
            self.pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            self(int)  # starts it

    def __call__(self, function: Callable[..., T], *arguments: Any, **options: Any) -> T:
        return self.pool.submit(function, *arguments, **options).result()


def own_worker(level: str) -> Worker:
    """NumPy has one thread in it, and is held to AVX2 if sparselex is."""
    blas = {"OPENBLAS_CORETYPE": "Haswell"} if level == "avx2" else {}
    return Worker(SPARSELEX_KERNELS=level, OPENBLAS_NUM_THREADS="1", **blas)


def try_spams() -> float:
    spams, rows = importlib.import_module("spams"), np.random.default_rng(1).normal(scale=0.1, size=(1700, 100)).astype("f")
    return min(timed(lambda: spams.lasso(rows[1200:].T, D=rows[:1200].T, lambda1=0.15, numThreads=1))[0] for _ in range(5))


@cache
def spams_workers() -> list[Worker]:
    """One for each set of kernels that this CPU can run, the fastest on a trial first. None is fastest on every job."""
    install("spams")
    workers = [Worker(OPENBLAS_CORETYPE=core) for core in ("Haswell", "SkylakeX")]
    able = [worker for worker in workers if worker.pool.submit(try_spams).exception() is None]
    return sorted(able, key=lambda worker: worker(try_spams)) or [Worker()]
