"""Learn atoms for GPT-2's activations beside a top-k autoencoder, at equal non-zeros and CPU time, on one thread.

The autoencoder is that of Gao et al. (2024) without the loss for dead atoms: tied at the start, with unit decoder rows,
and trained by Adam at a rate that falls to zero. Its gradients are sparse. The search for its settings is not charged to it.
"""

import argparse
import gzip
import importlib
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import scipy.sparse
import sparselex
from harness import ROOT, Rows, T, arguments, attempt, figure, heading, install, note, row, unit
from threadpoolctl import threadpool_limits

NONZEROS, HELD_OUT = 32, 4000


class Autoencoder:
    def __init__(self, rows: Rows, atoms: int, seconds: float, rate: float, batch: int, from_rows: bool) -> None:
        start, rng = time.process_time(), np.random.default_rng(1)
        self.atoms = unit(rng.choice(rows, atoms, replace=False) if from_rows else rng.normal(size=(atoms, rows.shape[1])))
        self.encoder, self.bias = self.atoms.copy(), np.zeros(atoms, np.float32)
        rebuilt = self.encode(rows[:batch]) @ self.atoms
        self.encoder *= np.vdot(rebuilt, rows[:batch]) / np.vdot(rebuilt, rebuilt)
        parameters, step = (self.atoms, self.encoder, self.bias), 0
        moments = [np.zeros((2, *each.shape), np.float32) for each in parameters]
        while (left := 1 - (time.process_time() - start) / seconds) > 0:
            step += 1
            size = rate * min(1, 3 * left) * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
            gradients = self.gradients(rows[rng.integers(len(rows), size=batch)])
            for at in range(0, atoms, 64):  # a piece at a time stays in cache
                for values, gradient, (mean, square) in zip(parameters, gradients, moments, strict=True):
                    piece = slice(at, at + 64)
                    adam(size, values[piece], gradient[piece], mean[piece], square[piece])
            self.atoms /= np.sqrt(np.einsum("ij,ij->i", self.atoms, self.atoms))[:, None]

    def encode(self, rows: Rows) -> scipy.sparse.csr_matrix:
        scores = rows @ self.encoder.T
        scores += self.bias
        top = np.argpartition(scores, -NONZEROS, axis=1)[:, -NONZEROS:]
        values = np.maximum(np.take_along_axis(scores, top, axis=1), 0)
        return scipy.sparse.csr_matrix((values.ravel(), top.ravel(), NONZEROS * np.arange(len(rows) + 1)), scores.shape)

    def gradients(self, rows: Rows) -> tuple[Rows, Rows, Rows]:
        codes = self.encode(rows)
        errors, back = codes @ self.atoms - rows, codes.copy()
        pulls = [self.atoms[used] @ error for used, error in zip(codes.indices.reshape(len(rows), -1), errors, strict=True)]
        back.data = np.concatenate(pulls) * (codes.data > 0)
        of_atoms = codes.T.tocsr() @ errors
        of_atoms -= np.einsum("ij,ij->i", of_atoms, self.atoms)[:, None] * self.atoms
        return of_atoms, back.T.tocsr() @ rows, np.asarray(back.sum(axis=0))[0]


def adam(size: float, values: Rows, gradient: Rows, mean: Rows, square: Rows) -> None:
    mean += 0.1 * (gradient - mean)
    square += 0.001 * (gradient * gradient - square)
    values -= size * mean / (np.sqrt(square) + 1e-9)


def activations(data: Path, shards: int) -> Rows:
    for package in "huggingface_hub", "safetensors", "tokenizers":
        install(package)
    sys.path.append(str(ROOT / "examples"))
    lines = gzip.decompress((data / "eval/ud/en_ewt-dev-test.conllu.gz").read_bytes()).decode().splitlines()
    text = " ".join(line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
    return np.concatenate([rows for _, rows in islice(importlib.import_module("activations").shards(text), shards)])


def cpu_timed(call: Callable[[], T]) -> tuple[float, T]:
    start = time.process_time()
    result = call()
    return time.process_time() - start, result


def explained(rows: Rows, codes: scipy.sparse.csr_matrix, atoms: Rows) -> float:
    return float(1 - ((rows - codes @ atoms) ** 2).mean() / rows.var(axis=0).mean())


def tuned(rows: Rows, held: Rows, atoms: int, seconds: float) -> tuple[Autoencoder, str]:
    """Changes one setting at a time, for as long as that helps."""
    tried: dict[tuple[float, int, bool], tuple[float, Autoencoder]] = {}

    def score(settings: tuple[float, int, bool]) -> float:
        if settings not in tried:
            trained = Autoencoder(rows, atoms, seconds, *settings)
            tried[settings] = explained(held, trained.encode(held), trained.atoms), trained
            print(f"rate, batch, from rows {settings}: {tried[settings][0]:.1%}", file=sys.stderr)
        return tried[settings][0]

    rate, batch, from_rows = max((0.004, 512, False), (0.004, 512, True), key=score)
    for factor in 2, 0.5:
        while score((rate * factor, batch, from_rows)) > score((rate, batch, from_rows)):
            rate *= factor
    best = max(((rate, size, from_rows) for size in (256, 512, 1024)), key=score)
    return tried[best][1], f"a rate of {rate:g}, batches of {best[1]} and {'rows' if from_rows else 'noise'} as its first atoms"


def compare(rows: Rows, held: Rows, count: int, batches: int) -> None:
    learn = partial(sparselex.learn_dictionary, rows, count, nonzeros=NONZEROS, batches=batches, threads=1, progress=False)
    seconds, atoms = cpu_timed(learn)
    autoencoder, settings = tuned(rows, held, count, seconds)
    encode = partial(sparselex.Dictionary(atoms).encode, held, threads=1)
    lambda1 = encode(nonzeros=NONZEROS).lambda1
    heading("Codes", "Non-zeros", "Variance explained", "Dead atoms", "Coding, µs a row")
    for name, code, decoder in [
        ("Top-k autoencoder", partial(autoencoder.encode, held), autoencoder.atoms),
        ("Lasso", partial(encode, lambda1=lambda1), atoms),
        ("Lasso, refitted", partial(encode, lambda1=lambda1, refit=True), atoms),
        ("Greedy, on the lasso's atoms", partial(encode, solver="omp", nonzeros=NONZEROS), atoms),
    ]:
        taken, codes = cpu_timed(code)
        codes.eliminate_zeros()
        share, dead = explained(held, codes, decoder), count - len(np.unique(codes.indices))
        row([name, f"{codes.nnz / len(held):.1f}", f"{share:.1%}", dead, figure(1e6 * taken / len(held))])
    note(f"Each learned {count:,} atoms from {len(rows):,} rows in {seconds:.0f} s. The autoencoder did best with {settings}.")


def measure(args: argparse.Namespace) -> None:
    rows = np.load(args.rows).astype(np.float32) if args.rows else activations(args.data, 2 if args.quick else 12)
    rows = np.random.default_rng(1).permutation(rows)
    rows -= rows[HELD_OUT:].mean(axis=0)
    rows /= rows.std()
    name = args.rows.name if args.rows else "GPT-2's residual stream after four blocks"
    note(f"{name}, centred, with {HELD_OUT:,} rows held out. No code is negative. Single runs, in CPU time on one thread.")
    with threadpool_limits(1):
        compare(rows[HELD_OUT:], rows[:HELD_OUT], *((256, 3) if args.quick else (2048, 50)))


def main() -> None:
    parser = arguments(__doc__, needs_data=True)
    parser.add_argument("--rows", type=Path, help="a .npy of activations, in place of GPT-2's")
    with attempt("The autoencoder"):
        measure(parser.parse_args())


if __name__ == "__main__":
    main()
