"""Denoises a photograph by coding its 8×8 patches down to the noise, after Elad and Aharon (2006). Needs scikit-image."""

from types import ModuleType

import numpy as np
from skimage import data
from timing import beside_spams

SIDE, NOISE = 8, 0.1
ERROR = (1.15 * NOISE * SIDE) ** 2

clean = data.camera()[64:320, 128:384] / 255
noisy = np.asfortranarray(clean + NOISE * np.random.default_rng(0).normal(size=clean.shape))


def denoise(spams: ModuleType) -> float:
    patches = spams.im2col_sliding(noisy, SIDE, SIDE)
    means = patches.mean(axis=0)
    patches -= means
    atoms = spams.trainDL(patches, K=256, mode=4, lambda1=ERROR, iter=50, batchsize=512, verbose=False, numThreads=1)
    rebuilt = atoms @ spams.omp(patches, atoms, eps=ERROR, numThreads=1) + means

    sums, counts = np.zeros_like(clean), np.zeros_like(clean)
    height, width = np.array(clean.shape) - SIDE + 1
    for place, values in enumerate(rebuilt):
        left, top = divmod(place, SIDE)
        sums[top : top + height, left : left + width] += values.reshape(width, height).T
        counts[top : top + height, left : left + width] += 1
    return float(-10 * np.log10(np.mean((sums / counts - clean) ** 2)))


beside_spams(denoise, "PSNR")
