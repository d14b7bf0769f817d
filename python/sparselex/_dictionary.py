"""Coding, over atoms that are prepared for one call or for many."""

import weakref
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike

from ._coding import code_rows, compressed
from ._native import Floats, SparselexError, as_floats, call, release


def _encode(
    rows: ArrayLike,
    atoms: Floats,
    handle: int,
    objective: tuple[float, float, bool],
    solver: str,
    threads: int | None,
    precision: int,
) -> scipy.sparse.csr_matrix:
    if precision not in (32, 64):
        raise SparselexError(f"precision is {precision!r}; it must be 32 or 64")
    given, dtype = as_floats(rows, "the rows"), np.float32 if precision == 32 else np.float64
    arrays = code_rows(given, atoms, dtype, *objective, threads or 0, str(solver).encode(), handle=handle, depth=1)
    return compressed(scipy.sparse.csr_matrix, arrays, (len(given), len(atoms)))


def encode(
    rows: ArrayLike,
    dictionary: ArrayLike,
    *,
    lambda1: float = 0.1,
    lambda2: float = 0.0,
    signed: bool = False,
    solver: str = "active",
    threads: int | None = None,
    precision: int = 32,
) -> scipy.sparse.csr_matrix:
    """Codes n×m rows over k×m atoms, and returns n×k codes.

    A code minimises ½‖x − αD‖² + λ₁‖α‖₁ + ½λ₂‖α‖², with α ≥ 0 unless it is signed.
    Float64 input is solved as it is. The codes are float32, unless precision is 64.
    """
    return _encode(rows, as_floats(dictionary, "the dictionary"), 0, (lambda1, lambda2, signed), solver, threads, precision)


class Dictionary:
    """A copy of k×m atoms, prepared once for any number of calls, from any number of threads."""

    def __init__(self, atoms: ArrayLike) -> None:
        self._atoms = as_floats(atoms, "the dictionary").copy()
        self._atoms.flags.writeable = False
        self._handle = int(call("prepare", self._atoms)["handle"][0])
        weakref.finalize(self, release, self._handle)

    @property
    def atoms(self) -> Floats:
        """The atoms, which cannot be changed."""
        return self._atoms

    def encode(
        self,
        rows: ArrayLike,
        *,
        lambda1: float = 0.1,
        lambda2: float = 0.0,
        signed: bool = False,
        solver: str = "active",
        threads: int | None = None,
        precision: int = 32,
    ) -> scipy.sparse.csr_matrix:
        """Gives what sparselex.encode does."""
        return _encode(rows, self._atoms, self._handle, (lambda1, lambda2, signed), solver, threads, precision)

    def __reduce__(self) -> tuple[Any, ...]:
        return Dictionary, (self._atoms,)

    def __repr__(self) -> str:
        return f"<sparselex.Dictionary of {len(self._atoms)} {self._atoms.dtype} atoms of {self._atoms.shape[1]} dimensions>"
