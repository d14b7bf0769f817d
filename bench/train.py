"""Time `train` against the skip-gram of gensim and of fastText, and with --data, compare the vectors."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median

from harness import Workbench, arguments, attempt, figure, heading, headline, install, median_ratio, note, peer, ratio, row, timed
from inputs import parallel_text
from workers import Worker

EPOCHS = 5
BUCKETS = 200_000  # ample for this text; fastText would spend seconds on filling its usual 2,000,000
PARTNERS = "es,it,da"
Trainer = Callable[[Path, Path, int, int], float]  # from the text, the output, the threads and a seed to words a second


def run_gensim(text: Path, output: Path, threads: int, seed: int) -> float:
    """Train with sparselex's defaults, and return the words a second."""
    settings = {"vector_size": 100, "sg": 1, "window": 5, "negative": 5, "min_count": 5, "sample": 1e-3}
    model = peer("gensim.models").Word2Vec(workers=threads, seed=seed, **settings)
    model.build_vocab(corpus_file=str(text))
    seconds, _ = timed(partial(model.train, corpus_file=str(text), total_words=model.corpus_total_words, epochs=EPOCHS))
    model.wv.save_word2vec_format(output)
    return float(EPOCHS * model.corpus_total_words / seconds)


def train_fasttext(text: Path, output: Path, threads: int, seed: int, subwords: bool) -> float:
    settings = {"dim": 100, "ws": 5, "neg": 5, "minCount": 5, "t": 1e-3, "lr": 0.025, "epoch": EPOCHS}  # it takes no seed
    ngrams = {"minn": 3, "maxn": 6, "bucket": BUCKETS} if subwords else {"minn": 0, "maxn": 0, "bucket": 0}
    seconds, model = timed(
        partial(peer("fasttext").train_unsupervised, str(text), thread=threads, verbose=0, **settings, **ngrams)
    )
    output.write_text("".join(f"{word} {' '.join(map(str, model[word]))}\n" for word in model.words), encoding="utf-8")
    return EPOCHS * len(text.read_bytes().split()) / seconds


def run_fasttext(*given: object, subwords: bool = False) -> float:
    """On under ten threads it leaves part of its matrix unset, and stale memory there gives NaN. Fresh pages hold zeros."""
    install("fasttext")
    return Worker(MALLOC_MMAP_THRESHOLD_="65536")(train_fasttext, *given, subwords)


def run_ours(bench: Workbench, level: str, flags: list[str], text: Path, output: Path, threads: int, seed: int) -> float:
    run = bench.run("train", text, "-o", output, "--threads", threads, "--seed", seed, *flags, kernels=level)
    return float(EPOCHS * run.report["tokens"] / run.seconds)


def precision(bench: Workbench, data: Path, english: Path) -> float:
    """The mean P@1 into these English vectors, fitted on either lexicon and tested on the other."""
    model, lexicons = bench.folder / "model", [data / f"lexicons/{{lang}}-en.{part}.txt.gz" for part in ("train", "test")]
    inputs = ["--source=en", "--targets", PARTNERS, "--vectors", data / "vectors/bible.{lang}.vec.gz", f"--vectors=en={english}"]
    scores = []
    for fitted, tested in lexicons, lexicons[::-1]:
        bench.run("align", *inputs, "--lexicon", fitted, "-o", model, "--force", "--threads=1")
        report = bench.run("eval", "translation", model, "--lexicon", tested, "--threads=1").report
        scores += [figures["p_at_1"] for figures in report["languages"].values()]
    return float(mean(scores))


def main() -> None:
    args, bench = arguments(__doc__).parse_args(), Workbench()
    name, lines, _ = parallel_text(args.data, 3000 if args.quick else 31_102)
    text, threads = bench.folder / "text", min(bench.info["threads"], 4)
    text.write_text(re.sub(r"[^\w\n]+", " ", "\n".join(lines).lower()), encoding="utf-8")
    note(
        f"Skip-gram on {name}, at 100 dimensions and equal settings, on {threads} threads. sparselex is timed as a whole "
        "process, gensim for its `train` call on a `corpus_file`, and fastText for its `train_unsupervised`. "
        f"Subwords get {BUCKETS:,} buckets."
        + f" P@1 is by Procrustes from ready vectors of {PARTNERS.replace(',', ', ')}."
        * bool(args.data)
    )
    quality = ["Its P@1", "Our P@1"] * bool(args.data)
    heading("Peer", "Its words/s", "Ours", "Ratio", *["Held to AVX2"] * (len(bench.levels) - 1), *quality)
    rivals: list[tuple[str, Trainer, list[str]]] = [
        ("gensim", run_gensim, []),
        ("fastText", run_fasttext, []),
        ("fastText, with subwords", partial(run_fasttext, subwords=True), ["--subwords", f"--buckets={BUCKETS}"]),
    ]
    for rival, theirs, flags in rivals:
        with attempt(rival):
            trainers: list[Trainer] = [theirs, *(partial(run_ours, bench, level, flags) for level in bench.levels)]
            outputs = [bench.folder / f"{i}.vec" for i in range(len(trainers))]
            seeds = range(1, 2 if args.quick else 3)
            rounds = [
                [train(text, output, threads, seed) for train, output in zip(trainers, outputs, strict=True)] for seed in seeds
            ]
            slow, *fast = zip(*rounds, strict=True)
            speeds = [f"{figure(median(rates) / 1000)}k" for rates in (slow, fast[0])]
            scores = [f"{precision(bench, args.data, output):.1f}" for output in outputs[:2] if args.data]
            row([rival, *speeds, *(median_ratio(rates, slow) for rates in fast), *scores])
            if rival == "gensim":
                headline("Skip-gram", rival, ratio(fast[0], slow))


if __name__ == "__main__":
    main()
