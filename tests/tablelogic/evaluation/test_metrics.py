import evaluate
import pytest

import logic2text
from support import ROOT, SCORE_FORM

GOOD, WRONG, SHORT = "the highest score had an attendance of 5032", "the highest attendance was 5032", "the top score"
INPUTS = {"predictions": [GOOD, WRONG, SHORT], "logical_forms": [SCORE_FORM] * 3}


def load(name):
    return evaluate.load(str(ROOT / "metrics" / name))


def test_blec_with_and_without_references():
    assert load("blec").compute(**INPUTS) == {"blec": pytest.approx(2 / 3), "errors": [[], [], ["5032"]]}
    assert load("blec").compute(**INPUTS, references=[SHORT] * 3)["blec"] == 1


def test_logic_fidelity():
    result = load("logic_fidelity").compute(**INPUTS, captions=["cup"] * 3)
    assert result["logic_fidelity"] == pytest.approx(1 / 3)
    assert result["problems"][1][0]["node"] == "argmax { all_rows ; score }"


def test_the_bare_name_works_from_any_folder_once_registered(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert logic2text.register() == ["blec", "blec_star", "logic_fidelity"]
    result = evaluate.load("blec_star").compute(**INPUTS, references=[GOOD] * 3)
    assert result == {"blec_star": pytest.approx(1 / 3), "errors": [[], ["score"], ["attendance", "5032"]]}
