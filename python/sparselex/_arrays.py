"""Learning and reading arrays."""

import os

from numpy.typing import ArrayLike

from ._form import Form, choose
from ._native import Matrix, as_matrix, call


def learn_dictionary(
    rows: ArrayLike,
    atoms: int = 1200,
    *,
    lambda1: float = 0.1,
    lambda2: float = 0.0,
    signed: bool = False,
    batches: int = 100,
    batch_size: int = 2048,
    initial: ArrayLike | None = None,
    seed: int = 1,
    threads: int | None = None,
    solver: str = "active",
    max_error: float | None = None,
    max_l1: float | None = None,
    nonzeros: int | None = None,
    weights: ArrayLike | None = None,
    refit: bool = False,
    positive_atoms: bool = False,
) -> Matrix:
    """Learns k×m atoms, each of length at most 1, for the codes that encode gives with the same keywords."""
    form = choose(solver, max_error, max_l1, nonzeros, weights, refit) or Form()
    inputs = [as_matrix(rows, "the rows")] + ([] if initial is None else [as_matrix(initial, "the initial dictionary")])
    options = {"lambda": lambda1, "lambda2": lambda2, "signed": bool(signed), "method": "active" if solver == "omp" else solver}
    options.update(form=form.for_learning(), hasWeights=weights is not None, positiveAtoms=bool(positive_atoms), threads=threads)
    inputs += [] if form.weights is None else [form.weights]
    return call("learn", *inputs, atoms=atoms, batches=batches, batchSize=batch_size, seed=seed, **options)["dictionary"]


def load_vectors(path: str | os.PathLike[str], *, max_words: int = 0, threads: int | None = None) -> tuple[list[str], Matrix]:
    """Reads words and their rows from any format that the command reads. A .npy file may have no words."""
    arrays = call("read", path=list(os.fsencode(path)), maxWords=max_words, threads=threads)
    return split_words(arrays["words"].tobytes()), arrays["rows"]


def split_words(text: bytes) -> list[str]:
    """Splits at newlines alone, and keeps bytes that are not UTF-8 as surrogates."""
    return text.decode("utf-8", "surrogateescape").removesuffix("\n").split("\n") if text else []
