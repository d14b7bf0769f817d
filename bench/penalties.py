"""Time groups, the logistic loss, archetypes and their kin beside SPAMS and skglm, on one thread and at an equal objective."""

import os
import statistics
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from types import ModuleType
from typing import Any
from unittest.mock import patch

import inputs
import numpy as np
import scipy.linalg  # its BLAS must load before SPAMS is given a choice of kernels
import scipy.sparse
import sparselex
import sparselex.spams as ours
from harness import arguments, attempt, figure, heading, median_ratio, note, peer, row, timed
from threadpoolctl import threadpool_limits
from workers import spams_workers

F = np.asfortranarray
EXCESS = 1e-6  # over the optimum, which all solvers must reach
TOLERANCES = [10 ** (-n / 2) for n in range(4, 22)]
Call = Callable[[], Any]
Case = tuple[str, Call, dict[str, Call]]  # a name, our call and the peers'


@cache
def spams() -> ModuleType:
    """Loads it into this process, on its fastest kernels. It prints from C++, so only Python keeps the standard output."""
    with patch.dict(os.environ, spams_workers()[0].environment):
        module = peer("spams")
    sys.stdout = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return module


def cheapest(ladders: Iterable[Iterable[Call]], objective: Callable[[Any], float], goal: float) -> Call:
    """Each ladder has calls by rising effort. Returns the quickest that reaches the goal, as if it knew when to stop."""
    best: tuple[float, Call] | None = None
    for ladder in ladders:
        for call in ladder:
            seconds, result = timed(call)
            if best and seconds > best[0]:
                break
            if objective(result) <= goal:
                best = seconds, call
                break
    if best is None:
        raise RuntimeError("a peer did not reach the objective")
    return best[1]


def efforts(first: int) -> list[int]:
    return [round(first * 1.4**step) for step in range(22)]


def skglm_ladders(Y: Any, X: Any, loss: str, size: int, weight: float) -> list[list[Call]]:
    datafits, penalties, solvers, data = (peer(f"skglm.{name}") for name in ("datafits", "penalties", "solvers", "utils.data"))

    def fit(solver: Any, datafit: Any, penalty: Any) -> Any:
        return np.column_stack([solver.solve(X, y, datafit, penalty)[0] for y in Y.T])

    if loss == "square":
        indices, ends = data.grp_converter(size, X.shape[1])
        terms = (
            datafits.QuadraticGroup(ends, indices),
            penalties.WeightedGroupL2(weight / len(X), np.ones(len(ends) - 1), ends, indices),
        )
        kinds = [solvers.GroupBCD]
    else:
        terms, kinds = (datafits.Logistic(), penalties.L1(weight)), [solvers.ProxNewton]
    ladders: list[list[Call]] = [
        [partial(fit, kind(tol=tol, fit_intercept=False), *terms) for tol in TOLERANCES] for kind in kinds
    ]
    for ladder in ladders:
        ladder[0]()  # compiles
    return ladders


def regression(name: str, Y: Any, X: Any, loss: str, regul: str, weight: float, size: int = 1, codes: int = 0) -> Case:
    W0 = np.zeros((X.shape[1], codes or Y.shape[1]), order="F")
    options: dict[str, Any] = {
        "loss": loss,
        "regul": regul,
        "lambda1": weight,
        "lambda2": weight / 4,
        "size_group": size,
        "numThreads": 1,
    }

    def objective(W: Any) -> float:
        return float(spams().fistaFlat(Y, X, F(W), True, max_it=0, **options)[1][0].sum())

    own = [partial(ours.fistaFlat, Y, X, W0, tol=tol, max_it=10**5, **options) for tol in TOLERANCES]
    goal, theirs = objective(own[-1]()) * (1 + EXCESS), partial(spams().fistaFlat, Y, X, W0, tol=0.0, it0=10**6, **options)
    settings: list[dict[str, Any]] = [{"compute_gram": True}] if loss == "square" and X.shape[1] <= 2000 else []
    settings = [setting | {"L0": 1e-2 if loss == "square" else 1e-5} for setting in [*settings, {}]]
    settings.append(settings[0] | {"ista": True, "linesearch_mode": 2})
    ladders = [[partial(theirs, max_it=n, **setting) for n in efforts(10)] for setting in settings]
    peers = {"SPAMS": cheapest(ladders, objective, goal)}
    if (loss, regul) in (("square", "group-lasso-l2"), ("logistic", "l1")):
        with attempt("skglm"):
            peers["skglm"] = cheapest(skglm_ladders(Y, X, loss, size, weight), objective, goal)
    return name, cheapest([own], objective, goal), peers


def correlated(samples: int, features: int) -> tuple[Any, Any]:
    """Returns noisy targets, and features of which each correlates by 0.6 with the last."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(features, samples))
    for j in range(1, features):
        X[j] = 0.6 * X[j - 1] + 0.8 * X[j]
    truth = rng.normal(size=features) * np.repeat(rng.random(features // 10) < 0.03, 10)
    return F((truth @ X / np.linalg.norm(truth) + 0.3 * rng.normal(size=samples))[:, None]), X.T


def groups(X: Any, D: Any) -> Iterator[Case]:
    yield regression("Group lasso, 24 of 100×1,200", F(X[:, :24]), D, "square", "group-lasso-l2", 0.2, 4)
    y, A = correlated(1000, 5000)
    weight = np.linalg.norm((A.T @ y).reshape(-1, 10), axis=1).max() / 20
    yield regression("Group lasso, one of 1,000×5,000", y, A, "square", "group-lasso-l2", weight, 10)


def logistic(X: Any, D: Any) -> Iterator[Case]:
    yield regression("Logistic lasso, 24 of 100×1,200", F(np.sign(X[:, :24])), D, "logistic", "l1", 0.004)
    y, A = correlated(1000, 5000)
    weight = abs(A.T @ np.sign(y)).max() / 2000 / 20
    yield regression("Logistic lasso, one of 1,000×5,000", np.sign(y), A, "logistic", "l1", weight)


def others(X: Any, D: Any) -> Iterator[Case]:
    Y, D = F(X[:, :24]), F(D[:, :200])
    for regul, weight in ("group-lasso-linf", 0.2), ("fused-lasso", 0.05):
        yield regression(f"`{regul}`, 24 of 100×200", Y, D, "square", regul, weight, 4)
    classes = F((X[:, :2000].T @ D[:, :5]).argmax(axis=1)[:, None].astype(float))
    yield regression("Five classes, one of 2,000×100", classes, F(X[:, :2000].T), "multi-logistic", "l1l2", 0.001, codes=5)


def same_call(name: str, function: str, *given: Any, **options: Any) -> Case:
    own, theirs = (partial(getattr(module, function), *given, numThreads=1, **options) for module in (ours, spams()))
    return name, own, {"SPAMS": theirs}


def steps(X: Any, D: Any) -> Iterator[Case]:
    for regul in "group-lasso-l2", "fused-lasso":
        yield same_call(f"`proximalFlat`, `{regul}`", "proximalFlat", X, regul=regul, lambda1=0.1, lambda2=0.02, size_group=4)
    yield same_call("`sparseProject`, onto the ℓ1 ball", "sparseProject", X, 1.0, 1, 0.7, 0.7, 1.0, False)


def shared(X: Any, D: Any) -> Iterator[Case]:
    X, D, firsts = F(X[:, :1000]), F(D[:, :200]), np.arange(0, 1000, 10, dtype=np.int32)
    yield same_call("`somp`", "somp", X, D, firsts, L=20)

    def objective(A: Any, size: int, weight: float) -> float:
        A = A.toarray() if scipy.sparse.issparse(A) else A
        return float(((X - D @ A) ** 2).sum() / 2 + weight * np.linalg.norm(A.reshape(len(A), -1, size), axis=2).sum())

    for function, start, measure in (
        ("l1L2BCD", lambda: (np.zeros((200, 1000), order="F"), firsts), partial(objective, size=10, weight=0.05 * 10**0.5)),
        ("cd", lambda: (scipy.sparse.csc_matrix((200, 1000)),), partial(objective, size=1, weight=0.1)),
    ):

        def run(module: Any, function: str = function, start: Any = start, **options: Any) -> Any:
            return getattr(module, function)(X, D, *start(), lambda1=0.1, numThreads=1, **options)

        own = [partial(run, ours, tol=tol, itermax=10**5) for tol in TOLERANCES]
        theirs, goal = [partial(run, spams(), tol=0.0, itermax=n) for n in efforts(3)], measure(own[-1]()) * (1 + EXCESS)
        yield f"`{function}`", cheapest([own], measure, goal), {"SPAMS": cheapest([theirs], measure, goal)}


def archetypes(X: Any, _: Any) -> Iterator[Case]:
    """The problem is not convex, so here it is sparselex that must reach what SPAMS does in its default 53 steps."""
    X = F(X[:, :2000])
    for count, robust in (10, False), (20, True):

        def objective(result: Any, robust: bool = robust) -> float:
            return float((np.linalg.norm(X - result[0] @ result[1], axis=0) ** (1 if robust else 2)).sum())

        options: dict[str, Any] = {"p": count, "returnAB": True, "robust": robust, "computeXtX": True, "numThreads": 1}
        theirs = partial(spams().archetypalAnalysis, X, **options)
        ladder = [partial(ours.archetypalAnalysis, X, stepsFISTA=0, stepsAS=n, **options) for n in efforts(5)[:12]]
        name = f"{count} {'robust ' * robust}archetypes of 2,000×100"
        yield name, cheapest([ladder], objective, objective(theirs())), {"SPAMS": theirs}


def main() -> None:
    args = arguments(__doc__).parse_args()
    name, rows = inputs.word_vectors(args.data)
    atoms = sparselex.learn_dictionary(rows, 1200, lambda1=0.1, batches=20)
    X, D = (ours.normalize(each.astype(float).T) for each in (rows, atoms))
    warnings.simplefilter("ignore")
    note(f"Problems in 100 dimensions are from {name}, and the larger ones are generated.")
    heading("Problem", "sparselex, ms", "Against SPAMS", "Against skglm")
    spams()  # before the limit, which must reach its BLAS
    with threadpool_limits(1):
        for part in [steps] if args.quick else [groups, logistic, others, archetypes, shared, steps]:
            with attempt(part.__name__.capitalize()):
                for name, own, peers in part(X, D):
                    times, *rest = zip(*([timed(call)[0] for call in (own, *peers.values())] for _ in range(3)), strict=True)
                    row([name, figure(1e3 * statistics.median(times)), *(median_ratio(seconds, times) for seconds in rest)])


if __name__ == "__main__":
    main()
