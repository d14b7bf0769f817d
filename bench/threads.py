"""Time commands on one thread and on two, and project their speed-up on 64 cores by Amdahl's law."""

import argparse
from pathlib import Path
from statistics import median

from harness import Workbench, heading, row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help=".npy, or any file of word vectors; repeated to 500,000")
    parser.add_argument("text", type=Path, help="a gzipped corpus; repeated five times")
    parser.add_argument("--rounds", type=int, default=7)
    args, bench = parser.parse_args(), Workbench()
    rows, atoms = bench.unit_rows(args.rows, 500_000)[1], bench.folder / "atoms.npy"
    commands: dict[str, list[object]] = {
        "learn": [rows, "-o", atoms],
        "encode": [rows, "--dictionary", atoms, "-o", bench.folder / "codes.npz"],
        "train": [bench.joined("text.txt", *[args.text] * 5), "-o", bench.folder / "out.vec"],
    }
    print(bench.machine())
    heading("Command", "Speed-up on 2 threads", "Range", "Serial fraction", "Projected on 64")
    for name, flags in commands.items():
        pairs = [[bench.run(name, *flags, "--threads", n).seconds for n in (1, 2)] for _ in range(args.rounds)]
        gains = [one / two for one, two in pairs]
        serial = max(0.0, 2 / median(gains) - 1)
        projected = 1 / (serial + (1 - serial) / 64)
        row([name, f"{median(gains):.2f}×", f"{min(gains):.2f}–{max(gains):.2f}", f"{serial:.0%}", f"{projected:.0f}×"])


if __name__ == "__main__":
    main()
