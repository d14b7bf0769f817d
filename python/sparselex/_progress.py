"""Progress bars."""

from typing import Any


class Bars:
    """Shows one stage at a time: always if wanted is True, and if it is None, in a terminal or a notebook."""

    def __init__(self, wanted: bool | None) -> None:
        self._wanted = wanted
        self._bar: Any = None
        self._label = ""

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def show(self, label: str, done: int, total: int, is_last: bool) -> None:
        """A job that is over before its first news gets a bar only if one was asked for."""
        if not self._wanted and (self._wanted is not None or is_last):
            return
        if label != self._label:
            from tqdm.auto import tqdm  # slow to import, and most calls are over before they need it

            self.close()
            layout, hidden = "{l_bar}{bar}| {elapsed}<{remaining}", False if self._wanted else None
            self._bar = tqdm(desc=label, total=total, leave=False, bar_format=layout, disable=hidden)
            self._label = label
        self._bar.update(done - self._bar.n)
