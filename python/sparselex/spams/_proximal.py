"""SPAMS's flat penalties, their proximal steps, and projections."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._errors import SparselexError
from .._form import as_groups
from .._native import Floats, call
from ._arguments import result_type, rows_of

_GROUPED = {"group-lasso-l2": "group-l2", "group-lasso-linf": "group-linf"}
_SHARED = {"l1l2": "group-l2", "l1linf": "group-linf"}
_WHOLE = {"l2-not-squared": "group-l2", "linf": "group-linf"}


def penalty_of(
    regul: str, lambdas: tuple[float, float, float], atoms: int, size_group: int, groups: Any, pos: bool, intercept: bool
) -> dict[str, Any]:
    """Returns the bridge's regression for one of SPAMS's penalties."""
    first, second, third = lambdas
    terms = {  # the norm, its weight, that of another ℓ1 norm, and the ridge
        "none": ("l1", 0, 0, 0),
        "l1": ("l1", first, 0, 0),
        "l2": ("l1", 0, 0, first),
        "elastic-net": ("l1", first, 0, second),
        "fused-lasso": ("fused", first, second, third),
        "l1-constraint": ("l1-ball", first, 0, 0),
        **{name: (norm, first, 0, 0) for name, norm in (_GROUPED | _SHARED | _WHOLE).items()},
        **{f"sparse-{name}": (norm, first, second, 0) for name, norm in _GROUPED.items()},
        **{f"{name}+l1": (norm, first, second, 0) for name, norm in _SHARED.items()},
    }
    if regul not in terms:
        raise NotImplementedError(
            f"regul is {regul!r}, and must be one of {', '.join(terms)}; "
            "tree, graph, rank and overlapping penalties are out of sparselex's scope, so use SPAMS for them"
        )
    penalised = max(atoms - bool(intercept), 0)
    if regul.removeprefix("sparse-") not in _GROUPED:
        groups = np.zeros(penalised, np.int32) if regul in _WHOLE else None
    elif groups is not None:
        groups = as_groups(groups)
        groups = groups[:penalised] if len(groups) == atoms else groups
    elif size_group < 1 or penalised % size_group:
        raise SparselexError(f"groups of {size_group} would miss some of the {penalised} penalised atoms; give groups")
    else:
        groups = np.arange(penalised, dtype=np.int32) // np.int32(size_group)
    penalty = dict(zip(("norm", "lambda", "sparsity", "lambda2"), terms[regul], strict=True))
    penalty.update(signed=not pos, intercept=bool(intercept))
    return {"penalty": penalty, "groups": groups}


def is_shared(regul: str) -> bool:
    """Reports whether a penalty takes all signals together."""
    return regul.removesuffix("+l1") in _SHARED


def proximalFlat(
    U: ArrayLike,
    return_val_loss: bool = False,
    numThreads: int = -1,
    lambda1: float = 1.0,
    lambda2: float = 0.0,
    lambda3: float = 0.0,
    intercept: bool = False,
    resetflow: bool = False,
    regul: str = "",
    verbose: bool = False,
    pos: bool = False,
    clever: bool = True,
    size_group: int = 1,
    groups: ArrayLike | None = None,
    transpose: bool = False,
) -> Any:
    """Returns the V that minimises ½‖U − V‖² plus a penalty on each column, or with l1l2 and its kin on all of them.

    regul is one of fistaFlat's, or l0. With return_val_loss, each penalty over lambda1 comes too.
    """
    if transpose:
        raise NotImplementedError("sparselex.spams.proximalFlat does not implement transpose; pass U.T")
    if not lambda1 >= 0:
        raise SparselexError(f"lambda1 is {lambda1}; it must not be negative")
    rows, lambdas = rows_of(U, "U", result_type(U)), (lambda1, lambda2, lambda3)
    penalised = rows.shape[1] - bool(intercept)
    if regul == "l1l2" and not pos and np.isfinite(lengths := np.einsum("ij,ij->j", rows, rows, dtype=float) ** 0.5).all():
        kept = np.maximum(lengths - lambda1, 0)  # each row of U only shrinks, which needs no transposition
        kept[penalised:] = lengths[penalised:]
        shrunk = (rows * (kept / np.maximum(lengths, 1e-300)).astype(rows.dtype)).T
        return (shrunk, kept[:penalised].sum(keepdims=True).astype(rows.dtype)) if return_val_loss else shrunk
    if shared := is_shared(regul):  # then each row of U is a group, and a problem of its own
        out = np.array(rows.T, order="C")
        given = into = out[:penalised]
        request = penalty_of(regul, lambdas, len(rows), 1, None, pos, False) | {"groups": np.zeros(len(rows), np.int32)}
    else:
        given, into = rows, np.empty_like(rows)
        out = into.T
        request = penalty_of("none" if regul == "l0" else regul, lambdas, rows.shape[1], size_group, groups, pos, intercept)
    values = np.zeros(len(given))
    request.update(into=into, values=values if return_val_loss else None)
    call("step", rows=given, threads=max(numThreads, 0), **request)
    if regul == "l0":
        out[:penalised] *= (stays := abs(out[:penalised]) > (2 * lambda1) ** 0.5)
        values = lambda1 * np.count_nonzero(stays, axis=0) if return_val_loss else values
    values = (values.sum(keepdims=True) if shared else values) / (lambda1 or 1)
    return (np.asfortranarray(out), values.astype(out.dtype)) if return_val_loss else np.asfortranarray(out)


def sparseProject(
    U: ArrayLike,
    thrs: float = 1.0,
    mode: int = 1,
    lambda1: float = 0.0,
    lambda2: float = 0.0,
    lambda3: float = 0.0,
    pos: bool = False,
    numThreads: int = -1,
) -> Any:
    """Moves each column u to the nearest v with a bound of thrs, where FL(v) is Σ|vⱼ₊₁ − vⱼ|, on:

    1. ‖v‖₁
    2. ‖v‖² + λ₁‖v‖₁
    3. ‖v‖₁ + ½λ₁‖v‖²
    4. ‖v‖², and with the penalty λ₁‖v‖₁
    5. nothing, and with the penalty λ₁‖v‖₁ + λ₂FL(v) + ½λ₃‖v‖²
    6. that penalty
    """
    weights = {1: (0, 1, 0), 2: (0, lambda1, 2), 3: (0, 1, lambda1), 4: (0, 0, 2), 6: (lambda2, lambda1, lambda3)}
    if mode not in range(1, 7):
        raise SparselexError(f"mode is {mode!r}; it must be from 1 to 6")
    rows = rows_of(U, "U", result_type(U))
    into = np.empty_like(rows)

    def run(operation: str, given: Floats, lambdas: tuple[float, float, float]) -> Floats:
        request = penalty_of("fused-lasso", lambdas, rows.shape[1], 1, None, pos, False)
        call(operation, rows=given, into=into, bound=thrs, threads=max(numThreads, 0), **request)
        return into

    if mode == 5:
        return run("step", rows, weights[6]).T
    return run("project", run("step", rows, (0, lambda1, 0)) if mode == 4 else rows, weights[mode]).T
