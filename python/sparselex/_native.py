"""Calls into the Go library."""

import ctypes
import json
import os
import struct
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from ._errors import EXCEPTIONS, ArgumentError, SparselexError, warn
from ._layouts import MATRIX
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
    return {"bytes": np.frombuffer(b"".join(encoded), np.uint8), "ends": np.cumsum(list(map(len, encoded)), dtype=np.intp)}


def unpack_strings(arrays: Mapping[str, NDArray[Any]], name: str) -> list[str]:
    text, ends = arrays[f"{name}.bytes"].tobytes(), arrays[f"{name}.ends"].tolist()
    return [text[start:end].decode("utf-8", "surrogateescape") for start, end in zip([0, *ends], ends, strict=False)]


def unpack_sparse(arrays: Mapping[str, NDArray[Any]], name: str, cols: int) -> scipy.sparse.csr_matrix:
    data, indices, indptr = (arrays[f"{name}.{part}"] for part in ("data", "indices", "indptr"))
    return scipy.sparse.csr_matrix((data, indices, indptr), (len(indptr) - 1, cols))


def pack_path(path: File | None, name: str) -> list[int] | None:
    if path is not None and not isinstance(path, str | bytes | os.PathLike):
        raise ArgumentError(f"{name} must be a path, not {type(path).__name__}")
    return None if path is None else list(os.fsencode(path))


def pack_keywords(options: Mapping[str, object]) -> dict[str, str]:
    """Returns each value as a flag's text. None stands for the default."""
    return {
        name: ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        for name, value in options.items()
        if value is not None
    }


def call(operation: str, *inputs: Floats, progress: bool | None = False, **options: object) -> dict[str, NDArray[Any]]:
    """Runs an operation of the bridge, and returns its arrays. Options may hold C-ordered arrays, at any depth."""
    arrays: list[NDArray[Any]] = list(inputs)

    def plain(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise ArgumentError(f"an option must be a number or a str, not {value!r:.60}")
        arrays.append(value)
        return len(arrays)

    for name, value in options.items():
        if isinstance(value, np.ndarray) or (isinstance(value, float | np.floating) and not np.isfinite(value)):
            raise ArgumentError(f"{name} must be one finite number, not {value!r:.60}")
    request = json.dumps({"operation": operation, "inputs": len(inputs), **options}, default=plain, allow_nan=False)
    matrices = b"".join(struct.pack(MATRIX, address(array), *(*array.shape, 1)[:2], array.itemsize) for array in arrays)
    with Bars(progress) as bars:

        def listen(news: bytes) -> Reply | None:
            return hear(news, bars)

        return results(library().sparselex_call(request.encode(), matrices, len(arrays), listen))


def hear(text: bytes, bars: Bars | None = None) -> Reply | None:
    """Takes a job's news. If that holds the reply, it copies the arrays while they last."""
    news = json.loads(text)
    if bars and "progress" in news:
        bars.show(**news["progress"], is_last="reply" in news)
    reply: Reply | None = news.get("reply")
    for array in (reply or {}).get("arrays", []):
        array["values"] = values = np.empty(array["shape"], array["type"])
        ctypes.memmove(address(values), array["address"], values.nbytes)
    return reply


def results(reply: Reply) -> dict[str, NDArray[Any]]:
    """Returns a reply's arrays, and raises or warns of what it says."""
    if "error" in reply:
        raise EXCEPTIONS[reply.get("kind", "")](reply["error"])
    for message in reply.get("warnings", []):
        warn(message)
    return {array["name"]: array["values"] for array in reply.get("arrays", [])}
