"""The package's exceptions and warnings."""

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


# By the kinds of the bridge's errors.
EXCEPTIONS = {"": SparselexError, "call": ArgumentError, "missing": FileNotFoundError, "word": UnknownWordError}


def warn(message: str) -> None:
    """Blames the first caller outside the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
