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
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import publish
from harness import ROOT, Workbench, arguments, listed

# Each script's title, and its seconds on two cores.
USUAL = {
    "coding": ("Sparse coding", 75),
    "learn": ("Learning a dictionary", 130),
    "wide": ("Wide dictionaries", 150),
    "train": ("Training", 90),
    "threads": ("Threads", 120),
    "race": ("MAMUS against MultiSparse and BiSparse", 150),
}
LONG = {"scale": ("Scale", 200), "penalties": ("Groups, logistic losses and archetypes", 110)}
NEED_DATA = {
    "quality": ("Quality", 330),
    "autoencoder": ("Against a sparse autoencoder", 180),
    "links": ("Trans-gram", 170),
    "alignment": ("Alignment", 170),
}
SIDE_BY_SIDE = ("autoencoder", "links", "alignment")  # each has one thread
SECTIONS = USUAL | LONG | NEED_DATA
HEADLINE = re.compile(r"^<!-- headline: (.*) \| (.*) \| (.*) -->\n", re.MULTILINE)
STOPPED = threading.Event()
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


def run_script(name: str, args: argparse.Namespace, show: bool) -> tuple[str, str]:
    """Returns a script's output, which it may show as it comes, and how it failed if it did."""
    line = [sys.executable, str(ROOT / f"bench/{name}.py"), *["--quick"] * args.quick]
    line += ["--data", str(args.data.resolve())] if args.data else []
    limit, text = args.patience * SECTIONS[name][1], ""
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"PYTHONUTF8": "1", "TMPDIR": scratch}  # a script that is stopped leaves nothing behind
        path, deadline = Path(scratch, "section.md"), time.monotonic() + limit
        with path.open("w") as sink, path.open(encoding="utf-8") as source:
            script = subprocess.Popen(line, cwd=args.output, stdout=sink, env=environment, start_new_session=True)
            status = None
            while status is None and time.monotonic() < deadline and not STOPPED.is_set():
                time.sleep(0.5)
                status, new = script.poll(), source.read()
                text += new
                print(HEADLINE.sub("", new) * show, end="", flush=True)
        with suppress(ProcessLookupError):
            os.killpg(script.pid, signal.SIGKILL)  # with its workers
        script.wait()
    if STOPPED.is_set():
        sys.exit("\nStopped. The output has the sections that ended.")
    if status is None:
        return text, f"It was stopped after {limit:.0f} s; a higher --patience gives it longer"
    return text, f"It ended with status {status}; `bench/run {name}` shows why" * bool(status)


def tables(markdown: str) -> list[dict[str, Any]]:
    def cells(line: str) -> list[Any]:
        texts = [cell.strip() for cell in line.strip("|").split("|")]
        return [float(text.replace(",", "").rstrip("×")) if NUMBER.fullmatch(text) else text for text in texts]

    found = (block.splitlines() for block in re.findall(r"(?:^\|.*\n?)+", markdown, re.MULTILINE))
    return [{"columns": cells(lines[0]), "rows": list(map(cells, lines[2:]))} for lines in found]


def measure(name: str, args: argparse.Namespace, show: bool) -> dict[str, Any]:
    start = time.monotonic()
    text, failure = run_script(name, args, show)
    markdown = HEADLINE.sub("", text).strip() + f"\n\n| Not finished |\n|---|\n| {failure} |" * bool(failure)
    if failure:
        print(f"{name}: {failure}.", flush=True)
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
    names.sort(key=lambda name: name in SIDE_BY_SIDE)
    start, pool = time.monotonic(), ThreadPoolExecutor(min(info["threads"], 2))
    started: dict[str, Future[dict[str, Any]]] = {}
    for each in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(each, lambda *_: STOPPED.set())
    for n, name in enumerate(names):
        seconds = sum(SECTIONS[later][1] / (1 + (later in SIDE_BY_SIDE)) for later in names[n:])
        left = "" if args.quick else f", with about {seconds / 60:.0f} min to go"
        print(f"\n== {n + 1} of {len(names)}: {SECTIONS[name][0]}{left}", flush=True)
        if name in SIDE_BY_SIDE and not started:
            started = {later: pool.submit(measure, later, args, False) for later in names[n:]}
        measured = started[name].result() if started else measure(name, args, True)
        if started:
            print(f"\n{measured['markdown']}", flush=True)
        sections[name] = origin | {"date": datetime.date.today().isoformat()} | measured
        results = origin | {"sections": {name: sections[name] for name in SECTIONS if name in sections}}
        saved.write_text(json.dumps(results, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
        publish.page(results["sections"], args.output)
        if args.write:
            publish.documents(name, sections[name], args.output)
    failed = [name for name in names if sections[name]["failed"]]
    print(f"\nIt took {(time.monotonic() - start) / 60:.0f} min.", end=" ")
    print(f"Wrote {args.output / 'index.html'} and {saved}." + f" Rows are missing in {', '.join(failed)}." * bool(failed))


if __name__ == "__main__":
    main()
