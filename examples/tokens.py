"""Gives each token of a small transformer a code of 16 atoms. Needs huggingface_hub and safetensors, and downloads 90 MB."""

from types import ModuleType

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from timing import beside_spams

NONZEROS = 16

tensors = load_file(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "model.safetensors"))
tokens = tensors["embeddings.word_embeddings.weight"][2000:10_000]  # the most common words
signals = np.asfortranarray((tokens - tokens.mean(axis=0)).T, np.float64)


def decompose(spams: ModuleType) -> float:
    atoms = spams.trainDL(signals, K=512, mode=3, lambda1=NONZEROS, iter=30, batchsize=512, verbose=False, numThreads=1)
    codes = spams.omp(signals, atoms, L=NONZEROS, numThreads=1)
    return float(1 - np.sum((signals - atoms @ codes) ** 2) / np.sum(signals**2))


beside_spams(decompose, "variance explained")
