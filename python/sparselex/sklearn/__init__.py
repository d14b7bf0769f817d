"""scikit-learn transformers whose defaults are sparselex's: the non-negative lasso, in float32.

sparselex.sklearn.decomposition has twins of scikit-learn's own, with its defaults.
alpha is λ in ½‖x − cD‖² + λ‖c‖₁, as in sklearn.decomposition. sklearn.linear_model.Lasso
divides the squared error by the number of features m, so its alpha is λ/m.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from .. import _defaults
from .._dictionary import learn_dictionary
from .._native import Matrix, as_matrix
from ._encode import sparse_codes, sparse_encode, split_by_sign, threads_of
from .decomposition import MiniBatchDictionaryLearning

__all__ = ["DictionaryLearning", "MiniBatchDictionaryLearning", "SparseCoder", "sparse_encode"]

_Self = TypeVar("_Self", bound="_Coder")


@dataclass(eq=False, repr=False, kw_only=True)
class _Coder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    alpha: float = _defaults.LAMBDA
    ridge: float = _defaults.LAMBDA2
    positive_code: bool = True
    sparse_output: bool = False
    n_jobs: int | None = None
    transform_algorithm: str = "lasso_lars"
    transform_alpha: float | None = None
    transform_n_nonzero_coefs: int | None = None
    transform_max_iter: int = 1000
    split_sign: bool = False

    def _fit_atoms(self, rows: Matrix) -> Matrix:
        raise NotImplementedError

    def _atoms(self) -> Matrix:
        check_is_fitted(self)
        return self.components_

    @property
    def _n_features_out(self) -> int:
        return len(self._atoms()) * (2 if self.split_sign else 1)

    def fit(self: _Self, X: ArrayLike, y: object = None) -> _Self:
        self.components_: Matrix = self._fit_atoms(validate_data(self, X, dtype=np.float32))
        return self

    def transform(self, X: ArrayLike) -> Any:
        """Returns float32 codes: an array, or a csr_matrix with sparse_output. omp and lars are always signed."""
        atoms, algorithm = self._atoms(), self.transform_algorithm
        rows = validate_data(self, X, dtype=np.float32, reset=False)
        alpha = self.alpha if self.transform_alpha is None else self.transform_alpha
        positive = self.positive_code and algorithm not in ("omp", "lars")
        codes = sparse_codes(rows, atoms, algorithm, self.transform_n_nonzero_coefs, alpha, positive, self.n_jobs, self.ridge)
        if self.split_sign:
            codes = split_by_sign(codes)
        return codes if self.sparse_output else codes.toarray()

    def inverse_transform(self, X: ArrayLike) -> Any:
        """Rebuilds rows from their codes."""
        atoms = self._atoms()
        return check_array(X, accept_sparse="csr") @ (np.vstack([atoms, -atoms]) if self.split_sign else atoms)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


@dataclass(eq=False, repr=False)
class SparseCoder(_Coder):
    """Codes rows over a given k×m dictionary, which needs no fit, or else over the rows that it is fitted to."""

    dictionary: ArrayLike | None = None

    def _fit_atoms(self, rows: Matrix) -> Matrix:
        return as_matrix(rows if self.dictionary is None else self.dictionary, "the dictionary").copy()

    def _atoms(self) -> Matrix:
        return super()._atoms() if self.dictionary is None else as_matrix(self.dictionary, "the dictionary")

    def __sklearn_is_fitted__(self) -> bool:
        return self.dictionary is not None or hasattr(self, "components_")


@dataclass(eq=False, repr=False)
class DictionaryLearning(_Coder):
    """Learns n_components atoms, by default as many as there are features, and codes rows over them."""

    n_components: int | None = None
    _: KW_ONLY
    n_batches: int = _defaults.BATCHES
    batch_size: int = _defaults.BATCH_SIZE
    random_state: int | np.random.RandomState | None = None
    positive_dict: bool = False
    dict_init: ArrayLike | None = None

    def _fit_atoms(self, rows: Matrix) -> Matrix:
        count = rows.shape[1] if self.dict_init is None else len(np.asarray(self.dict_init))
        return learn_dictionary(
            rows,
            count if self.n_components is None else self.n_components,
            lambda1=self.alpha,
            progress=False,
            lambda2=self.ridge,
            signed=not self.positive_code,
            batches=self.n_batches,
            batch_size=self.batch_size,
            initial=self.dict_init,
            seed=check_random_state(self.random_state).randint(2**31 - 1),
            threads=threads_of(self.n_jobs),
            positive_atoms=self.positive_dict,
        )
