"""SPAMS's solvers that take a start: fistaFlat, l1L2BCD and cd."""

from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from .._errors import SparselexError, warn
from .._native import Floats, as_array, call
from ._arguments import firsts_of, refuse, result_type, rows_of
from ._lasso import lasso
from ._proximal import is_shared, penalty_of
from .spams_wrap import L1COEFFS, L2ERROR, PENALTY

_LOSSES = "square", "square-missing", "logistic", "weighted-logistic", "multi-logistic"


def _regress(targets: Floats, X: Any, start: Any, threads: int, **request: Any) -> Any:
    if scipy.sparse.issparse(X):
        if X.shape[0] != targets.shape[1]:
            raise SparselexError(f"the signals have {targets.shape[1]} values, and the atoms {X.shape[0]}")
        X = scipy.sparse.csc_matrix(X, dtype=np.float64, copy=True)
        X.sum_duplicates()
        request["sparseAtoms"] = {
            "offsets": X.indptr.astype(np.intp),
            "indices": np.asarray(X.indices, np.int32),
            "values": X.data,
        }
    else:
        request["atoms"] = rows_of(X, "the atoms")
    if start is not None:
        request["start"] = rows_of(start.toarray() if scipy.sparse.issparse(start) else start, "the start", np.float64)
    return call("regress", rows=targets, threads=max(threads, 0), **request)


def _by_lasso(signals: Any, atoms: Any, l1: float, l2: float, intercept: bool, **options: Any) -> tuple[Any, Any]:
    """Returns the weights and their objectives, by the lasso's own solver."""
    options = {"lambda1": l1, "lambda2": l2} | options
    if intercept:
        free = atoms[:, -1:].astype(np.float64)
        fit = np.linalg.pinv(free)
        penalised = lasso(signals - free @ (fit @ signals), atoms[:, :-1] - free @ (fit @ atoms[:, :-1]), **options).toarray()
        weights = np.vstack([penalised, fit @ (signals - atoms[:, :-1] @ penalised)])
    else:
        weights = penalised = lasso(signals, atoms, **options).toarray()
    return weights, ((signals - atoms @ weights) ** 2).sum(axis=0) / 2 + (l1 * abs(penalised) + l2 / 2 * penalised**2).sum(axis=0)


def fistaFlat(
    Y: ArrayLike,
    X: Any,
    W0: ArrayLike,
    return_optim_info: bool = False,
    numThreads: int = -1,
    max_it: int = 1000,
    L0: float = 1.0,
    fixed_step: bool = False,
    gamma: float = 1.5,
    lambda1: float = 1.0,
    delta: float = 1.0,
    lambda2: float = 0.0,
    lambda3: float = 0.0,
    a: float = 1.0,
    b: float = 0.0,
    c: float = 1.0,
    tol: float = 1e-6,
    it0: int = 100,
    max_iter_backtracking: int = 1000,
    compute_gram: bool = False,
    lin_admm: bool = False,
    admm: bool = False,
    intercept: bool = False,
    resetflow: bool = False,
    regul: str = "",
    loss: str = "",
    verbose: bool = False,
    pos: bool = False,
    clever: bool = False,
    log: bool = False,
    ista: bool = False,
    subgrad: bool = False,
    logName: str = "",
    is_inner_weights: bool = False,
    inner_weights: ArrayLike | None = None,
    size_group: int = 1,
    groups: ArrayLike | None = None,
    sqrt_step: bool = True,
    transpose: bool = False,
    linesearch_mode: int = 0,
) -> Any:
    """Returns the dense p×n W that minimises a loss of Xw against each column y of Y, plus a penalty. X may be sparse.

    With intercept, the last row of W is free. A problem starts at W0, and ends at the relative duality gap tol, or with a
    warning after the work of max_it iterations on all of X. The other options of SPAMS's iteration change nothing.
    The info has a column for each problem: its objective, a lower bound on the optimum, the relative gap, and that work.
    """
    if loss not in _LOSSES:
        raise NotImplementedError(f"loss is {loss!r}, and must be one of {', '.join(_LOSSES)}; use SPAMS for others")
    refuse("fistaFlat", log=log, is_inner_weights=is_inner_weights, transpose=transpose)
    targets, dtype, is_sparse = rows_of(Y, "Y"), result_type(Y), scipy.sparse.issparse(X)
    count = X.shape[1] if is_sparse else len(rows_of(as_array(X, "X")[:1], "X"))
    request = penalty_of(regul, (lambda1, lambda2, lambda3), count, size_group, groups, pos, intercept)
    penalty = request["penalty"]
    if loss == "square" and penalty["norm"] in ("l1", "l1-ball") and not is_sparse:
        bound: dict[str, Any] = {"lambda1": lambda1, "mode": L1COEFFS} if regul == "l1-constraint" else {}
        terms = 0 if bound else penalty["lambda"], penalty["lambda2"], intercept
        weights, objectives = _by_lasso(targets.T, np.asarray(X), *terms, pos=pos, numThreads=numThreads, **bound)
        gaps = np.full_like(objectives, 1e-4 if dtype == np.float32 else 1e-8)  # what is certified, unless lasso has warned
        passes = 0 * gaps
    else:
        if is_shared(regul) and loss != "multi-logistic" and len(targets):
            request["together"] = np.zeros(1, np.intp)
        found = _regress(targets, X, W0, numThreads, loss=loss, tolerance=tol, passes=int(max_it), **request)
        weights, objectives, gaps, passes = found["codes"].T, found["objectives"], found["gaps"], np.ceil(found["passes"])
        gaps /= np.where(objectives, objectives, 1)
    weights = np.asfortranarray(weights, dtype)
    if not return_optim_info:
        return weights
    return weights, np.asfortranarray([objectives, objectives * (1 - gaps), gaps, passes], dtype)


def l1L2BCD(
    X: ArrayLike,
    D: ArrayLike,
    alpha0: ArrayLike,
    list_groups: ArrayLike,
    lambda1: float | None = None,
    mode: int = PENALTY,
    itermax: int = 100,
    tol: float = 1e-3,
    numThreads: int = -1,
) -> Any:
    """Returns dense codes A that share their atoms within each group of n signals, which list_groups gives by its first.

    With ‖A‖ the sum of its rows' lengths, mode 2 minimises ‖X − DA‖² + λ√n‖A‖, and mode 1 ‖A‖ with ‖X − DA‖² ≤ λn.
    A group starts at alpha0, and ends at the relative duality gap tol, or with a warning after the work of 10·itermax steps.
    """
    if lambda1 is None:
        raise ValueError("l1L2BCD needs lambda1")
    refuse("l1L2BCD", mode=mode not in (L2ERROR, PENALTY))
    rows, atoms, firsts = rows_of(X, "X", np.float64), rows_of(D, "D", np.float64), firsts_of(list_groups)
    codes, sizes = rows_of(alpha0, "alpha0", np.float64), np.diff(firsts, append=len(rows))
    if codes.shape != (len(rows), len(atoms)) or firsts[:1].tolist() != [0] or sizes.min() < 1:
        raise SparselexError("alpha0 must be k×n, and list_groups must rise from 0 and stay below n")

    def solve(weights: NDArray[Any], penalty: float, gap: float, passes: int) -> Floats:
        """Scaling a group's signals down does what scaling its penalty up would."""
        scales = np.repeat(weights, sizes)[:, None]
        request = penalty_of("l1l2", (penalty, 0, 0), len(atoms), 1, None, False, False)
        request.update(loss="square", together=firsts, tolerance=gap, passes=passes)
        found: Floats = _regress(rows / scales, atoms.T, (codes / scales).T, numThreads, **request)["codes"] * scales
        return found

    def misses() -> NDArray[Any]:
        return np.asarray(np.log(np.add.reduceat(((rows - codes @ atoms) ** 2).sum(axis=1), firsts) / (lambda1 * sizes) + 1e-300))

    if mode == PENALTY:
        return solve(np.sqrt(sizes), lambda1 / 2, tol, 10 * itermax).T.astype(result_type(X), copy=False)
    if not lambda1 > 0:
        raise SparselexError(f"lambda1 is {lambda1}; a bound on the error must be above 0")
    # The secant method on logarithms, down from the least penalty that leaves a group's codes empty.
    codes, slopes = np.zeros_like(codes), np.full(len(firsts), 2.0)
    highest = np.log(np.add.reduceat((rows @ atoms.T) ** 2, firsts).max(axis=1) + 1e-300) / 2
    logs, miss = highest, misses()
    for _ in range(40):
        steps = (logs - (miss / slopes).clip(-1, 1)).clip(highest - 20, highest) - logs
        if not (steps := steps * (abs(miss) > tol)).any():
            break
        logs, before = logs + steps, miss
        codes = solve(np.exp(logs), 1, max(tol / 10, 1e-12), 100 * itermax)
        miss = misses()
        slopes = np.divide(miss - before, steps, out=slopes, where=steps != 0).clip(0.01, 2)
    if unmet := np.count_nonzero((miss > tol) | (miss < -tol) & (logs < highest)):
        warn(f"{unmet} groups did not reach the bound on their error; raise lambda1 or tol")
    return codes.T.astype(result_type(X), copy=False)


def cd(
    X: ArrayLike,
    D: ArrayLike,
    A0: Any,
    lambda1: float | None = None,
    mode: int = PENALTY,
    itermax: int = 100,
    tol: float = 1e-3,
    numThreads: int = -1,
) -> Any:
    """Returns the optimum that coordinate descent tends to from any A0. It is lasso's, so itermax and tol change nothing."""
    codes = lasso(X, D, lambda1=lambda1, mode=mode, numThreads=numThreads)
    if np.shape(A0) != codes.shape:
        raise SparselexError(f"A0 has the shape {np.shape(A0)}; it must have that of the codes, {codes.shape}")
    return codes
