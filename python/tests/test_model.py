import json
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
import sparselex

SMALL = {"atoms": 40, "batches": 5}


@pytest.fixture
def model(languages):
    return sparselex.mamus(*languages, preprocess=["unit", "center", "unit"], **SMALL)


def same(a, b):
    return a.shape == b.shape and (a != b).nnz == 0


def test_a_model_is_a_mapping_that_shows_how_it_was_made(model, languages):
    assert list(model) == ["en", "de", "es"] and len(model) == 3
    assert "es" in model and "fr" not in model and model.get("fr") is None
    assert model in {model} and "es (600 words)" in repr(model)
    assert model.settings["es"]["coding"]["lambda"] == 0.1 and list(model.maps) == ["de", "es"]
    rows = languages[0]["es"][1] - model.means["es"][0]
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    np.testing.assert_allclose(rows @ model.maps["es"], model["es"].vectors, atol=1e-5)


def test_queries(model):
    for space in ("dense", "codes"):
        assert model.translate("es:es300", space=space)[0] == ("en300", pytest.approx(1, abs=1e-3))
    assert model.translate("cut\udcc3", "de", language="es", metric="csls")[0][0] == "de599"
    assert model.translate("en:en599", to="es", top=1)[0][0] == "cut\udcc3"
    assert model.nearest("es:es1 - es:es2 + de:de2", to="en")[0][0] == "en1"
    assert model.translate_text("¡es7, es7!", "es")[0][0] == "en7"
    code = model["es"].codes[5]
    assert model.atoms("es:es5") == sorted(zip(code.indices, code.data, strict=True), key=lambda pair: -pair[1])
    with pytest.raises(KeyError, match='^es has no word "es3x"; did you mean'):
        model.translate("es:es3x")
    with pytest.raises(sparselex.SparselexError, match="de, es with to="):
        model.translate("en:en1")


def test_a_stored_words_input_gives_its_stored_code(model, languages):
    words, rows = languages[0]["es"]
    assert same(model.transform(rows, "es"), model["es"].codes)
    assert same(model.transform(rows[9], "es"), model["es"].codes[9])
    assert same(model.transform_texts(words[:3], "es"), model["es"].codes[:3])
    np.testing.assert_array_equal(model.transform(rows[:3], "es", space="dense"), model["es"].vectors[:3])
    with pytest.warns(UserWarning, match=r"1 texts have no word of es.*\[1\]") as caught:
        assert model.transform_texts(["es1", "nada"], "es")[1].nnz == 0
    assert caught[0].filename == __file__


@pytest.mark.parametrize("preset", ["paper", "aligned"])
def test_a_row_that_is_not_finite_leaves_the_others(languages, preset):
    model, rows = sparselex.mamus(*languages, preset=preset, **SMALL), languages[0]["es"][1][:4].copy()
    rows[1, 3], rows[2, 0] = np.nan, np.inf
    with pytest.warns(UserWarning, match=r"2 rows hold NaN or Inf.*\[1 2\]"):
        codes = model.transform(rows, "es")
    assert np.isnan(codes[1:3].data).tolist() == [True, True] and same(codes[[0, 3]], model["es"].codes[[0, 3]])


def test_a_saved_or_pickled_model_is_the_one_that_the_command_builds(model, languages, tmp_path):
    model.translate("es:es1")
    model.save(tmp_path / "saved")
    built = sparselex.mamus(*languages, preprocess="unit,center,unit", output=tmp_path / "built", **SMALL)
    by_command = sparselex.mamus(*languages, preprocess="unit,center,unit", targets=["es", "de"], **SMALL)
    built.save(tmp_path / "built", force=True)
    for other in (
        sparselex.load_model(tmp_path / "saved"),
        sparselex.load_model(tmp_path / "built"),
        pickle.loads(pickle.dumps(model)),
        by_command,
    ):
        assert all(same(other[name].codes, model[name].codes) and other[name].words == model[name].words for name in model)
        assert other.translate("es:es1") == model.translate("es:es1")
    with pytest.raises(sparselex.SparselexError, match="a model already"):
        model.save(tmp_path / "saved")
    with pytest.warns(UserWarning, match="complete already"):
        sparselex.mamus(*languages, preprocess="unit,center,unit", output=tmp_path / "built", resume=True, **SMALL)


def test_inputs_may_come_in_any_form(languages):
    vectors, lexicons = languages
    want = sparselex.align(vectors, lexicons)
    (words, rows), keyed = vectors["de"], SimpleNamespace(index_to_key=vectors["es"][0], vectors=vectors["es"][1])
    got = sparselex.align(
        {"de": dict(zip(words, rows, strict=True)), "es": keyed, "en": [np.array(vectors["en"][0]), vectors["en"][1]]},
        {"es": dict(lexicons["es"]), "de": {word: [translation] for word, translation in lexicons["de"]}},
    )
    for name in want:
        np.testing.assert_array_equal(got[name].vectors, want[name].vectors)
    np.testing.assert_array_equal(got.transform(rows, "de"), got["de"].vectors)
    coded = sparselex.mamus(got, **SMALL)
    assert coded.translate("de:de400", space="codes")[0][0] == "en400"


def test_align_self_learns(languages):
    vectors, lexicons = languages
    model = sparselex.align({name: vectors[name] for name in ("en", "es")}, {"es": lexicons["es"][:15]}, self_learn=True)
    assert model.settings["es"]["supervision"] == "self-learn"
    assert model.translate("es:es300")[0][0] == "en300"


def test_a_dictionary_may_be_an_array_with_names(languages, problem):
    names = [f"concept {j}" for j in range(60)]
    model = sparselex.mamus(*languages, dictionary=problem[1], atom_names=names)
    np.testing.assert_array_equal(model["es"].dictionary, problem[1])
    assert model.atom_names == names
    with pytest.raises(sparselex.SparselexError, match="2 names for 60 atoms"):
        sparselex.mamus(*languages, dictionary=problem[1], atom_names=names[:2])


def test_any_rows_keep_their_labels(problem, tmp_path):
    labels = [" king", "a: b + c", "two\nlines", "", " king", "\udcff"] + [str(i) for i in range(594)]
    options = {"solver": "omp", "nonzeros": 3, "signed": True, "preprocess": "center"}
    model = sparselex.learn_model(problem[0], labels, output=tmp_path / "m", **options, **SMALL)
    assert model["data"].words == labels and model["data"].codes.nnz == 3 * 600
    assert same(model.transform(problem[0][2]), model["data"].codes[2])
    assert {atom for atom, _ in model.atoms("two\nlines")} == set(model["data"].codes[2].indices)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda v, x, m: sparselex.learn_dictionary(x, "40"), "atoms must be an int, not a str"),
        (lambda v, x, m: sparselex.learn_dictionary(x, batch_size=2.5), "batch_size must be an int, not 2.5"),
        (lambda v, x, m: sparselex.learn_dictionary(x, lambda1=[1]), "lambda1 must be a number, not a list"),
        (lambda v, x, m: sparselex.learn_dictionary(x, lambda1=np.nan), "must be one finite number"),
        (lambda v, x, m: sparselex.learn_dictionary("rows.npy"), "the rows must be an array of numbers"),
        (lambda v, x, m: sparselex.encode(x, x, lambda1="a"), "must be numbers"),
        (lambda v, x, m: sparselex.load_vectors(3), "path must be a path, not int"),
        (lambda v, x, m: sparselex.mamus(*v, batch_size="many"), "batch_size must be an int, not a str"),
        (lambda v, x, m: sparselex.mamus(*v, lambda1="a"), "lambda1 must be a number, not a str$"),
        (lambda v, x, m: sparselex.mamus(*v, signed="perhaps"), "signed must be True or False"),
        (lambda v, x, m: sparselex.mamus(*v, atom=3), "unexpected keyword atom; the nearest is atoms"),
        (lambda v, x, m: sparselex.mamus(*v, map="cca"), 'map: expected one of .*"pinv"., not "cca"'),
        (lambda v, x, m: sparselex.mamus(*v, refine=-1), "refine: -1 must not be negative"),
        (lambda v, x, m: sparselex.mamus(*v, preprocess="units"), "preprocess: .*units"),
        (lambda v, x, m: sparselex.mamus(x), "vectors must be a dict"),
        (lambda v, x, m: sparselex.mamus({"en": x}), r"must be a path, \(words, rows\)"),
        (lambda v, x, m: sparselex.mamus({"en": (range(600), x)}), "the words of en must be str, but item 0 is 0"),
        (lambda v, x, m: sparselex.align(v[0], {"es": ["ab"]}), "the lexicon of es must be"),
        (lambda v, x, m: sparselex.transgram({"es": (["a"], ["b"])}, dim="x"), "dim must be an int"),
        (lambda v, x, m: sparselex.transgram({"es": ([[1]], ["b"])}), "sentence 0 of es must be"),
        (lambda v, x, m: m.save(None), "path must be a path, not NoneType"),
        (lambda v, x, m: m.translate(3), "must be a str, not int"),
        (lambda v, x, m: m.translate("es:es1", top="3"), "top must be an int, not a str"),
        (lambda v, x, m: m.translate("es:es1", to=["en"]), "to must be a str, not a list"),
        (lambda v, x, m: m.transform_texts("es1 es2", "es"), "texts must be a list of str, not str"),
    ],
)
def test_wrong_arguments_get_pythons_words(languages, problem, model, call, message):
    with pytest.raises(TypeError, match=message) as caught:
        call(languages, problem[0], model)
    assert isinstance(caught.value, sparselex.SparselexError) and "--" not in str(caught.value)


def test_progress_is_shown_when_asked_for(languages, capsys):
    sparselex.mamus(*languages, **SMALL)
    assert capsys.readouterr().err == ""
    sparselex.mamus(*languages, progress=True, **SMALL)
    assert ": coding" in capsys.readouterr().err


def test_tokens_are_kept_as_they_are(tmp_path):
    sentences = [["New_York", "is", "U.S."]] * 20
    model = sparselex.transgram({"es": (sentences, (tuple(tokens) for tokens in sentences))}, dim=4, sample=0)
    assert sorted(model["es"].words) == sorted(sentences[0])
    model.save(tmp_path / "m")
    np.testing.assert_array_equal(sparselex.load_model(tmp_path / "m")["en"].contexts, model["en"].contexts)
    assert json.loads((tmp_path / "m/model.json").read_text())["languages"]["es"]["tokenizer"] == "space"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"resume": True}, "resume would have no effect without output"),
        ({"dictionary": np.eye(20), "atoms": 20, "batches": 3}, "atoms and batches would have no effect with dictionary"),
    ],
)
def test_an_argument_that_would_be_ignored_is_refused(languages, problem, options, message):
    for build in (lambda: sparselex.mamus(*languages, **options), lambda: sparselex.learn_model(problem[0], **options)):
        with pytest.raises(TypeError, match=message):
            build()


def test_a_switch_that_is_off_asks_for_nothing(languages):
    model = sparselex.mamus(*languages, resume=False, force=False, self_learn=False, preset="aligned", **SMALL)
    assert "supervision" not in model.settings["es"]


def test_files_are_named_as_in_the_command(languages, tmp_path):
    vectors, lexicons = languages
    (tmp_path / "es.txt").write_text("".join(f"{word} {translation}\n" for word, translation in lexicons["es"]))
    for value in (tmp_path / "{lang}.txt", f"es={tmp_path}/es.txt"):
        assert sparselex.align(vectors, targets="es", lexicon=value)["es"].statistics["pairs"] == 100
    with pytest.raises(sparselex.SparselexError, match="does not say which language"):
        sparselex.align(vectors, lexicon=tmp_path / "es.txt")
