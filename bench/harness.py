"""What the benchmark scripts share: the built command, timing and tables."""

import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Rows = NDArray[np.float32]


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
        root = Path(__file__).resolve().parent.parent
        subprocess.run(["go", "build", "-o", self.command, "./cmd/sparselex"], cwd=root, check=True)

    def run(self, *args: object, kernels: str = "") -> Run:
        """Time one command from its start to its exit."""
        env = {**os.environ, "SPARSELEX_KERNELS": kernels} if kernels else None
        line = [str(self.command), *map(str, args), "--json"]
        start = time.perf_counter()
        done = subprocess.run(line, capture_output=True, text=True, env=env, check=False)
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(done.stderr)
        return Run(seconds, json.loads(done.stdout))

    def machine(self) -> str:
        info = self.run("info").report
        return f"{info['cpu']}, {info['threads']} CPUs, {info['kernels']} kernels, {info['go']}"

    def unit_rows(self, path: Path, count: int = 0) -> tuple[Rows, Path]:
        """Read any file of rows, scale them to unit length, and cut or repeat them to count."""
        saved = self.folder / "rows.npy"
        self.run("convert", path, "-o", self.folder / "converted.npy")
        wide = np.load(self.folder / "converted.npy").astype(np.float64)
        wide /= np.maximum(np.linalg.norm(wide, axis=1, keepdims=True), 1e-300)
        rows = np.resize(wide, (count or len(wide), wide.shape[1])).astype(np.float32)
        np.save(saved, rows)
        return rows, saved

    def joined(self, name: str, *paths: Path) -> Path:
        """Unpack gzipped files into one plain file."""
        (self.folder / name).write_bytes(b"".join(gzip.decompress(path.read_bytes()) for path in paths))
        return self.folder / name


def timed(call: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def median_ratio(slow: Sequence[float], fast: Sequence[float]) -> str:
    """The median over rounds of the ratio within each round."""
    return f"{statistics.median(a / b for a, b in zip(slow, fast, strict=True)):.2f}×"


def listed(kind: Callable[[str], T]) -> Callable[[str], list[T]]:
    """An argument type for comma-separated values."""
    return lambda text: [kind(item) for item in text.split(",")]


def heading(*names: str, text_columns: int = 1) -> None:
    print()
    row(names)
    print("|" + "---|" * text_columns + "--:|" * (len(names) - text_columns))


def row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
