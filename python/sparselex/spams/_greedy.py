"""Orthogonal matching pursuit as SPAMS has it: each step takes the atom that lowers the residual most."""

from dataclasses import replace
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike

from .._coding import code_rows
from .._form import ANY_NUMBER, Form
from .._layouts import GREEDY
from .._native import Floats, call
from ._arguments import firsts_of, result_type, rows_of


def _pursue(rows: Floats, atoms: Floats, dtype: type[np.floating[Any]], form: Form, threads: int) -> Any:
    return code_rows(rows, atoms, dtype, 0.0, 0.0, True, max(threads, 0), form=form, columns=True)


def _omp(
    X: ArrayLike, D: ArrayLike, mask: Floats | None, stops: tuple[ArrayLike | None, ...], with_path: bool, threads: int
) -> Any:
    if all(stop is None for stop in stops):
        raise ValueError("omp needs L, eps or lambda1")
    rows, atoms, dtype = rows_of(X, "X"), rows_of(D, "D"), result_type(X)
    defaults = min(atoms.shape), 0, 0
    table = np.column_stack(np.broadcast_arrays(*(np.ravel(d if s is None else s) for s, d in zip(stops, defaults, strict=True))))
    if len(table) not in (1, len(rows)):
        raise ValueError("L, eps and lambda1 must each be one number, or one for each signal")

    def form(signal: int, signals: Any) -> Form:
        most, error, penalty = table[signal]
        return Form(GREEDY, max(float(error), 0), int(most), 2 * float(penalty), mask=None if mask is None else mask[signals])

    if len(table) == 1:
        codes = _pursue(rows, atoms, dtype, form(0, slice(None)), threads)
    else:
        kinds = np.unique(table, axis=0, return_inverse=True)[1].ravel()
        order = np.argsort(kinds, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1)
        parts = [_pursue(rows[group], atoms, dtype, form(group[0], group), threads) for group in groups]
        codes = scipy.sparse.hstack(parts, format="csc")[:, np.argsort(order)]
    if not with_path:
        return codes
    path = np.zeros((len(atoms), min(atoms.shape)), dtype, order="F")
    for step in range(codes[:, :1].nnz):
        path[:, step] = _pursue(rows[:1], atoms, dtype, replace(form(0, slice(1)), nonzeros=step + 1), 1).toarray()[:, 0]
    return codes, path


def omp(
    X: ArrayLike,
    D: ArrayLike,
    L: ArrayLike | None = None,
    eps: ArrayLike | None = None,
    lambda1: ArrayLike | None = None,
    return_reg_path: bool = False,
    numThreads: int = -1,
) -> Any:
    """Adds atoms up to L, until ‖x − Dα‖² ≤ eps, or while each lowers ½‖x − Dα‖² by more than lambda1.

    Each limit is one number, or one for each signal. With return_reg_path, the first signal's code after each step comes too.
    """
    return _omp(X, D, None, (L, eps, lambda1), return_reg_path, numThreads)


def ompMask(
    X: ArrayLike,
    D: ArrayLike,
    B: ArrayLike,
    L: ArrayLike | None = None,
    eps: ArrayLike | None = None,
    lambda1: ArrayLike | None = None,
    return_reg_path: bool = False,
    numThreads: int = -1,
) -> Any:
    """Is omp on the values where the m×n mask B is true. eps and lambda1 shrink with their share."""
    return _omp(X, D, rows_of(B, "B"), (L, eps, lambda1), return_reg_path, numThreads)


def somp(X: ArrayLike, D: ArrayLike, list_groups: ArrayLike, L: int | None = None, eps: float = 0.0, numThreads: int = -1) -> Any:
    """Is omp with the same atoms for each group of signals, which list_groups gives by its first. eps is for their mean error."""
    if L is None and not eps:
        raise ValueError("somp needs L or eps")
    limits = {"nonZeros": ANY_NUMBER if L is None else int(L), "bound": max(eps, 0), "threads": max(numThreads, 0)}
    codes = call("somp", rows=rows_of(X, "X"), atoms=rows_of(D, "D"), together=firsts_of(list_groups), **limits)
    return codes.T.astype(result_type(X), copy=False)
