"""Separates the two stains of a tissue image, after Vahadane et al. (2016). Needs scikit-image."""

from types import ModuleType

import numpy as np
from skimage import data
from timing import beside_spams

pixels = data.immunohistochemistry().reshape(-1, 3)
density = np.asfortranarray(-np.log(np.maximum(pixels, 1) / 255).T)
tissue = np.asfortranarray(density[:, density.sum(axis=0) > 0.5])


def separate(spams: ModuleType) -> float:
    stains = spams.trainDL(
        tissue, K=2, lambda1=0.1, posAlpha=True, posD=True, iter=200, batchsize=512, verbose=False, numThreads=1
    )
    amounts = spams.lasso(density, D=stains, lambda1=0.01, pos=True, numThreads=1)
    return float(np.linalg.norm(density - stains @ amounts) / np.linalg.norm(density))


beside_spams(separate, "relative error")
