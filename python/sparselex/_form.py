"""How coding departs from the lasso."""

import struct
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._errors import SparselexError
from ._native import MATRIX, Floats, address, as_floats

# Those of internal/exact, in its order, by the names that package solver gives them.
KINDS = ("", "max-error", "max-l1", "greedy")
PENALISED, MAX_ERROR, MAX_L1, GREEDY = range(4)
# Those of cmd/libsparselex/internal/bridge.
BY_CORRELATION, SIMPLEX, REFIT, FREE_REFIT, KEEPS_ATOMS, BOUNDS_REFIT = (1 << bit for bit in range(6))
ANY_NUMBER = 2**31 - 1


@dataclass(frozen=True)
class Form:
    kind: int = PENALISED
    bound: float = 0.0
    nonzeros: int = 0
    least_gain: float = 0.0
    flags: int = 0
    weights: Floats | None = None
    mask: Floats | None = None

    def pack(self) -> bytes:
        """Returns cmd/libsparselex/internal/bridge's Form, which is valid while this one lives."""
        matrices = [(0, 0, 0, 0) if m is None else (address(m), *m.shape, m.itemsize) for m in (self.weights, self.mask)]
        numbers = self.kind, self.nonzeros, self.bound, self.least_gain, self.flags
        return struct.pack(f"nnddn{MATRIX}{MATRIX}", *numbers, *matrices[0], *matrices[1])

    def for_learning(self) -> dict[str, object]:
        """Returns package solver's Form, but for the weights."""
        numbers = {"bound": self.bound, "nonZeros": self.nonzeros, "leastGain": self.least_gain}
        return {"kind": KINDS[self.kind], "refit": bool(self.flags & REFIT), **numbers}


def as_mask(mask: ArrayLike, name: str) -> Floats:
    return as_floats(np.asarray(mask) != 0, name, np.float32)


def choose(
    solver: str,
    max_error: float | None,
    max_l1: float | None,
    nonzeros: int | None,
    weights: ArrayLike | None,
    refit: bool,
    simplex: bool = False,
    mask: ArrayLike | None = None,
) -> Form | None:
    """Returns what the keywords of encode ask for, or None for the lasso."""
    if (max_error is not None) + (max_l1 is not None) + bool(simplex) > 1:
        raise SparselexError("give only one of max_error, max_l1 and simplex")
    if solver == "omp":
        if max_l1 is not None or (nonzeros is None and max_error is None):
            raise SparselexError("solver='omp' stops at nonzeros or max_error; give one of them, and no max_l1")
        kind = GREEDY
    elif nonzeros is not None:
        raise SparselexError("nonzeros needs solver='omp'; the lasso's codes get sparser with a larger lambda1")
    else:
        kind = MAX_ERROR if max_error is not None else MAX_L1 if max_l1 is not None else PENALISED
    if kind == PENALISED and weights is None and mask is None and not (refit or simplex):
        return None
    return Form(
        kind,
        bound=max_error or max_l1 or 0.0,
        nonzeros=ANY_NUMBER if nonzeros is None else nonzeros,
        flags=REFIT * bool(refit) | SIMPLEX * bool(simplex),
        weights=None if weights is None else as_floats(np.atleast_2d(weights), "the weights"),
        mask=None if mask is None else as_mask(mask, "the mask"),
    )


def without_missing(rows: Floats, form: Form | None) -> Floats:
    """Missing values may be NaN here, but not in the library."""
    if form is None or form.mask is None or form.mask.shape != rows.shape:
        return rows
    return np.where(form.mask, rows, rows.dtype.type(0))
