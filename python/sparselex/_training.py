"""Trains models on text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from . import _defaults
from ._errors import ArgumentError, SparselexError
from ._inputs import Text, check_mapping, is_file, listed, resolve
from ._model import Model
from ._native import File, pack_path, pack_strings
from ._stored import build_model

_SPACES = frozenset(" \t\n\v\f\r")


def train(
    corpus: Text,
    *,
    language: str = _defaults.LANGUAGE,
    output: File | None = None,
    progress: bool | None = None,
    **options: object,
) -> Model:
    """Trains skip-gram or CBOW vectors, and returns a model of one language.

    The corpus is a path, which is streamed, or strings or lists of tokens, which are held in memory. Tokens are kept as
    they are. Options are the flags of `sparselex train`, such as dim=100 or subwords=True. output is a model folder, or
    a file of vectors if it ends in .vec, .txt, .bin, .glove or .npy.
    """
    texts = _Texts()
    packed = [texts.pack(corpus, language)]
    return build_model("train", texts.options(options), output, progress, texts=packed, sentences=texts.sentences)


def transgram(
    parallel: Mapping[str, tuple[Text, Text] | File],
    *,
    pivot: str = "en",
    output: File | None = None,
    mono: Mapping[str, Text] | str | None = None,
    pairs: Sequence[str] | str | None = None,
    columns: Sequence[str] | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Model:
    """Trains aligned dense vectors.

    Each target has its own sentences and the pivot's, line by line, in the forms that train takes; or the path of one file
    that holds both, whose columns may need naming. mono has more text of single languages. pairs such as "de-fr" also
    train on two targets' sentences, which must then translate each other. Options are the flags of `sparselex transgram`.
    """
    check_mapping(parallel, "parallel", "its sentences and the pivot's")
    texts, own, sides = _Texts(), {}, []
    for target in listed(options.pop("targets", None) or list(parallel)):
        given: Any = parallel.get(target)
        both = (given, given) if is_file(given) else tuple(given) if isinstance(given, Iterable) else ()
        if len(both) != 2:
            raise ArgumentError(
                f"parallel[{target!r}] must be a path, or a pair: the sentences of {target}, and those of {pivot}"
            )
        if target == pivot:
            raise SparselexError(f"{pivot} is the pivot, and so cannot be a target; name the other language with pivot=")
        named = {"columns": [name.replace("{lang}", target) for name in listed(columns)]} if columns else {}
        own[target] = texts.pack(both[0], target) | named
        sides.append([texts.pack(both[1], pivot) | named, own[target]])
    if not own:
        raise SparselexError("parallel has no target; for one language, use train")
    between = {f"{a}-{b}": [own[a], own[b]] for a in own for b in own if a != b}
    for pair in listed(pairs or []):
        if pair not in between:
            raise SparselexError(f"{pair} is not a pair of the targets {', '.join(own)}; write two of them as A-B")
        sides.append(between[pair])
    more: Any = resolve("mono", mono, [pivot, *own]) if is_file(mono) else {} if mono is None else mono
    check_mapping(more, "mono", "more of its text")
    corpus = {"pivot": pivot, "pairs": sides, "texts": [texts.pack(text, language) for language, text in more.items()]}
    return build_model("transgram", texts.options(options), output, progress, sentences=texts.sentences, **corpus)


class _Texts:
    """Packs the texts of a run for the bridge. One that is named twice is read once, as it may be a generator."""

    def __init__(self) -> None:
        self.sentences: dict[int, object] = {}  # by the id of each text
        self._texts: list[object] = []  # kept, so that no id comes twice
        self._has_strings = False

    def pack(self, text: Any, language: str) -> dict[str, object]:
        if is_file(text):
            self._has_strings = True
            return {"language": language, "path": pack_path(text, language)}
        if not isinstance(text, Iterable):
            raise ArgumentError(f"the text of {language} must be a path or a list of sentences, not {type(text).__name__}")
        if id(text) not in self.sentences:
            self._texts.append(text)
            self.sentences[id(text)] = pack_strings(self._lines(text, language), language)
        return {"language": language, "sentences": id(text)}

    def options(self, given: Mapping[str, object]) -> dict[str, object]:
        return {"tokenize": None if self._has_strings else "space", **given}

    def _lines(self, sentences: Iterable[Any], language: str) -> Iterator[str]:
        for number, sentence in enumerate(sentences):
            if isinstance(sentence, str):
                self._has_strings = True
                yield sentence.removesuffix("\n")
                continue
            tokens = list(sentence) if isinstance(sentence, Iterable) else [sentence]
            for token in tokens:
                if not isinstance(token, str):
                    wanted = f"sentence {number} of {language} must be a str or a list of str"
                    raise ArgumentError(f"{wanted}, but it holds {token!r:.60}")
                if not _SPACES.isdisjoint(token):
                    raise SparselexError(f"sentence {number} of {language} has the token {token!r:.60}; join its parts with _")
            yield " ".join(tokens)
