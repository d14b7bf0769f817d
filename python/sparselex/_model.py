"""Reads model folders."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse

from ._arrays import split_words
from ._command import run
from ._native import Matrix, SparselexError


@dataclass(frozen=True, eq=False)
class Language:
    """Row i of the vectors and of the codes belongs to word i. A dense model has no codes and no dictionary."""

    words: list[str] = field(repr=False)
    vectors: Matrix = field(repr=False)
    codes: scipy.sparse.csr_matrix | None = field(repr=False)
    dictionary: Matrix | None = field(repr=False)
    statistics: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Model:
    """A model's languages. model["es"] is short for model.languages["es"]."""

    method: str
    source: str
    languages: dict[str, Language]

    def __getitem__(self, language: str) -> Language:
        return self.languages[language]


def load_model(path: str | os.PathLike[str], *, mmap: bool = True) -> Model:
    """Opens a model folder, after checking its checksums. With mmap, dense vectors are read as they are used."""
    folder = Path(path).absolute()
    summary = run("inspect", str(folder))
    if summary["kind"] != "model":
        raise SparselexError(f"{path} is not a finished model; name the folder that holds model.json")
    manifest = json.loads((folder / "model.json").read_bytes())
    shared = np.load(folder / "dictionary.npy") if manifest["atoms"] else None
    languages = {}
    for name in summary["languages"]:
        own = folder / f"{name}.dictionary.npy"
        languages[name] = Language(
            split_words((folder / f"{name}.words.txt").read_bytes()),
            np.load(folder / f"{name}.vectors.npy", mmap_mode="r" if mmap else None),
            scipy.sparse.load_npz(folder / f"{name}.codes.npz") if manifest["atoms"] else None,
            np.load(own) if own.exists() else shared,
            manifest["languages"][name]["statistics"],
        )
    return Model(manifest["method"], manifest["source"], languages)
