"""Runs an example on sparselex and, if it is installed, on SPAMS."""

import importlib
import importlib.util
import time
from collections.abc import Callable
from types import ModuleType


def beside_spams(job: Callable[[ModuleType], float], measure: str) -> None:
    """job takes either module, and returns its measure of quality."""
    for name in ["sparselex.spams"] + (["spams"] if importlib.util.find_spec("spams") else []):
        module = importlib.import_module(name)
        start = time.perf_counter()
        quality = job(module)
        print(f"{name}: {time.perf_counter() - start:.2f} s, {measure} {quality:.4f}")
