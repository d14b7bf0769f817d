"""How coding departs from the lasso."""

import functools
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import ArgumentError, SparselexError
from ._layouts import EXCLUDES_SELF, FORM, PENALISED, REFIT
from ._native import Floats, as_array, as_floats, call, fields_of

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
    groups: NDArray[np.int32] | None = None

    def pack(self) -> bytes:
        """Returns cmd/libsparselex/internal/bridge's Form, which is valid while this one lives."""
        matrices = [(0, 0, 0, 0) if m is None else fields_of(m) for m in (self.weights, self.mask, self.groups)]
        numbers = self.kind, self.nonzeros, self.bound, self.least_gain, self.flags
        return struct.pack(FORM, *numbers, *matrices[0], *matrices[1], *matrices[2])


def unmask(rows: Any, mask: ArrayLike | None) -> tuple[ArrayLike, ArrayLike | None]:
    """Takes a masked array apart, and leaves any other as it is."""
    if not isinstance(rows, np.ma.MaskedArray):
        return rows, mask
    if not np.ma.is_masked(rows):
        return rows.data, mask
    if mask is not None:
        raise SparselexError("the rows are a masked array, whose mask is used; give no other")
    return rows.data, ~rows.mask


def as_weights(weights: ArrayLike) -> Floats:
    return as_floats(np.atleast_2d(as_array(weights, "the weights")), "the weights")


def as_groups(groups: ArrayLike) -> NDArray[np.int32]:
    """Takes a group's number for each atom."""
    rule = "groups must have one whole number for each atom, as they may neither overlap nor miss an atom"
    if isinstance(groups, list | tuple) and any(np.ndim(number) for number in groups):
        raise ArgumentError(f"{rule}, and not list each group's atoms")
    numbers = as_array(groups, "groups")
    if numbers.ndim != 1 or numbers.dtype.kind not in "iuf" or not ((abs(numbers) < 2**31) & (numbers == numbers.round())).all():
        raise ArgumentError(rule)
    return numbers.astype(np.int32)


def form_arrays(weights: ArrayLike | None, mask: ArrayLike | None, groups: ArrayLike | None) -> dict[str, Any]:
    return {
        "weights": None if weights is None else as_weights(weights),
        "mask": None if mask is None else as_floats(mask, "the mask"),
        "groups": None if groups is None else as_groups(groups),
    }


@functools.cache
def _chosen(solver: str, *is_given: bool) -> tuple[bytes, int, int]:
    """Asks the command's own rules, once for each set of keywords."""
    names = "lambda", "max-error", "max-l1", "nonzeros", "weights", "simplex", "groups"
    chosen = call("choose", solver=solver, given=dict(zip(names, is_given, strict=True)))
    return chosen["solver"].encode(), chosen["kind"], chosen["flags"]


def choose(
    solver: str,
    has_lambda: bool,
    max_error: float | None,
    max_l1: float | None,
    nonzeros: int | None,
    weights: ArrayLike | None,
    refit: bool,
    simplex: bool,
    mask: ArrayLike | None,
    groups: ArrayLike | None,
    exclude_self: bool,
) -> tuple[bytes, Form | None]:
    """Returns the solver and the form that the keywords of encode ask for. The lasso has no form."""
    has_error, has_l1 = max_error is not None, max_l1 is not None
    name, kind, flags = _chosen(
        str(solver), has_lambda, has_error, has_l1, nonzeros is not None, weights is not None, bool(simplex), groups is not None
    )
    flags |= REFIT * bool(refit) | EXCLUDES_SELF * bool(exclude_self)
    if kind == PENALISED and weights is None and mask is None and groups is None and not flags:
        return name, None
    bound = max_l1 if max_error is None else max_error
    if any(isinstance(limit, np.ndarray) and limit.ndim or isinstance(limit, list) for limit in (bound, nonzeros)):
        raise ArgumentError("a bound must be one number for all rows; sparselex.spams.omp takes an eps and an L for each")
    most = ANY_NUMBER if nonzeros is None else nonzeros
    return name, Form(kind, bound or 0.0, most, flags=flags, **form_arrays(weights, mask, groups))
