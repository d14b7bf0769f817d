"""Calls into the Go library."""

import ctypes
import functools
import json
import os
import struct
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float32]
Floats = NDArray[np.floating[Any]]  # float32 or float64
_FLOATS = np.dtype(np.float32), np.dtype(np.float64)
_word_at, _HEADER = ctypes.c_size_t.from_address, object.__basicsize__
MATRIX = "Pnnn"  # cmd/libsparselex/internal/bridge's Matrix
BIN = Path(__file__).with_name("_bin")


class SparselexError(ValueError):
    """Input or options that sparselex refuses. The message has the remedy."""


@functools.cache
def _load() -> tuple[ctypes.CDLL, int]:
    loaded = ctypes.CDLL(str(BIN / "libsparselex.so"))
    handle, pointer, number = ctypes.c_int64, ctypes.c_void_p, ctypes.c_int
    for function, arguments, result in (
        (loaded.sparselex_start, [ctypes.c_char_p, ctypes.c_char_p, number], handle),
        (loaded.sparselex_encode, [ctypes.c_char_p, ctypes.c_char_p], handle),
        (loaded.sparselex_release, [handle], None),
        (loaded.sparselex_wait, [handle, number], ctypes.c_int64),
        (loaded.sparselex_copy, [handle, number, pointer], None),
        (loaded.sparselex_free, [handle], None),
    ):
        function.argtypes, function.restype = arguments, result  # type: ignore[assignment]
    return loaded, os.getpid()


def library() -> ctypes.CDLL:
    """Its functions run without the GIL."""
    loaded, owner = _load()
    if owner != os.getpid():
        raise RuntimeError(
            "sparselex was in use before this process was forked, and Go's runtime does not survive that; "
            "use multiprocessing.get_context('spawn'), joblib's default backend, or threads"
        )
    return loaded


def release(dictionary: int) -> None:
    loaded, owner = _load()
    if owner == os.getpid():
        loaded.sparselex_release(dictionary)


def address(array: NDArray[Any]) -> int:
    """Is array.ctypes.data in a sixth of the time: NumPy's C interface puts that pointer just after the object's header."""
    return _word_at(id(array) + _HEADER).value


def as_floats(values: ArrayLike, name: str, dtype: type[np.floating[Any]] | None = None) -> Floats:
    """Returns a C-ordered matrix, which is a copy only if it must be. By default it is float32 if that holds all values."""
    array = np.asarray(values)
    if array.dtype not in _FLOATS:
        if scipy.sparse.issparse(values) or np.iscomplexobj(array):
            raise TypeError(f"{name} must be dense and real; convert a sparse matrix with .toarray()")
        dtype = dtype or (np.float32 if np.can_cast(array.dtype, np.float32) else np.float64)
    if array.ndim != 2:
        raise SparselexError(f"{name} must have 2 dimensions, not {array.ndim}; reshape it")
    matrix: Floats = np.ascontiguousarray(array, dtype)
    return matrix if matrix.flags.aligned else matrix.copy()


def as_matrix(values: ArrayLike, name: str) -> Matrix:
    return as_floats(values, name, np.float32)


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"an option must be a number or a string, not {value!r}")


def call(operation: str, *inputs: Floats, **options: object) -> dict[str, NDArray[Any]]:
    """Runs an operation of cmd/libsparselex/internal/bridge, and returns its arrays."""
    request = json.dumps({"operation": operation, **options}, default=_plain, allow_nan=False)
    matrices = b"".join(struct.pack(MATRIX, address(matrix), *matrix.shape, matrix.itemsize) for matrix in inputs)
    return finish(library().sparselex_start(request.encode(), matrices, len(inputs)), stacklevel=4)


def finish(job: int, stacklevel: int) -> dict[str, NDArray[Any]]:
    """Waits for a job, and raises or warns of what it says."""
    loaded, _ = _load()
    try:
        while not (length := loaded.sparselex_wait(job, 50)):
            pass  # Python handles Ctrl-C here
        text = ctypes.create_string_buffer(length)
        loaded.sparselex_copy(job, -1, text)
        reply, arrays = json.loads(text.raw), {}
        for index, array in enumerate(reply.get("arrays", [])):
            arrays[array["name"]] = np.empty(array["shape"], array["type"])
            loaded.sparselex_copy(job, index, arrays[array["name"]].ctypes.data)
    finally:
        loaded.sparselex_free(job)
    if "error" in reply:
        raise (FileNotFoundError if reply.get("missing") else SparselexError)(reply["error"])
    for message in reply.get("warnings", []):
        warnings.warn(message, stacklevel=stacklevel)
    return arrays
