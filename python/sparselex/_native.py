"""Calls into the Go library."""

import ctypes
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from itertools import accumulate
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from ._errors import EXCEPTIONS, ArgumentError, SparselexError, warn
from ._library import library
from ._progress import Bars

File = str | os.PathLike[str]
Matrix = NDArray[np.float32]
Floats = NDArray[np.floating[Any]]  # float32 or float64
Reply = dict[str, Any]  # the bridge's
_FLOATS = np.dtype(np.float32), np.dtype(np.float64)
_word_at, _HEADER = ctypes.c_size_t.from_address, object.__basicsize__


def address(array: NDArray[Any]) -> int:
    """Is array.ctypes.data in a sixth of the time: NumPy's C interface puts that pointer just after the object's header."""
    return _word_at(id(array) + _HEADER).value


def fields_of(array: NDArray[Any]) -> tuple[int, int, int, int]:
    """Returns the bridge's Matrix. A vector is a column."""
    return address(array), len(array), array.shape[1] if array.ndim > 1 else 1, array.itemsize


def as_array(values: ArrayLike, name: str) -> NDArray[Any]:
    """Is np.asarray, but refuses what that would misread."""
    if scipy.sparse.issparse(values):
        raise ArgumentError(f"{name} must be dense; convert a sparse matrix with .toarray()")
    if np.ma.is_masked(values):
        raise ArgumentError(f"{name} must have no masked values, which only sparselex.encode's rows may; use .filled(0)")
    return np.asarray(values)


def as_floats(values: ArrayLike, name: str, dtype: type[np.floating[Any]] | None = None) -> Floats:
    """Returns a C-ordered matrix, which is a copy only if it must be. By default it is float32 if that holds all values."""
    array = values if type(values) is np.ndarray else as_array(values, name)
    if array.dtype not in _FLOATS:
        if array.dtype.kind == "c":
            raise ArgumentError(f"{name} must be real; lay the parts of z side by side, with np.hstack([z.real, z.imag])")
        if array.dtype.kind == "O" and array.ndim == 0 or array.dtype.kind in "SU":
            raise ArgumentError(f"{name} must be an array of numbers, not {values!r:.60}")
        dtype = dtype or (np.float32 if np.can_cast(array.dtype, np.float32) else np.float64)
    if array.ndim != 2:
        raise SparselexError(f"{name} must have 2 dimensions, not {array.ndim}; reshape it")
    matrix: Floats = np.ascontiguousarray(array, dtype)
    return matrix if matrix.flags.aligned else matrix.copy()


def as_matrix(values: ArrayLike, name: str) -> Matrix:
    return as_floats(values, name, np.float32)


def pack_strings(strings: Iterable[str], name: str) -> dict[str, NDArray[Any]]:
    """Returns the bridge's labels. Surrogates stand for bytes that are not UTF-8."""
    if isinstance(strings, str | bytes) or not isinstance(strings, Iterable):
        raise ArgumentError(f"{name} must be a list of str, not {type(strings).__name__}")
    encoded = []
    for item in strings:
        if not isinstance(item, str):
            raise ArgumentError(f"{name} must be str, but item {len(encoded)} is {item!r:.60}")
        encoded.append(item.encode("utf-8", "surrogateescape"))
    return {"bytes": np.frombuffer(b"".join(encoded), np.uint8), "ends": np.fromiter(accumulate(map(len, encoded)), np.intp)}


def pack_path(path: File, name: str) -> list[int]:
    if not isinstance(path, str | bytes | os.PathLike):
        raise ArgumentError(f"{name} must be a path, not {type(path).__name__}")
    return list(os.fsencode(path))


def pack_keywords(options: Mapping[str, object]) -> dict[str, object]:
    """Leaves out those that are None, and so not given. Steps may be a list."""
    if isinstance(steps := options.get("preprocess"), list | tuple):
        options = {**options, "preprocess": ",".join(map(str, steps))}
    return {name: value for name, value in options.items() if value is not None}


def call(operation: str, progress: bool | None = False, /, **request: Any) -> Any:
    """Runs an operation of the bridge, and returns its result. The request may hold C-ordered arrays, at any depth.

    None keeps a default. keywords are those that stand for a command's flags.
    """
    for name, value in (request | request.get("keywords", {})).items():
        if isinstance(value, float | np.floating) and not np.isfinite(value):
            raise ArgumentError(f"{name} must be one finite number, not {value!r:.60}")
    text = json.dumps({"operation": operation, **request}, default=_plain, allow_nan=False)
    with closing(Bars(progress)) as bars:
        return results(library().sparselex_call(text.encode(), lambda news: hear(news, bars)))


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray) and value.ndim:
        return fields_of(value)
    if isinstance(value, np.generic | np.ndarray):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise ArgumentError(f"an option must be a number or a str, not {value!r:.60}")


def _imported(fields: dict[str, Any]) -> Any:
    """Copies what the bridge's export has lent, while it lasts."""
    if "$array" in fields:
        array = np.empty(fields["shape"], fields["type"])
        ctypes.memmove(address(array), fields["$array"], array.nbytes)
        return array
    if "$labels" in fields:
        text, ends = fields["$labels"].tobytes(), fields["ends"].tolist()
        return [text[start:end].decode("utf-8", "surrogateescape") for start, end in zip([0, *ends], ends, strict=False)]
    if "$sparse" in fields:
        shape = len(fields["offsets"]) - 1, fields["$sparse"]
        return scipy.sparse.csr_matrix((fields["values"], fields["indices"], fields["offsets"]), shape)
    return fields


_NEWS = json.JSONDecoder(object_hook=_imported)


def hear(text: bytes, bars: Bars | None = None) -> Reply | None:
    """Takes a job's news, and returns the reply if that has come."""
    news = _NEWS.decode(text.decode())
    reply: Reply | None = news["reply"]
    if bars and news["progress"]:
        bars.show(**news["progress"], is_last=reply is not None)
    return reply


def results(reply: Reply) -> Any:
    """Returns a reply's result, and raises or warns of what it says."""
    if "error" in reply:
        raise EXCEPTIONS[reply.get("kind", "")](reply["error"])
    for message in reply.get("warnings", []):
        warn(message)
    return reply["result"]
