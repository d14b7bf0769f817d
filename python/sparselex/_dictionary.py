"""Coding over atoms, which are prepared for one call or for many, and learning them."""

from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike

from . import _defaults
from ._coding import code_rows
from ._errors import SparselexError
from ._form import choose, form_arrays, unmask
from ._layouts import REFUSE_EMPTY, WARN_OF_EMPTY
from ._library import Held
from ._native import Floats, Matrix, as_floats, as_matrix, call, pack_keywords


class Dictionary:
    """A copy of k×m atoms, prepared once for any number of calls, from any number of threads."""

    def __init__(self, atoms: ArrayLike) -> None:
        self._atoms = as_floats(atoms, "the dictionary").copy()
        self._atoms.flags.writeable = False
        self._held = Held()
        self._held.handle(self._prepare)

    def _prepare(self, handle: int) -> None:
        call("prepare", atoms=self._atoms, handle=handle)

    @property
    def atoms(self) -> Floats:
        """The atoms, which cannot be changed."""
        return self._atoms

    def encode(self, rows: ArrayLike, **options: Any) -> scipy.sparse.csr_matrix:
        """Gives what sparselex.encode does, and takes its keywords."""
        return encode(rows, self, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return Dictionary, (self._atoms,)

    def __repr__(self) -> str:
        return f"<sparselex.Dictionary of {len(self._atoms)} {self._atoms.dtype} atoms of {self._atoms.shape[1]} dimensions>"


def encode(
    rows: ArrayLike,
    dictionary: ArrayLike | Dictionary,
    *,
    lambda1: float = _defaults.LAMBDA,
    lambda2: float = _defaults.LAMBDA2,
    signed: bool = False,
    solver: str = _defaults.SOLVER,
    threads: int | None = None,
    precision: int = 32,
    max_error: float | None = None,
    max_l1: float | None = None,
    nonzeros: int | None = None,
    simplex: bool = False,
    weights: ArrayLike | None = None,
    mask: ArrayLike | None = None,
    refit: bool = False,
    groups: ArrayLike | None = None,
    exclude_self: bool = False,
) -> scipy.sparse.csr_matrix:
    """Codes n×m rows over k×m atoms, and returns n×k codes.

    A code minimises ½‖x − αD‖² + λ₁‖α‖₁ + ½λ₂‖α‖², with α ≥ 0 unless it is signed. In place of λ₁, there may be:

    - nonzeros: λ₁ is searched, to leave a code about so many. The codes' attribute lambda1 then holds it.
    - max_error: the least ‖α‖₁ with ‖x − αD‖² at most that.
    - max_l1: the least error with ‖α‖₁ at most that.
    - simplex: the least error with Σα = 1.
    - solver="omp": atoms are added greedily, up to nonzeros or down to max_error.

    groups, a number for each atom, make it the group lasso: λ₁ then weighs the sum of the groups' lengths.
    weights, k or n×k, multiply each atom's share of ‖α‖₁. mask, n×m, is false where a value is missing; λ₁ and
    max_error shrink with the share that is left. refit gives a code's atoms their least-squares values.
    exclude_self keeps row i from atom i, so that rows can be coded over themselves.
    A masked array brings its own mask. A row that holds NaN or Inf outside a mask gets a code of one NaN.
    Float64 input is solved as it is. The codes are float32, unless precision is 64.
    """
    if precision not in (32, 64):
        raise SparselexError(f"precision is {precision!r}; it must be 32 or 64")
    if isinstance(dictionary, Dictionary):
        atoms, handle = dictionary._atoms, dictionary._held.handle(dictionary._prepare)
    else:
        atoms, handle = as_floats(dictionary, "the dictionary"), 0
    rows, mask = unmask(rows, mask)
    has_lambda = lambda1 is not _defaults.LAMBDA  # a caller's own 0.1 is another object
    name, form = choose(solver, has_lambda, max_error, max_l1, nonzeros, weights, refit, simplex, mask, groups, exclude_self)
    given, dtype = as_floats(rows, "the rows"), np.float32 if precision == 32 else np.float64
    empty = WARN_OF_EMPTY if has_lambda else REFUSE_EMPTY
    return code_rows(given, atoms, dtype, lambda1, lambda2, signed, threads or 0, name, form=form, handle=handle, empty=empty)


def learn_dictionary(
    rows: ArrayLike,
    atoms: int = _defaults.ATOMS,
    *,
    lambda1: float = _defaults.LAMBDA,
    lambda2: float = _defaults.LAMBDA2,
    signed: bool = False,
    batches: int | None = None,
    batch_size: int = _defaults.BATCH_SIZE,
    initial: ArrayLike | None = None,
    seed: int = _defaults.SEED,
    threads: int | None = None,
    solver: str = _defaults.SOLVER,
    max_error: float | None = None,
    max_l1: float | None = None,
    nonzeros: int | None = None,
    weights: ArrayLike | None = None,
    refit: bool = False,
    groups: ArrayLike | None = None,
    positive_atoms: bool = False,
    mask: ArrayLike | None = None,
    progress: bool | None = None,
) -> Matrix:
    """Learns k×m atoms, each of length at most 1, for the codes that encode gives with the same keywords.

    initial gives the atoms to start from, and so their number. With nonzeros, the lasso's λ follows the atoms as they improve.
    There are 80 batches by default, and more for over 1,200 atoms. No rows are held out; learn_model does that.
    """
    rows, mask = unmask(rows, mask)
    # A caller's own 0.1 or 1200 is another object than the default.
    given = {"atoms": None if atoms is _defaults.ATOMS else atoms, "lambda1": None if lambda1 is _defaults.LAMBDA else lambda1}
    options: dict[str, Any] = dict(
        given, lambda2=lambda2, signed=bool(signed), solver=solver, positive_atoms=bool(positive_atoms)
    )
    options.update(max_error=max_error, max_l1=max_l1, nonzeros=nonzeros, refit=bool(refit))
    options.update(batches=batches, batch_size=batch_size, seed=seed, threads=threads)
    learned: Matrix = call(
        "learn_dictionary",
        progress,
        keywords=pack_keywords(options),
        rows=as_matrix(rows, "the rows"),
        initial=None if initial is None else as_matrix(initial, "the initial dictionary"),
        **form_arrays(weights, mask, groups),
    )
    return learned
