"""Loads the Go library, once in each process, and has it keep things for Python's objects."""

import ctypes
import itertools
import os
import sys
import weakref
from collections.abc import Callable
from pathlib import Path

BIN = Path(__file__).with_name("_bin")
_FILE = BIN / "libsparselex.so"
# cmd/libsparselex/python.c's struct python
_NEEDED = "PyEval_SaveThread", "PyEval_RestoreThread", "PyObject_CallFunction", "PyLong_FromSsize_t", "Py_DecRef"
_loaded: dict[int, ctypes.PyDLL] = {}  # by this process and those that it was forked from
_handles = itertools.count(1)


def library() -> ctypes.PyDLL:
    """Its functions release the GIL themselves."""
    try:
        return _loaded[os.getpid()]
    except KeyError:
        is_forked = not _loaded.keys() <= {os.getpid()}
        return _loaded.setdefault(os.getpid(), _load(_copy() if is_forked else str(_FILE)))


def _copy() -> str:
    """Go's runtime has no threads after a fork, so a child starts another, from a file that the loader takes to be new."""
    if sys.platform != "linux":
        raise RuntimeError("sparselex was in use before this process was forked; use multiprocessing.get_context('spawn')")
    with open(os.memfd_create(_FILE.name), "wb", closefd=False) as file:
        file.write(_FILE.read_bytes())
        return f"/proc/self/fd/{'./' * len(_loaded)}{file.fileno()}"  # the loader knows a file by its name, too


def _load(path: str) -> ctypes.PyDLL:
    if sys.platform != "win32":
        import resource

        open_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    loaded, text, anything = ctypes.PyDLL(path), ctypes.c_char_p, ctypes.py_object
    loaded.sparselex_call.argtypes, loaded.sparselex_call.restype = [text, anything], anything
    loaded.sparselex_encode.argtypes, loaded.sparselex_encode.restype = [text, text, anything], anything
    loaded.sparselex_release.argtypes = [ctypes.c_int64]
    functions = (ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p) for name in _NEEDED)
    loaded.sparselex_connect((ctypes.c_void_p * len(_NEEDED))(*functions))
    if sys.platform != "win32":
        resource.setrlimit(resource.RLIMIT_NOFILE, open_files)  # Go's runtime has raised it
    return loaded


def _release(loaded: ctypes.PyDLL, handle: int) -> None:
    if _loaded.get(os.getpid()) is loaded:
        loaded.sparselex_release(handle)


class Held:
    """Something that the library keeps for as long as this lives. Each process has its own."""

    def __init__(self) -> None:
        self._made: list[tuple[ctypes.PyDLL, int, object]] = []

    def handle(self, make: Callable[[int], object]) -> int:
        """Calls make with a new handle, if it must. What that returns is kept too, as the library may go on reading it."""
        loaded = library()
        if not self._made or self._made[-1][0] is not loaded:
            handle = next(_handles)
            weakref.finalize(self, _release, loaded, handle)
            self._made.append((loaded, handle, make(handle)))
        return self._made[-1][1]
