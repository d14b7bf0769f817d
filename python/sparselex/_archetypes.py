"""Archetypal analysis."""

from typing import NamedTuple

import scipy.sparse
from numpy.typing import ArrayLike

from . import _defaults
from ._native import Floats, as_floats, call


class Archetypes(NamedTuple):
    """The rows are nearly codes @ atoms, and the atoms are mixtures @ rows. Each row of codes and mixtures sums to one."""

    atoms: Floats
    codes: scipy.sparse.csr_matrix
    mixtures: scipy.sparse.csr_matrix


def find_archetypes(
    rows: ArrayLike,
    count: int,
    *,
    huber: float = 0.0,
    initial: ArrayLike | None = None,
    iterations: int | None = None,
    tolerance: float | None = None,
    seed: int = _defaults.SEED,
    threads: int | None = None,
) -> Archetypes:
    """Finds mixtures of the n×m rows, of which the rows are as nearly as possible mixtures. All is in float64.

    With a positive huber, an error above it costs its length and not its square, so outliers count for less.
    The search stops when an iteration gains less than the share tolerance, or with a warning after so many iterations.
    encode(new_rows, atoms, simplex=True) codes other rows.
    """
    start = None if initial is None else as_floats(initial, "the initial archetypes")
    given, limits = as_floats(rows, "the rows"), {"iterations": iterations, "tolerance": tolerance}
    found = call("archetypes", rows=given, initial=start, count=count, huber=huber, seed=seed, threads=threads, **limits)
    return Archetypes(**found)
