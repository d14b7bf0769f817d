import numpy as np
import pytest
import scipy.sparse
import sparselex.spams as ours

F = np.asfortranarray


def planted(count, m=16, k=24, noise=0.02, positive=False):
    rng = np.random.default_rng(0)
    atoms = rng.normal(size=(m, k))
    atoms = ours.normalize(np.maximum(atoms, 0) ** 2 if positive else atoms)
    codes = np.zeros((k, count))
    for code in codes.T:
        code[rng.choice(k, 3, replace=False)] = rng.uniform(0.3, 1, 3)
    return F(atoms @ codes + noise * rng.normal(size=(m, count))), atoms


def objective(X, D, lambda1, mode=2, posAlpha=False, **_):
    if mode < 3:
        codes = ours.lasso(X, D, lambda1=lambda1, mode=mode, pos=posAlpha)
    else:
        codes = ours.omp(X, D, **{{3: "L", 4: "eps", 5: "lambda1"}[mode]: lambda1})
    error, size = ((X - D @ codes) ** 2).sum() / 2, abs(codes).sum()
    return [error, size, error + lambda1 * size, error, codes.nnz, error + lambda1 * codes.nnz][mode]


@pytest.mark.filterwarnings("ignore:no code brings")
@pytest.mark.parametrize(
    "options",
    [
        {"mode": 0, "lambda1": 1.0},
        {"mode": 1, "lambda1": 0.1},
        {"mode": 3, "lambda1": 2},
        {"mode": 4, "lambda1": 0.3},
        {"mode": 5, "lambda1": 0.08},
        {"lambda1": 0.1, "posD": True, "posAlpha": True},
        {"lambda1": 0.1, "modeD": 1, "gamma1": 0.3},
        {"lambda1": 0.1, "clean": False},
        {"lambda1": 0.1, "batch": True, "iter": 60},
    ],
    ids=str,
)
def test_trainDL_is_within_a_percent(spams, options):
    X = F(np.random.default_rng(0).laplace(size=(16, 3000)) / 32**0.5)
    X = abs(X) if options.get("posD") else X
    options = {"K": 24, "iter": 300, "batchsize": 256, "verbose": False, "numThreads": 1} | options
    got, want = (module.trainDL(X, **options) for module in (ours, spams))
    assert objective(X, got, **options) < 1.01 * objective(X, want, **options)
    assert ((got**2).sum(axis=0) + options.get("gamma1", 0) * abs(got).sum(axis=0)).max() < 1 + 1e-5
    assert got.min() >= 0 or not options.get("posD")


@pytest.mark.parametrize(("name", "options"), [("nmf", {}), ("nnsc", {"lambda1": 0.05})])
def test_factorisations(spams, name, options):
    X = abs(planted(2000, k=8, noise=0.05, positive=True)[0])
    (got, codes), (want, _) = (getattr(m, name)(X, True, K=8, iter=300, numThreads=1, **options) for m in (ours, spams))
    assert got.min() >= 0 and codes.min() >= 0 and codes.shape == (8, 2000)
    mine, theirs = (objective(X, D, options.get("lambda1", 0), posAlpha=True) for D in (got, want))
    assert mine < 1.01 * theirs


def test_trainDL_Memory(spams):
    X, options = planted(2000)[0], {"K": 12, "lambda1": 0.1, "iter": 200, "numThreads": 1}
    got, want = (module.trainDL_Memory(X, **options) for module in (ours, spams))
    assert objective(X, got, 0.1) < 1.01 * objective(X, want, 0.1)


def test_sparse_signals_and_a_short_start():
    X, options = scipy.sparse.random(10, 300, 0.3, "csc", random_state=0), {"lambda1": 0.1, "verbose": False}
    np.testing.assert_array_equal(ours.trainDL(X, K=5, iter=3, **options), ours.trainDL(X.toarray(), K=5, iter=3, **options))
    np.testing.assert_allclose(ours.trainDL(X, D=0.01 * np.eye(10), iter=0, **options), np.eye(10))


@pytest.mark.parametrize("with_model", [True, False])
def test_small_chunks_keep_a_good_dictionary(with_model):
    X, true = planted(21_000, m=40, k=100)
    options = {"lambda1": 0.1, "verbose": False, "return_model": True}
    D, model = ours.trainDL(X[:, :20_000], D=true, iter=50, **options)
    for chunk in np.split(X[:, 20_000:], 100, axis=1)[: 100 if with_model else 1]:
        D, model = ours.trainDL(chunk, D=D, model=model if with_model else None, iter=1, batchsize=10, **options)
    assert abs(true.T @ D).max(axis=1).min() > (0.99 if with_model else 0.8)  # without it, ten rows are all that it knows
