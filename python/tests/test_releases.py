"""What each recorded release's package offered must remain. Run as a script, this lists the package that it imports."""

import dataclasses
import importlib
import inspect
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
import sparselex

RELEASES = Path(__file__).parents[2] / "testdata/releases"
INPUTS = RELEASES / "inputs"
MODULES = ("sparselex", "sparselex.dask", "sparselex.sklearn", "sparselex.spams")
each_release = pytest.mark.parametrize("release", sorted(RELEASES.glob("*/python.jsonl")), ids=lambda path: path.parent.name)


def public_names() -> Iterator[str]:
    for module in map(importlib.import_module, MODULES):
        for name, value in vars(module).items():
            defined_here = getattr(value, "__module__", None) == module.__name__ or isinstance(value, int)
            if name.startswith("_") or not (name in module.__all__ if hasattr(module, "__all__") else defined_here):
                continue
            yield f"{module.__name__}:{name}"
            if inspect.isclass(value):
                yield from (f"{module.__name__}:{name}.{member}" for member in members_of(value))


def members_of(kind: type) -> list[str]:
    own = [base for base in kind.__mro__ if base.__module__.startswith("sparselex")]
    names = {name for base in own for name in vars(base) if not name.startswith("_") or name == "__getitem__"}
    return sorted(names | {field.name for field in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else names)


def find(name: str) -> Any:
    """Looks members up on an instance where the class has none to show, as a field may become a property."""
    module, _, path = name.partition(":")
    first, _, member = path.partition(".")
    value = getattr(importlib.import_module(module), first)
    if member and not hasattr(value, member):
        model = sparselex.load_model(min(RELEASES.glob("*/models/mamus")))
        getattr({"Model": model, "Language": model["en"]}[first], member)
        return None
    return getattr(value, member) if member else value


def parameters_of(function: Callable[..., Any]) -> list[list[str | None]]:
    """Gives each parameter's name, kind and default."""
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def describe(name: str) -> dict[str, Any]:
    value = find(name)
    if isinstance(value, int):
        return {"name": name, "value": value}
    if inspect.isclass(value) and issubclass(value, Exception):
        return {"name": name, "bases": [base.__name__ for base in value.__mro__]}
    return {"name": name, "parameters": parameters_of(value)} if callable(value) else {"name": name}


def broken_calls(released: list[list[Any]], now: list[list[Any]]) -> Iterator[str]:
    """Names each way in which a call that was right would now fail, or mean something else."""
    by_name = {name: (place, kind, default) for place, (name, kind, default) in enumerate(now)}
    for place, (name, kind, default) in enumerate(released):
        if kind.startswith("VAR_"):
            if all(kind != other for _, other, _ in now):
                yield f"{name} is gone"
        elif name not in by_name:
            yield f"{name} is gone"
        elif by_name[name][1] == "POSITIONAL_ONLY" != kind:
            yield f"{name} is no longer a keyword"
        elif kind != "KEYWORD_ONLY" and by_name[name][:2] != (place, kind):
            yield f"{name} is no longer argument {place}"
        elif default is not None and by_name[name][2] != default:
            yield f"the default of {name} was {default}, and is {by_name[name][2]}"
    known = {name for name, _, _ in released}
    for name, kind, default in now:
        if name not in known and default is None and not kind.startswith("VAR_"):
            yield f"{name} is new, and required"


@each_release
def test_released_names_and_parameters_remain(release: Path) -> None:
    broken = []
    for released in map(json.loads, release.read_text().splitlines()):
        now = describe(released["name"])
        assert now.get("value") == released.get("value"), released["name"]
        assert set(now.get("bases", [])) >= set(released.get("bases", [])), released["name"]
        if "parameters" in released:
            broken += [f"{released['name']}: {how}" for how in broken_calls(released["parameters"], now["parameters"])]
    assert not broken


@each_release
def test_released_models_load(release: Path) -> None:
    for answer in map(json.loads, (release.parent / "answers.jsonl").read_text().splitlines()):
        folder = release.parent / "models" / answer["line"].split()[1]
        model, manifest = sparselex.load_model(folder), json.loads((folder / "model.json").read_text())
        assert (model.method, model.source, list(model.languages)) == (manifest["method"], "en", ["en", "es"])
        assert model["es"].statistics == manifest["languages"]["es"]["statistics"]
        assert model["es"].vectors.shape == (len(model["es"].words), 4)
        assert (model["es"].codes is None) == (manifest["atoms"] == 0)


def test_mamus_takes_the_released_flags_as_keywords(tmp_path: Path) -> None:
    vectors = {name: INPUTS / f"{name}.vec" for name in ("en", "es")}
    options: dict[str, Any] = dict(max_pairs=18, max_words=20, lexicon_order="target-first", preprocess=["center", "unit"])
    options |= dict(map="pinv", refine=0, preset="paper", atoms=6, lambda1=0.2, lambda2=0.01, signed=True, solver="cd")
    options |= dict(batches=2, batch_size=8, seed=2, threads=1, force=True, resume=False)
    sparselex.mamus(vectors, {"es": INPUTS / "es-en.txt"}, output=tmp_path / "m", **options)
    settings = json.loads((tmp_path / "m/model.json").read_text())["languages"]["en"]["settings"]
    assert settings["coding"].items() >= {"lambda": 0.2, "lambda2": 0.01, "signed": True, "solver": "cd"}.items()
    assert settings["learning"].items() >= {"batches": 2, "batch_size": 8, "seed": 2}.items()
    again = sparselex.mamus({"en": vectors["en"]}, dictionary=tmp_path / "m/dictionary.npy", nonzeros=2)
    assert again["en"].codes is not None and again["en"].codes.shape == (24, 6)


def test_transgram_takes_the_released_flags_as_keywords(tmp_path: Path) -> None:
    options: dict[str, Any] = dict(model="skipgram", update="pairwise", dim=4, window=2, negative=2, epochs=1, min_count=1)
    options |= dict(sample=0, rate=0.02, tokenize="space", subwords=True, min_n=2, max_n=3, buckets=50, seed=2, threads=1)
    options |= dict(cache_dir=tmp_path, mono=f"en={INPUTS / 'en.txt'}", force=True, resume=False)
    model = sparselex.transgram({"es": (INPUTS / "es.txt", INPUTS / "en.txt")}, output=tmp_path / "m", **options)
    assert model["es"].vectors.shape == (24, 4)


if __name__ == "__main__":
    for public in sorted(public_names()):
        print(json.dumps(describe(public), separators=(",", ":")))
