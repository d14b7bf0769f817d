"""Learning and reading arrays."""

from typing import Any

from numpy.typing import ArrayLike

from . import _defaults
from ._form import form_arrays, unmask
from ._native import File, Matrix, as_matrix, call, pack_keywords, pack_path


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
    rows, mask = unmask(rows, mask)
    # A caller's own 0.1 or 1200 is another object than the default.
    given = {"atoms": None if atoms is _defaults.ATOMS else atoms, "lambda1": None if lambda1 is _defaults.LAMBDA else lambda1}
    options: dict[str, Any] = dict(
        given, lambda2=lambda2, signed=bool(signed), solver=solver, positive_atoms=bool(positive_atoms)
    )
    options.update(max_error=max_error, max_l1=max_l1, nonzeros=nonzeros, refit=bool(refit))
    options.update(batches=batches, batch_size=batch_size, seed=seed, threads=threads)
    learned: Matrix = call(
        "learn_dictionary",
        progress,
        keywords=pack_keywords(options),
        rows=as_matrix(rows, "the rows"),
        initial=None if initial is None else as_matrix(initial, "the initial dictionary"),
        **form_arrays(weights, mask, groups),
    )
    return learned


def load_vectors(
    path: File, *, max_words: int = 0, threads: int | None = None, tensor: str | None = None, words: File | None = None
) -> tuple[list[str], Matrix]:
    """Reads words and their rows from any format that the command reads. A matrix or a table may have no words.

    tensor picks one from a .safetensors file. words is a tokenizer.json or another list that names each row.
    """
    read = call(
        "read", path=pack_path(path, "path"), words=pack_path(words, "words"), maxWords=max_words, threads=threads, tensor=tensor
    )
    return read["words"], read["rows"]
