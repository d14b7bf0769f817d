"""scikit-learn's five ways to code."""

from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_array

from .._coding import code_rows
from .._errors import SparselexError
from .._form import ANY_NUMBER, Form
from .._layouts import GREEDY_BY_CORRELATION, KEEPS_ATOMS
from .._native import as_floats

FLOATS = [np.float64, np.float32]


def threads_of(n_jobs: int | None) -> int:
    """All CPUs, unless a number is given. scikit-learn's own BLAS would use them too."""
    return max(n_jobs or 0, 0)


def check_positive(algorithm: str, positive: bool) -> None:
    if positive and algorithm in ("omp", "lars"):
        raise ValueError(f"Positive constraint not supported for {algorithm!r} coding method.")


def sparse_codes(
    rows: NDArray[Any],
    atoms: NDArray[Any],
    algorithm: str,
    nonzeros: int | None,
    alpha: float | None,
    positive: bool,
    n_jobs: int | None,
    ridge: float = 0.0,
) -> scipy.sparse.csr_matrix:
    if rows.shape[1] != atoms.shape[1]:
        raise ValueError(f"Dictionary and X have different numbers of features: {atoms.shape} and {rows.shape}")
    check_positive(algorithm, positive)
    penalty = 1.0 if alpha is None else alpha
    count = int(min(max(rows.shape[1] / 10, 1), len(atoms)) if nonzeros is None else nonzeros)
    stop, form = (0, 0), None
    if algorithm == "threshold":
        dots = (rows @ atoms.T).astype(rows.dtype, copy=False)
        return scipy.sparse.csr_matrix(np.maximum(dots - penalty, 0) - (0 if positive else np.maximum(-dots - penalty, 0)))
    if algorithm == "omp":
        if count > len(atoms):
            raise ValueError("The number of atoms cannot be more than the number of features")
        form, ridge = Form(GREEDY_BY_CORRELATION, nonzeros=count), 0
    elif algorithm == "lars":
        stop, form, penalty = (count, ANY_NUMBER), Form(flags=KEEPS_ATOMS), 0
    elif algorithm not in ("lasso_lars", "lasso_cd"):
        raise ValueError(f"algorithm is {algorithm!r}; use lasso_lars, lasso_cd, lars, omp or threshold")
    given = as_floats(rows, "X"), as_floats(atoms, "the dictionary")
    return code_rows(*given, rows.dtype.type, penalty, ridge, not positive, threads_of(n_jobs), stop=stop, form=form)


def split_by_sign(codes: scipy.sparse.csr_matrix) -> scipy.sparse.csr_matrix:
    return scipy.sparse.hstack([codes.maximum(0), (-codes).maximum(0)], format="csr")


def _check_product(given: ArrayLike | None, left: NDArray[Any], right: NDArray[Any], fault: str) -> None:
    """Codes come from the rows and the atoms, so a product that says something else would be ignored."""
    if given is None or left.shape[1] != right.shape[1]:
        return
    probe = np.random.default_rng(0).normal(size=len(right))
    rounding = 1e-5 * np.linalg.norm(left) * np.linalg.norm(right)
    fits = np.shape(given) == (len(left), len(right))
    if not (fits and np.linalg.norm(np.asarray(given) @ probe - left @ (probe @ right)) <= rounding):
        raise SparselexError(f"{fault}; leave it out or, to code from a Gram matrix, call sparselex.spams.lasso with Q and q")


def sparse_encode(
    X: ArrayLike,
    dictionary: ArrayLike,
    *,
    gram: ArrayLike | None = None,
    cov: ArrayLike | None = None,
    algorithm: str = "lasso_lars",
    n_nonzero_coefs: int | None = None,
    alpha: float | None = None,
    copy_cov: bool = True,
    init: ArrayLike | None = None,
    max_iter: int = 1000,
    n_jobs: int | None = None,
    check_input: bool = True,
    verbose: int = 0,
    positive: bool = False,
) -> NDArray[Any]:
    """Is sklearn.decomposition.sparse_encode. The lasso is solved exactly, so init and max_iter change nothing."""
    rows, atoms = check_array(X, dtype=FLOATS), check_array(dictionary, dtype=FLOATS)
    _check_product(gram, atoms, atoms, "gram is not dictionary @ dictionary.T")
    _check_product(cov, atoms, rows, "cov is not dictionary @ X.T")
    codes: NDArray[Any] = sparse_codes(rows, atoms, algorithm, n_nonzero_coefs, alpha, positive, n_jobs).toarray()
    return codes
