"""The lasso, and its weighted, masked and bounded forms."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._coding import code_rows
from .._form import Form
from .._layouts import ALLOW_EMPTY, BOUNDS_REFIT, FREE_REFIT, REFIT, SIMPLEX, WARN_OF_EMPTY
from .._native import Floats, call
from ._arguments import form_of, result_type, rows_of
from ._gram import from_gram
from .spams_wrap import L2ERROR, PENALTY

_LEAST_TO_WARN = 10  # signals; a script that calls for each voxel must expect empty codes


def _limits(atoms: Floats, L: int, max_length_path: int) -> tuple[int, int]:
    most = len(atoms) if L < 0 else min(L, len(atoms))
    return most, max(4 * most if max_length_path < 0 else max_length_path, 1)


def _solve(
    rows: Floats,
    atoms: Floats,
    dtype: type[np.floating[Any]],
    objective: tuple[float, float, bool],
    form: Form | None,
    threads: int,
    verbose: bool,
    L: int = -1,
    max_length_path: int = -1,
) -> Any:
    largest = len(atoms) if objective[1] else min(atoms.shape)
    unbound = max_length_path < 0 and not 0 <= L < largest
    stop = (0, 0) if unbound else _limits(atoms, L, max_length_path)
    empty = WARN_OF_EMPTY if len(rows) >= _LEAST_TO_WARN and L != 0 and objective[0] else ALLOW_EMPTY
    codes = code_rows(rows, atoms, dtype, *objective, max(threads, 0), stop=stop, form=form, empty=empty, columns=True)
    if verbose:
        print(f"lasso: {len(rows)} signals, {codes.nnz} non-zeros")
    return codes


def _path(
    row: Floats, atoms: Floats, code: NDArray[Any], penalty: float, lambda2: float, pos: bool, limits: tuple[int, int]
) -> Any:
    """Returns the knots that come before a code, and then the code. Along a path, ‖α‖₁ only rises."""
    options: dict[str, Any] = {"lambda": penalty, "lambda2": lambda2, "signed": not pos}
    knots = call("path", row=row, atoms=atoms, nonZeros=limits[0], knots=limits[1], **options).toarray()
    before = knots[abs(knots).sum(axis=1) < abs(code).sum() * (1 - 1e-6)][: limits[1] - 1]
    return np.vstack([before, code]).T


def lasso(
    X: ArrayLike,
    D: ArrayLike | None = None,
    Q: ArrayLike | None = None,
    q: ArrayLike | None = None,
    return_reg_path: bool = False,
    L: int = -1,
    lambda1: float | None = None,
    lambda2: float = 0.0,
    mode: int = PENALTY,
    pos: bool = False,
    ols: bool = False,
    numThreads: int = -1,
    max_length_path: int = -1,
    verbose: bool = False,
    cholesky: bool = False,
) -> Any:
    """Codes the m×n signals X over the m×k atoms D, or over Q = DᵀD and q = DᵀX, and returns a k×n csc_matrix.

    lambda1 bounds ‖α‖₁ in mode 0, bounds ‖x − Dα‖² + lambda2·‖α‖² in mode 1, and weighs ‖α‖₁ in mode 2.
    ols refits each code by least squares; in mode 1, it is then the refit that must meet the bound.
    L and max_length_path stop each LARS path early. A signal whose optimum lies well within them gets that optimum.
    With return_reg_path, the first signal's path comes too, with a column for each knot. cholesky changes nothing.
    """
    if lambda1 is None:
        raise ValueError("lasso needs lambda1")
    if Q is not None and q is not None:
        rows, atoms = from_gram(rows_of(X, "X"), rows_of(Q, "Q"), rows_of(q, "q"))
    elif D is not None:
        rows, atoms = rows_of(X, "X"), rows_of(D, "D")
    else:
        raise ValueError("lasso needs D, or Q and q")
    dtype, objective = result_type(X), (lambda1, lambda2, not pos)
    plain = None if mode == PENALTY else form_of("lasso", mode, lambda1)
    form = replace(plain or Form(), flags=REFIT | FREE_REFIT) if ols else plain
    if ols and mode == L2ERROR and lambda1 > 0:
        form, knots = Form(bound=lambda1, flags=REFIT | FREE_REFIT | BOUNDS_REFIT), _limits(atoms, L, max_length_path)[1]
        codes = _solve(rows, atoms, dtype, (0.0, lambda2, not pos), form, numThreads, verbose, L, knots)
    else:
        codes = _solve(rows, atoms, dtype, objective, form, numThreads, verbose, L, max_length_path)
    if not return_reg_path:
        return codes
    limits = _limits(atoms, L, max_length_path)
    path = np.zeros((len(atoms), limits[1]), dtype, order="F")
    if len(rows):
        last = _solve(rows[:1], atoms, np.float64, objective, plain, 1, False, L, max_length_path).toarray()[:, 0]
        knots = _path(rows[:1], atoms, last, lambda1 if plain is None else 0, lambda2, pos, limits)
        path[:, : knots.shape[1]] = knots
    return codes, path


def lassoMask(
    X: ArrayLike,
    D: ArrayLike,
    B: ArrayLike,
    L: int = -1,
    lambda1: float | None = None,
    lambda2: float = 0.0,
    mode: int = PENALTY,
    pos: bool = False,
    numThreads: int = -1,
    verbose: bool = False,
) -> Any:
    """Is lasso on the values where the m×n mask B is true. In modes 1 and 2, lambda1 shrinks with their share."""
    form = replace(form_of("lassoMask", mode, lambda1), mask=rows_of(B, "B"))
    rows, objective = rows_of(X, "X"), (lambda1 or 0.0, lambda2, not pos)
    return _solve(rows, rows_of(D, "D"), result_type(X), objective, form, numThreads, verbose, L)


def lassoWeighted(
    X: ArrayLike,
    D: ArrayLike,
    W: ArrayLike,
    L: int = -1,
    lambda1: float | None = None,
    mode: int = PENALTY,
    pos: bool = False,
    numThreads: int = -1,
    verbose: bool = False,
) -> Any:
    """Is lasso with ‖diag(w)α‖₁ in place of ‖α‖₁, where w is the signal's column of the k×n weights W."""
    form = replace(form_of("lassoWeighted", mode, lambda1), weights=rows_of(W, "W"))
    return _solve(rows_of(X, "X"), rows_of(D, "D"), result_type(X), (lambda1 or 0.0, 0.0, not pos), form, numThreads, verbose, L)


def decompSimplex(X: ArrayLike, Z: ArrayLike, computeXtX: bool = False, numThreads: int = -1) -> Any:
    """Codes each signal as the nearest mixture of the columns of Z: α ≥ 0 and Σα = 1. computeXtX changes nothing."""
    return _solve(rows_of(X, "X"), rows_of(Z, "Z"), result_type(X), (0.0, 0.0, False), Form(SIMPLEX), numThreads, False)
