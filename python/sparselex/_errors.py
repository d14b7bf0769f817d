"""The package's exceptions and warnings."""

import re
import sys
import warnings
from types import FrameType


class SparselexError(ValueError):
    """Input or options that sparselex refuses. The message has the remedy."""


class ArgumentError(SparselexError, TypeError):
    """An argument of the wrong type, an unknown keyword, or keywords that do not go together."""


class UnknownWordError(SparselexError, KeyError):
    """A word that the model lacks."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would quote it


_PYTHONS_WORDS = (
    (r"; see --help", ""),
    (r"unknown flag", "unexpected keyword"),
    (r"expected a valid \d+ bit int but got", "expected an int, not"),
    (r"expected a valid \d+ bit uint but got", "expected an int that is not negative, not"),
    (r"expected a float but got (.*?)(?: \(string\))?$", r"expected a number, not \1"),
    (r"bool value must be .* but got", "expected True or False, not"),
    (r"--lambda\b(?!-)", "--lambda1"),
    (r"--lexicon\b(?!-)", "--lexicons"),
)


def exception(kind: str, message: str) -> Exception:
    """Turns one of the bridge's errors into Python's. In that of a wrong call, flags become keywords."""
    if kind != "call":
        return {"missing": FileNotFoundError, "word": UnknownWordError}.get(kind, SparselexError)(message)
    for pattern, words in _PYTHONS_WORDS:
        message = re.sub(pattern, words, message)
    return ArgumentError(re.sub(r"(?<![\w-])--([a-z][\w-]*)", lambda flag: flag[1].replace("-", "_"), message))


def warn(message: str) -> None:
    """Blames the first caller outside the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
