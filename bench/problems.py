"""Seeded problems from several fields. Signals and atoms are columns, as SPAMS takes them."""

import numpy as np
from harness import peer
from numpy.typing import NDArray

Columns = NDArray[np.float64]


def unit(columns: Columns) -> Columns:
    scaled: Columns = columns / np.maximum(np.linalg.norm(columns, axis=0), 1e-300)
    return scaled


def mixtures(rng: np.random.Generator, atoms: Columns, count: int, parts: int, noise: float) -> Columns:
    weights = np.zeros((atoms.shape[1], count))
    for column in weights.T:
        column[rng.choice(len(column), parts, replace=False)] = rng.dirichlet(np.ones(parts))
    return atoms @ weights + noise * rng.normal(size=(len(atoms), count))


def stains(count: int) -> tuple[Columns, Columns]:
    """Optical densities of pixels, over haematoxylin and eosin (Ruifrok and Johnston, 2001)."""
    rng, atoms = np.random.default_rng(1), unit(np.array([[0.65, 0.70, 0.29], [0.07, 0.99, 0.11]]).T)
    return atoms @ rng.gamma(1.0, 0.5, (2, count)) + 0.03 * rng.normal(size=(3, count)), atoms


def diffusion(count: int, seed: int = 1) -> tuple[Columns, Columns]:
    """100 diffusion MRI measurements, over 144 fibres of one direction and free water."""
    rng, scheme = np.random.default_rng(seed), np.random.default_rng(0)
    weighting = np.repeat([0.0, 0.7, 2.0], [10, 30, 60])
    along = (unit(scheme.normal(size=(3, 100))).T @ unit(rng.normal(size=(3, 1))))[:, 0] ** 2
    fibres = [
        inside * np.exp(-1.7 * weighting * (spread / 3 + (1 - spread) * along))
        + (1 - inside) * np.exp(-1.7 * weighting * (1 - inside + inside * (spread / 3 + (1 - spread) * along)))
        for inside in np.linspace(0.1, 0.99, 12)
        for spread in np.linspace(0.03, 0.9, 12)
    ]
    atoms = np.array([*fibres, np.exp(-3 * weighting)]).T
    return mixtures(rng, atoms, count, 3, 0.02), unit(atoms)


def spectra(count: int, noise: float) -> tuple[Columns, Columns]:
    """224 bands, over 60 families of four smooth spectra that are nearly alike."""
    rng, bands = np.random.default_rng(1), np.linspace(0, 1, 224)[:, None]

    def smooth() -> Columns:
        bumps: Columns = np.exp(-(((bands - rng.random(6)) / rng.uniform(0.03, 0.2, 6)) ** 2)) @ rng.random(6)
        return bumps

    families = [0.2 + smooth() for _ in range(60)]
    atoms = unit(np.array([family + 0.03 * smooth() for family in families for _ in range(4)]).T)
    return mixtures(rng, atoms, count, 4, noise), atoms


def recovery(count: int) -> tuple[Columns, Columns]:
    """Signals that are made of 8 of 256 Gaussian atoms."""
    rng = np.random.default_rng(1)
    atoms = unit(rng.normal(size=(64, 256)))
    return mixtures(rng, atoms, count, 8, 0.0), atoms


def patches(count: int) -> tuple[Columns, Columns]:
    """Centred 8×8 patches of scikit-learn's photograph of China, over 256 others."""
    rng, grey = np.random.default_rng(1), peer("sklearn.datasets").load_sample_image("china.jpg").mean(axis=2)
    corners = rng.integers(0, np.array(grey.shape) - 8, (count + 256, 2))
    cut = np.array([grey[y : y + 8, x : x + 8].ravel() for y, x in corners]).T
    cut = unit(cut - cut.mean(axis=0))
    return cut[:, 256:], cut[:, :256]


def embeddings(count: int) -> tuple[Columns, Columns]:
    """384 dimensions with a falling spectrum, over 2,048 atoms of the same kind."""
    drawn = unit(np.random.default_rng(1).normal(size=(384, count + 2048)) / np.arange(1, 385)[:, None] ** 0.3)
    return drawn[:, 2048:], drawn[:, :2048]
