"""Learning and reading arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _defaults
from ._errors import ArgumentError
from ._form import Form, choose, unmask
from ._layouts import FINDS_LAMBDA
from ._native import File, Matrix, as_matrix, call, pack_path, unpack_strings


def learn_dictionary(
    rows: ArrayLike,
    atoms: int = _defaults.ATOMS,
    *,
    lambda1: float = _defaults.LAMBDA,
    lambda2: float = _defaults.LAMBDA2,
    signed: bool = False,
    batches: int | None = None,
    batch_size: int = _defaults.BATCH_SIZE,
    initial: ArrayLike | None = None,
    seed: int = _defaults.SEED,
    threads: int | None = None,
    solver: str = _defaults.SOLVER,
    max_error: float | None = None,
    max_l1: float | None = None,
    nonzeros: int | None = None,
    weights: ArrayLike | None = None,
    refit: bool = False,
    groups: ArrayLike | None = None,
    positive_atoms: bool = False,
    mask: ArrayLike | None = None,
    progress: bool | None = None,
) -> Matrix:
    """Learns k×m atoms, each of length at most 1, for the codes that encode gives with the same keywords.

    initial gives the atoms to start from, and so their number. With nonzeros, the lasso's λ follows the atoms as they improve.
    There are 80 batches by default, and more for over 1,200 atoms. No rows are held out; learn_model does that.
    """
    if isinstance(rows, np.ma.MaskedArray):
        rows, mask = unmask(rows, mask)
    form = choose(solver, lambda1, max_error, max_l1, nonzeros, weights, refit, mask=mask, groups=groups) or Form()
    inputs = [as_matrix(rows, "the rows")] + ([] if initial is None else [as_matrix(initial, "the initial dictionary")])
    if initial is not None and atoms is _defaults.ATOMS:
        atoms = len(inputs[1])
    options: dict[str, Any] = {"lambda": lambda1, "lambda2": lambda2, "signed": bool(signed)}
    options["method"] = "active" if solver == "omp" else solver
    options.update(form=form.for_learning(), hasWeights=weights is not None, positiveAtoms=bool(positive_atoms), threads=threads)
    inputs += [part for part in (form.weights, form.mask) if part is not None]
    options.update(atoms=atoms, batches=batches, moreBatches=batches is None, batchSize=batch_size, seed=seed)
    options.update(hasMask=mask is not None, guarded=lambda1 is _defaults.LAMBDA)
    if form.flags & FINDS_LAMBDA:
        if not form.nonzeros > 0:
            raise ArgumentError(f"nonzeros is {nonzeros}; it must be at least 1")
        options["nonZeros"] = form.nonzeros
    return call("learn", *inputs, progress=progress, **options)["dictionary"]


def load_vectors(
    path: File, *, max_words: int = 0, threads: int | None = None, tensor: str | None = None, words: File | None = None
) -> tuple[list[str], Matrix]:
    """Reads words and their rows from any format that the command reads. A matrix or a table may have no words.

    tensor picks one from a .safetensors file. words is a tokenizer.json or another list that names each row.
    """
    paths = {"path": pack_path(path, "path"), "wordsPath": pack_path(words, "words")}
    arrays = call("read", progress=False, maxWords=max_words, threads=threads, tensor=tensor, **paths)
    return unpack_strings(arrays, "words"), arrays["rows"]
