import numpy as np
import pytest


@pytest.fixture
def spams():
    return pytest.importorskip("spams", reason="pip install spams-bin to compare with SPAMS")


@pytest.fixture
def problem():
    """Unit rows, and unit atoms."""
    rng = np.random.default_rng(0)
    rows, atoms = (rng.normal(size=(n, 20)).astype(np.float32) for n in (600, 60))
    return rows / np.linalg.norm(rows, axis=1, keepdims=True), atoms / np.linalg.norm(atoms, axis=1, keepdims=True)


@pytest.fixture
def languages(problem):
    """Vectors and lexicons, in which es and de are rotations of en."""
    rng, rows = np.random.default_rng(1), problem[0]
    words = {name: [f"{name}{i}" for i in range(len(rows))] for name in ("en", "es", "de")}
    words["es"][-2:] = ["a\u2028b", "cut\udcc3"]
    vectors = {name: (words[name], rows @ np.linalg.qr(rng.normal(size=(20, 20)))[0]) for name in words}
    return vectors, {name: list(zip(words[name][:100], words["en"], strict=False)) for name in ("es", "de")}
