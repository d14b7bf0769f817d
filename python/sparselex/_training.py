"""Trains models on text, through the command, which streams it from files."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._build import build_by_command
from ._command import flags
from ._errors import ArgumentError, SparselexError
from ._inputs import Text, check_mapping, is_file, write_lines
from ._model import Model
from ._native import File

_SPACES = frozenset(" \t\n\v\f\r")


def transgram(
    parallel: Mapping[str, tuple[Text, Text]], *, pivot: str = "en", output: File | None = None, **options: object
) -> Model:
    """Trains aligned dense vectors.

    Each target has its own sentences and the pivot's, line by line: as a path, as strings, or as lists of tokens.
    If all are tokens, those are kept as they are. Options are the flags of `sparselex transgram`, such as dim=100.
    """
    check_mapping(parallel, "parallel", "its sentences and the pivot's")
    with TemporaryDirectory() as folder:
        scratch, inputs, forms = Path(folder), [], set[str]()
        for i, (target, texts) in enumerate(parallel.items()):
            if is_file(texts) or not isinstance(texts, Iterable) or len(sides := tuple(texts)) != 2:
                raise ArgumentError(f"parallel[{target!r}] must be a pair: the sentences of {target}, and those of {pivot}")
            for side, text in zip((target, pivot), sides, strict=True):
                path = scratch / f"{i}.{side}"
                if path.parent != scratch:
                    raise SparselexError(f"{side!r} cannot name a language; use letters, digits, - and _")
                _place(text, path, side, forms)
            inputs.append(f"--parallel={target}={scratch / str(i)}.{{side}}")
        chosen = {"pivot": pivot, "targets": list(parallel), "tokenize": "space" if forms == {"tokens"} else None, **options}
        return build_by_command(["transgram", *flags(chosen), *inputs], scratch, output)


def _place(text: Any, path: Path, language: str, forms: set[str]) -> None:
    """Puts a text at path, and adds to forms whether its sentences were tokens or strings."""
    if is_file(text):
        path.symlink_to(Path(text).resolve(strict=True))
        forms.add("strings")
    elif isinstance(text, Iterable):
        write_lines(path, _lines(text, language, forms))
    else:
        raise ArgumentError(f"the text of {language} must be a path or a list of sentences, not {type(text).__name__}")


def _lines(sentences: Iterable[Any], language: str, forms: set[str]) -> Iterator[str]:
    for number, sentence in enumerate(sentences):
        if isinstance(sentence, str):
            forms.add("strings")
            yield sentence
            continue
        tokens = list(sentence) if isinstance(sentence, Iterable) else [sentence]
        for token in tokens:
            if not isinstance(token, str):
                raise ArgumentError(f"sentence {number} of {language} must be a str or a list of str, but it holds {token!r:.60}")
            if not _SPACES.isdisjoint(token):
                raise SparselexError(f"sentence {number} of {language} has the token {token!r:.60}; join its parts with _")
        forms.add("tokens")
        yield " ".join(tokens)
