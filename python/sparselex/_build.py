"""Builds models through the command, which checkpoints them and writes them whole."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import ArrayLike

from ._command import flags, run
from ._model import Model, load_model
from ._native import SparselexError, as_matrix

File = str | os.PathLike[str]
Vectors = File | tuple[Sequence[str], ArrayLike]
Lexicon = File | Iterable[tuple[str, str]]
Text = File | Iterable[str]


def _write_lines(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
        for number, line in enumerate(lines):
            if "\n" in line.removesuffix("\n"):
                raise SparselexError(f"item {number} holds a line break: {line[:60]!r}; remove it")
            file.write(line.removesuffix("\n") + "\n")
    return path


def input_flags(scratch: Path, vectors: Mapping[str, Vectors], lexicons: Mapping[str, Lexicon]) -> list[str]:
    """Names each input, after writing those that are in memory to scratch."""
    found = []
    for i, (language, given) in enumerate(vectors.items()):
        if isinstance(given, tuple):
            _write_lines(scratch / f"{i}.words.txt", given[0])
            np.save(scratch / f"{i}.npy", as_matrix(given[1], f"the vectors of {language}"))
            given = scratch / f"{i}.npy"
        found.append(f"--vectors={language}={os.fspath(given)}")
    for i, (language, pairs) in enumerate(lexicons.items()):
        if not isinstance(pairs, str | os.PathLike):
            pairs = _write_lines(scratch / f"{i}.pairs", (f"{word}\t{translation}" for word, translation in pairs))
        found.append(f"--lexicon={language}={os.fspath(pairs)}")
    return found


def _build(arguments: list[str], scratch: Path, output: File | None) -> Model:
    folder = scratch / "model" if output is None else output
    run(*arguments, f"--output={os.fspath(folder)}")
    return load_model(folder, mmap=output is not None)


def mamus(
    vectors: Mapping[str, Vectors],
    lexicons: Mapping[str, Lexicon] | None = None,
    *,
    source: str = "en",
    output: File | None = None,
    **options: object,
) -> Model:
    """Gives the words of every language sparse codes over one dictionary.

    Vectors are paths, or words with their rows. Lexicons are paths, or pairs of a word and its
    translation in the source. Options are the flags of `sparselex mamus`, such as atoms=500 or self_learn=True.
    Without output, the model is in memory only.
    """
    targets = [language for language in vectors if language != source] or None
    with TemporaryDirectory() as scratch:
        inputs = input_flags(Path(scratch), vectors, lexicons or {})
        return _build(["mamus", *flags({"source": source, "targets": targets, **options}), *inputs], Path(scratch), output)


def transgram(
    parallel: Mapping[str, tuple[Text, Text]], *, pivot: str = "en", output: File | None = None, **options: object
) -> Model:
    """Trains aligned dense vectors.

    Each target has its own sentences and the pivot's, line by line, as paths or as strings.
    Options are the flags of `sparselex transgram`, such as dim=100.
    """
    with TemporaryDirectory() as folder:
        scratch, inputs = Path(folder), []
        for i, (target, texts) in enumerate(parallel.items()):
            for side, text in zip((target, pivot), texts, strict=True):
                path = scratch / f"{i}.{side}"
                if path.parent != scratch:
                    raise SparselexError(f"{side!r} cannot name a language; use letters, digits, - and _")
                if isinstance(text, str | os.PathLike):
                    path.symlink_to(Path(text).resolve(strict=True))
                else:
                    _write_lines(path, text)
            inputs.append(f"--parallel={target}={scratch / str(i)}.{{side}}")
        return _build(["transgram", *flags({"pivot": pivot, "targets": list(parallel), **options}), *inputs], scratch, output)
