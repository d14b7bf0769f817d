"""Coding and MAMUS as Dask tasks, on whichever scheduler is in use."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import dask.array
import numpy as np
import scipy.sparse
from dask.array.core import Array, map_blocks
from dask.base import compute
from dask.delayed import delayed
from numpy.typing import ArrayLike

from . import _defaults, _dictionary
from ._build import pack_atoms, pack_languages
from ._errors import SparselexError
from ._form import as_weights
from ._inputs import Lexicon, Vectors, is_file
from ._model import Model
from ._native import File, as_array, call, pack_keywords, pack_path
from ._stored import load_model


def _encode_block(rows: Any, dictionary: _dictionary.Dictionary, *blocks: Any, names: list[str], options: dict[str, Any]) -> Any:
    return dictionary.encode(rows, **dict(zip(names, blocks, strict=True)), **options)


def encode(rows: Array, dictionary: ArrayLike | _dictionary.Dictionary, *, threads: int = 1, **options: Any) -> Array:
    """Returns a lazy array of csr_matrix blocks. The options are those of sparselex.encode, and their arrays may be Dask's.

    The dictionary is copied now. It is one task's result, which a worker fetches and prepares once.
    """
    prepared = dictionary if isinstance(dictionary, _dictionary.Dictionary) else _dictionary.Dictionary(dictionary)
    blocks, of_rows = rows.rechunk({1: -1}), {}
    for name in ("mask", "weights"):
        if (given := options.pop(name, None)) is None:
            continue
        if name == "weights" and np.shape(given)[:-1] in ((), (1,)):
            options[name] = as_weights(given).copy()
        elif np.ndim(given) != 2 or np.shape(given)[0] != rows.shape[0]:
            raise SparselexError(f"the shape of the {name} is {np.shape(given)}; give a row for each of the {rows.shape[0]} rows")
        else:
            own = given if isinstance(given, Array) else as_array(given, f"the {name}").copy()
            of_rows[name] = dask.array.asarray(own).rechunk((blocks.chunks[0], -1))
    if all(
        options.get(name) is None or options[name] is False for name in ("lambda1", "max_error", "max_l1", "nonzeros", "simplex")
    ):
        options.setdefault("lambda1", float(str(_defaults.LAMBDA)))  # as if it were chosen: one block may well be all background
    settings: dict[str, Any] = {"names": list(of_rows), "options": {"threads": threads, **options}}
    nothing = [np.empty((0, array.shape[1])) for array in (rows, *of_rows.values())]
    empty = _encode_block(nothing[0], prepared, *nothing[1:], **settings)  # fails early on bad options
    settings |= {"chunks": (blocks.chunks[0], (len(prepared.atoms),)), "meta": scipy.sparse.csr_matrix(empty)}
    codes: Array = map_blocks(_encode_block, blocks, delayed(prepared), *of_rows.values(), **settings)
    return codes


def _attempt(scratch: Path) -> Path:
    """A task that is run again, after its worker died, must not meet its own remains."""
    return Path(mkdtemp(dir=scratch), "model")


def _link_or_copy(source: str, destination: str) -> None:
    try:
        os.link(source, destination)
    except OSError:
        shutil.copy(source, destination)


def _build(scratch: Path, build: dict[str, Any], source: Path | None = None) -> Path:
    """Builds a model of the source, or adds a target to a copy of that."""
    folder = _attempt(scratch)
    if source:
        shutil.copytree(source, folder, copy_function=_link_or_copy)
    call("add" if source else "mamus", output=pack_path(folder, "output"), **build)
    return folder


def _located(given: Any) -> Any:
    """Workers may have another working folder."""
    return Path(given).resolve(strict=True) if is_file(given) else given


def mamus(
    vectors: Mapping[str, Vectors],
    lexicons: Mapping[str, Lexicon] | None = None,
    *,
    output: File,
    source: str = "en",
    dictionary: ArrayLike | File | None = None,
    atom_names: Iterable[str] | None = None,
    **options: object,
) -> Model:
    """Is sparselex.mamus with a task for each language. Workers must see the inputs and output's folder at the same paths."""
    destination = Path(output).absolute()
    if destination.exists():
        raise SparselexError(f"{output} exists; name another output, or remove it")
    inputs = [{name: _located(given) for name, given in (each or {}).items()} for each in (vectors, lexicons)]
    first, *targets = pack_languages(inputs[0], inputs[1], source, options)
    options.pop("force", None)  # there is nothing to replace
    if options.pop("resume", None):
        raise SparselexError("Dask repeats the tasks of a worker that dies, but a run cannot be resumed; leave out resume")
    atoms = pack_atoms(_located(dictionary), atom_names, options)
    with TemporaryDirectory(dir=destination.parent, prefix=destination.name + ".dask-") as folder:

        def task(language: dict[str, object], more: dict[str, object], *after: object) -> Any:
            build = delayed({"keywords": pack_keywords(options), "languages": [language], **more}, traverse=False)
            return delayed(_build)(Path(folder), build, *after)

        learned = task(first, atoms)
        built, added = compute(learned, {target["name"]: task(target, {}, learned) for target in targets})
        copies = {name: pack_path(path, name) for name, path in added.items()}
        call("merge", path=pack_path(built, "output"), copies=copies)
        built.rename(destination)
    return load_model(destination)
