"""Time coding over 1,000 to 100,000 atoms in products: a row times all atoms in NumPy's float32 GEMM.

It downloads GPT-2 (550 MB) for its token vectors, and generates rows if it cannot.
"""

import re
import sys
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import inputs
import numpy as np
import sparselex
from harness import Rows, Workbench, arguments, attempt, figure, heading, note, peer, ratio, row, save_plot, timed, unit
from matplotlib.figure import Figure
from workers import own_worker

DIM, ROWS = 768, 384
FORMS: dict[str, dict[str, Any]] = {
    "Lasso": {"lambda1": 0.1},
    "Lasso, signed": {"lambda1": 0.1, "signed": True},
    "Lasso, in float64": {"lambda1": 0.1, "precision": 64},
    "Lasso, refitted": {"lambda1": 0.1, "refit": True},
    "Weights": {"lambda1": 0.1, "weights": None},  # made for each size
    "A bound on ‖α‖₁": {"max_l1": 1.0},
    "A bound on the error": {"max_error": 0.7},
    "The simplex": {"simplex": True},
    "Greedy, 32 steps": {"solver": "omp", "nonzeros": 32},
    "Greedy, 32 steps, signed": {"solver": "omp", "nonzeros": 32, "signed": True},
    "A mask": {"lambda1": 0.1, "mask": None},
    "Groups of 4": {"lambda1": 0.2, "signed": True, "groups": None},
}


def tokens(count: int, quick: bool) -> tuple[str, Rows]:
    if not quick:
        try:
            path = peer("huggingface_hub").hf_hub_download("openai-community/gpt2", "model.safetensors")
            with peer("safetensors").safe_open(path, "numpy") as weights:
                table = weights.get_tensor("wte.weight")
            real = unit(np.random.default_rng(0).permutation(table - table.mean(axis=0)))
            sums = unit(real[np.random.default_rng(1).integers(ROWS, len(real), (2, count - len(real)))].sum(axis=0))
            return "GPT-2's centred tokens, and past 50,000 sums of two", np.vstack([real, sums])
        except Exception as error:
            print(f"GPT-2 is not to be had: {error}", file=sys.stderr)
    return "generated", inputs.generated_vectors(count, DIM)


@cache
def prepared(path: Path, k: int) -> tuple[Rows, Rows, sparselex.Dictionary]:
    vectors = np.load(path, mmap_mode="r")
    return np.array(vectors[:ROWS]), vectors[ROWS : ROWS + k], sparselex.Dictionary(vectors[ROWS : ROWS + k])


def code(path: Path, k: int, options: dict[str, Any], count: int = ROWS) -> tuple[float, float]:
    """The seconds and the non-zeros of a row."""
    (rows, _, dictionary), rng = prepared(path, k), np.random.default_rng(1)
    made = {"weights": rng.uniform(0.8, 1.25, k), "mask": rng.random((count, DIM)) < 0.8, "groups": np.arange(k) // 4}
    options = options | {name: made[name] for name in made.keys() & options.keys()}
    seconds, codes = timed(lambda: dictionary.encode(rows[:count], threads=1, **options))
    return seconds / count, codes.nnz / count


def product(path: Path, k: int) -> float:
    rows, atoms, _ = prepared(path, k)
    out = np.ones((ROWS, k), np.float32)
    return timed(lambda: np.matmul(rows, atoms.T, out=out))[0] / ROWS


def in_products(path: Path, k: int, options: dict[str, Any], rounds: int) -> tuple[float, float, float]:
    """A product's seconds, a code's products, and its non-zeros. What is done once for a dictionary is left out."""
    code(path, k, options, 8)
    products, results = zip(*((product(path, k), code(path, k, options)) for _ in range(rounds)), strict=True)
    return median(products), ratio([seconds for seconds, _ in results], products), results[0][1]


def tabulate(bench: Workbench, path: Path, quick: bool) -> None:
    greedy = ["Greedy, 32 steps", "Greedy, 32 steps, signed"]
    cases = [
        ("Lasso, λ = 0.05", 16_384, {"lambda1": 0.05}),
        *((name, k, FORMS[name]) for name, k in [("Lasso", 16_384), ("Lasso", 49_152), ("Lasso", 20_000)]),
        *((name, 20_000, FORMS[name]) for name in ("Weights", "A bound on ‖α‖₁")),
        *((name, 32_768, FORMS[name]) for name in greedy),
    ]
    workers = [own_worker(level) for level in bench.levels]
    heading("Form", "Atoms", "Non-zeros", "A product, µs", "Products", *["Both held to AVX2"] * (len(workers) - 1))
    for name, k, options in cases[1:2] if quick else cases:
        with attempt(name):
            results = [worker(in_products, path, k // 4 if quick else k, options, 3) for worker in workers]
            sizes = [f"{k // 4 if quick else k:,}", f"{results[0][2]:.0f}", figure(1e6 * results[0][0])]
            row([name, *sizes, *(figure(products) for _, products, _ in results)])


def peak_megabytes() -> float:
    status = Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(peak[1]) / 1000 if peak else np.nan


def time_forms(path: Path, k: int, names: list[str]) -> dict[str, tuple[float, float]]:
    """The seconds of a row in each form, and this process's peak so far. Rows share their passes, so each size has as many."""
    measured = {}
    for name in names:
        options = FORMS[name]
        count = 12 if "mask" in options else 48 if options.keys() & {"solver", "simplex", "groups"} else 96
        code(path, k, options, count if k <= 16_384 else 1)  # fills a table, or makes room for the rows in flight
        rounds = 3 if k <= 4096 else 1
        measured[name] = min(code(path, k, options, count)[0] for _ in range(rounds)), peak_megabytes()
    return measured


def sweep(bench: Workbench, path: Path, sizes: list[int]) -> None:
    apart = ["The simplex", "A mask", "Groups of 4"]  # each keeps its own copies of the atoms, so it gets a process
    measured: list[dict[str, tuple[float, float]]] = [{} for _ in sizes]
    for k, forms in zip(sizes, measured, strict=True):
        for names in [name for name in FORMS if name not in apart], *([name] for name in apart):
            forms.update(own_worker(bench.levels[0])(time_forms, path, k, names))
    plot = Figure(figsize=(10, 4), layout="constrained")
    speed, memory = plot.subplots(1, 2, width_ratios=[3, 2])
    growth = {}
    for n, name in enumerate(FORMS):
        micros = np.array([1e6 * each[name][0] for each in measured])
        speed.loglog(sizes, micros, ".-" if n < 10 else ".--", label=name)
        growth[name] = 2 ** (np.diff(np.log(micros)) / np.diff(np.log(sizes)))
    memory.loglog(sizes, [max(peak for _, peak in each.values()) for each in measured], ".-k", label="The highest peak")
    memory.loglog(sizes, [each["Lasso"][1] for each in measured], ".-", label="The lasso's peak")
    memory.loglog(sizes, [4e-6 * DIM * k for k in sizes], ":", color="grey", label="The atoms alone")
    speed.set(xlabel="Atoms", ylabel="µs a row, one thread")
    memory.set(xlabel="Atoms", ylabel="MB")
    memory.legend(fontsize="small", loc="upper left")
    plot.legend(*speed.get_legend_handles_labels(), loc="outside left center", fontsize="small")
    save_plot(plot, "wide", "The time of every form, and memory, against the number of atoms")
    heading("Twice the atoms cost, on the way to", *(f"{k:,}" for k in sizes[1:]))
    steps = np.array(list(growth.values()))
    for name, factors in {"The lasso": steps[0], "The median form": np.median(steps, 0), "The steepest": steps.max(0)}.items():
        row([name, *(f"{factor:.1f}×" for factor in factors)])


def learning(bench: Workbench, path: Path, k: int) -> None:
    folder, vectors, size, batches = bench.folder, np.load(path, mmap_mode="r"), 2048, (1, 4)
    np.save(folder / "rows.npy", vectors[: 3 * k])
    learn = ["learn", folder / "rows.npy", "-o", folder / "atoms.npy", f"--atoms={k}", "--lambda=0.1", "--threads=1"]
    short, long = (bench.run(*learn, f"--batch-size={size}", f"--batches={count}") for count in batches)
    batch = (long.seconds - short.seconds) / (batches[1] - batches[0])
    dictionary = sparselex.Dictionary(np.load(folder / "atoms.npy"))
    coding = min(timed(lambda: dictionary.encode(vectors[2 * k :][:size], lambda1=0.1, threads=1))[0] for _ in range(2))
    heading("Learning", "Atoms", "A batch, s", "Over its coding", "Peak, MB")
    row([f"{size:,} rows a batch", f"{k:,}", figure(batch), f"{batch / coding:.1f}×", f"{long.megabytes:,.0f}"])


def main() -> None:
    args, bench = arguments(__doc__).parse_args(), Workbench()
    sizes = [1000, 4200] if args.quick else [1000, 2000, 4000, 8000, 16_000, 40_000, 100_000]
    name, vectors = tokens(ROWS + max(sizes[-1], 6000), args.quick)
    np.save(path := bench.folder / "vectors.npy", vectors)
    note(f"The rows and atoms have {DIM} dimensions and unit length, and are {name}. λ is 0.1 unless it is given.")
    tabulate(bench, path, args.quick)
    with attempt("Learning"):
        learning(bench, path, 2048 if args.quick else 16_384)
    with attempt("The sweep"):
        sweep(bench, path, sizes)


if __name__ == "__main__":
    main()
