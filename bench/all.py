"""Run the benchmarks, and write one page of their tables and plots, and the same as JSON.

Each section is a script of this folder, whose output is its Markdown. One that fails is a row that says so.
"""

import argparse
import datetime
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import publish
from harness import ROOT, Workbench, arguments, listed

# Each script's title, and its seconds on two cores.
USUAL = {
    "coding": ("Sparse coding", 70),
    "learn": ("Learning a dictionary", 135),
    "wide": ("Wide dictionaries", 120),
    "train": ("Training", 60),
    "threads": ("Threads", 60),
    "race": ("MAMUS against MultiSparse and BiSparse", 110),
}
LONG = {"scale": ("Scale", 100), "penalties": ("Groups, logistic losses and archetypes", 150)}
NEED_DATA = {
    "autoencoder": ("Against a sparse autoencoder", 180),
    "alignment": ("Alignment", 120),
    "links": ("Trans-gram", 120),
    "lockstep": ("Training on many cores, simulated", 180),
    "quality": ("Quality", 240),
}
SECTIONS = USUAL | LONG | NEED_DATA
HEADLINE = re.compile(r"^<!-- headline: (.*) \| (.*) \| (.*) -->\n", re.MULTILINE)
NUMBER = re.compile(r"[-+]?[\d,]*\.?\d+(e[-+]?\d+)?×?")


def commit() -> str:
    try:
        name = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], cwd=ROOT, text=True).strip()
        changes = subprocess.check_output(["git", "status", "--porcelain", "--", ":!*.md", ":!docs"], cwd=ROOT)
    except (OSError, subprocess.CalledProcessError):
        return "unknown"
    return name + " with changes" * bool(changes)


def cpu_model() -> str:
    """A virtual machine gives many CPUs one name."""
    path = Path("/proc/cpuinfo")
    found = path.exists() and re.search(r"cpu family\s*: (\d+)\nmodel\s*: (\d+)", path.read_text())
    return f" (family {found[1]}, model {found[2]})" if found else ""


def run_script(name: str, args: argparse.Namespace) -> tuple[str, str]:
    """Shows a script's output as it comes. Returns that, and how it failed if it did."""
    line = [sys.executable, str(ROOT / f"bench/{name}.py"), *["--quick"] * args.quick]
    line += ["--data", str(args.data.resolve())] if args.data else []
    limit, start, failure = args.patience * SECTIONS[name][1], time.monotonic(), ""
    path = args.output / f"{name}.md"
    with path.open("w") as sink, path.open(encoding="utf-8") as shown, tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"PYTHONUTF8": "1", "TMPDIR": scratch}  # a script that is stopped leaves nothing behind
        script = subprocess.Popen(line, cwd=args.output, stdout=sink, env=environment, start_new_session=True)
        try:
            while script.poll() is None and not failure:
                time.sleep(0.5)
                print(HEADLINE.sub("", shown.read()), end="", flush=True)
                if time.monotonic() - start > limit:
                    failure = f"it was stopped after {limit:.0f} s; a higher --patience gives it longer"
        finally:
            with suppress(ProcessLookupError):
                os.killpg(script.pid, signal.SIGKILL)  # with its workers
        print(HEADLINE.sub("", shown.read()), end="", flush=True)
    text = path.read_text(encoding="utf-8")
    path.unlink()
    return text, failure or (f"it ended with status {script.returncode}; `bench/run {name}` shows why" if script.wait() else "")


def tables(markdown: str) -> list[list[dict[str, Any]]]:
    """Each table's rows, by its headings."""

    def cells(line: str) -> list[Any]:
        texts = [cell.strip() for cell in line.strip("|").split("|")]
        return [float(text.replace(",", "").rstrip("×")) if NUMBER.fullmatch(text) else text for text in texts]

    found = (block.splitlines() for block in re.findall(r"(?:^\|.*\n?)+", markdown, re.MULTILINE))
    return [[dict(zip(cells(lines[0]), cells(line), strict=False)) for line in lines[2:]] for lines in found]


def measure(name: str, args: argparse.Namespace) -> dict[str, Any]:
    start = time.monotonic()
    text, failure = run_script(name, args)
    markdown = HEADLINE.sub("", text).strip()
    if failure:
        markdown += f"\n\n| Not finished |\n|---|\n| {failure[0].upper()}{failure[1:]} |"
        print(f"Not finished: {failure}")
    return {
        "title": SECTIONS[name][0],
        "seconds": round(time.monotonic() - start),
        "failed": bool(failure) or ": not measured, as " in markdown,
        "headlines": [{"job": job, "against": peer, "ratio": float(ratio)} for job, peer, ratio in HEADLINE.findall(text)],
        "tables": tables(markdown),
        "markdown": markdown.strip(),
    }


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--long", action="store_true", help=f"add {', '.join(LONG)}, and with --data, {', '.join(NEED_DATA)}")
    parser.add_argument("--only", type=listed(str), metavar="NAMES", help="run these sections, and keep the output's others")
    parser.add_argument("-o", "--output", type=Path, default=Path("bench-results"), help="a folder (default: bench-results)")
    parser.add_argument(
        "--write", action="store_true", help="also rewrite these sections in BENCHMARKS.md, and the README's plot"
    )
    parser.add_argument("--patience", type=float, default=5, help="stop a section at so many times its usual length (default: 5)")
    args = parser.parse_args()
    names = args.only or list(USUAL | (LONG if args.long else {}) | (NEED_DATA if args.long and args.data else {}))
    if unknown := set(names) - SECTIONS.keys():
        parser.error(f"there is no section {', '.join(unknown)}; there are {', '.join(SECTIONS)}")
    if args.data and not args.data.is_dir():
        parser.error(f"{args.data} is not a folder")
    if args.write and args.quick:
        parser.error("--quick's figures are not for BENCHMARKS.md; leave out --write")

    args.output.mkdir(parents=True, exist_ok=True)
    info, saved = Workbench().info, args.output / "results.json"
    origin = {"commit": commit(), **{key: info[key] for key in ("threads", "kernels", "go")}, "quick": args.quick}
    origin["cpu"] = info["cpu"] + cpu_model()
    sections = json.loads(saved.read_text(encoding="utf-8"))["sections"] if args.only and saved.exists() else {}
    for n, name in enumerate(names):
        left = "" if args.quick else f", with about {sum(SECTIONS[later][1] for later in names[n:]) / 60:.0f} min to go"
        print(f"\n== {n + 1} of {len(names)}: {SECTIONS[name][0]}{left}", flush=True)
        sections[name] = origin | {"date": datetime.date.today().isoformat()} | measure(name, args)
        results = origin | {"sections": {name: sections[name] for name in SECTIONS if name in sections}}
        saved.write_text(json.dumps(results, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
        publish.page(results["sections"], args.output)
        if args.write:
            publish.documents(name, sections[name], args.output)
    failed = [name for name in names if sections[name]["failed"]]
    print(f"\nIt took {sum(sections[name]['seconds'] for name in names) / 60:.0f} min.", end=" ")
    print(f"Wrote {args.output / 'index.html'} and {saved}." + f" Rows are missing in {', '.join(failed)}." * bool(failed))


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("\nStopped. The output has the sections that ended.")
