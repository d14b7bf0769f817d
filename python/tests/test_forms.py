import numpy as np
import pytest
import sparselex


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
        ({"nonzeros": 1}, "omp"),
        ({"solver": "omp"}, "nonzeros"),
        ({"solver": "omp", "nonzeros": 1.5}, "integers"),
        ({"weights": [1, 2]}, "3 atoms"),
        ({"weights": np.ones((1, 0))}, "3 atoms"),
        ({"mask": [[1, 1]]}, "mask"),
    ],
    ids=str,
)
def test_bad_forms(options, message):
    with pytest.raises(sparselex.SparselexError, match=message):
        sparselex.encode([[3, -2, 1]], np.eye(3), **options)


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


def test_empty_codes_are_warned_of(problem):
    for call in (lambda: sparselex.encode(*problem, lambda1=2), lambda: sparselex.learn_dictionary(problem[0], 5, lambda1=2)):
        with pytest.warns(UserWarning, match="nearly all codes are empty") as caught:
            call()
        assert caught[0].filename == __file__
