import numpy as np
import pytest
import sparselex


def test_explain_gives_each_shared_atoms_part_of_the_cosine(languages):
    model = sparselex.mamus(*languages, atoms=40, batches=5)
    first, others = model["es"].codes[5].toarray()[0], model["en"].codes.toarray()
    row = 6 + np.count_nonzero(first * others[6:], axis=1).argmax()  # not its translation
    second = others[row]
    parts = first * second / np.linalg.norm(first) / np.linalg.norm(second)
    wanted = [(atom, pytest.approx(parts[atom])) for atom in np.argsort(-parts) if parts[atom]]
    assert len(wanted) > 1
    assert model.explain("es:es5", f"en:en{row}") == model.explain("es5", f"en:en{row}", language="es") == wanted
    with pytest.raises(KeyError, match='^en has no word "en9x"'):
        model.explain("es:es5", "en:en9x")
    with pytest.raises(sparselex.SparselexError, match="must be a str"):
        model.explain("es:es5", 9)
