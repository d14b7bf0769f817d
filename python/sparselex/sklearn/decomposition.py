"""Twins of sklearn.decomposition's sparse coders and dictionary learners, with their parameters and defaults.

Float64 is coded as it is. Learning is in float32, and its atoms get the type of X.
"""

import math
from typing import Any, TypeVar

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray
from sklearn import decomposition
from sklearn.utils import check_array, check_random_state
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.validation import check_is_fitted, validate_data

from .._native import as_matrix, call
from ._encode import FLOATS, check_positive, sparse_codes, sparse_encode, split_by_sign, threads_of

__all__ = [
    "DictionaryLearning",
    "MiniBatchDictionaryLearning",
    "SparseCoder",
    "dict_learning",
    "dict_learning_online",
    "sparse_encode",
]

_Self = TypeVar("_Self")


def _transform(coder: Any, X: ArrayLike, atoms: NDArray[Any]) -> NDArray[Any]:
    rows = validate_data(coder, X, reset=False, dtype=FLOATS)
    alpha = getattr(coder, "alpha", None) if coder.transform_alpha is None else coder.transform_alpha
    settings = coder.transform_algorithm, coder.transform_n_nonzero_coefs, alpha, coder.positive_code, coder.n_jobs
    codes = sparse_codes(rows, check_array(atoms, dtype=FLOATS), *settings)
    dense: NDArray[Any] = (split_by_sign(codes) if coder.split_sign else codes).toarray()
    return dense


def _start(learner: Any, X: ArrayLike) -> tuple[NDArray[Any], NDArray[Any], np.random.RandomState]:
    """Returns the rows, the first atoms, and the generator. Like scikit-learn, it starts from the principal directions."""
    learner._validate_params()
    check_positive(learner.fit_algorithm, learner.positive_code)
    rows, rng = validate_data(learner, X, dtype=FLOATS), check_random_state(learner.random_state)
    count = learner.n_components or rows.shape[1]
    if learner.dict_init is None:
        given = randomized_svd(rows, min(count, *rows.shape), random_state=rng)[2]
    else:
        given = check_array(learner.dict_init)[:count]
    more = rows[rng.randint(len(rows), size=count - len(given))]
    more = more + 0.01 * rows.std() * rng.normal(size=more.shape)
    atoms = np.vstack([given, more / np.maximum(np.linalg.norm(more, axis=1, keepdims=True), 1e-30)])
    if learner.positive_dict:
        atoms = np.maximum(np.where(atoms.max(axis=1, keepdims=True) > 0, atoms, -atoms), 0)
    return rows, atoms, rng


def _learn(learner: Any, rows: ArrayLike, atoms: NDArray[Any], **options: Any) -> Any:
    options.update({"lambda": learner.alpha}, signed=not learner.positive_code, positiveAtoms=learner.positive_dict, quiet=True)
    options.update(rows=as_matrix(rows, "X"), initial=as_matrix(atoms, "the dictionary"))
    return call("learn", atoms=len(atoms), threads=threads_of(learner.n_jobs), **options)


class SparseCoder(decomposition.SparseCoder):  # type: ignore[misc]
    """Is sklearn.decomposition.SparseCoder."""

    def transform(self, X: ArrayLike, y: object = None) -> NDArray[Any]:
        return _transform(self, X, self.dictionary)


class DictionaryLearning(decomposition.DictionaryLearning):  # type: ignore[misc]
    """Is sklearn.decomposition.DictionaryLearning. fit_algorithm and code_init change nothing, as codes are exact."""

    def fit(self: _Self, X: ArrayLike, y: object = None) -> _Self:
        DictionaryLearning._fit(self, X)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> NDArray[Any]:
        """Returns the lasso's codes at alpha, whatever the transform's algorithm is."""
        codes = self._fit(X)
        dense: NDArray[Any] = (split_by_sign(codes) if self.split_sign else codes).toarray()
        return dense

    def _fit(self: Any, X: ArrayLike) -> scipy.sparse.csr_matrix:
        """Returns the codes. An iteration's error is that of the atoms that it ends with, which the next one codes over."""
        rows, atoms, _ = _start(self, X)
        narrow, self.n_iter_ = as_matrix(rows, "X"), 0
        errors: list[float] = []
        while self.n_iter_ < self.max_iter:
            learned = _learn(self, narrow, atoms, batches=1, fullBatches=True)
            if self.n_iter_:
                errors.append(float(learned["objective"]) * len(rows))
                if len(errors) > 1 and errors[-2] - errors[-1] < self.tol * errors[-1] and not learned["reseeded"]:
                    errors.pop()
                    break
                self._call_back(rows, atoms, errors)
            atoms, self.n_iter_ = learned["dictionary"], self.n_iter_ + 1
        self.components_, self.error_ = atoms.astype(rows.dtype), errors
        codes = self._codes(rows, self.components_)
        if self.n_iter_:
            residuals = rows - codes.astype(np.float64) @ self.components_
            errors.append(float(np.square(residuals).sum() / 2 + self.alpha * abs(codes.data).sum(dtype=np.float64)))
            self._call_back(rows, atoms, errors)
        return codes

    def _codes(self, rows: NDArray[Any], atoms: NDArray[Any]) -> scipy.sparse.csr_matrix:
        return sparse_codes(rows, atoms, "lasso_lars", None, self.alpha, self.positive_code, self.n_jobs)

    def _call_back(self, rows: NDArray[Any], atoms: NDArray[Any], errors: list[float]) -> None:
        """Every five iterations, the callback gets the variables that scikit-learn's loop has."""
        if self.callback is not None and len(errors) % 5 == 1:
            state = {"X": rows, "dictionary": atoms.astype(rows.dtype), "code": self._codes(rows, atoms).toarray()}
            self.callback(state | {"ii": len(errors) - 1, "errors": errors, "current_cost": errors[-1]})

    def transform(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self)
        return _transform(self, X, self.components_)


class MiniBatchDictionaryLearning(decomposition.MiniBatchDictionaryLearning):  # type: ignore[misc]
    """Is sklearn.decomposition.MiniBatchDictionaryLearning. It tests whether to stop only after every ten batches."""

    _STEPS_A_CALL = 10
    _A: NDArray[Any]
    _B: NDArray[Any]

    def _begin(self, X: ArrayLike) -> NDArray[Any]:
        rows, atoms, self._rng = _start(self, X)
        self.components_, self.n_steps_ = atoms.astype(rows.dtype), 0
        return rows

    def _step(self, rows: NDArray[Any], steps: int) -> float:
        options = {"batches": steps, "batchSize": len(rows) // steps, "batchesDone": self.n_steps_, "keepSums": True}
        sums = {"A": as_matrix(self._A, "the sums"), "B": as_matrix(self._B, "the sums")} if self.n_steps_ else {}
        learned = _learn(self, rows, self.components_, **sums, **options)
        self.components_, self._A, self._B = (learned[name].astype(self.components_.dtype) for name in ("dictionary", "A", "B"))
        self.n_steps_ += steps
        return float(learned["objective"])

    def fit(self, X: ArrayLike, y: object = None) -> "MiniBatchDictionaryLearning":
        rows = self._begin(X)
        size = min(self.batch_size, len(rows))
        per_epoch = math.ceil(len(rows) / size)
        order = self._rng.permutation(len(rows)) if self.shuffle else np.arange(len(rows))
        smoothed, least, calls_since_least = math.nan, math.inf, 0
        while (steps := min(self._STEPS_A_CALL, self.max_iter * per_epoch - self.n_steps_)) > 0:
            before = self.components_
            batches = rows[order.take(self.n_steps_ * size + np.arange(steps * size), mode="wrap")]
            if self.callback is None:
                objective = self._step(batches, steps)
            else:
                for batch in np.split(batches, steps):
                    objective = self._step(batch, 1)
                    state = {"self": self, "X": rows, "X_batch": batch, "dictionary": self.components_}
                    self.callback(state | {"i": self.n_steps_ - 1, "batch_cost": objective})
            smoothed = objective if math.isnan(smoothed) else 0.7 * smoothed + 0.3 * objective
            least, calls_since_least = (smoothed, 0) if smoothed < least else (least, calls_since_least + 1)
            change = np.linalg.norm(self.components_ - before) / len(before)
            if change < self.tol or (
                self.max_no_improvement is not None and calls_since_least >= max(self.max_no_improvement, 1)
            ):
                break
        self.n_iter_ = math.ceil(self.n_steps_ / per_epoch)
        return self

    def partial_fit(self, X: ArrayLike, y: object = None) -> "MiniBatchDictionaryLearning":
        rows = validate_data(self, X, dtype=FLOATS, reset=False) if hasattr(self, "components_") else self._begin(X)
        self._step(rows, 1)
        return self

    def transform(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self)
        return _transform(self, X, self.components_)


def dict_learning(
    X: ArrayLike,
    n_components: int,
    *,
    alpha: float,
    max_iter: int = 100,
    method: str = "lars",
    return_n_iter: bool = False,
    method_max_iter: int = 1000,
    **options: Any,
) -> tuple[Any, ...]:
    """Is sklearn.decomposition.dict_learning: it returns the codes, the atoms and each iteration's objective."""
    learner = DictionaryLearning(n_components, alpha=alpha, max_iter=max_iter, fit_algorithm=method, **options)
    results = np.asarray(learner.fit_transform(X)), learner.components_, learner.error_
    return (*results, learner.n_iter_) if return_n_iter else results


def dict_learning_online(
    X: ArrayLike,
    n_components: int | None = 2,
    *,
    max_iter: int = 100,
    return_code: bool = True,
    method: str = "lars",
    method_max_iter: int = 1000,
    **options: Any,
) -> Any:
    """Is sklearn.decomposition.dict_learning_online: it returns the codes and the atoms, or the atoms alone."""
    settings = {"max_iter": max_iter, "fit_algorithm": method, "transform_algorithm": "lasso_cd"}
    learner = MiniBatchDictionaryLearning(n_components, **settings, **options).fit(X)
    return (np.asarray(learner.transform(X)), learner.components_) if return_code else learner.components_
