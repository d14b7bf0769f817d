"""VecMap's unsupervised procedure in NumPy, written from Artetxe, Labaka and Agirre (2018), as a peer for alignment.py.

It is given every saving that leaves the procedure as published: one product a round serves both
directions, all is float32, and the last stage, which has no dropout, ends as soon as it stalls.
"""

import numpy as np
from harness import Rows
from numpy.typing import NDArray

Matches = tuple[NDArray[np.intp], NDArray[np.intp]]
NEIGHBORS, FIRST_KEEP, PATIENCE, LEAST_GAIN = 10, 0.1, 50, 1e-6


def unit(rows: Rows) -> Rows:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30), dtype=np.float32)


def standardized(rows: Rows) -> Rows:
    rows = unit(rows)
    return unit(rows - rows.mean(axis=0))


def profiles(rows: Rows) -> Rows:
    """The sorted rows of the square root of the similarity matrix."""
    u, s, _ = np.linalg.svd(rows, full_matrices=False)
    return standardized(np.sort((u * s) @ u.T, axis=1))


def handicap(cosines: Rows) -> Rows:
    return np.asarray(np.partition(cosines, -NEIGHBORS, axis=1)[:, -NEIGHBORS:].mean(axis=1) / 2)


def match(a: Rows, b: Rows, keep: float, rng: np.random.Generator) -> tuple[Matches, float]:
    """The best surviving match by CSLS in both directions, and the mean cosine of the nearest."""
    forward = a @ b.T
    backward = np.ascontiguousarray(forward.T)
    objective = float(forward.max(axis=1).mean() + backward.max(axis=1).mean()) / 2
    best = []
    for scores, theirs in ((forward, handicap(backward)), (backward, handicap(forward))):
        scores -= theirs
        if keep < 1:
            draws = rng.bit_generator.random_raw(scores.size // 4 + 1).view(np.uint16)[: scores.size]
            scores *= draws.reshape(scores.shape) < int(keep * 65536)
        best.append(scores.argmax(axis=1))
    return (np.r_[np.arange(len(a)), best[1]], np.r_[best[0], np.arange(len(b))]), objective


def power(rows: Rows, exponent: float) -> Rows:
    values, axes = np.linalg.eigh(rows.T @ rows)
    return np.asarray((axes * values**exponent) @ axes.T)


def reweighted(a: Rows, b: Rows) -> tuple[Rows, Rows]:
    """Each side's map: whiten, rotate, weight by the roots of the correlations, and undo the whitening."""
    u, s, vt = np.linalg.svd(power(a, -0.5) @ a.T @ b @ power(b, -0.5))
    first, second = (power(x, -0.5) @ (axes * np.sqrt(s)) @ axes.T @ power(x, 0.5) @ axes for x, axes in ((a, u), (b, vt.T)))
    return first, second


def align(x: Rows, z: Rows, words: int, seed: int) -> tuple[Rows, Rows]:
    """Returns both languages in one space, after self-learning on their first words."""
    x, z, rng = standardized(x), standardized(z), np.random.default_rng(seed)
    a, b = x[:words], z[:words]
    (i, j), _ = match(profiles(a), profiles(b), 1, rng)
    keep, best, stalled = FIRST_KEEP, -1.0, 0
    while True:
        u, _, vt = np.linalg.svd(a[i].T @ b[j])
        (i, j), objective = match(a @ (u @ vt), b, keep, rng)
        best, stalled = (objective, 0) if objective >= best + LEAST_GAIN else (best, stalled + 1)
        if stalled and keep == 1:
            break
        if stalled == PATIENCE:
            keep, best, stalled = min(1, 2 * keep), -1.0, 0
    map_x, map_z = reweighted(a[i], b[j])
    return x @ map_x, z @ map_z
