"""A model, and the questions that it answers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from . import _defaults
from ._errors import ArgumentError, SparselexError
from ._library import Held
from ._native import File, Matrix, as_array, as_matrix, call, pack_path, pack_strings

Scored = list[tuple[str, float]]


@dataclass(frozen=True, eq=False)
class Language:
    """Row i of the vectors and of the codes belongs to word i. A dense model has no codes and no dictionary.

    An input row went through settings["preprocess"], whose centring steps took off the means, and was then
    multiplied by the map, if there is one. Only languages that were trained on text have contexts.

    language["word"] is a word's vector. With subwords (a row of ngrams for each of buckets), an unseen word has one too.
    """

    words: list[str] = field(repr=False)
    vectors: Matrix = field(repr=False)
    codes: scipy.sparse.csr_matrix | None = field(repr=False)
    dictionary: Matrix | None = field(repr=False)
    statistics: dict[str, Any]
    settings: dict[str, Any] = field(default_factory=dict)
    map: Matrix | None = field(default=None, repr=False)
    means: list[Matrix] = field(default_factory=list, repr=False)
    contexts: Matrix | None = field(default=None, repr=False)
    ngrams: Matrix | None = field(default=None, repr=False)
    buckets: NDArray[np.int32] | None = field(default=None, repr=False)
    name: str = _defaults.LANGUAGE
    record: dict[str, Any] | None = field(default=None, repr=False)  # its part of the manifest

    def __contains__(self, word: object) -> bool:
        """Tells whether a word is stored, spelled exactly so."""
        return word in self._rows

    def __getitem__(self, word: str) -> Matrix:
        if isinstance(word, str) and word in self._rows:
            return np.array(self.vectors[self._rows[word]])
        vector: Matrix = self._alone._ask("word_vector", [word])
        return vector

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in reversed(list(enumerate(self.words)))}

    @cached_property
    def _alone(self) -> "Model":
        """A dense model of this language, which knows its other spellings and its subwords."""
        record = {key: value for key, value in (self.record or {}).items() if key in ("tokenizer", "centering_means", "subwords")}
        record["settings"] = {key: value for key, value in self.settings.items() if key in ("preprocess", "keep_zeros")}
        manifest = {"source": self.name, "aligned": True, "languages": {self.name: record}}
        return Model("", self.name, {self.name: replace(self, codes=None, dictionary=None, contexts=None)}, manifest)


@dataclass(frozen=True, eq=False, repr=False)
class Model(Mapping[str, Language]):
    """A mapping from each language's name to its Language, the source first. Do not change its arrays.

    A word is "es:rey", or "rey" with language="es". A model of one language needs neither.
    space is "dense" or "codes", and metric is "cosine" or "csls". The first query builds an index, which later ones reuse.
    """

    method: str
    source: str
    languages: dict[str, Language]
    manifest: dict[str, Any] = field(default_factory=dict)  # what model.json holds

    __eq__, __hash__ = object.__eq__, object.__hash__  # Mapping's would compare arrays

    def __getitem__(self, language: str) -> Language:
        return self.languages[language]

    def __iter__(self) -> Iterator[str]:
        return iter(self.languages)

    def __len__(self) -> int:
        return len(self.languages)

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name} ({len(language.words):,} words)" for name, language in self.items())
        atoms = f" over {self.manifest['atoms']:,} atoms" if self.manifest.get("atoms") else ""
        return f"<sparselex.Model by {self.method} of {sizes}{atoms}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, part.name) for part in fields(self))

    @property
    def settings(self) -> dict[str, dict[str, Any]]:
        """How each language was made."""
        return {name: language.settings for name, language in self.items()}

    @property
    def maps(self) -> dict[str, Matrix]:
        """The map of each language that has one: preprocessed rows @ map = vectors."""
        return {name: language.map for name, language in self.items() if language.map is not None}

    @property
    def means(self) -> dict[str, list[Matrix]]:
        """What each of a language's centring steps takes off."""
        return {name: language.means for name, language in self.items()}

    @property
    def atom_names(self) -> list[str] | None:
        return self.manifest.get("atom_names")

    def translate(
        self,
        word: str,
        to: str | None = None,
        *,
        language: str | None = None,
        top: int = _defaults.TOP,
        space: str | None = None,
        metric: str = _defaults.METRIC,
        threads: int | None = None,
    ) -> Scored:
        """Returns the words of another language, by default the source, that are nearest to a word, with their scores."""
        return self._rank("translate", [word], to=to, language=language, top=top, space=space, metric=metric, threads=threads)

    def translate_text(
        self,
        text: str,
        language: str | None = None,
        to: str | None = None,
        *,
        top: int = _defaults.TOP,
        space: str | None = None,
        metric: str = _defaults.METRIC,
        threads: int | None = None,
    ) -> Scored:
        """Is translate for a sentence, as transform_texts takes it."""
        return self._rank(
            "translate_text", [text], to=to, language=language, top=top, space=space, metric=metric, threads=threads
        )

    def nearest(
        self,
        query: str,
        to: str | None = None,
        *,
        language: str | None = None,
        top: int = _defaults.TOP,
        space: str | None = None,
        metric: str = _defaults.METRIC,
        threads: int | None = None,
    ) -> Scored:
        """Is translate for a word, or a sum such as "es:rey - es:hombre + en:woman". to defaults to the first word's language."""
        return self._rank("nearest", [query], to=to, language=language, top=top, space=space, metric=metric, threads=threads)

    def atoms(self, word: str, *, language: str | None = None) -> list[tuple[int, float]]:
        """Returns the atoms of a word's code with their weights, the heaviest first."""
        return self._rank("atoms", [word], language=language)

    def explain(self, word: str, other: str, *, language: str | None = None) -> list[tuple[int, float]]:
        """Returns the atoms that two words share with their contributions, the largest first.

        Those add up to the cosine of the two codes. If a language's settings have a "blend", its codes describe that blend.
        """
        return self._rank("explain", [word, other], language=language)

    def transform(
        self,
        rows: ArrayLike,
        language: str | None = None,
        *,
        space: str | None = None,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> scipy.sparse.csr_matrix | Matrix:
        """Codes new rows, or one vector, with the language's stored means, map and objective.

        A dense model, or space="dense", gives the mapped vectors.
        """
        array = as_array(rows, "the rows")
        given = as_matrix(array[None] if array.ndim == 1 else array, "the rows")
        return call("transform", progress, model=self._handle(), rows=given, language=language, space=space, threads=threads)

    def transform_texts(
        self,
        texts: Iterable[str],
        language: str | None = None,
        *,
        space: str | None = None,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> scipy.sparse.csr_matrix | Matrix:
        """Is transform for sentences, each taken as the mean of those of its words that have a vector."""
        given = pack_strings(texts, "texts")
        return call("transform", progress, model=self._handle(), texts=given, language=language, space=space, threads=threads)

    def save(self, path: File, *, force: bool = False) -> None:
        """Writes a model folder, whole or not at all. With force, it replaces a model that is there."""
        call("save", model=self._handle(), path=pack_path(path, "path"), force=force)

    def _ask(self, operation: str, texts: list[str], **options: Any) -> Any:
        for text in texts:
            if not isinstance(text, str):
                raise ArgumentError(f"the query must be a str, not {type(text).__name__}")
        return call(operation, model=self._handle(), texts=pack_strings(texts, "query"), **options)

    def _rank(self, operation: str, texts: list[str], **options: Any) -> list[tuple[Any, float]]:
        found = self._ask(operation, texts, **options)
        keys = found["keys"]
        return list(zip(keys if isinstance(keys, list) else keys.tolist(), found["scores"].tolist(), strict=True))

    def _handle(self) -> int:
        held: Held = vars(self).get("_held") or vars(self).setdefault("_held", Held())
        return held.handle(self._hold)

    def _hold(self, handle: int) -> object:
        """Lends the arrays to the library."""
        if not self.manifest:
            raise SparselexError("this Model has no manifest; get one from load_model, or from a method such as mamus")
        lent = {name: _lend(language) for name, language in self.items()}
        call("hold", handle=handle, manifest=self.manifest, languages=lent)
        return lent


def _lend(language: Language) -> dict[str, object]:
    lent: dict[str, object] = {"words": pack_strings(language.words, "the words")}
    for kind in ("vectors", "map", "contexts", "dictionary", "ngrams"):
        if (array := getattr(language, kind)) is not None:
            lent[kind] = as_matrix(array, f"the {kind}")
    if language.buckets is not None:
        lent["buckets"] = np.ascontiguousarray(language.buckets, np.int32)
    if (codes := language.codes) is not None:  # copied, as SciPy's own operations may rearrange them in place
        offsets, indices = codes.indptr.astype(np.intp), codes.indices.astype(np.int32)
        lent["codes"] = {"offsets": offsets, "indices": indices, "values": codes.data.astype(np.float32)}
    return lent
