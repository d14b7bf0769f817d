"""Runs the manual's command lines in a shell, and its Python. A made-up sample stands in for the files that they name."""

import gzip
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import dask.array
import numpy as np
import pytest
from sparselex._command import COMMAND

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path.read_text() for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
NAMED = {"en": ["king", "man", "woman"], "es": ["rey", "hombre", "mujer"]}
LANGUAGES = "en", "es", "da", "de", "fr", "it", "pt", "fi"
WORDS = {name: [*NAMED.get(name, []), *(f"{name}{i}" for i in range(300))][:300] for name in LANGUAGES}


def command_lines():
    """Those of the blocks, and those in the text that write an output and leave nothing out."""
    text = "\n".join(PAGES.values()).replace("\\\n", " ")
    blocks = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    lines = re.findall(r"(?m)^sparselex .*", blocks) + re.findall(r"`(sparselex [^`…]* -o [^`…]*)`", text)
    return sorted({" ".join(line.partition(" # ")[0].split()) for line in lines})


def write_sample(folder):
    """Word i of each language translates word i of the others, and has the same vector."""

    def write(names, lines):
        for name in names.split():
            (folder / name).write_text("".join(f"{line}\n" for line in lines))

    def save(names, array):
        for name in names.split():
            np.save(folder / name, array)

    rng, english = np.random.default_rng(0), WORDS["en"]
    rows = rng.normal(size=(300, 48)).astype(np.float32) / 7
    sentences = rng.integers(30, size=(1500, 6)) + 30 * rng.integers(10, size=(1500, 1))
    texts = {name: [" ".join(words[i] for i in line) for line in sentences] for name, words in WORDS.items()}
    for name, words in WORDS.items():
        vectors = [" ".join([word, *map(str, row)]) for word, row in zip(words, rows, strict=True)]
        write(f"wiki.{name}.vec {name}.vec new-{name}.vec" + " new.vec" * (name == "es"), vectors)
        pairs = [f"{word} {translation}" for word, translation in zip(words, english, strict=True)]
        write(f"{name}-en.txt {name}-en.0-5000.txt", pairs[:250])
        write(f"{name}-en.test.txt {name}-en.5000-6500.txt", pairs[250:])
        write(f"europarl.{name} europarl-v7.{name}-en.{name} text.{name}", texts[name])
        write(f"europarl-v7.{name}-en.en", texts["en"])
        write(f"{name}.words.txt", words)
        save(name, rows)
        write(f"supersenses.{name}", [f"{word}\t{json.dumps({'abc'[i % 3]: 1})}" for i, word in enumerate(words)])
        write(f"{name}.train.tsv {name}.test.tsv sib.{name}.tsv", [f"{'ab'[i % 2]}\t{texts[name][i]}" for i in range(300)])
        save(f"sib.{name}", rows)
        trees = [f"1\t{words[i]}\t_\tX\t_\t_\t0\tdep\t_\t_\n2\t{words[i + 1]}\t_\tX\t_\t_\t1\tdep\t_\t_\n" for i in range(40)]
        write(f"{name}_ewt-ud-train.conllu {name}_pud-ud-test.conllu", trees)
    for names, name in ("multinli_1.0_train.txt dev.en.tsv test.en.tsv", "en"), ("xnli.test.tsv", "de"):
        labels = "entailment", "neutral", "contradiction"
        write(names, [f"{labels[i % 3]}\t{texts[name][i]}\t{texts[name][i + 1]}" for i in range(150)])
    for names, left, right in ("simlex-999.txt", "en", "en"), ("en-de.txt", "en", "de"), ("ratings.txt", "es", "es"):
        write(names, [f"{WORDS[left][i]}\t{WORDS[right][i + 1]}\t{i % 10}" for i in range(40)])
    write("pt-en.tsv", map("\t".join, zip(texts["pt"], texts["en"], strict=True)))
    write("text.txt sentences.txt", texts["en"][:300])
    (folder / "wiki.fi.txt.gz").write_bytes(gzip.compress((folder / "text.fi").read_bytes()))
    save("rows shard-0 shard-1 sentences images dev.en test.en", rows)
    save("D concepts", rows[:100])
    save("groups", np.arange(100) // 4)
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"vocab": {word: i for i, word in enumerate(english)}}}))
    tensors = {
        name: {"dtype": "F32", "shape": rows.shape, "data_offsets": [i * rows.nbytes, (i + 1) * rows.nbytes]}
        for i, name in enumerate(["embeddings.word_embeddings.weight", "shared.weight"])
    }
    header = json.dumps(tensors).encode()
    (folder / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + 2 * rows.tobytes())


def run(line, folder):
    path = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", line], cwd=folder, env=os.environ | {"PATH": path}, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    write_sample(folder)
    languages = "--source en --targets es,da,de --vectors '{lang}.vec' --lexicon '{lang}-en.txt'"
    run(f"sparselex mamus {languages} --atoms 100 -o model && sparselex align {languages} -o dense", folder)
    run("sparselex eval translation model --lexicon '{lang}-en.test.txt' --json > translation.json", folder)
    run("sparselex learn rows.npy --atoms 100 --model tokens", folder)
    return folder


def test_the_command_lines_are_found():
    assert len(command_lines()) >= 45


@pytest.mark.parametrize("line", command_lines())
def test_a_command_line_runs(line, sample, tmp_path):
    written = re.findall(r"(?: -o|^sparselex learn .* --model) (model|dense|tokens)(?= |$)", line)
    shutil.copytree(sample, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(*written))
    run(re.sub(r"--atoms \d{4,}", "--atoms 200", line), tmp_path)  # the sample has only 300 rows
    assert all((tmp_path / name).exists() for name in written + re.findall(r" -o (\w\S*)", line))


@pytest.mark.filterwarnings("ignore")
def test_the_python_runs(sample, tmp_path, monkeypatch):
    shutil.copytree(sample, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("model"))
    monkeypatch.chdir(tmp_path)
    rows = np.load("rows.npy")
    names = {"np": np, "Path": Path, "new_rows": rows, "dask_rows": dask.array.from_array(rows)}
    names |= {"embed": lambda texts: rows[: len(texts)], "X": rows, "Y": np.sign(rows[:, :2]), "W0": np.zeros((48, 2))}
    for page in sorted(PAGES, key=lambda page: page != "python.md"):  # the others go on from that one
        for block in re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL):
            exec(block.replace("/shared/model", "shared"), names)
    assert names["model"].translate("es:rey")[0][0] == "king"
