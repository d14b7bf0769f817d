"""Calls into the Go library."""

import ctypes
import functools
import json
import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float32]
BIN = Path(__file__).with_name("_bin")


class SparselexError(ValueError):
    """Input or options that sparselex refuses. The message has the remedy."""


@functools.cache
def _load() -> tuple[ctypes.CDLL, int]:
    library = ctypes.CDLL(str(BIN / "libsparselex.so"))
    handle, pointer, number = ctypes.c_size_t, ctypes.c_void_p, ctypes.c_int
    for function, arguments, result in (
        (library.sparselex_start, [ctypes.c_char_p, pointer, pointer, number], handle),
        (library.sparselex_wait, [handle, number], ctypes.c_int64),
        (library.sparselex_copy, [handle, number, pointer], None),
        (library.sparselex_free, [handle], None),
    ):
        function.argtypes, function.restype = arguments, result  # type: ignore[assignment]
    return library, os.getpid()


def as_matrix(values: ArrayLike, name: str) -> Matrix:
    """Returns C-ordered float32, which is a copy only if it must be."""
    if scipy.sparse.issparse(values) or np.iscomplexobj(values):
        raise TypeError(f"{name} must be dense and real; convert a sparse matrix with .toarray()")
    matrix: Matrix = np.require(values, np.float32, ["C", "A", "E"])
    if matrix.ndim != 2:
        raise SparselexError(f"{name} must have 2 dimensions, not {matrix.ndim}; reshape it")
    return matrix


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"an option must be a number or a string, not {value!r}")


def call(operation: str, *inputs: Matrix, **options: object) -> dict[str, NDArray[Any]]:
    """Runs an operation of internal/bridge without the GIL, and returns its arrays."""
    library, owner = _load()
    if owner != os.getpid():
        raise RuntimeError(
            "sparselex was in use before this process was forked, and Go's runtime does not survive that; "
            "use multiprocessing.get_context('spawn'), joblib's default backend, or threads"
        )
    shapes = [matrix.shape for matrix in inputs]
    request = json.dumps({"operation": operation, "shapes": shapes, **options}, default=_plain, allow_nan=False)
    pointers = np.array([matrix.ctypes.data for matrix in inputs], np.uintp)
    sizes = np.array([matrix.size for matrix in inputs], np.int64)
    job = library.sparselex_start(request.encode(), pointers.ctypes.data, sizes.ctypes.data, len(inputs))
    try:
        while not (length := library.sparselex_wait(job, 50)):
            pass  # Python handles Ctrl-C here
        text = ctypes.create_string_buffer(length)
        library.sparselex_copy(job, -1, text)
        reply, arrays = json.loads(text.raw), {}
        for index, array in enumerate(reply.get("arrays", [])):
            arrays[array["name"]] = np.empty(array["shape"], array["type"])
            library.sparselex_copy(job, index, arrays[array["name"]].ctypes.data)
    finally:
        library.sparselex_free(job)
    if "error" in reply:
        raise (FileNotFoundError if reply.get("missing") else SparselexError)(reply["error"])
    for message in reply.get("warnings", []):
        warnings.warn(message, stacklevel=3)
    return arrays


def codes_of(arrays: dict[str, NDArray[Any]], atoms: int) -> scipy.sparse.csr_matrix:
    shape = (len(arrays["indptr"]) - 1, atoms)
    return scipy.sparse.csr_matrix((arrays["data"], arrays["indices"], arrays["indptr"]), shape=shape)
