"""Build multilingual models from the same Bible text, and put each through every evaluation.

A cell is a mean over languages and seeds, ± the mean half-width of their 95% bootstrap intervals.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from statistics import mean
from typing import Any

from harness import Workbench, arguments, attempt, heading, listed, note, row

TARGETS = "es,da,it"
Results = list[dict[str, Any]]
# Each column's task, the key of its score, the key of its interval, and its decimals.
COLUMNS = {
    "P@1": ("translation", "p_at_1", "p_at_1_interval", 1),
    "English QVEC-CCA, held out": ("qvec", "qvec_cca_held_out", "interval", 2),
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
    return {
        "MUSE": ["align", *mapped, "--preprocess=unit,center,unit", "--refine=5"],
        "multiCCA": ["align", *mapped, "--preprocess=unit,center,unit", "--map=cca"],
        "multiCluster": ["multicluster", *linked, "--mono", texts / "{lang}.txt.gz", "--epochs=15"],
        "Self-learning": ["align", *mapped, "--self-learn"],
        "Trans-gram": transgram,
        "MultiSparse": ["multisparse", *mapped, "--lambda=0.25"],
        "MAMUS": ["mamus", *mapped],
        "MAMUS, `--preset aligned`": ["mamus", *mapped, "--preset=aligned"],
        "MAMUS, from Trans-gram": ["mamus", "--from", folder / "Trans-gram"],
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
        "qvec": run("qvec", f"--oracle=en={files}/qvec/supersenses.en.gz"),
        "men": run("similarity", "--pairs", files / "wordsim/en-men-tr-3k.txt.gz"),
        "ws353": run("similarity", "--pairs", files / "wordsim/en-it-mws353-test.txt.gz"),
        "classify": transfer("classify", "sib200/en.tsv.gz", "sib200/{}.tsv.gz", TARGETS),
        "nli": transfer("nli", "xnli/dev.en.tsv.gz", "xnli/test.{}.tsv.gz", "es"),
        "parse": transfer("parse", "ud/en_ewt-dev-test.conllu.gz", "ud/{}_pud-test.conllu.gz", "es,it"),
    }


def cell(seeds: list[dict[str, Results]], task: str, key: str, interval: str, decimals: int) -> str:
    results = [result for scores in seeds for result in scores[task]]
    width = mean(result[interval][1] - result[interval][0] for result in results) / 2
    return f"{mean(result[key] for result in results):.{decimals}f} ± {width:.{decimals}f}"


def measure(bench: Workbench, data: Path, methods: list[str], seed: int, epochs: int) -> dict[str, Future[dict[str, Results]]]:
    """Commands run side by side, each on one thread, which makes training repeatable."""
    folder, pool = bench.folder / str(seed), ThreadPoolExecutor(bench.info["threads"])
    folder.mkdir()

    def build(name: str, *command: object) -> Path:
        bench.run(*command, f"--seed={seed}", "--threads=1", "-o", folder / name)
        return folder / name

    def train(language: str) -> Path:
        return build(f"{language}.vec", "train", data / f"bible/{language}.txt.gz", f"--epochs={epochs}")

    def score(method: str) -> dict[str, Results]:
        command = recipes(folder, data)[method]
        if "--from" in command:
            scores["Trans-gram"].result()
        return evaluate(bench, data, build(method, *command))

    list(pool.map(train, ["en", *TARGETS.split(",")]))
    scores: dict[str, Future[dict[str, Results]]] = {}
    for method in methods:
        scores[method] = pool.submit(score, method)
    return scores


def main() -> None:
    parser = arguments(__doc__, needs_data=True)
    parser.add_argument("--seeds", type=listed(int), default=[1])
    args, bench = parser.parse_args(), Workbench()
    methods = list(recipes(Path(), Path()))[: 1 if args.quick else None]
    note(f"The text is the Bible's. Seeds: {', '.join(map(str, args.seeds))}.")
    runs = [measure(bench, args.data, methods, seed, 2 if args.quick else 15) for seed in args.seeds]
    heading("Method", *COLUMNS)
    for method in methods:
        with attempt(method):
            scores = [run[method].result() for run in runs]
            row([method, *(cell(scores, *column) for column in COLUMNS.values())])


if __name__ == "__main__":
    main()
