import json
import pickle
import signal
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import sparselex
from sparselex._progress import Bars

QUICK: dict[str, Any] = {"dim": 24, "epochs": 4, "sample": 0, "threads": 1}
TOPICS = ("kissa", "talo", "vene", "puu")


def prose(suffix: str = "", lines: int = 600) -> list[str]:
    """Sentences that each keep to the ten words of one topic, such as talo3."""
    rng = np.random.default_rng(0)
    return [" ".join(f"{topic}{n}{suffix}" for n in rng.integers(10, size=6)) for topic in rng.choice(TOPICS, lines)]


def test_train_gives_a_vector_for_each_word(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    model = sparselex.train((line.split() for line in prose()), language="fi", progress=True, **QUICK)
    assert "training" in capsys.readouterr().err
    assert all(word.startswith("talo") for word, _ in model.nearest("talo3"))
    finnish = model["fi"]
    np.testing.assert_array_equal(finnish["talo3"], finnish.vectors[finnish.words.index("talo3")])
    np.testing.assert_array_equal(finnish["TALO3"], finnish["talo3"])
    assert "talo3" in finnish and "talo33" not in finnish
    with pytest.raises(KeyError, match='fi has no word "talo33"; did you mean "talo3"'):
        finnish["talo33"]
    (tmp_path / "fi.txt").write_text("\n".join(prose()))
    stored = sparselex.train(tmp_path / "fi.txt", language="fi", output=tmp_path / "m", **QUICK)
    np.testing.assert_array_equal(stored["fi"].vectors, finnish.vectors)
    with pytest.raises(sparselex.SparselexError, match="it is also an input"):
        sparselex.train(tmp_path / "fi.txt", output=tmp_path / "fi.txt")


def test_train_spares_the_words_of_another_array(tmp_path: Path) -> None:
    (tmp_path / "fi.npz").touch()
    (tmp_path / "fi.words.txt").write_text("a\n")
    for _ in range(2):  # the second time, it could be a rerun
        with pytest.raises(sparselex.SparselexError, match="fi.npz takes its words from"):
            sparselex.train(prose(), output=tmp_path / "fi.npy", **QUICK)
        np.save(tmp_path / "fi.npy", np.ones((1, 2)))
    assert (tmp_path / "fi.words.txt").read_text() == "a\n"


def test_subwords_outlast_saving_and_pickling(tmp_path: Path) -> None:
    model = sparselex.train(prose(), language="fi", subwords=True, **QUICK)
    assert model.nearest("talossa", top=1)[0][0].startswith("talo")
    model.save(tmp_path / "m")
    for copy in sparselex.load_model(tmp_path / "m"), pickle.loads(pickle.dumps(model)):
        np.testing.assert_array_equal(copy["fi"]["Talossa"], model["fi"]["talossa"])


def test_gensim_opens_a_model_with_subwords(tmp_path: Path) -> None:
    fasttext = pytest.importorskip("gensim.models.fasttext")
    model = sparselex.train(prose("ä"), subwords=True, buckets=5000, output=tmp_path / "fi.bin", **QUICK)
    theirs = fasttext.load_facebook_model(str(tmp_path / "fi.bin")).wv
    for word in "talo3ä", "päätalossa":
        np.testing.assert_allclose(theirs[word], model["data"][word], atol=1e-5)


def test_transgram_takes_text_in_every_form(tmp_path: Path) -> None:
    finnish, english = prose(), prose("x")
    model = sparselex.transgram({"fi": (finnish, english)}, mono={}, **QUICK)
    assert model.translate("fi:talo3")[0][0] == "talo3x"
    assert model["fi"].statistics["alignment_failed"] is False
    (tmp_path / "pairs").write_text("".join(f"{a}\t{b}\n" for a, b in zip(english, finnish, strict=True)))
    again = sparselex.transgram({"fi": tmp_path / "pairs"}, columns=["en", "fi"], **QUICK)
    np.testing.assert_array_equal(again["fi"].vectors, model["fi"].vectors)
    shared = iter(english)
    more = sparselex.transgram(
        {"fi": (finnish, shared), "et": (prose("y"), shared)}, pairs=["fi-et"], mono={"et": ["a b"]}, **QUICK
    )
    assert [more[name].statistics["tokens"] for name in more] == [3600, 3602, 3600]
    (tmp_path / "more").write_text("a b")
    assert sparselex.transgram({"fi": (finnish, english)}, mono=f"fi={tmp_path}/more", **QUICK)["fi"].statistics["tokens"] == 3602


def test_unrelated_text_gets_a_warning() -> None:
    with pytest.warns(UserWarning, match="alignment of fi has probably failed"):
        model = sparselex.transgram({"fi": (prose(), prose("x")[::-1])}, **QUICK)
    assert model["fi"].statistics["alignment_failed"] is True


@pytest.mark.parametrize("method", ["train", "transgram"])
def test_a_run_resumes_after_an_interrupt(method: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    def run(**options: Any) -> sparselex.Model:
        if method == "train":
            return sparselex.train(prose(), language="fi", **QUICK | {"epochs": 1000}, **options)
        return sparselex.transgram({"fi": (prose(), prose("x"))}, **QUICK | {"epochs": 200}, **options)

    def interrupt(_: Bars, label: str, done: int, total: int, is_last: bool) -> None:
        if label == "training" and done > 0:
            signal.raise_signal(signal.SIGINT)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Bars, "show", interrupt)
        run(output=tmp_path / "m")
    assert json.loads(np.load(tmp_path / "m.partial/checkpoint.npz")["steps"]) > 0
    with pytest.warns(UserWarning, match="resuming"):
        resumed = run(output=tmp_path / "m", resume=True)
    np.testing.assert_array_equal(resumed["fi"].vectors, run()["fi"].vectors)
