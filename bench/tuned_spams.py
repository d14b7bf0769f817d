"""SPAMS, on the BLAS kernels that are fastest here.

Its wheel holds an OpenBLAS of 2021, which falls back to SSE on newer CPUs and then takes up to twice as long.
OpenBLAS chooses when it is loaded, so each choice is tried in a process of its own.
"""

import importlib
import os
import subprocess
import sys
from types import ModuleType
from unittest.mock import patch

import scipy.linalg  # noqa: F401 (the other peers' BLAS must load first, to keep its own choice)

TRIAL = """
import numpy, spams, timeit
rows = numpy.random.default_rng(1).normal(scale=0.1, size=(1700, 100)).astype("f")
print(min(timeit.repeat(lambda: spams.lasso(rows[1200:].T, D=rows[:1200].T, lambda1=0.15, pos=True, numThreads=1), number=1)))
"""


def trial_seconds(setting: dict[str, str]) -> float:
    """Infinite if this CPU cannot run those kernels."""
    done = subprocess.run([sys.executable, "-c", TRIAL], env=os.environ | setting, capture_output=True, check=False)
    return float("inf" if done.returncode else done.stdout)


def load() -> ModuleType:
    settings = [{}, {"OPENBLAS_CORETYPE": "Haswell"}, {"OPENBLAS_CORETYPE": "SkylakeX"}]
    fastest = min(settings * 7, key=trial_seconds)
    print(f"SPAMS runs on OpenBLAS's {fastest.get('OPENBLAS_CORETYPE', 'default')} kernels.")
    with patch.dict(os.environ, fastest):
        return importlib.import_module("spams")


spams = load()
