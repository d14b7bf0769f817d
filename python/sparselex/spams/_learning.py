"""Dictionary learning and non-negative factorisation."""

from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike

from .._layouts import GREEDY, KINDS
from .._native import Floats, call
from ._arguments import form_of, refuse, result_type, rows_of
from ._lasso import lasso
from .spams_wrap import L1L2, L1L2FL, L1L2MU, L2, PENALTY, PENALTY2


def _signals(X: Any) -> Floats:
    return rows_of(X.astype(np.float32).toarray(order="F") if scipy.sparse.issparse(X) else X, "X", np.float32)


def _unit(atoms: Floats) -> Floats:
    lengths = np.linalg.norm(atoms, axis=1, keepdims=True)
    scaled: Floats = np.divide(atoms, lengths, out=atoms.copy(), where=lengths > 0)
    return scaled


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

    In modes 0 to 2, codes are those of lasso. In modes 3 to 5 they are those of omp, and lambda1 is its L, eps or lambda1.
    Atoms keep ‖d‖² ≤ 1. modeD 1 adds γ₁‖d‖₁ to that, 2 also γ₂Σ|dᵢ₊₁ − dᵢ|, and 3 keeps (1 − γ₁)‖d‖² + γ₁‖d‖₁ ≤ 1.
    With return_model, a dict of A, B and iter comes too. Pass it as model, with D, to go on learning.
    t0, rho, modeParam and iter_updateD tune SPAMS's schedule, and change nothing here.
    """
    refuse(
        "trainDL",
        expand=expand,
        modeD=modeD not in (L2, L1L2, L1L2FL, L1L2MU),
        whiten=whiten,
        stochastic_deprecated=stochastic_deprecated,
        log_deprecated=log_deprecated,
        logName=logName != "",
    )
    if D is None and (K < 0 or model is not None):
        raise ValueError("trainDL needs K or D, and a model needs the D that came with it")
    form, dtype = form_of("trainDL", mode, lambda1, PENALTY2), result_type(X)
    options: dict[str, Any] = {"lambda": lambda1, "lambda2": 0 if form.kind == GREEDY else lambda2, "signed": not posAlpha}
    options["form"] = {"kind": KINDS[form.kind], "bound": form.bound, "nonZeros": form.nonzeros, "leastGain": form.least_gain}
    options.update(atoms=K, positiveAtoms=bool(posD), atomL1=0 if modeD == L2 else gamma1)
    options.update(atomFused=gamma2 if modeD == L1L2FL else 0, atomMixed=modeD == L1L2MU)
    options.update(batchSize=512 if batchsize < 0 else batchsize, fullBatches=bool(batch), keepUnused=not clean)
    options.update({"batches": int(iter)} if iter >= 0 else {"batches": 2**31, "seconds": -iter})
    if D is not None:
        given = rows_of(D, "D", np.float32)
        options.update(initial=_unit(given) if model is None else given, atoms=len(given))
    if model is not None:
        options.update({part: rows_of(model[part], f"the model's {part}", np.float32) for part in "AB"})
        options["batchesDone"] = int(model["iter"])
    learned = call("learn", rows=_signals(X), keepSums=bool(return_model), threads=max(numThreads, 0), **options)

    def columns(name: str) -> Any:
        return learned[name].T.astype(dtype, order="F", copy=False)

    if verbose:
        print(f"trainDL: learned {options['atoms']} atoms")
    if return_model:
        return columns("dictionary"), {"A": columns("A"), "B": columns("B"), "iter": np.int32(learned["batches"])}
    return columns("dictionary")


def trainDL_Memory(
    X: ArrayLike,
    D: ArrayLike | None = None,
    numThreads: int = -1,
    batchsize: int = -1,
    K: int = -1,
    lambda1: float | None = None,
    iter: int = -1,
    t0: float = 1e-5,
    mode: int = PENALTY,
    posD: bool = False,
    expand: bool = False,
    modeD: int = L2,
    whiten: bool = False,
    clean: bool = True,
    gamma1: float = 0.0,
    gamma2: float = 0.0,
    rho: float = 1.0,
    iter_updateD: int = 1,
    stochastic_deprecated: bool = False,
    modeParam: int = 0,
    batch: bool = False,
    log_deprecated: bool = False,
    logName: str = "",
) -> Any:
    """Is trainDL with signed codes."""
    return trainDL(**locals(), verbose=False)


def nnsc(
    X: ArrayLike,
    return_lasso: bool = False,
    model: dict[str, Any] | None = None,
    lambda1: float | None = None,
    numThreads: int = -1,
    batchsize: int = -1,
    K: int = -1,
    iter: int = -1,
    t0: float = 1e-5,
    clean: bool = True,
    rho: float = 1.0,
    modeParam: int = 0,
    batch: bool = False,
) -> Any:
    """Learns non-negative atoms for sparse non-negative codes. With return_lasso, the codes come too."""
    refuse("nnsc", model=model is not None)
    shared: dict[str, Any] = {"lambda1": lambda1, "numThreads": numThreads}
    atoms = trainDL(
        X, K=K, iter=iter, batchsize=batchsize, clean=clean, batch=batch, posAlpha=True, posD=True, verbose=False, **shared
    )
    if not return_lasso:
        return atoms
    signals: Any = X
    return atoms, lasso(signals.toarray() if scipy.sparse.issparse(X) else X, D=atoms, pos=True, **shared)


def nmf(
    X: ArrayLike,
    return_lasso: bool = False,
    model: dict[str, Any] | None = None,
    numThreads: int = -1,
    batchsize: int = -1,
    K: int = -1,
    iter: int = -1,
    t0: float = 1e-5,
    clean: bool = True,
    rho: float = 1.0,
    modeParam: int = 0,
    batch: bool = False,
) -> Any:
    """Is nnsc without a penalty."""
    return nnsc(**locals(), lambda1=0.0)


def archetypalAnalysis(
    X: ArrayLike,
    p: int = 10,
    Z0: ArrayLike | None = None,
    returnAB: bool = False,
    robust: bool = False,
    epsilon: float = 1e-3,
    computeXtX: bool = False,
    stepsFISTA: int = 3,
    stepsAS: int = 50,
    randominit: bool = False,
    numThreads: int = -1,
) -> Any:
    """Returns p archetypes Z = XB with X near ZA, where the columns of A and B sum to one. With returnAB, A and B come too.

    It starts near Z0, or else at random signals, which differ from call to call only with randominit. It takes at most
    stepsFISTA + stepsAS steps, all of one kind. robust has Huber's loss, with the threshold epsilon. computeXtX changes nothing.
    """
    if robust and not epsilon > 0:
        raise ValueError(f"epsilon is {epsilon}; it must be above 0")
    start, dtype = None if Z0 is None else rows_of(Z0, "Z0"), result_type(X)
    options = {"count": p if start is None else len(start), "huber": epsilon * bool(robust), "iterations": stepsFISTA + stepsAS}
    seed = int(np.random.default_rng().integers(2**32)) if randominit else None
    found = call("archetypes", rows=rows_of(X, "X"), initial=start, threads=max(numThreads, 0), quiet=True, seed=seed, **options)
    Z, A, B = (found[part].T.astype(dtype, copy=False) for part in ("atoms", "codes", "mixtures"))
    return (Z, A, B) if returnAB else Z
