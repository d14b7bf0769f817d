"""Vectors and models that the library reads or builds."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._model import Language, Model
from ._native import File, Matrix, call, pack_keywords, pack_path


def load_vectors(
    path: File, *, max_words: int = 0, threads: int | None = None, tensor: str | None = None, words: File | None = None
) -> tuple[list[str], Matrix]:
    """Reads words and their rows from any format that the command reads. A matrix or a table may have no words.

    tensor picks one from a .safetensors file. words is a tokenizer.json or another list that names each row.
    """
    listed = None if words is None else pack_path(words, "words")
    read = call("read", path=pack_path(path, "path"), words=listed, maxWords=max_words, threads=threads, tensor=tensor)
    return read["words"], read["rows"]


def load_model(path: File, *, mmap: bool = True) -> Model:
    """Opens a model folder, after checking its checksums. With mmap, dense vectors are read as they are used."""
    reply = call("open", path=pack_path(path, "path"), mapped=bool(mmap))
    for arrays in reply["languages"].values():
        arrays |= {kind: np.load(Path(path, file), mmap_mode="r") for kind, file in arrays.items() if isinstance(file, str)}
    return _model(reply)


def build_model(method: str, options: Mapping[str, object], output: File | None, progress: bool | None, **inputs: Any) -> Model:
    """Runs one of the bridge's methods, whose flags are the options."""
    path = None if output is None else pack_path(output, "output")
    reply = call(method, progress, keywords=pack_keywords(options), output=path, **inputs)
    return load_model(output) if output and not reply else _model(reply)


def _model(reply: Mapping[str, Any]) -> Model:
    manifest, languages = reply["manifest"], {}
    for name in reply["names"]:
        arrays, record = reply["languages"][name], manifest["languages"][name]
        if arrays["dictionary"] is None:
            arrays["dictionary"] = reply["languages"][manifest["source"]]["dictionary"]
        arrays["means"] = [np.array(mean, np.float32) for mean in record.get("centering_means", [])]
        languages[name] = Language(
            **arrays, statistics=record["statistics"], settings=record["settings"], name=name, record=record
        )
    return Model(manifest["method"], manifest["source"], languages, manifest)
