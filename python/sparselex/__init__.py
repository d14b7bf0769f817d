"""Exact sparse coding, and multilingual word vectors. Rows are samples."""

from ._arrays import learn_dictionary, load_vectors
from ._build import mamus, transgram
from ._dictionary import Dictionary, encode
from ._model import Language, Model, load_model
from ._native import SparselexError

__all__ = [
    "Dictionary",
    "Language",
    "Model",
    "SparselexError",
    "encode",
    "learn_dictionary",
    "load_model",
    "load_vectors",
    "mamus",
    "transgram",
]
