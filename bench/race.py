"""Race MAMUS against MultiSparse and BiSparse at equal sparsity, on 2, 4 and 27 languages."""

from statistics import mean
from typing import Any

import inputs
from harness import Workbench, arguments, attempt, figure, heading, headline, note, row

NAMES = {"mamus": "MAMUS", "multisparse": "MultiSparse", "bisparse": "BiSparse"}
WORDS = 4000


def describe(count: int, method: dict[str, Any]) -> list[object]:
    scores = [language["translation"]["p_at_1"] for language in method["languages"] if "translation" in language]
    error = mean(language["relative_error"] for language in method["languages"])
    ratios = [f"{figure(method[key])}×" if method["matched"] else "unmatched" for key in ("ratio", "ratio_within")]
    times = [figure(method["seconds"]), ratios[0], figure(method["seconds_within"]), ratios[1]]
    quality = [f"{method['nonzeros']:.1f}", f"{error:.2f}", *([f"{mean(scores):.1f}"] if scores else [])]
    return [NAMES[method["method"]], count, *times, f"{method['peak_bytes'] / 1e6:.0f}", *quality]


def main() -> None:
    args, bench = arguments(__doc__).parse_args(), Workbench()
    folder, names = bench.folder, [f"l{number}" for number in range(27)]
    if args.data:
        note("The vectors are the Bible's: English, and Spanish, Danish and Italian, which are repeated to make 27 languages.")
        for name, real in zip(names, ["en", *9 * ["es", "da", "it"]], strict=False):
            (folder / f"{name}.gz").symlink_to(args.data.resolve() / f"vectors/bible.{real}.vec.gz")
            for part in ("train", "test"):
                (folder / f"{name}.{part}").symlink_to(args.data.resolve() / f"lexicons/{real}-en.{part}.txt.gz")
    else:
        note(f"The languages are generated, with {WORDS:,} words each.")
        inputs.write_languages(folder, names, WORDS, pairs=800)
    files = ["--vectors", folder / f"{{lang}}.{'gz' if args.data else 'npy'}", "--lexicon", folder / "{lang}.train"]
    files += ["--test", folder / "{lang}.test"] * bool(args.data)
    files += ["--atoms=100", "--max-words=1000", "--batches=10", "--iterations=5"] * args.quick
    times = ["Seconds", "× MAMUS", "Seconds to within 1%", "× MAMUS, to within 1%"]
    heading("Method", "Languages", *times, "Peak, MB", "Non-zeros", "Relative error", *["P@1"] * bool(args.data))
    # BiSparse's pairs are independent, and 26 of them would take minutes.
    for count, flag in {2: "--within=1", 4: "--plot=race.svg", 27: "--methods=mamus,multisparse"}.items():
        with attempt(f"{count} languages"):
            methods = bench.run("compare", "--source=l0", "--targets", ",".join(names[1:count]), *files, flag).report["methods"]
            for method in methods:
                row(describe(count, method))
            if count == 4:
                pairs = methods[2]
            elif count == 27:
                if methods[1]["matched"]:
                    headline("MAMUS, 27 languages", "our MultiSparse", methods[1]["ratio"])
                projected = {key: 26 / 3 * pairs[key] for key in ("seconds", "seconds_within")}
                cells = (cell for key, s in projected.items() for cell in (figure(s), f"{figure(s / methods[0][key])}×"))
                row(["BiSparse, projected from three pairs", count, *cells])
    note("![Each method's objectives against time, on four languages](race.svg)")


if __name__ == "__main__":
    main()
