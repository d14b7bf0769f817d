"""Builds models from vectors."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from . import _defaults
from ._errors import SparselexError
from ._form import form_arrays
from ._inputs import Lexicon, Vectors, check_mapping, is_file, listed, pack_language, resolve
from ._model import Model
from ._native import File, as_matrix, pack_strings
from ._stored import build_model, load_model


def mamus(
    vectors: Mapping[str, Vectors],
    lexicons: Mapping[str, Lexicon] | None = None,
    *,
    source: str = "en",
    output: File | None = None,
    dictionary: ArrayLike | File | None = None,
    atom_names: Iterable[str] | None = None,
    progress: bool | None = None,
    **options: object,
) -> Model:
    """Gives the words of every language sparse codes over one dictionary.

    Each language's vectors are a path, (words, rows), a dict or gensim's KeyedVectors. Its lexicon is a path, pairs of a
    word and its translation in the source, or a dict of them. A Model that is aligned already needs no lexicons.
    dictionary gives atoms to use, in place of learning them. Options are the flags of `sparselex mamus`, such as
    atoms=500 or self_learn=True. Without output, the model is in memory only.
    """
    if (folder := options.pop("from", None)) is not None:
        vectors = load_model(Path(str(folder)))
    inputs = pack_atoms(dictionary, atom_names, options)
    if isinstance(vectors, Model) and not lexicons:
        inputs["from"] = vectors._handle()
    else:
        inputs["languages"] = pack_languages(vectors, lexicons, source, options)
    return build_model("mamus", options, output, progress, **inputs)


def align(
    vectors: Mapping[str, Vectors],
    lexicons: Mapping[str, Lexicon] | None = None,
    *,
    source: str = "en",
    output: File | None = None,
    progress: bool | None = None,
    **options: object,
) -> Model:
    """Maps every language's vectors into the source's space. The arguments are those of mamus.

    Options are the flags of `sparselex align`, such as refine=5, self_learn=True or unsupervised=True.
    """
    languages = pack_languages(vectors, lexicons, source, options)
    return build_model("align", options, output, progress, languages=languages)


def learn_model(
    rows: ArrayLike,
    labels: Iterable[str] | None = None,
    *,
    language: str = _defaults.LANGUAGE,
    output: File | None = None,
    dictionary: ArrayLike | File | None = None,
    initial: ArrayLike | None = None,
    atom_names: Iterable[str] | None = None,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    progress: bool | None = None,
    **options: object,
) -> Model:
    """Makes a model of one language from any n×m rows, as `sparselex learn --model` does, whose flags are the options.

    Row i keeps label i, whatever that holds. Without labels, rows are named "0", "1" and so on.
    """
    words = None if labels is None else pack_strings(labels, "the labels")
    inputs = pack_atoms(dictionary, atom_names, options) | form_arrays(weights, None, groups)
    inputs["languages"] = [{"name": language, "rows": as_matrix(rows, "the rows"), "words": words}]
    inputs["initial"] = None if initial is None else as_matrix(initial, "the initial dictionary")
    return build_model("learn_model", options, output, progress, **inputs)


def pack_atoms(dictionary: Any, names: Iterable[str] | None, options: dict[str, object]) -> dict[str, object]:
    """Returns the given atoms and names for the bridge. A path goes into the options."""
    if is_file(dictionary):
        options["dictionary"], dictionary = dictionary, None
    return {
        "dictionary": None if dictionary is None else as_matrix(dictionary, "the dictionary"),
        "atomNames": None if names is None else pack_strings(names, "atom_names"),
    }


def pack_languages(
    vectors: Mapping[str, Vectors], lexicons: Mapping[str, Lexicon] | None, source: str, options: dict[str, Any]
) -> list[dict[str, object]]:
    """Returns the source and then the targets for the bridge. It takes the flags that name them out of the options."""
    lexicons = {} if lexicons is None else lexicons
    check_mapping(vectors, "vectors", "its vectors")
    check_mapping(lexicons, "lexicons", "its pairs")
    if source not in vectors:
        raise SparselexError(
            f"the source is {source!r}, but there are vectors for {list(vectors)}; name one of them with source="
        )
    targets = listed(options.pop("targets", None) or [name for name in vectors if name != source])
    if absent := [name for name in targets if name not in vectors]:
        raise SparselexError(f"there are no vectors for the targets {absent}")
    if (pattern := options.pop("lexicon", None)) is not None:
        lexicons = {**resolve("lexicon", pattern, targets), **lexicons}
    if strays := [name for name in lexicons if name not in targets]:
        raise SparselexError(
            f"there are lexicons for {strays[:5]}, but the targets are {targets}; give each target's under its name"
        )
    return [pack_language(name, vectors[name], lexicons.get(name)) for name in (source, *targets)]
