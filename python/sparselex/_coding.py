"""The call that codes rows. Scripts make it once for each voxel, so it is written to take few microseconds."""

import struct
from typing import Any

import numpy as np
import scipy.sparse

from . import _defaults
from ._errors import ArgumentError
from ._form import Form
from ._layouts import ALLOW_EMPTY, CODING, FINDS_LAMBDA
from ._library import library
from ._native import Floats, address, hear, results

_CODING = struct.Struct(CODING)
# Codes get room for every atom if there are few atoms, or else this much. Any that outgrow it are copied once more.
_FEW_ATOMS, _ROOM = 6, 1 << 12
_BLANK = {kind: vars(kind((1, 1))) for kind in (scipy.sparse.csr_matrix, scipy.sparse.csc_matrix)}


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
    empty: int = ALLOW_EMPTY,
    columns: bool = False,
) -> Any:
    """Returns a csr_matrix, or with columns its transpose. A handle stands for prepared atoms."""
    room = len(rows) * len(atoms) + 1
    if room > _ROOM and len(atoms) > _FEW_ATOMS:
        room = _ROOM
    offsets, indices, values = np.empty(len(rows) + 1, np.intp), np.empty(room, np.int32), np.empty(room, dtype)
    try:
        # fmt: off
        request = _CODING.pack(
            address(rows), len(rows), rows.shape[1], rows.itemsize,
            address(atoms), len(atoms), atoms.shape[1], atoms.itemsize,
            handle, lambda1, lambda2, bool(signed), threads, stop[0], stop[1], empty, solver,
            address(offsets), address(indices), address(values), room, values.itemsize,
        )
        # fmt: on
        departure = form and form.pack()
    except struct.error as error:
        raise ArgumentError(f"penalties and bounds must be numbers, and counts must be integers: {error}") from None
    entries = library().sparselex_encode(request, departure, hear)
    if not isinstance(entries, int):
        if found := results(entries):
            values, indices, lambda1 = found["values"], found["indices"], float(found["lambda"])
        entries = offsets[-1]
    values.resize(entries, refcheck=False)
    indices.resize(entries, refcheck=False)
    if entries < 2**31:
        offsets = offsets.astype(np.int32)
    else:
        indices = indices.astype(np.intp)
    kind = scipy.sparse.csc_matrix if columns else scipy.sparse.csr_matrix
    codes = object.__new__(kind)  # SciPy's own checks would take as long as a small call
    shape = (len(atoms), len(rows)) if columns else (len(rows), len(atoms))
    vars(codes).update(_BLANK[kind], data=values, indices=indices, indptr=offsets, _shape=shape)
    if form and form.flags & FINDS_LAMBDA:
        codes.lambda1 = lambda1
    return codes
