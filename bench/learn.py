"""Time dictionary learning against spams.trainDL, until both reach the same objective."""

import importlib
from functools import partial
from statistics import median
from typing import Any

import inputs
import numpy as np
import sparselex
from harness import Rows, Workbench, arguments, attempt, figure, heading, headline, note, row, timed
from workers import own_worker, spams_workers

JUDGED_ROWS = 10_000
SPAMS_SETTINGS: dict[str, Any] = {"batchsize": 400}


def learn(rows: Rows, atoms: int, options: dict[str, Any]) -> tuple[float, Rows]:
    return timed(partial(sparselex.learn_dictionary, rows, atoms, progress=False, **options))


def train_dl(rows: Rows, **options: Any) -> tuple[float, dict[str, Any]]:
    """The seconds of some batches, and the arguments that go on from them."""
    spams = importlib.import_module("spams")
    seconds, (atoms, model) = timed(partial(spams.trainDL, rows.T, return_model=True, verbose=False, **options))
    return seconds, {"D": atoms, "model": model}


class Learners:
    """options are lambda1, signed and threads."""

    def __init__(self, rows: Rows, atoms: int, **options: Any) -> None:
        self.rows, self.atoms, self.options = rows, atoms, options

    def objective(self, dictionary: Rows) -> float:
        rows = self.rows[:: -(-len(self.rows) // JUDGED_ROWS)]
        codes = sparselex.encode(rows, dictionary, **self.options).astype(float)
        return float((((rows - codes @ dictionary) ** 2).sum() / 2 + self.options["lambda1"] * abs(codes).sum()) / len(rows))

    def spams_curve(self, goal: float, limit: float) -> list[tuple[float, float]]:
        """The seconds so far and the objective, until it reaches the goal or the limit."""
        settings = {"K": self.atoms, "lambda1": self.options["lambda1"], "posAlpha": not self.options["signed"]}
        settings |= SPAMS_SETTINGS | {"numThreads": self.options["threads"]}
        curve, state, rng, done, total = [], dict[str, Any](), np.random.default_rng(1), 0, 0.0
        while not curve or curve[-1][1] > goal and total < limit:
            batches = max(10, done // 4)
            # Each call draws the same positions, so the rows are shuffled for it.
            seconds, state = spams_workers()[0](train_dl, rng.permutation(self.rows), iter=batches, **settings, **state)
            done, total = done + batches, total + seconds
            curve.append((total, self.objective(state["D"].T)))
        return curve

    def race(self, levels: list[str], limit: float, rounds: int = 3) -> float | None:
        """Prints a table, and returns the ratio at the default effort if SPAMS got there."""
        workers, efforts = [own_worker(level) for level in levels], {"10 batches": {"batches": 10}, "The default": {}}
        heading("Our effort", "Objective", "sparselex, s", "SPAMS, s", "Ratio", *["Held to AVX2"] * (len(levels) - 1))
        ours = {}
        for name, effort in efforts.items():
            runs = [[worker(learn, self.rows, self.atoms, self.options | effort) for _ in range(rounds)] for worker in workers]
            ours[name] = self.objective(runs[0][0][1]), [median(seconds for seconds, _ in each) for each in runs]
        curve = self.spams_curve(min(goal for goal, _ in ours.values()), limit)
        seconds, objectives = np.array(curve).T
        objectives = np.minimum.accumulate(objectives)
        for name, (goal, times) in ours.items():
            theirs = np.exp(np.interp(-goal, -objectives, np.log(seconds)))
            bound = "over " if objectives[-1] > goal else "under " if objectives[0] < goal else ""
            row(
                [name, f"{goal:.5g}", figure(times[0]), bound + figure(theirs), *(f"{bound}{figure(theirs / t)}×" for t in times)]
            )
        if bound == "over ":
            note(f"SPAMS was stopped at an objective of {objectives[-1]:.5g}.")
        return None if bound == "under " else float(theirs / times[0])


def main() -> None:
    args, bench = arguments(__doc__).parse_args(), Workbench()
    name, rows = inputs.word_vectors(args.data)
    atoms, threads = 100 if args.quick else 1200, min(bench.info["threads"], 2)
    note(f"{atoms:,} atoms for {name}, at λ = 0.1, on {threads} threads.")
    learners = Learners(rows, atoms, lambda1=0.1, signed=False, threads=threads)
    with attempt("Learning"):
        if speed := learners.race(bench.levels, *((2, 1) if args.quick else (80, 3))):
            headline(f"Learning {atoms:,} atoms", "spams.trainDL", speed)


if __name__ == "__main__":
    main()
