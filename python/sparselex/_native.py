"""Calls into the Go library."""

import ctypes
import functools
import json
import os
import struct
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from ._errors import ArgumentError, SparselexError, exception, warn
from ._progress import Bars

File = str | os.PathLike[str]
Matrix = NDArray[np.float32]
Floats = NDArray[np.floating[Any]]  # float32 or float64
_FLOATS = np.dtype(np.float32), np.dtype(np.float64)
_word_at, _HEADER = ctypes.c_size_t.from_address, object.__basicsize__
MATRIX = "Pnnn"  # cmd/libsparselex/internal/bridge's Matrix
BIN = Path(__file__).with_name("_bin")


@functools.cache
def _load() -> tuple[ctypes.CDLL, int]:
    loaded = ctypes.CDLL(str(BIN / "libsparselex.so"))
    handle, pointer, number = ctypes.c_int64, ctypes.c_void_p, ctypes.c_int
    for function, arguments, result in (
        (loaded.sparselex_start, [ctypes.c_char_p, ctypes.c_char_p, number], handle),
        (loaded.sparselex_encode, [ctypes.c_char_p, ctypes.c_char_p], handle),
        (loaded.sparselex_release, [handle], None),
        (loaded.sparselex_wait, [handle, number], ctypes.c_int64),
        (loaded.sparselex_progress, [handle, pointer, number], number),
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


def release(handle: int) -> None:
    loaded, owner = _load()
    if owner == os.getpid():
        loaded.sparselex_release(handle)


def address(array: NDArray[Any]) -> int:
    """Is array.ctypes.data in a sixth of the time: NumPy's C interface puts that pointer just after the object's header."""
    return _word_at(id(array) + _HEADER).value


def as_floats(values: ArrayLike, name: str, dtype: type[np.floating[Any]] | None = None) -> Floats:
    """Returns a C-ordered matrix, which is a copy only if it must be. By default it is float32 if that holds all values."""
    array = np.asarray(values)
    if array.dtype not in _FLOATS:
        if scipy.sparse.issparse(values) or np.iscomplexobj(array):
            raise ArgumentError(f"{name} must be dense and real; convert a sparse matrix with .toarray()")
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


def pack_path(path: File | None, name: str) -> list[int] | None:
    if path is not None and not isinstance(path, str | bytes | os.PathLike):
        raise ArgumentError(f"{name} must be a path, not {type(path).__name__}")
    return None if path is None else list(os.fsencode(path))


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
    return finish(library().sparselex_start(request.encode(), matrices, len(arrays)), progress)


def _wait(job: int, progress: bool | None) -> int:
    """Returns the length of the reply. Python handles Ctrl-C between the waits."""
    loaded, _ = _load()
    state = ctypes.create_string_buffer(256)
    with Bars(progress) as bars:
        while True:
            length: int = loaded.sparselex_wait(job, 50)
            if progress or (progress is None and not length):
                bars.show(state[: loaded.sparselex_progress(job, state, len(state))])
            if length:
                return length


def finish(job: int, progress: bool | None = False) -> dict[str, NDArray[Any]]:
    """Waits for a job, and raises or warns of what it says."""
    loaded, _ = _load()
    try:
        text = ctypes.create_string_buffer(_wait(job, progress))
        loaded.sparselex_copy(job, -1, text)
        reply, arrays = json.loads(text.raw), {}
        for index, array in enumerate(reply.get("arrays", [])):
            arrays[array["name"]] = np.empty(array["shape"], array["type"])
            loaded.sparselex_copy(job, index, address(arrays[array["name"]]))
    finally:
        loaded.sparselex_free(job)
    if "error" in reply:
        raise exception(reply.get("kind", ""), reply["error"])
    for message in reply.get("warnings", []):
        warn(message)
    return arrays
