"""Exact sparse coding, and multilingual word vectors. Rows are samples, and all arithmetic is float32."""

from ._arrays import encode, learn_dictionary, load_vectors
from ._build import mamus, transgram
from ._model import Language, Model, load_model
from ._native import SparselexError

__all__ = [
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
