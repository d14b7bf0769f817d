"""Time sparselex.spams against SPAMS, call against call: on word vectors, in other fields, and in other forms."""

import importlib
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import inputs
import numpy as np
import problems
import scipy.sparse
import sparselex
from harness import Workbench, arguments, attempt, figure, heading, headline, median_ratio, note, ratio, row, timed
from numpy.typing import NDArray
from problems import Columns
from workers import Worker, own_worker, spams_workers

Call = tuple[NDArray[Any], ...]  # the signals, the atoms, and perhaps weights or a mask
WORDS = {"lambda1": 0.1, "pos": True}


@dataclass
class Job:
    name: str
    calls: Callable[[], list[Call]]
    options: dict[str, Any]
    function: str = "lasso"
    bits: int = 64  # in float32, SPAMS's omp can give empty codes, its decompSimplex may not end, and spectra get NaN
    headline: str = ""


def spread(signals: NDArray[Any], atoms: NDArray[Any], count: int, *more: NDArray[Any]) -> list[Call]:
    return [(signals[:, :: max(1, signals.shape[1] // count)][:, :count], atoms, *more)]


def one_by_one(signals: Columns, atoms: Columns) -> list[Call]:
    return [(signals[:, [i]], atoms) for i in range(signals.shape[1])]


def word_problem(data: Path | None, dim: int, quick: bool) -> tuple[str, Callable[..., list[Call]]]:
    """A name, and a way to get so many words with their atoms."""
    name, rows = inputs.word_vectors(data, dim)
    if data:
        atoms = np.load(data / f"lasso/{name}.dictionary.npy")
    else:
        atoms = sparselex.learn_dictionary(rows, 1200, lambda1=0.1, batches=2 if quick else 30)
    return name, partial(spread, rows.T, problems.unit(atoms.T.astype(float)))


def word_jobs(name: str, words: Callable[..., list[Call]], wide_name: str, wide: Callable[..., list[Call]]) -> Iterator[Job]:
    yield Job(f"{name}, λ = 0.1", partial(words, 10_000), WORDS, bits=32, headline="Lasso, words in 100 dimensions")
    yield Job(f"{name}, λ = 0.1", partial(words, 5000), WORDS)
    for lam in (0.05, 0.3):
        yield Job(f"{name}, λ = {lam}", partial(words, 5000), WORDS | {"lambda1": lam}, bits=32)
    yield Job(f"{wide_name}, λ = 0.1", partial(wide, 5000), WORDS, bits=32, headline="Lasso, words in 300 dimensions")
    for count in (100, 1):
        yield Job(f"{name}, λ = 0.1", partial(words, count), WORDS, bits=32)


def field_jobs() -> Iterator[Job]:
    stain, voxel = {"lambda1": 0.01, "pos": True}, {"lambda1": 0.5, "lambda2": 1e-3, "pos": True}
    yield Job("Stains", lambda: [problems.stains(500_000)], stain, headline="Lasso, stains in pixels")
    yield Job("Stains, a call for each pixel", lambda: one_by_one(*problems.stains(2000)), stain)
    yield Job("MRI", lambda: [problems.diffusion(2000)], voxel)
    yield Job("MRI, a call for each voxel", lambda: one_by_one(*problems.diffusion(300)), voxel)
    for bits in (64, 32):
        yield Job("MRI, a dictionary for each", lambda: [problems.diffusion(1, seed) for seed in range(300)], voxel, bits=bits)
    near_twins = "Lasso, spectra that are near twins"
    yield Job("Spectra, noisy", lambda: [problems.spectra(2000, 1e-3)], {"lambda1": 1e-4, "pos": True}, headline=near_twins)
    yield Job("Spectra, clean, signed", lambda: [problems.spectra(2000, 0)], {"lambda1": 1e-4})
    yield Job("Recovery", lambda: [problems.recovery(2000)], {"lambda1": 1e-6})
    yield Job("Patches, `L=10`", lambda: [problems.patches(10_000)], {"lambda1": 0.01, "L": 10})
    yield Job("Embeddings, `L=29`", lambda: [problems.embeddings(1000)], {"lambda1": 0.0, "L": 29})


def form_jobs(name: str, words: Callable[..., list[Call]]) -> Iterator[Job]:
    rng = np.random.default_rng(1)
    seen, weights = rng.random((64, 3000)) < 0.7, rng.uniform(0.7, 1.4, (1200, 3000))
    yield Job(f"{name}, `omp`, `L=20`", partial(words, 5000), {"L": 20}, "omp", headline="Greedy codes, 20 atoms a word")
    yield Job(f"{name}, a bound on ‖α‖₁", partial(words, 3000), WORDS | {"mode": 0, "lambda1": 1.2})
    yield Job(f"{name}, a bound on the error", partial(words, 3000), WORDS | {"mode": 1, "lambda1": 0.15})
    yield Job(f"{name}, `lassoWeighted`", partial(words, 3000, weights), WORDS, "lassoWeighted")
    yield Job("Patches, `omp`, `L=10`", lambda: [problems.patches(10_000)], {"L": 10}, "omp")
    yield Job("Patches, `ompMask`, `L=10`", lambda: [(*problems.patches(3000), seen)], {"L": 10}, "ompMask")
    yield Job("Patches, `lassoMask`", lambda: [(*problems.patches(3000), seen)], {"lambda1": 0.15}, "lassoMask")
    yield Job("Spectra, `decompSimplex`", lambda: [problems.spectra(1000, 1e-3)], {}, "decompSimplex")


def run(name: str, function: str, calls: list[Call], options: dict[str, Any]) -> tuple[float, list[Any]]:
    warnings.filterwarnings("ignore", "no code brings")  # SPAMS misses those bounds too, in silence
    module = importlib.import_module(name)
    module.lasso(np.ones((1, 1)), D=np.ones((1, 1)), lambda1=0.1)  # so that no dictionary is prepared already
    return timed(lambda: [getattr(module, function)(*call, **{"numThreads": 1} | options) for call in calls])


def objective(job: Job, calls: list[Call], codes: list[Any]) -> float:
    """The sum of what the codes minimise, in float64."""
    total, mode = 0.0, job.options.get("mode", 2)
    penalty = 0 if mode == 0 else job.options.get("lambda1", 0)
    for (signals, atoms, *third), sparse in zip(calls, codes, strict=True):
        code = scipy.sparse.csc_matrix(sparse, dtype=float)
        seen = third[0] if job.function.endswith("Mask") else np.ones((1, 1))
        sizes = np.ravel(abs(code.multiply(third[0]) if job.function == "lassoWeighted" else code).sum(axis=0))
        ridge = job.options.get("lambda2", 0) * np.ravel(code.power(2).sum(axis=0))
        error = ((seen * (signals - atoms.astype(float) @ code)) ** 2).sum(axis=0)
        total += (sizes if mode == 1 else (error + ridge) / 2 + penalty * seen.mean(axis=0) * sizes).sum()
    return total


class Contest:
    """Prints a table, with a row for each job."""

    def __init__(self, levels: list[str], quick: bool) -> None:
        self.ours: list[Worker] = [own_worker(level) for level in levels]
        self.rounds = 1 if quick else 3

    def heading(self, title: str) -> None:
        times = ["SPAMS, µs", "sparselex, µs", "Ratio", *["Held to AVX2"] * (len(self.ours) - 1)]
        heading(title, "m×k", "Rows", "Bits", "Non-zeros", *times, "Objective over SPAMS's", text_columns=2)

    def measure(self, job: Job) -> float:
        """Returns our objective over SPAMS's, less 1."""
        originals = job.calls()
        arrays = {id(array): array for call in originals for array in call}  # calls may share their atoms
        cast = {key: np.asfortranarray(a, bool if a.dtype == bool else f"float{job.bits}") for key, a in arrays.items()}
        calls = [tuple(cast[id(array)] for array in call) for call in originals]
        task, count = (job.function, calls, job.options), sum(call[0].shape[1] for call in calls)
        peers, theirs = spams_workers(), []
        peer = min(peers, key=lambda worker: worker(run, "spams", *task)[0]) if len(peers) > 1 else peers[0]
        ours: list[list[float]] = [[] for _ in self.ours]
        for _ in range(self.rounds if count > 100 else 5 * self.rounds):
            seconds, their_codes = peer(run, "spams", *task)
            theirs.append(seconds)
            results = [worker(run, "sparselex.spams", *task) for worker in self.ours]
            for times, (seconds, _) in zip(ours, results, strict=True):
                times.append(seconds)
        codes = results[0][1]
        excess = objective(job, calls, codes) / max(objective(job, calls, their_codes), 1e-300) - 1
        shape = ["×".join(map(str, calls[0][1].shape)), f"{count:,}", job.bits, f"{sum(c.nnz for c in codes) / count:.0f}"]
        micros = [figure(1e6 * median(times) / count) for times in (theirs, ours[0])]
        agreement = "SPAMS gives NaN" if np.isnan(excess) else f"{excess:+.0e}" if abs(excess) > 1e-12 else "0"
        row([job.name, *shape, *micros, *(median_ratio(theirs, times) for times in ours), agreement])
        if job.headline:
            headline(job.headline, f"spams.{job.function}", ratio(theirs, ours[0]))
        return excess


def main() -> None:
    args = arguments(__doc__).parse_args()
    contest = Contest(Workbench().levels, args.quick)
    words, wide = (word_problem(args.data, dim, args.quick) for dim in (100, 300))
    note(f"The word vectors are {words[0]} and {wide[0]}. The patches are of a photograph, and the other fields are generated.")
    for title, jobs in {"Words": word_jobs(*words, *wide), "Fields": field_jobs(), "Forms": form_jobs(*words)}.items():
        contest.heading(title)
        for job in list(jobs)[:: 5 if args.quick else 1]:
            with attempt(job.name):
                contest.measure(job)


if __name__ == "__main__":
    main()
