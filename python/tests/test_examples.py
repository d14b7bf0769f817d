import os
import subprocess
import sys
from pathlib import Path

import pytest
import sparselex
from sparselex._command import COMMAND


@pytest.mark.parametrize(
    ("name", "needs", "worst", "best"),
    [("stains", "skimage", 0.06, 0), ("denoise", "skimage", 27, 40), ("tokens", "huggingface_hub", 0.35, 1)],
)
def test_an_example_does_its_job_as_well_as_spams(name, needs, worst, best):
    pytest.importorskip(needs, reason="pip install -r bench/requirements.txt to run the examples")
    script = Path(__file__).parents[2] / "examples" / f"{name}.py"
    lines = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout.splitlines()
    ours, *theirs = (float(line.split()[-1]) for line in lines if "spams:" in line)
    assert min(worst, best) < ours < max(worst, best)
    for peer in theirs:
        assert (ours - peer) * (1 if best > worst else -1) > -0.01 * peer


def test_activations_become_a_report(tmp_path, monkeypatch):
    pytest.importorskip("tokenizers", "1", reason="pip install -r bench/requirements.txt to run the examples")
    root, folder = Path(__file__).parents[2], tmp_path / "out"
    monkeypatch.setenv("PATH", str(Path(COMMAND).parent), prepend=os.pathsep)
    (tmp_path / "text").write_bytes(b" ".join((root / "README.md").read_bytes().split()[:500]))
    subprocess.run([sys.executable, root / "examples/activations.py", tmp_path / "text", folder], capture_output=True, check=True)
    assert 31 < sparselex.load_model(folder / "model")["data"].codes.getnnz(axis=1).mean() <= 32
    assert (folder / "report.html").exists()
