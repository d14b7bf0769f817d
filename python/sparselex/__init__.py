"""Exact sparse coding, and multilingual word vectors. Rows are samples."""

from ._archetypes import Archetypes, find_archetypes
from ._build import align, learn_model, mamus
from ._dictionary import Dictionary, encode, learn_dictionary
from ._errors import SparselexError
from ._model import Language, Model
from ._stored import load_model, load_vectors
from ._training import train, transgram

__all__ = [
    "Archetypes",
    "Dictionary",
    "Language",
    "Model",
    "SparselexError",
    "align",
    "encode",
    "find_archetypes",
    "learn_dictionary",
    "learn_model",
    "load_model",
    "load_vectors",
    "mamus",
    "train",
    "transgram",
]
