"""Give spams.trainDL some seconds, and time how long sparselex takes to reach the same objective."""

import importlib
from functools import cache, partial
from statistics import median
from typing import Any

import inputs
import sparselex
from harness import Rows, Workbench, arguments, attempt, figure, heading, headline, note, row, timed
from workers import own_worker, spams_workers

JUDGED_ROWS = 10_000
# The last two forget old batches sooner, as we do. Batches of 100 lose more time to the atoms' update than they gain.
SPAMS_SETTINGS: list[dict[str, float]] = [
    {"batchsize": 400},
    {"batchsize": 400, "modeParam": 1, "rho": -15.0},
    {"batchsize": 1200, "modeParam": 2, "rho": 0.8},
]


def learn(rows: Rows, atoms: int, **options: Any) -> tuple[float, Rows]:
    return timed(partial(sparselex.learn_dictionary, rows, atoms, progress=False, **options))


def train_dl(rows: Rows, **options: Any) -> tuple[float, Rows]:
    """One call: SPAMS learns less from several that hand on its model."""
    seconds, atoms = timed(partial(importlib.import_module("spams").trainDL, rows.T, verbose=False, **options))
    return seconds, atoms.T


class Learners:
    """options are lambda1, signed and threads."""

    def __init__(self, levels: list[str], rows: Rows, atoms: int, **options: Any) -> None:
        self.workers = [own_worker(level) for level in levels]
        self.rows, self.atoms, self.options = rows, atoms, options
        self.ours = cache(self.run_ours)

    def objective(self, dictionary: Rows) -> float:
        rows, lam = self.rows[:: -(-len(self.rows) // JUDGED_ROWS)], self.options["lambda1"]
        codes = sparselex.encode(rows, dictionary, lambda1=lam, signed=self.options["signed"]).astype(float)
        return float((((rows - codes @ dictionary) ** 2).sum() / 2 + lam * abs(codes).sum()) / len(rows))

    def run_ours(self, batches: int) -> tuple[float, float]:
        seconds, dictionary = self.workers[0](learn, self.rows, self.atoms, batches=batches, **self.options)
        return seconds, self.objective(dictionary)

    def run_spams(self, settings: dict[str, float], seconds: float) -> tuple[float, float]:
        options = {"lambda1": self.options["lambda1"], "posAlpha": not self.options["signed"], "K": self.atoms}
        options |= {"iter": -max(1, round(seconds)), "numThreads": self.options["threads"]}
        seconds, dictionary = spams_workers()[0](train_dl, self.rows, **options, **settings)
        return seconds, self.objective(dictionary)

    def batches_for(self, goal: float, limit: float) -> int:
        """Enough to reach the goal, and at most a quarter too many. If none are within the limit, the last that were tried."""
        low, high = 0, 1
        while self.ours(high)[1] > goal:
            if self.ours(high)[0] > limit:
                return high
            low, high = high, 2 * high
        while high - low > max(1, low // 4):
            middle = (low + high) // 2
            low, high = (middle, high) if self.ours(middle)[1] > goal else (low, middle)
        return high

    def follow(self, settings: dict[str, float], seconds: float) -> float:
        """Prints a row, and returns the ratio, or 0 if we do not reach SPAMS's objective."""
        theirs, goal = self.run_spams(settings, seconds)
        batches = self.batches_for(goal, theirs)
        first, objective = self.ours(batches)
        cells = [", ".join(f"`{name}={value:g}`" for name, value in settings.items()), figure(theirs), f"{goal:.5g}", batches]
        if objective > goal:
            row([*cells, figure(first), f"{objective:.5g}", "not reached"])
            return 0
        again = partial(learn, self.rows, self.atoms, batches=batches, **self.options)
        times = [median(worker(again)[0] for _ in range(3)) for worker in self.workers]
        row([*cells, figure(times[0]), f"{objective:.5g}", *(f"{figure(theirs / seconds)}×" for seconds in times)])
        return theirs / times[0]

    def race(self, seconds: float) -> float:
        """Gives each of SPAMS's settings so long, and returns the least ratio."""
        ours = ["Our batches", "Our seconds", "Our objective", "Ratio", *["Held to AVX2"] * (len(self.workers) - 1)]
        heading("SPAMS's settings", "Its seconds", "Its objective", *ours)
        return min(self.follow(settings, seconds) for settings in SPAMS_SETTINGS)


def main() -> None:
    args, bench = arguments(__doc__).parse_args(), Workbench()
    name, rows = inputs.word_vectors(args.data)
    atoms = 100 if args.quick else 1200
    note(f"{atoms:,} atoms for {name}, at λ = 0.1, on one thread.")
    with attempt("Learning"):
        if speed := Learners(bench.levels, rows, atoms, lambda1=0.1, signed=False, threads=1).race(1 if args.quick else 32):
            headline(f"Learning {atoms:,} atoms", "spams.trainDL", speed)


if __name__ == "__main__":
    main()
