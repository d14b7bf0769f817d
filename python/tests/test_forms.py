import numpy as np
import pytest
import scipy.sparse
import sparselex
import sparselex.spams


@pytest.mark.parametrize(
    ("options", "want"),
    [
        ({"max_l1": 2, "signed": True}, [1.5, -0.5, 0]),
        ({"max_error": 9, "signed": True}, [1, 0, 0]),
        ({"simplex": True}, [1, 0, 0]),
        ({"solver": "omp", "nonzeros": 2}, [3, 0, 1]),
        ({"solver": "omp", "max_error": 2, "signed": True}, [3, -2, 0]),
        ({"lambda1": 1.5, "refit": True, "signed": True}, [3, -2, 0]),
        ({"lambda1": 1.5, "weights": [1, 2, 0]}, [1.5, 0, 1]),
        ({"lambda1": 0.5, "weights": [np.inf, 1, 1]}, [0, 0, 0.5]),
        ({"lambda1": 1.5, "mask": [[0, 1, 1]], "signed": True}, [0, -1, 0]),
    ],
    ids=str,
)
def test_each_form(options, want):
    for codes in (
        sparselex.encode([[3, -2, 1]], np.eye(3), **options),
        sparselex.Dictionary(np.eye(3)).encode([[3, -2, 1]], **options),
    ):
        np.testing.assert_allclose(codes.toarray()[0], want, atol=1e-6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_l1": 1, "max_error": 1}, "only one"),
        ({"nonzeros": 1, "lambda1": 0.5}, "only one"),
        ({"solver": "omp"}, "nonzeros"),
        ({"solver": "omp", "nonzeros": 1.5}, "integers"),
        ({"weights": [1, 2]}, "3 atoms"),
        ({"weights": np.ones((1, 0))}, "3 atoms"),
        ({"mask": [[1, 1]]}, "mask"),
        ({"mask": [[1, 0.01, 1]]}, "cannot weigh"),
        ({"lambda1": 0.1, "max_error": 1}, "only one of lambda1 and max_error"),
        ({"lambda1": 0.2, "simplex": True}, "only one of lambda1 and simplex"),
        ({"lambda1": 0.2, "solver": "omp", "nonzeros": 1}, "lambda1 would have no effect"),
        ({"weights": scipy.sparse.csr_matrix([[1, 2, 3]])}, "toarray"),
        ({"solver": "omp", "max_error": np.array([1.0, 2.0])}, "spams.omp"),
    ],
    ids=str,
)
def test_bad_forms(options, message):
    with pytest.raises(sparselex.SparselexError, match=message):
        sparselex.encode([[3, -2, 1]], np.eye(3), **options)


def test_a_masked_array_brings_its_mask():
    rows = np.ma.array([[1, 999]], mask=[[0, 1]])
    np.testing.assert_allclose(sparselex.encode(rows, np.eye(2)).toarray(), [[0.95, 0]])
    for call in (
        lambda: sparselex.encode(rows, np.eye(2), mask=[[1, 1]]),
        lambda: sparselex.learn_model(rows, atoms=2),
        lambda: sparselex.spams.lasso(rows.T, np.eye(2), lambda1=0.1),
    ):
        with pytest.raises(sparselex.SparselexError, match="masked"):
            call()


@pytest.mark.filterwarnings("error")
def test_a_bound_on_the_error_is_met_or_reported(problem):
    rows, atoms = problem
    for bound in (0.5, 1e-2, 1e-6):
        codes = sparselex.encode(rows, atoms, max_error=bound, signed=True)
        assert np.square(rows - codes.astype(float) @ atoms.astype(float)).sum(axis=1).max() <= bound
    with pytest.warns(UserWarning, match="no code brings 600 rows within"):
        sparselex.encode(rows, atoms[:5], solver="omp", max_error=0, signed=True)


def test_greedy_codes_of_counts_are_least_squares():
    rng = np.random.default_rng(0)
    for _ in range(300):
        rows, atoms = rng.integers(3, size=(20, 4)), rng.integers(2, size=(rng.integers(2, 7), 4))
        codes = sparselex.encode(rows, atoms, solver="omp", nonzeros=3).toarray()
        assert codes.min() >= 0 and abs((rows - codes @ atoms) @ atoms.T)[codes > 0].max(initial=0) < 1e-5


@pytest.mark.filterwarnings("error")
def test_the_advice_for_rows_that_do_not_converge_works():
    rows, atoms = np.float32([[0.1, 0.2]]), np.float32([[1, 1], [1, 1.0001]])
    with pytest.warns(UserWarning, match="with precision=64, or set lambda2 to 10⁻⁴ of the atoms' squared length"):
        sparselex.encode(rows, atoms, lambda1=0, signed=True)
    sparselex.encode(rows, atoms, lambda1=0, signed=True, lambda2=2e-4)


def test_a_start_sets_the_number_of_atoms(problem):
    assert sparselex.learn_dictionary(problem[0], initial=problem[1], batches=1).shape == problem[1].shape
    for learn in (sparselex.learn_dictionary, sparselex.learn_model):
        with pytest.raises(sparselex.SparselexError, match="60 atoms, not 50"):
            learn(problem[0], atoms=50, initial=problem[1])


def test_learning_takes_the_forms(problem):
    rows, options = problem[0], {"solver": "omp", "nonzeros": 2, "signed": True}
    errors = []
    for batches in (0, 20):
        atoms = sparselex.learn_dictionary(rows, 30, batches=batches, positive_atoms=True, **options)
        errors.append(np.linalg.norm(rows - sparselex.encode(rows, atoms, **options) @ atoms))
    assert atoms.min() >= 0 and errors[1] < 0.95 * errors[0]

    weights = np.ones((len(rows), 30))
    same = [sparselex.learn_dictionary(rows, 30, batches=3, lambda1=l1, weights=w) for l1, w in ((0.2, None), (0.1, 2 * weights))]
    np.testing.assert_allclose(*same, atol=1e-3)


def test_a_default_that_leaves_the_codes_empty_is_an_error(problem):
    faint = problem[0] / 1000
    for call in (lambda: sparselex.encode(faint, problem[1]), lambda: sparselex.learn_dictionary(faint, 5)):
        with pytest.raises(sparselex.SparselexError, match="codes are empty.*lambda1"):
            call()
    with pytest.raises(sparselex.SparselexError, match="mean length 0.001; try lambda1=0.0001"):
        sparselex.encode(np.vstack([faint, np.nan * faint[:1]]), problem[1])


@pytest.mark.filterwarnings("error")
def test_rows_of_zeros_may_have_empty_codes(problem):
    assert sparselex.encode(np.vstack([0 * problem[0], problem[0][:2]]), problem[1]).nnz > 0


def test_empty_codes_are_warned_of(problem):
    for call in (
        lambda: sparselex.encode(*problem, lambda1=2),
        lambda: sparselex.learn_dictionary(problem[0], 5, lambda1=2),
        lambda: sparselex.spams.lasso(problem[0].T, problem[1].T, lambda1=2),
    ):
        with pytest.warns(UserWarning, match="codes are empty.*lambda1") as caught:
            call()
        assert caught[0].filename == __file__


def test_nonzeros_searches_lambda():
    rows = 30 * np.random.default_rng(0).normal(size=(500, 12))
    atoms = sparselex.learn_dictionary(rows, 40, nonzeros=4, batches=10)
    codes = sparselex.encode(rows, atoms, nonzeros=4)
    assert 3.9 <= codes.nnz / 500 <= 4
    assert (codes != sparselex.encode(rows, atoms, lambda1=codes.lambda1)).nnz == 0


def test_exclude_self():
    rows = np.array([[1, 0], [2, 0]])
    np.testing.assert_allclose(
        sparselex.encode(rows, rows, lambda1=0, exclude_self=True).toarray(), [[0, 0.5], [2, 0]], atol=1e-6
    )


def test_learning_takes_a_mask():
    rng = np.random.default_rng(0)
    rows, mask = rng.normal(size=(200, 6)), rng.random((200, 6)) < 0.7
    atoms = sparselex.learn_dictionary(rows, 8, mask=mask, batches=3)
    np.testing.assert_array_equal(
        sparselex.learn_dictionary(np.ma.masked_invalid(np.where(mask, rows, np.nan)), 8, batches=3), atoms
    )
