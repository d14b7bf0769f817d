"""SPAMS's lasso and trainDL: `import sparselex.spams as spams`.

Signals and atoms are columns. Results have the type of X. lasso solves float64 as it is, and trainDL learns in float32.
An option that is not implemented raises NotImplementedError, unless it has SPAMS's default.
"""

from typing import Any, NoReturn

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from ._coding import code_rows, compressed
from ._native import Floats, as_floats, call

L1COEFFS, L2ERROR, PENALTY = 0, 1, 2
L2 = 0


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f"sparselex.spams has lasso and trainDL, but no {name}")


def _rows(columns: ArrayLike, name: str, dtype: type[np.floating[Any]] | None = None) -> Floats:
    array = np.asarray(columns)
    return as_floats(array.T if array.ndim else columns, name, dtype)


def _result_type(signals: ArrayLike) -> type[np.floating[Any]]:
    return np.float32 if np.asarray(signals).dtype == np.float32 else np.float64


def _refuse(function: str, **is_set: bool) -> None:
    if names := [name for name, value in is_set.items() if value]:
        raise NotImplementedError(f"sparselex.spams.{function} does not implement {', '.join(names)}; leave out, or use SPAMS")


def _objective(function: str, lambda1: float | None, lambda2: float, positive: bool, threads: int) -> dict[str, object]:
    if lambda1 is None:
        raise ValueError(f"{function} needs lambda1")
    return {"lambda": lambda1, "lambda2": lambda2, "signed": not positive, "threads": max(threads, 0)}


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
    """Codes the m×n signals X over the m×k atoms D, and returns a k×n csc_matrix.

    L and max_length_path stop each LARS path early. A signal whose optimum lies well within them gets that optimum.
    With return_reg_path, the first signal's path comes too, with a column for each knot.
    """
    if Q is not None or q is not None or mode != PENALTY or ols or cholesky:
        _refuse("lasso", Q=Q is not None, q=q is not None, mode=mode != PENALTY, ols=ols, cholesky=cholesky)
    if D is None or lambda1 is None:
        raise ValueError("lasso needs D" if D is None else "lasso needs lambda1")
    rows, atoms = _rows(X, "X"), _rows(D, "D")
    dtype = np.float64 if rows.itemsize == 8 else _result_type(X)
    most = len(atoms) if L < 0 else min(L, len(atoms))
    knots = max(4 * most if max_length_path < 0 else max_length_path, 1)
    unbound = max_length_path < 0 and most >= (len(atoms) if lambda2 else min(atoms.shape))
    arrays = code_rows(rows, atoms, dtype, lambda1, lambda2, not pos, max(numThreads, 0), stop=(0, 0) if unbound else (most, knots))
    codes = compressed(scipy.sparse.csc_matrix, arrays, (len(atoms), len(rows)))
    if verbose:
        print(f"lasso: {codes.shape[1]} signals, {codes.nnz} non-zeros")
    if not return_reg_path:
        return codes
    path = np.zeros((len(atoms), knots), dtype, order="F")
    if len(rows):
        options = _objective("lasso", lambda1, lambda2, pos, numThreads)
        steps = call("path", rows, atoms, **options, maxNonZeros=most, maxKnots=knots)
        path[steps["indices"], np.repeat(np.arange(len(steps["indptr"]) - 1), np.diff(steps["indptr"]))] = steps["data"]
    return codes, path


def trainDL(
    X: ArrayLike,
    return_model: bool = False,
    model: dict[str, Any] | None = None,
    D: ArrayLike | None = None,
    numThreads: int = -1,
    batchsize: int = -1,
    K: int = -1,
    lambda1: float | None = None,
    lambda2: float = 1e-9,
    iter: int = -1,
    t0: float = 1e-5,
    mode: int = PENALTY,
    posAlpha: bool = False,
    posD: bool = False,
    expand: bool = False,
    modeD: int = L2,
    whiten: bool = False,
    clean: bool = True,
    verbose: bool = True,
    gamma1: float = 0.0,
    gamma2: float = 0.0,
    rho: float = 1.0,
    iter_updateD: int | None = None,
    stochastic_deprecated: bool = False,
    modeParam: int = 0,
    batch: bool = False,
    log_deprecated: bool = False,
    logName: str = "",
) -> Any:
    """Learns m×K atoms from the m×n signals X, for iter batches or, if it is negative, for -iter seconds.

    With return_model, a dict of A, B and iter comes too. Pass it as model, with D, to go on learning.
    """
    _refuse(
        "trainDL",
        t0=t0 != 1e-5,
        mode=mode != PENALTY,
        posD=posD,
        expand=expand,
        modeD=modeD != L2,
        whiten=whiten,
        clean=not clean,
        gamma1=gamma1 != 0,
        gamma2=gamma2 != 0,
        rho=rho != 1,
        iter_updateD=iter_updateD not in (None, 1),
        stochastic_deprecated=stochastic_deprecated,
        modeParam=modeParam != 0,
        batch=batch,
        log_deprecated=log_deprecated,
        logName=logName != "",
    )
    if D is None and (K < 0 or model is not None):
        raise ValueError("trainDL needs K or D, and a model needs the D that came with it")
    inputs, dtype = [_rows(X, "X", np.float32)], _result_type(X)
    options = _objective("trainDL", lambda1, lambda2, posAlpha, numThreads)
    options.update(batchSize=512 if batchsize < 0 else batchsize, keepSums=bool(return_model))
    options.update({"batches": int(iter)} if iter >= 0 else {"batches": 2**31, "seconds": -iter})
    if D is not None:
        inputs.append(_rows(D, "D", np.float32))
    if model is not None:
        inputs += [_rows(model[part], f"the model's {part}", np.float32) for part in "AB"]
        options["batchesDone"] = int(model["iter"])
    arrays = call("learn", *inputs, atoms=K if D is None else len(inputs[1]), **options)

    def columns(name: str) -> NDArray[Any]:
        return arrays[name].T.astype(dtype, order="F", copy=False)

    if verbose:
        print(f"trainDL: learned {len(arrays['dictionary'])} atoms")
    if return_model:
        return columns("dictionary"), {"A": columns("a"), "B": columns("b"), "iter": np.int32(arrays["batches"][0])}
    return columns("dictionary")
