"""How coding departs from the lasso."""

import functools
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _defaults
from ._errors import ArgumentError, SparselexError
from ._layouts import EXCLUDES_SELF, FINDS_LAMBDA, FORM, KINDS, PENALISED, REFIT
from ._native import Floats, address, as_array, as_floats, call, unpack_strings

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
    groups: NDArray[np.int32] | None = None  # as one row

    def pack(self) -> bytes:
        """Returns cmd/libsparselex/internal/bridge's Form, which is valid while this one lives."""
        matrices = [
            (0, 0, 0, 0) if m is None else (address(m), *m.shape, m.itemsize) for m in (self.weights, self.mask, self.groups)
        ]
        numbers = self.kind, self.nonzeros, self.bound, self.least_gain, self.flags
        return struct.pack(FORM, *numbers, *matrices[0], *matrices[1], *matrices[2])

    def for_learning(self) -> dict[str, object]:
        """Returns package solver's Form, but for the weights and the mask."""
        numbers = {"bound": self.bound, "nonZeros": self.nonzeros, "leastGain": self.least_gain}
        return {
            "kind": KINDS[self.kind],
            "refit": bool(self.flags & REFIT),
            "groups": None if self.groups is None else {"of": self.groups[0].tolist()},
            **numbers,
        }


def unmask(rows: Any, mask: ArrayLike | None) -> tuple[ArrayLike, ArrayLike | None]:
    """Takes a masked array apart."""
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


@functools.cache
def _kind(solver: str, *is_given: bool) -> str:
    """Asks the command's own check, once for each set of keywords."""
    flags = zip(("lambda", "max-error", "max-l1", "nonzeros", "weights", "simplex", "groups"), is_given, strict=True)
    return unpack_strings(call("choose", method=solver, given=[flag for flag, given in flags if given]), "kind")[0]


def choose(
    solver: str,
    lambda1: float,
    max_error: float | None,
    max_l1: float | None,
    nonzeros: int | None,
    weights: ArrayLike | None,
    refit: bool,
    simplex: bool = False,
    mask: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    exclude_self: bool = False,
) -> Form | None:
    """Returns what the keywords of encode ask for, or None for the lasso."""
    has_lambda = lambda1 is not _defaults.LAMBDA  # a caller's own 0.1 is another object
    has_error, has_l1 = max_error is not None, max_l1 is not None
    kind = _kind(
        str(solver), has_lambda, has_error, has_l1, nonzeros is not None, weights is not None, bool(simplex), groups is not None
    )
    flags = REFIT * bool(refit) | FINDS_LAMBDA * (not kind and nonzeros is not None) | EXCLUDES_SELF * bool(exclude_self)
    if not kind and weights is None and mask is None and groups is None and not flags:
        return None
    bound = max_l1 if max_error is None else max_error
    if any(isinstance(limit, np.ndarray) and limit.ndim or isinstance(limit, list) for limit in (bound, nonzeros)):
        raise ArgumentError("a bound must be one number for all rows; sparselex.spams.omp takes an eps and an L for each")
    return Form(
        KINDS.index(kind),
        bound=bound or 0.0,
        nonzeros=ANY_NUMBER if nonzeros is None else nonzeros,
        flags=flags,
        weights=None if weights is None else as_weights(weights),
        mask=None if mask is None else as_floats(mask, "the mask"),
        groups=None if groups is None else as_groups(groups)[None],
    )
