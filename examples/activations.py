"""From a transformer's activations to a report on their atoms: python activations.py TEXT FOLDER

Runs GPT-2 (OpenAI, MIT licence) over an English text. Needs huggingface_hub, safetensors and tokenizers 1,
and downloads 550 MB.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Array = NDArray[np.float32]
MODEL, BLOCKS, HEADS, CONTEXT, SHARD = "openai-community/gpt2", 4, 12, 64, 4096


def residual_stream(weights: dict[str, Array], ids: NDArray[np.int64]) -> Array:
    """A row for each token of some contexts, after the first blocks."""

    def project(x: Array, name: str) -> Array:
        return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def normalise(x: Array, name: str) -> Array:
        standard: Array = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-5)
        standard *= weights[f"{name}.weight"]
        standard += weights[f"{name}.bias"]
        return standard

    stream = np.concatenate(weights["wte.weight"][ids] + weights["wpe.weight"][:CONTEXT])
    for block in range(BLOCKS):
        parts = np.split(project(normalise(stream, f"h.{block}.ln_1"), f"h.{block}.attn.c_attn"), 3, axis=1)
        queries, keys, values = (part.reshape(len(ids), CONTEXT, HEADS, -1).swapaxes(1, 2) for part in parts)
        scores = np.where(np.tri(CONTEXT, dtype=bool), queries @ keys.swapaxes(2, 3) / keys.shape[3] ** 0.5, -np.inf)
        attention = np.exp(scores - scores.max(axis=3, keepdims=True))
        mixed = attention @ values / attention.sum(axis=3, keepdims=True)
        stream += project(mixed.swapaxes(1, 2).reshape(stream.shape), f"h.{block}.attn.c_proj")
        hidden = project(normalise(stream, f"h.{block}.ln_2"), f"h.{block}.mlp.c_fc")
        gate = 1 + np.tanh((2 / np.pi) ** 0.5 * hidden * (1 + 0.044715 * hidden**2))
        stream += project(hidden * gate / 2, f"h.{block}.mlp.c_proj")
    return stream


def shards(text: str) -> Iterator[tuple[list[str], Array]]:
    """Tokens and their activations. A context's first token is left out: its row is 40 times as long, whatever the token."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    weights, ids = load_file(hf_hub_download(MODEL, "model.safetensors")), tokenizer.encode(" ".join(text.split())).ids
    contexts = np.reshape(ids[: len(ids) - len(ids) % CONTEXT], (-1, CONTEXT))
    for first in range(0, len(contexts), SHARD // CONTEXT):
        some = contexts[first : first + SHARD // CONTEXT]
        tokens = [tokenizer.decode([token]).strip() or "_" for token in some[:, 1:].flat]
        yield tokens, np.delete(residual_stream(weights, some), np.s_[::CONTEXT], axis=0)


def sparselex(*arguments: object) -> None:
    subprocess.run(["sparselex", *map(str, arguments)], check=True)


def main(text: Path, folder: Path) -> None:
    folder.mkdir()
    paths, count = [], 0
    for number, (tokens, rows) in enumerate(shards(text.read_text(encoding="utf-8"))):
        paths.append(folder / f"shard-{number}.npy")
        np.save(paths[-1], rows)
        paths[-1].with_suffix(".words.txt").write_text("\n".join(tokens) + "\n", encoding="utf-8")
        count += len(rows)
    atoms, model = min(count // 16, 16_384), folder / "model"
    sparselex("learn", *paths, f"--atoms={atoms}", "--nonzeros=32", "--preprocess=center", "--keep-rows=100000", "--model", model)
    sparselex("report", model, "-o", folder / "report.html")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
