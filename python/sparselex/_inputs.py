"""The forms that vectors, lexicons and text may come in."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

from numpy.typing import ArrayLike

from ._errors import ArgumentError
from ._model import Language
from ._native import File, Matrix, as_matrix, call, pack_path, pack_strings


@runtime_checkable
class KeyedVectors(Protocol):
    """gensim's."""

    index_to_key: Sequence[str]
    vectors: ArrayLike


Vectors = File | tuple[Sequence[str], ArrayLike] | Mapping[str, ArrayLike] | Language | KeyedVectors
Lexicon = File | Iterable[tuple[str, str]] | Mapping[str, str | Iterable[str]]
Text = File | Iterable[str] | Iterable[Sequence[str]]


def is_file(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def listed(names: Iterable[str] | str) -> list[str]:
    return names.split(",") if isinstance(names, str) else list(names)


def resolve(flag: str, value: Any, languages: list[str]) -> dict[str, str]:
    """Reads a pattern with {lang}, or LANG=PATH, as the command's flag does."""
    paths = call("resolve", flag=flag, values=pack_strings([str(value)], flag), languages=pack_strings(languages, "languages"))
    return {language: path for language, path in zip(languages, paths, strict=True) if path}


def check_mapping(given: object, name: str, of: str) -> None:
    if not isinstance(given, Mapping) or not all(isinstance(key, str) for key in given):
        raise ArgumentError(f"{name} must be a dict from each language's name to {of}, not {given!r:.60}")


def _words_and_rows(given: Any, language: str) -> tuple[Sequence[str], Matrix]:
    name = f"the vectors of {language}"
    if isinstance(given, Language):
        given = given.words, given.vectors
    elif isinstance(given, KeyedVectors):
        given = given.index_to_key, given.vectors
    elif isinstance(given, Mapping):
        given = list(given), list(given.values())
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise ArgumentError(f"{name} must be a path, (words, rows), a dict or gensim's KeyedVectors, not {type(given).__name__}")
    return given[0], as_matrix(given[1], name)


def _lexicon_lines(given: Any, language: str) -> Iterator[str]:
    wanted = f"the lexicon of {language} must be a path, pairs of str, or a dict from a word to its translations"
    if not isinstance(given, Iterable):
        raise ArgumentError(f"{wanted}, not {type(given).__name__}")
    for pair in given.items() if isinstance(given, Mapping) else given:
        parts = () if isinstance(pair, str) or not isinstance(pair, Iterable) else tuple(pair)
        if len(parts) != 2:
            raise ArgumentError(f"{wanted}, but it holds {pair!r:.60}")
        several = isinstance(parts[1], Iterable) and not isinstance(parts[1], str)
        for translation in parts[1] if several else parts[1:]:
            yield f"{parts[0]}\t{translation}"


def pack_language(name: str, vectors: Any, lexicon: Any) -> dict[str, object]:
    """Returns the bridge's input."""
    packed: dict[str, object] = {"name": name}
    if is_file(vectors):
        packed["setPath"] = pack_path(vectors, name)
    else:
        words, packed["rows"] = _words_and_rows(vectors, name)
        packed["words"] = pack_strings(words, f"the words of {name}")
    if is_file(lexicon):
        packed["lexiconPath"] = pack_path(lexicon, name)
    elif lexicon is not None:
        packed["lexicon"] = pack_strings(_lexicon_lines(lexicon, name), name)
    return packed
