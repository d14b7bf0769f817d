"""Turn all.py's sections into a page, and into BENCHMARKS.md and the README's plot."""

import json
import re
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import quote

from harness import ROOT, figure, write_svg
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

Section = dict[str, Any]
PICTURE = re.compile(r"!\[(.*?)\]\(([\w-]+\.svg)\)")
LEVELS = {"avx512": "AVX-512", "avx2": "AVX2 and no AVX-512", "neon": "NEON", "go": "no vector kernels"}
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; color: #1c1c1c }
table { display: block; overflow-x: auto; border-collapse: collapse; margin: 1rem 0; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; border-bottom: 1px solid #ddd; text-align: left }
th { vertical-align: bottom } h2 { margin-top: 2.5rem } img { max-width: 100% }
"""


def processor(section: Section) -> str:
    return f"{section['cpu']}, with {LEVELS.get(section['kernels'], section['kernels'])}"


def origin(section: Section) -> str:
    machine = "{}; {threads} CPUs, {go}; commit {commit}".format(processor(section), **section)
    return machine + "; at the quick size, so the figures mean little" * bool(section["quick"])


def label(bar: dict[str, Any]) -> str:
    return f"{figure(bar['ratio'])}× {bar['against']}"


def draw_headlines(bars: list[dict[str, Any]], machines: set[str], path: Path) -> None:
    plot = Figure(figsize=(8, 0.9 + 0.3 * len(bars)), layout="constrained")
    axes = plot.subplots()
    drawn = axes.barh([bar["job"] for bar in bars], [bar["ratio"] for bar in bars], 0.65, color="#0072b2")
    axes.bar_label(drawn, list(map(label, bars)), padding=4)
    axes.axvline(1, color="#d55e00", linewidth=1)
    axes.set(xlim=(0, 1.45 * max(bar["ratio"] for bar in bars)), xticks=[], ylim=(len(bars) - 0.5, -0.5))
    axes.tick_params(length=0)
    for spine in axes.spines.values():
        spine.set_visible(False)
    plot.suptitle(
        "Speed at an equal objective, quality or sparsity; the line is the peer's", fontsize="medium", fontweight="bold"
    )
    plot.supxlabel("; ".join(sorted(machines)), fontsize="small", color="#555555")
    write_svg(plot, path)


def method(name: str) -> str:
    """The paragraph of BENCHMARKS.md that starts with a script's name, without its links."""
    found = re.search(rf"^`{name}` .*?\n\n", (ROOT / "BENCHMARKS.md").read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return re.sub(r"\[(.*?)\]\(.*?\)", r"\1", found[0]) if found else ""


def page(sections: dict[str, Section], folder: Path) -> None:
    """Writes index.html, with its pictures inside it."""
    origins = {origin(section) for section in sections.values()}
    parts = ["# sparselex's benchmarks", *(f"{text}." for text in origins if len(origins) == 1)]
    parts.append("A ratio is the peer's time over ours. BENCHMARKS.md, in the repository, has the reasons and the data.")
    if bars := [bar for section in sections.values() for bar in section["headlines"]]:
        draw_headlines(bars, set(map(processor, sections.values())), folder / "speed.svg")
        parts.append("![Speed against each peer](speed.svg)")
    for name, section in sections.items():
        parts += [f"## {section['title']}", *[f"{origin(section)}."] * (len(origins) > 1), method(name), section["markdown"]]

    def embed(found: re.Match[str]) -> str:
        path = folder / found[1]
        return f'src="data:image/svg+xml,{quote(path.read_bytes())}"' if path.exists() else found[0]

    body = re.sub(r'src="([\w-]+\.svg)"', embed, MarkdownIt("js-default").render("\n\n".join(parts)))
    head = '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    (folder / "index.html").write_text(f"{head}<title>sparselex's benchmarks</title><style>{STYLE}</style>\n{body}", "utf-8")


def replace(text: str, pattern: str, new: str) -> str:
    return re.sub(pattern, lambda _: new, text, count=1, flags=re.DOTALL)


def documents(name: str, section: Section, folder: Path) -> None:
    """Replaces what stands between a section's marks in BENCHMARKS.md. The first mark keeps its origin and its headlines."""
    path, readme = ROOT / "BENCHMARKS.md", ROOT / "README.md"
    for _, picture in PICTURE.findall(section["markdown"]):
        if (folder / picture).exists():
            shutil.copy(folder / picture, ROOT / "docs")
    mark = json.dumps({"origin": origin(section), "cpu": processor(section), "bars": section["headlines"]}, ensure_ascii=False)
    body = f"<!-- {name} {mark} -->\n" + PICTURE.sub(r"![\1](docs/\2)", section["markdown"]) + "\n<!-- end -->"
    text = replace(path.read_text(encoding="utf-8"), rf"<!-- {name}\b.*?<!-- end -->", body)

    marks = {name: json.loads(mark) for name, mark in re.findall(r"^<!-- (\w+) (\{.*\}) -->$", text, re.MULTILINE)}
    names: dict[str, list[str]] = {}
    for each, kept in marks.items():
        names.setdefault(kept["origin"], []).append(f"`{each}`")
    usual, *others = sorted(names, key=lambda place: -len(names[place]))
    lines = [f"**{usual}.**\n", *(f"But for {', '.join(names[place])}: {place}.\n" for place in others)]
    path.write_text(replace(text, r"(?<=<!-- origins -->\n).*?(?=<!-- end -->)", "".join(lines)), encoding="utf-8")
    if bars := [bar for kept in marks.values() for bar in kept["bars"]]:
        draw_headlines(bars, {kept["cpu"] for kept in marks.values() if kept["bars"]}, ROOT / "docs/speed.svg")
        spoken = ";\n".join(f"{bar['job']}: {label(bar)}" for bar in bars)
        text = replace(readme.read_text(encoding="utf-8"), r"(?<=!\[)[^]]*(?=\]\(docs/speed.svg)", spoken)
        readme.write_text(text, encoding="utf-8")
