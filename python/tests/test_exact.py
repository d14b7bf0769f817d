import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.optimize
import sparselex
import sparselex.spams as spams

pytestmark = pytest.mark.filterwarnings("error")


def test_atoms_that_are_nearly_alike():
    codes = spams.lasso([[2], [1e-3]], D=[[1, 1], [0, 1e-3]], lambda1=0, pos=True)
    np.testing.assert_allclose(codes.toarray().ravel(), [1, 1], rtol=1e-12)


@pytest.mark.parametrize(("dtype", "excess"), [(np.float32, 1e-4), (np.float64, 1e-8)])
def test_overlapping_spectra_equal_nnls(dtype, excess):
    rng = np.random.default_rng(0)
    D = np.exp(-(((np.linspace(0, 1, 200)[:, None] - np.linspace(0.1, 0.9, 12)) / 0.13) ** 2)).astype(dtype)
    X = (D @ rng.dirichlet(np.full(12, 0.3), 100).T + 1e-3 * rng.normal(size=(200, 100))).astype(dtype)
    codes = spams.lasso(X, D=D, lambda1=0, pos=True)
    least = np.array([scipy.optimize.nnls(D.astype(float), x.astype(float))[1] ** 2 for x in X.T])
    assert codes.dtype == dtype
    assert (((X - D @ codes.toarray().astype(float)) ** 2).sum(axis=0) <= least * (1 + excess)).all()


def test_codes_are_accurate_to_float64():
    rng = np.random.default_rng(0)
    D, true = rng.normal(size=(64, 256)) / 8, np.zeros((256, 50))
    for column in true.T:
        column[rng.choice(256, 8, replace=False)] = rng.normal(size=8)
    X = D @ true
    codes = spams.lasso(X, D=D, lambda1=1e-6).toarray()
    assert abs(codes - true).max() < 2e-5
    for x, code in zip(X.T, codes.T, strict=True):
        used = D[:, code != 0]
        want = np.linalg.solve(used.T @ used, used.T @ x - 1e-6 * np.sign(code[code != 0]))
        np.testing.assert_allclose(code[code != 0], want, rtol=0, atol=1e-12)


def test_precision_sets_only_the_type_of_the_codes():
    rows, atoms = [[0.3, 0.3 + 2e-6]], [[1, 1], [1, 1 + 1e-5]]
    narrow, wide = sparselex.encode(rows, atoms, lambda1=0), sparselex.encode(rows, atoms, lambda1=0, precision=64)
    assert (narrow.dtype, wide.dtype) == (np.float32, np.float64)
    np.testing.assert_allclose(wide.data, [0.1, 0.2], atol=1e-10)
    np.testing.assert_array_equal(narrow.data, wide.data.astype(np.float32))
    with pytest.raises(sparselex.SparselexError, match="32 or 64"):
        sparselex.encode(rows, atoms, precision=16)


def test_a_row_that_float32_cannot_hold_is_named():
    rows, atoms = np.float32([[1, 1], [0.1, 0.2]]), np.float32([[1, 1], [1, 1.0001]])
    with pytest.warns(UserWarning, match=r"1 rows.*\[1\].*float64") as caught:
        sparselex.encode(rows, atoms, lambda1=0, signed=True)
    assert caught[0].filename == __file__
    sparselex.encode(rows, atoms, lambda1=0, signed=True, precision=64)


@pytest.mark.parametrize("count", [0, 1, 600])
def test_results_are_whole_scipy_matrices(problem, count):
    rows, atoms = problem[0][:count], problem[1]
    for codes in (sparselex.encode(rows, atoms), spams.lasso(rows.T, D=atoms.T, lambda1=0.1)):
        made = type(codes)((codes.data, codes.indices, codes.indptr), shape=codes.shape)
        assert vars(codes).keys() == vars(made).keys()
        assert codes.indices.dtype == codes.indptr.dtype == made.indptr.dtype
        codes.check_format()
        assert codes.has_canonical_format and (pickle.loads(pickle.dumps(codes)) != made).nnz == 0


def test_a_dictionary_is_a_copy_that_pickles(problem):
    rows, atoms = problem[0], problem[1].copy()
    want, dictionary = sparselex.encode(rows, atoms, lambda1=0.2, signed=True), sparselex.Dictionary(atoms)
    atoms[:] = 0
    for prepared in (dictionary, pickle.loads(pickle.dumps(dictionary))):
        prepared.encode(rows, lambda1=0.5, signed=True)
        assert (prepared.encode(rows, lambda1=0.2, signed=True) != want).nnz == 0
    with pytest.raises(sparselex.SparselexError, match="NaN"):
        sparselex.Dictionary([[np.nan]])


@pytest.mark.parametrize("shape", [(3, 5), (40, 12)])
def test_dictionaries_of_one_shape_never_mix(shape):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(9, shape[1]))
    dictionaries = [rng.normal(size=shape) + offset for offset in (0, 0, 50, 50)]  # the last two are coherent
    want = [sparselex.Dictionary(atoms).encode(rows).toarray() for atoms in dictionaries]

    def check(i):
        np.testing.assert_array_equal(sparselex.encode(rows, dictionaries[i]).toarray(), want[i])

    for threads in (1, 4):
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(check, rng.integers(4, size=400)))


def test_atoms_that_change_in_place_are_seen():
    atoms = np.eye(2)
    assert sparselex.encode([[1.0, 0]], atoms)[0, 0] == pytest.approx(0.9)
    atoms[0, 0] = np.nan
    for _ in range(2):
        with pytest.raises(sparselex.SparselexError, match="atom 0"):
            sparselex.encode([[1.0, 0]], atoms)
    atoms[0, 0] = 2
    assert sparselex.encode([[1.0, 0]], atoms)[0, 0] == pytest.approx(0.475)
