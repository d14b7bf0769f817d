"""Makes a Model of a folder, or of what the library has built."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from ._command import run
from ._errors import SparselexError
from ._model import Language, Model, unpack_codes
from ._native import File, Matrix, pack_path, unpack_strings


def load_model(path: File, *, mmap: bool = True) -> Model:
    """Opens a model folder, after checking its checksums. With mmap, dense vectors are read as they are used."""
    pack_path(path, "path")
    folder = Path(path).absolute()
    if run("inspect", str(folder))["kind"] != "model":  # in a process of its own, so that this one may still fork
        raise SparselexError(f"{path} is not a finished model; name the folder that holds model.json")
    manifest = json.loads((folder / "model.json").read_bytes())

    def matrix(name: str, kind: str) -> Matrix | None:
        file = folder / ("dictionary.npy" if (name, kind) == (manifest["source"], "dictionary") else f"{name}.{kind}.npy")
        if not (file.name in sums if (sums := manifest["languages"][name].get("checksums")) else file.exists()):
            return None
        loaded: Matrix = np.load(file, mmap_mode="r" if mmap and kind in ("vectors", "contexts") else None)
        return loaded

    def words(name: str) -> list[str]:
        if f"{name}.words.json" in manifest["languages"][name].get("checksums", ()):
            return list(json.loads((folder / f"{name}.words.json").read_bytes()))
        return (folder / f"{name}.words.txt").read_bytes().decode("utf-8", "surrogateescape").split("\n")[:-1]

    return _assemble(manifest, words, matrix, lambda name: scipy.sparse.load_npz(folder / f"{name}.codes.npz"))


def model_from_reply(arrays: Mapping[str, NDArray[Any]]) -> Model:
    manifest = json.loads(arrays["manifest"].tobytes())
    return _assemble(
        manifest,
        lambda name: unpack_strings(arrays, f"{name}.words"),
        lambda name, kind: arrays.get(f"{name}.{kind}"),
        lambda name: unpack_codes(arrays, f"{name}.codes", manifest["atoms"]),
    )


def _assemble(
    manifest: dict[str, Any],
    words: Callable[[str], list[str]],
    matrix: Callable[[str, str], Any],
    codes: Callable[[str], scipy.sparse.csr_matrix],
) -> Model:
    source, languages = manifest["source"], {}
    shared = matrix(source, "dictionary")
    for name in sorted(manifest["languages"], key=lambda name: (name != source, name)):
        record = manifest["languages"][name]
        languages[name] = Language(
            words(name),
            matrix(name, "vectors"),
            codes(name) if manifest["atoms"] else None,
            shared if manifest["aligned"] or name == source else matrix(name, "dictionary"),
            record["statistics"],
            record["settings"],
            matrix(name, "map"),
            [np.array(mean, np.float32) for mean in record.get("centering_means", [])],
            matrix(name, "contexts"),
        )
    return Model(manifest["method"], source, languages, manifest)
