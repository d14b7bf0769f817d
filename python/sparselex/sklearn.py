"""scikit-learn transformers.

alpha is λ in ½‖x − cD‖² + λ‖c‖₁, as in sklearn.decomposition. sklearn.linear_model.Lasso
divides the squared error by the number of features m, so its alpha is λ/m.
"""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ._arrays import learn_dictionary
from ._dictionary import encode
from ._native import Matrix, as_matrix

_Self = TypeVar("_Self", bound="_Coder")


class _Coder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    components_: Matrix

    def _atoms(self, rows: Matrix) -> Matrix:
        raise NotImplementedError

    def _objective(self) -> dict[str, Any]:
        threads = self.n_jobs if self.n_jobs is not None and self.n_jobs > 0 else None
        return {"lambda1": self.alpha, "lambda2": self.ridge, "signed": not self.positive_code, "threads": threads}

    def fit(self: _Self, X: ArrayLike, y: object = None) -> _Self:
        self.components_ = self._atoms(validate_data(self, X, dtype=np.float32))
        self._n_features_out = len(self.components_)
        return self

    def transform(self, X: ArrayLike) -> Any:
        """Returns float32 codes: an array, or a csr_matrix with sparse_output."""
        check_is_fitted(self)
        codes = encode(validate_data(self, X, dtype=np.float32, reset=False), self.components_, **self._objective())
        return codes if self.sparse_output else codes.toarray()

    def inverse_transform(self, X: ArrayLike) -> Any:
        """Rebuilds rows from their codes."""
        check_is_fitted(self)
        return check_array(X, accept_sparse="csr") @ self.components_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


class SparseCoder(_Coder):
    """Codes rows over a given k×m dictionary or, without one, over the rows that it is fitted to."""

    def __init__(
        self,
        dictionary: ArrayLike | None = None,
        *,
        alpha: float = 0.1,
        ridge: float = 0.0,
        positive_code: bool = True,
        sparse_output: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.dictionary = dictionary
        self.alpha = alpha
        self.ridge = ridge
        self.positive_code = positive_code
        self.sparse_output = sparse_output
        self.n_jobs = n_jobs

    def _atoms(self, rows: Matrix) -> Matrix:
        return as_matrix(rows if self.dictionary is None else self.dictionary, "the dictionary").copy()


class DictionaryLearning(_Coder):
    """Learns n_components atoms, by default as many as there are features, and codes rows over them."""

    def __init__(
        self,
        n_components: int | None = None,
        *,
        alpha: float = 0.1,
        ridge: float = 0.0,
        positive_code: bool = True,
        n_batches: int = 100,
        batch_size: int = 2048,
        sparse_output: bool = False,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.ridge = ridge
        self.positive_code = positive_code
        self.n_batches = n_batches
        self.batch_size = batch_size
        self.sparse_output = sparse_output
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _atoms(self, rows: Matrix) -> Matrix:
        atoms = rows.shape[1] if self.n_components is None else self.n_components
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        return learn_dictionary(rows, atoms, batches=self.n_batches, batch_size=self.batch_size, seed=seed, **self._objective())
