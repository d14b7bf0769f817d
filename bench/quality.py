"""Build multilingual models from the same Bible text, and put each through every evaluation.

A cell is a mean over languages and seeds, ± the mean half-width of their 95% bootstrap intervals.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from harness import Workbench, heading, listed, row

TARGETS = "es,da,it"
Results = list[dict[str, Any]]
# Each column's task, the key of its score, the key of its interval, and its decimals.
COLUMNS = {
    "P@1": ("translation", "p_at_1", "p_at_1_interval", 1),
    "Held out": ("qvec", "qvec_cca_held_out", "interval", 2),
    "MEN": ("men", "spearman", "interval", 2),
    "WS-353 en-it": ("ws353", "spearman", "interval", 2),
    "Topics": ("classify", "score", "interval", 1),
    "NLI": ("nli", "score", "interval", 1),
    "UAS": ("parse", "score", "interval", 1),
}


def recipes(folder: Path, data: Path) -> dict[str, list[object]]:
    """The command of each method. Its vectors, and a model that it names after --from, are in folder."""
    texts = data / "bible"
    linked = ["--source=en", "--targets", TARGETS, "--lexicon", data / "lexicons/{lang}-en.train.txt.gz"]
    mapped = [*linked, "--vectors", folder / "{lang}.vec"]
    transgram = ["transgram", "--pivot=en", "--targets", TARGETS, "--parallel", texts / "{side}.txt.gz", "--dim=100"]
    recoded = ["mamus", "--from", folder / "Trans-gram preset", "--preset=aligned"]
    return {
        "MAMUS": ["mamus", *mapped],
        "MAMUS preset without a blend": ["mamus", *mapped, "--preset=aligned", "--blend=0"],
        "MAMUS preset": ["mamus", *mapped, "--preset=aligned"],
        "MultiSparse": ["multisparse", *mapped, "--lambda=0.25"],
        "Trans-gram": [*transgram, "--preset=paper"],
        "Trans-gram with codes": ["mamus", "--from", folder / "Trans-gram"],
        "Trans-gram preset": [*transgram, "--preset=aligned"],
        "Trans-gram preset with the preset's codes": recoded,
        "Trans-gram preset with blended codes": [*recoded, "--blend=0.5"],
        "MUSE": ["align", *mapped, "--preprocess=unit,center,unit", "--refine=5"],
        "Self-learning": ["align", *mapped, "--self-learn"],
        "Self-learning with a whitened map": ["align", *mapped, "--self-learn", "--map=whitened"],
        "multiCCA": ["align", *mapped, "--preprocess=unit,center,unit", "--map=cca"],
        "multiCluster": ["multicluster", *linked, "--mono", texts / "{lang}.txt.gz", "--epochs=15"],
    }


def evaluate(bench: Workbench, data: Path, model: Path) -> dict[str, Results]:
    files = data / "eval"

    def run(task: str, *options: object) -> Results:
        report = bench.run("eval", task, model, *options, "--threads=1").report
        return list(report["files" if task == "similarity" else "languages"].values())

    def transfer(task: str, train: str, test: str, languages: str) -> Results:
        tests = [f"--test={name}={files / test.format(name)}" for name in languages.split(",")]
        return run(task, f"--train=en={files / train}", *tests)

    return {
        "translation": run("translation", "--lexicon", data / "lexicons/{lang}-en.test.txt.gz"),
        # One language at a time, as pooling them would double the cost.
        "qvec": [run("qvec", f"--oracle={name}={files}/qvec/supersenses.{name}.gz")[0] for name in ("en", "da", "it")],
        "men": run("similarity", "--pairs", files / "wordsim/en-men-tr-3k.txt.gz"),
        "ws353": run("similarity", "--pairs", files / "wordsim/en-it-mws353-test.txt.gz"),
        "classify": transfer("classify", "sib200/en.tsv.gz", "sib200/{}.tsv.gz", TARGETS),
        "nli": transfer("nli", "xnli/dev.en.tsv.gz", "xnli/test.{}.tsv.gz", "es"),
        "parse": transfer("parse", "ud/en_ewt-dev-test.conllu.gz", "ud/{}_pud-test.conllu.gz", "es,it"),
    }


def cell(results: Results, key: str, interval: str, decimals: int) -> str:
    width = mean(result[interval][1] - result[interval][0] for result in results) / 2
    return f"{mean(result[key] for result in results):.{decimals}f} ± {width:.{decimals}f}"


def measure(bench: Workbench, data: Path, folder: Path, method: str, seed: int) -> dict[str, Results]:
    """Build and evaluate one model, unless folder has its results. One thread makes training repeatable."""
    common, saved = [f"--seed={seed}", "--threads=1"], folder / f"{method}.json"
    if not saved.exists():
        folder.mkdir(parents=True, exist_ok=True)
        for language in ["en", *TARGETS.split(",")]:
            if not (folder / f"{language}.vec").exists():
                bench.run("train", data / f"bible/{language}.txt.gz", "--epochs=15", *common, "-o", folder / f"{language}.vec")
        bench.run(*recipes(folder, data)[method], *common, "--force", "-o", folder / method)
        saved.write_text(json.dumps(evaluate(bench, data, folder / method)))
    return dict(json.loads(saved.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder with bible/, lexicons/ and eval/")
    parser.add_argument("--seeds", type=listed(int), default=[1, 2, 3])
    parser.add_argument("--methods", type=listed(str), default=list(recipes(Path(), Path())), help="the rows to measure")
    parser.add_argument("--keep", type=Path, help="a folder for the models and results, which a later run takes up")
    arguments, bench = parser.parse_args(), Workbench()
    first, *others = COLUMNS
    heading("Method", first, "QVEC-CCA (shuffled)", *others)
    for method in arguments.methods:
        results: dict[str, Results] = defaultdict(list)
        for seed in arguments.seeds:
            for task, found in measure(bench, arguments.data, (arguments.keep or bench.folder) / str(seed), method, seed).items():
                results[task] += found
        cells = [cell(results[task], key, interval, decimals) for task, key, interval, decimals in COLUMNS.values()]
        plain, shuffled = (mean(result[key] for result in results["qvec"]) for key in ("qvec_cca", "qvec_cca_shuffled"))
        row([method, cells[0], f"{plain:.2f} ({shuffled:.2f})", *cells[1:]])


if __name__ == "__main__":
    main()
