import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import sparselex
from sklearn.decomposition import sparse_encode
from sklearn.utils.estimator_checks import check_estimator
from sparselex.sklearn import DictionaryLearning, SparseCoder


def test_a_known_code():
    np.testing.assert_allclose(sparselex.encode([[1, -1]], np.eye(2), signed=True).toarray(), [[0.9, -0.9]], rtol=1e-6)
    assert sparselex.encode(np.empty((0, 2)), np.eye(2)).shape == (0, 2)


def test_a_few_rows_get_the_codes_that_many_do(problem):
    rows, atoms = problem
    for options in ({}, {}, {"lambda1": 0.2}, {"lambda2": 0.5}, {"signed": True}, {"solver": "lars"}):
        for _ in range(2):
            few, many = (sparselex.encode(rows[:count], atoms, **options).toarray() for count in (3, 50))
            np.testing.assert_array_equal(few, many[:3])
            atoms[-1] = rows[0] if atoms[-1, 0] != rows[0, 0] else rows[1]  # the same array, with other values
        sparselex.encode(rows[:1], atoms, **options)


def test_contiguous_float32_is_not_copied(problem):
    rows = np.tile(problem[0], (50, 1))
    tracemalloc.start()
    sparselex.encode(rows, problem[1], lambda1=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows.nbytes / 2


@pytest.mark.parametrize(
    ("rows", "atoms", "options", "message"),
    [
        ([[1j, 1]], np.eye(2), {}, "hstack"),
        ([[1, 1]], [[np.inf, 1]], {}, "Inf"),
        ([[1, 1, 1]], np.eye(2), {}, "dimensions"),
        ([1, 1], np.eye(2), {}, "2 dimensions"),
        ([[1, 1]], np.empty((0, 2)), {}, "dictionary"),
        ([[1, 1]], np.eye(2), {"lambda1": -1}, "lambda"),
        ([[1, 1]], np.eye(2), {"solver": "best"}, "best"),
        ([[1, 1]], np.eye(2), {"threads": -3}, "threads"),
    ],
)
def test_bad_input_is_an_exception(rows, atoms, options, message):
    with pytest.raises(sparselex.SparselexError, match=message):
        sparselex.encode(rows, atoms, **options)


def test_a_row_that_is_not_finite_leaves_the_others():
    with pytest.warns(UserWarning, match=r"2 rows hold NaN.*\[0 2\]"):
        codes = sparselex.encode([[np.nan, 1], [1, 1], [1, np.inf]], np.eye(2))
    np.testing.assert_allclose(codes @ np.eye(2), [[np.nan] * 2, [0.9, 0.9], [np.nan] * 2], rtol=1e-6)


def test_load_vectors(tmp_path):
    (tmp_path / "v.vec").write_bytes(b"a\xc2\x85b 1 2\ncut\xc3 3 4\ncut\xc3 5 6\n")
    with pytest.warns(UserWarning, match="repeat"):
        words, rows = sparselex.load_vectors(tmp_path / "v.vec")
    assert (words, rows.tolist()) == (["a\x85b", "cut\udcc3", "cut\udcc3"], [[1, 2], [3, 4], [5, 6]])
    with pytest.raises(FileNotFoundError):
        sparselex.load_vectors(tmp_path / "none.vec")


def test_mamus_gives_translations_the_same_code(languages, tmp_path):
    model = sparselex.mamus(*languages, output=tmp_path / "m", atoms=40, batches=5, lambda1=0.2)
    assert model["es"].words == languages[0]["es"][0]
    assert abs(model["es"].codes - model["en"].codes).max() < 1e-3
    assert (sparselex.encode(model["de"].vectors, model["de"].dictionary, lambda1=0.2) != model["de"].codes).nnz == 0
    with pytest.raises(sparselex.SparselexError, match="force"):
        sparselex.mamus(*languages, output=tmp_path / "m")
    with pytest.warns(UserWarning, match="pairs"):
        sparselex.mamus(languages[0], {name: pairs[:5] for name, pairs in languages[1].items()}, atoms=5, batches=1)
    (tmp_path / "m/es.words.txt").write_text("damaged")
    with pytest.raises(sparselex.SparselexError, match="es.words.txt"):
        sparselex.load_model(tmp_path / "m")


def test_transgram_aligns_topics(tmp_path):
    rng = np.random.default_rng(0)
    sentences = [rng.integers(5, size=8) + 5 * rng.integers(4) for _ in range(3000)]
    english, spanish = ([" ".join(f"{letter}{word}" for word in sentence) for sentence in sentences] for letter in "es")
    (tmp_path / "en.txt").write_text("\n".join(english))
    model = sparselex.transgram({"es": (spanish, tmp_path / "en.txt")}, dim=16, sample=0, threads=1)
    nearest = (model["es"].vectors @ model["en"].vectors.T).argmax(axis=1)
    assert [int(model["en"].words[i][1:]) // 5 for i in nearest] == [int(word[1:]) // 5 for word in model["es"].words]
    assert model["es"].codes is None


def test_the_command_is_installed():
    assert b"kernels" in subprocess.check_output([Path(sys.executable).with_name("sparselex"), "info", "--json"])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [SparseCoder(), DictionaryLearning(n_batches=5)])
def test_estimators_pass_the_checks(estimator):
    check_estimator(estimator)


def test_alpha_is_that_of_sklearn_decomposition(problem):
    rows, atoms = problem[0][:20], problem[1]
    want = sparse_encode(rows.astype(float), atoms.astype(float), algorithm="lasso_lars", alpha=0.2)
    np.testing.assert_allclose(SparseCoder(atoms, alpha=0.2, positive_code=False).fit_transform(rows), want, atol=1e-3)
