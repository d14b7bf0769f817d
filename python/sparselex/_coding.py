"""The call that codes rows. Scripts make it once for each voxel, so it is written to take few microseconds."""

import functools
import struct
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _defaults
from ._errors import ArgumentError, SparselexError, warn
from ._form import Form
from ._layouts import BOUNDS_REFIT, CODING, PENALISED
from ._library import library
from ._native import Floats, address, hear, results

_CODING = struct.Struct(CODING)
# Codes get room for every atom if there are few atoms, or else this much. Any that outgrow it are copied once more.
_FEW_ATOMS, _ROOM = 6, 1 << 12

Arrays = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]


def code_rows(
    rows: Floats,
    atoms: Floats,
    dtype: type[np.floating[Any]],
    lambda1: float,
    lambda2: float,
    signed: bool,
    threads: int,
    solver: bytes = _defaults.SOLVER.encode(),
    stop: tuple[int, int] = (0, 0),
    form: Form | None = None,
    handle: int = 0,
    found: dict[str, float] | None = None,
) -> Arrays:
    """Returns the data, indices and indptr of the codes. A handle stands for prepared atoms. found gets a searched λ."""
    room = len(rows) * len(atoms) + 1
    if room > _ROOM and len(atoms) > _FEW_ATOMS:
        room = _ROOM
    offsets, indices, values = np.empty(len(rows) + 1, np.intp), np.empty(room, np.int32), np.empty(room, dtype)
    try:
        # fmt: off
        request = _CODING.pack(
            address(rows), len(rows), rows.shape[1], rows.itemsize,
            address(atoms), len(atoms), atoms.shape[1], atoms.itemsize,
            handle, lambda1, lambda2, bool(signed), threads, stop[0], stop[1], solver,
            address(offsets), address(indices), address(values), room, values.itemsize,
        )
        # fmt: on
        departure = form and form.pack()
    except struct.error as error:
        raise ArgumentError(f"penalties and bounds must be numbers, and counts must be integers: {error}") from None
    entries = library().sparselex_encode(request, departure, hear)
    if not isinstance(entries, int):
        larger = results(entries)
        values, indices, entries = larger.get("data", values), larger.get("indices", indices), offsets[-1]
        if found is not None and "lambda" in larger:
            found["lambda1"] = float(larger["lambda"][0])
    values.resize(entries, refcheck=False)
    indices.resize(entries, refcheck=False)
    if entries >= 2**31:
        return values, indices.astype(np.intp), offsets
    return values, indices, offsets.astype(np.int32)


def warn_if_empty(arrays: Arrays, rows: Floats, lambda1: float, form: Form | None) -> None:
    """Suggests a smaller penalty when nearly all codes are empty. As in the command, that is an error if the default did it."""
    if 10 * len(arrays[0]) >= len(rows) or (form and (form.kind != PENALISED or form.flags & BOUNDS_REFIT)):
        return
    if length := float(np.nanmean(np.sqrt(np.einsum("ij,ij->i", rows, rows)))):
        message = f"nearly all codes are empty: λ = {lambda1:g} is large for rows of mean length {length:.3g}"
        message += f"; try lambda1={length / 10:.2g}"
        if lambda1 is _defaults.LAMBDA and np.count_nonzero(rows.any(axis=1)) > 10 * max(len(arrays[0]), 1):
            raise SparselexError(message)
        warn(message)


@functools.cache
def _fields_of(kind: Callable[..., Any]) -> dict[str, Any]:
    return dict(vars(kind((1, 1))))


def compressed(kind: Any, arrays: Arrays, shape: tuple[int, int]) -> Any:
    """Makes a csr_matrix or csc_matrix of arrays that are right already. Its own checks would take as long as a small call."""
    matrix = object.__new__(kind)
    vars(matrix).update(_fields_of(kind), data=arrays[0], indices=arrays[1], indptr=arrays[2], _shape=shape)
    return matrix
