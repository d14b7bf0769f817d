"""Build eight multilingual models from the same Bible text, and put each through every evaluation.

A cell is a mean over languages, ± the mean half-width of their 95% bootstrap intervals.
"""

import argparse
from pathlib import Path
from statistics import mean
from typing import Any

from harness import Workbench, heading, row

TARGETS = "es,da,it"


def build(bench: Workbench, data: Path) -> dict[str, Path]:
    folder, texts = bench.folder, data / "bible"
    for language in ["en", *TARGETS.split(",")]:
        bench.run("train", texts / f"{language}.txt.gz", "--epochs=15", "-o", folder / f"{language}.vec")
    linked = ["--source=en", "--targets", TARGETS, "--lexicon", data / "lexicons/{lang}-en.train.txt.gz"]
    mapped = [*linked, "--vectors", folder / "{lang}.vec"]
    commands: dict[str, list[object]] = {
        "MAMUS": ["mamus", *mapped],
        "MAMUS, aligned preset": ["mamus", *mapped, "--preset=aligned"],
        "MultiSparse": ["multisparse", *mapped, "--lambda=0.25"],
        "Trans-gram": ["transgram", "--pivot=en", "--targets", TARGETS, "--parallel", texts / "{side}.txt.gz", "--dim=100"],
        "Trans-gram with codes": ["mamus", "--from", folder / "Trans-gram"],
        "MUSE": ["align", *mapped, "--preprocess=unit,center,unit", "--refine=5"],
        "multiCCA": ["align", *mapped, "--preprocess=unit,center,unit", "--map=cca"],
        "multiCluster": ["multicluster", *linked, "--mono", texts / "{lang}.txt.gz", "--epochs=15"],
    }
    for name, command in commands.items():
        bench.run(*command, "-o", folder / name)
    return {name: folder / name for name in commands}


def cell(results: list[dict[str, Any]], key: str, interval: str = "interval", decimals: int = 1) -> str:
    width = mean(result[interval][1] - result[interval][0] for result in results) / 2
    return f"{mean(result[key] for result in results):.{decimals}f} ± {width:.{decimals}f}"


def evaluate(bench: Workbench, data: Path, model: Path) -> list[str]:
    files = data / "eval"

    def run(task: str, *options: object) -> list[dict[str, Any]]:
        report = bench.run("eval", task, model, *options).report
        return list(report["files" if task == "similarity" else "languages"].values())

    def transfer(task: str, train: str, test: str, languages: str) -> str:
        tests = [f"--test={name}={files / test.format(name)}" for name in languages.split(",")]
        return cell(run(task, f"--train=en={files / train}", *tests), "score")

    qvec = run("qvec", "--oracle", files / "qvec/supersenses.{lang}.gz", "--languages=en,da,it")
    return [
        cell(run("translation", "--lexicon", data / "lexicons/{lang}-en.test.txt.gz"), "p_at_1", "p_at_1_interval"),
        "{:.2f} ({:.2f})".format(*(mean(result[key] for result in qvec) for key in ("qvec_cca", "qvec_cca_shuffled"))),
        cell(qvec, "qvec_cca_held_out", decimals=2),
        cell(run("similarity", "--pairs", files / "wordsim/en-men-tr-3k.txt.gz"), "spearman", decimals=2),
        cell(run("similarity", "--pairs", files / "wordsim/en-it-mws353-test.txt.gz"), "spearman", decimals=2),
        transfer("classify", "sib200/en.tsv.gz", "sib200/{}.tsv.gz", TARGETS),
        transfer("nli", "xnli/dev.en.tsv.gz", "xnli/test.{}.tsv.gz", "es"),
        transfer("parse", "ud/en_ewt-dev-test.conllu.gz", "ud/{}_pud-test.conllu.gz", "es,it"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with bible/, lexicons/ and eval/")
    bench, data = Workbench(), parser.parse_args().data
    models = build(bench, data)
    heading("Method", "P@1", "QVEC-CCA (shuffled)", "Held out", "MEN", "WS-353 en-it", "Topics", "NLI", "UAS")
    for name, model in models.items():
        row([name, *evaluate(bench, data, model)])


if __name__ == "__main__":
    main()
