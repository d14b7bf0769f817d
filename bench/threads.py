"""Time commands on one thread and on two, and project their speed-up on 64 cores by Amdahl's law.

The serial fraction is the time for which one of two threads is idle, over the CPU time.
"""

import argparse
import os
from pathlib import Path
from statistics import median

from harness import Workbench, heading, row


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help=".npy, or any file of word vectors; repeated to 500,000")
    parser.add_argument("text", type=Path, help="a gzipped corpus; repeated five times")
    parser.add_argument("--rounds", type=int, default=5)
    args, bench = parser.parse_args(), Workbench()
    rows, atoms = bench.unit_rows(args.rows, 500_000)[1], bench.folder / "atoms.npy"
    commands: dict[str, list[object]] = {
        "learn": [rows, "-o", atoms],
        "encode": [rows, "--dictionary", atoms, "-o", bench.folder / "codes.npz"],
        "train": [bench.joined("text.txt", *[args.text] * 5), "-o", bench.folder / "out.vec"],
    }
    print(bench.machine())
    heading("Command", "Speed-up on 2 threads", "Serial fraction", "Projected on 64")
    for name, flags in commands.items():
        gains, fractions = [], []
        for _ in range(args.rounds):
            one, before = bench.run(name, *flags, "--threads=1").seconds, cpu_seconds()
            two = bench.run(name, *flags, "--threads=2").seconds
            gains.append(one / two)
            fractions.append(max(0.0, 2 * two / (cpu_seconds() - before) - 1))
        serial = median(fractions)
        row([name, f"{median(gains):.2f}×", f"{serial:.1%}", f"{1 / (serial + (1 - serial) / 64):.0f}×"])


if __name__ == "__main__":
    main()
