"""Coding and MAMUS as Dask tasks, on whichever scheduler is in use."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import numpy as np
import scipy.sparse
from dask.array.core import Array, map_blocks
from dask.base import compute
from dask.delayed import delayed
from numpy.typing import ArrayLike

from . import _dictionary
from ._command import flags, run
from ._errors import SparselexError
from ._inputs import Lexicon, Vectors, input_flags
from ._model import Model
from ._native import as_floats, call, pack_path
from ._stored import load_model

# Flags that add takes too. It finds the rest in the model.
_TARGET_OPTIONS = ("max_words", "max_pairs", "lexicon_order", "unsupervised", "solver", "threads")


def encode(rows: Array, dictionary: ArrayLike, *, threads: int = 1, **options: Any) -> Array:
    """Returns a lazy array of csr_matrix blocks. The options are those of sparselex.encode.

    The dictionary is one task's result, which a worker fetches once.
    """
    atoms = as_floats(dictionary, "the dictionary")
    empty = _dictionary.encode(np.empty((0, *rows.shape[1:])), atoms, threads=threads, **options)  # fails early on bad options
    blocks = rows.rechunk({1: -1})
    chunks = (blocks.chunks[0], (len(atoms),))
    codes: Array = map_blocks(
        _dictionary.encode,
        blocks,
        delayed(atoms, pure=True),
        chunks=chunks,
        meta=scipy.sparse.csr_matrix(empty),
        threads=threads,
        **options,
    )
    return codes


def _attempt(scratch: Path) -> Path:
    """A task that is run again, after its worker died, must not meet its own remains."""
    return Path(mkdtemp(dir=scratch), "model")


def _build_source(scratch: Path, arguments: list[str]) -> Path:
    folder = _attempt(scratch)
    run("mamus", *arguments, f"--output={folder}")
    return folder


def _add_target(scratch: Path, source: Path, arguments: list[str]) -> Path:
    folder = shutil.copytree(source, _attempt(scratch), copy_function=os.link)
    run("add", str(folder), *arguments)
    return Path(folder)


def mamus(
    vectors: Mapping[str, Vectors],
    lexicons: Mapping[str, Lexicon] | None = None,
    *,
    output: str | os.PathLike[str],
    source: str = "en",
    **options: object,
) -> Model:
    """Is sparselex.mamus with a task for each language. Workers must see the inputs and output's folder at the same paths."""
    destination, lexicons = Path(output).absolute(), lexicons or {}
    if destination.exists():
        raise SparselexError(f"{output} exists; name another output, or remove it")
    if source not in vectors or not lexicons.keys() <= vectors.keys() - {source}:
        raise SparselexError(f"give vectors for the source {source!r}, and lexicons only for the other languages")
    with TemporaryDirectory(dir=destination.parent, prefix=destination.name + ".dask-") as folder:
        scratch = Path(folder)

        def inputs(name: str) -> list[str]:
            def located(given: Any) -> Any:
                return Path(given).resolve(strict=True) if isinstance(given, str | os.PathLike) else given

            pairs = {name: located(lexicons[name])} if name in lexicons else {}
            return input_flags(Path(mkdtemp(dir=scratch)), {name: located(vectors[name])}, pairs)

        first = delayed(_build_source)(scratch, flags({"source": source, **options}) + inputs(source))
        shared = {name: options.get(name) for name in _TARGET_OPTIONS}
        rest = {
            name: delayed(_add_target)(scratch, first, flags({"targets": name, **shared}) + inputs(name))
            for name in vectors
            if name != source
        }
        built, added = compute(first, rest)
        copies = {name: pack_path(copy, name) for name, copy in added.items()}
        call("merge", path=pack_path(built, "output"), copies=copies)
        built.rename(destination)
    return load_model(destination)
