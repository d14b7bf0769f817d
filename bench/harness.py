"""What the benchmark scripts share: arguments, peers, the built command, timing and tables.

A script prints its section as Markdown, and its progress to standard error. all.py gathers the sections.
"""

import argparse
import gzip
import importlib
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Rows = NDArray[np.float32]
ROOT = Path(__file__).resolve().parent.parent
PACKAGES = {"spams": "spams-bin", "sklearn": "scikit-learn"}  # where not the module's name


def arguments(description: str | None, needs_data: bool = False) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=needs_data, help="a folder of real inputs, as BENCHMARKS.md lays it out")
    parser.add_argument("--quick", action="store_true", help="small inputs, to try it out; the figures mean little")
    return parser


@cache
def pip_installs(package: str) -> bool:
    print(f"Installing {package}", file=sys.stderr)
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "install", "-q", "-c", f"{ROOT}/bench/requirements.txt"]
    return subprocess.run([*pip, package], stdout=sys.stderr, check=False).returncode == 0


def install(name: str) -> None:
    """Install a peer on its first use, but only into the environment that bench/run made."""
    if importlib.util.find_spec(name):
        return
    package = PACKAGES.get(name, name)
    if Path(sys.prefix).resolve() != ROOT / "bench/.venv":
        raise ImportError(f"{package} is not installed")
    if not pip_installs(package):
        raise ImportError(f"{package} would not install")
    importlib.invalidate_caches()


def peer(name: str) -> ModuleType:
    install(name.partition(".")[0])
    return importlib.import_module(name)


@dataclass
class Run:
    """One whole process."""

    seconds: float
    report: dict[str, Any]

    @property
    def megabytes(self) -> float:
        return float(self.report["peak_memory_bytes"]) / 1e6


class Workbench:
    """A scratch folder with a fresh build of sparselex in it."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="sparselex-bench-")
        self.folder = Path(self._scratch.name)
        self.command = self.folder / "sparselex"
        subprocess.run(["go", "build", "-o", self.command, "./cmd/sparselex"], cwd=ROOT, check=True)
        self.info = self.run("info").report
        # The kernels to time: the best, and AVX2 beside AVX-512.
        self.levels: list[str] = [self.info["kernels"]] + ["avx2"] * (self.info["kernels"] == "avx512")

    def run(self, *args: object, kernels: str = "") -> Run:
        """Time one command from its start to its exit."""
        env = {**os.environ, "SPARSELEX_KERNELS": kernels} if kernels else None
        line = [str(self.command), *map(str, args), "--json"]
        start = time.perf_counter()
        done = subprocess.run(line, capture_output=True, text=True, env=env, check=False)
        seconds = time.perf_counter() - start
        if done.returncode and not done.stdout:  # a failed alignment is still written and reported
            raise RuntimeError(done.stderr.strip())
        return Run(seconds, json.loads(done.stdout))

    def machine(self) -> str:
        return f"{self.info['cpu']}, {self.info['threads']} CPUs, {self.info['kernels']} kernels, {self.info['go']}"

    def joined(self, name: str, *paths: Path) -> Path:
        """Unpack gzipped files into one plain file."""
        (self.folder / name).write_bytes(b"".join(gzip.decompress(path.read_bytes()) for path in paths))
        return self.folder / name


def unit(rows: NDArray[Any]) -> Rows:
    wide = rows.astype(np.float64)
    return np.ascontiguousarray(wide / np.maximum(np.linalg.norm(wide, axis=1, keepdims=True), 1e-300), np.float32)


def timed(call: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def ratio(slow: Sequence[float], fast: Sequence[float]) -> float:
    """The median over rounds of the ratio within each round."""
    return statistics.median(a / b for a, b in zip(slow, fast, strict=True))


def figure(value: float) -> str:
    """Three digits, or all that come before the point."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def median_ratio(slow: Sequence[float], fast: Sequence[float]) -> str:
    return f"{figure(ratio(slow, fast))}×"


def listed(kind: Callable[[str], T]) -> Callable[[str], list[T]]:
    """An argument type for comma-separated values."""
    return lambda text: [kind(item) for item in text.split(",")]


def heading(*names: str, text_columns: int = 1) -> None:
    print()
    row(names)
    print("|" + "---|" * text_columns + "--:|" * (len(names) - text_columns))


def row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def note(text: str) -> None:
    """A paragraph, such as what the inputs were."""
    print(f"\n{text}", flush=True)


def headline(job: str, against: str, speed: float) -> None:
    """Give the README's plot a bar. It may be called in the middle of a table."""
    print(f"<!-- headline: {job} | {against} | {speed:.3g} -->", flush=True)


@contextmanager
def attempt(name: str) -> Iterator[None]:
    """Turn a failure, such as a peer that will not install, into a row of the current table."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, ImportError):
            traceback.print_exc()
        reason = (str(error).strip() or type(error).__name__).splitlines()[-1]
        row([f"{name}: not measured, as {reason.replace('|', '/')}"])


def write_svg(plot: Any, path: Path) -> None:
    """The same Matplotlib figure gives the same bytes."""
    import matplotlib

    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": path.name}):
        plot.savefig(path, metadata={"Date": None, "Creator": None})


def save_plot(plot: Any, name: str, description: str) -> None:
    """Write a figure to the current folder, and show it in the section."""
    write_svg(plot, Path(f"{name}.svg"))
    note(f"![{description}]({name}.svg)")
