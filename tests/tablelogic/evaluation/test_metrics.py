import json
import logging

import evaluate
import pytest
import torch
from transformers import Trainer, TrainingArguments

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


def test_the_bare_name_works_from_any_folder_once_registered(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.getLogger("evaluate"), "propagate", True)
    assert logic2text.register() == ["blec", "blec_star", "logic_fidelity"]
    result = evaluate.load("blec_star").compute(**INPUTS, references=[GOOD] * 3)
    assert result == {"blec_star": pytest.approx(1 / 3), "errors": [[], ["score"], ["attendance", "5032"]]}
    assert not caplog.records


@pytest.mark.parametrize("name", ["blec", "blec_star", "logic_fidelity"])
def test_a_result_serves_as_compute_metrics(name, tmp_path):
    class Model(torch.nn.Linear):
        def forward(self, inputs, labels):
            return super().forward(inputs).sum(), inputs

    metric, inputs = load(name), INPUTS | ({} if name == "logic_fidelity" else {"references": [GOOD] * 3})
    arguments = TrainingArguments(tmp_path, use_cpu=True, disable_tqdm=True)
    trainer = Trainer(Model(1, 1), arguments, compute_metrics=lambda _: metric.compute(**inputs))
    logged = trainer.evaluate([{"inputs": [1.0], "labels": 0}])
    trainer.log_metrics("eval", logged)
    assert logged[f"eval_{name}"] == metric.compute(**inputs)[name]
    assert all(isinstance(value, int | float) for value in trainer.state.log_history[-1].values())


def test_errors_can_still_be_read():
    metric, errors = load("blec"), [[], [], ["5032"]]
    result = metric.compute(**INPUTS)
    assert list(result) == ["blec"] and "errors" in result
    copied = result.copy()
    assert copied.pop("errors") == errors and "errors" not in copied
    assert result["errors"] == result.get("errors") == result.pop("errors") == errors
    assert json.loads(json.dumps(metric.compute(**INPUTS, details=True)))["errors"] == errors


def test_other_styles_get_a_warning_and_are_scored_rightly_with_normalize(recwarn):
    metric = load("blec_star")
    inputs = {
        "logical_forms": ["eq { hop { argmax { all_rows ; Score } ; Team } ; St. Peña }"] * 2,
        "references": ["St. Peña had the highest score."] * 2,
        "predictions": ["St. Peña had the highest crowd.", "Highest SCORE: st . peña"],
    }
    with pytest.warns(UserWarning, match="2 of 2 forms have capitals.*normalize=True"):
        assert metric.compute(**inputs)["errors"] == [[], ["argmax", "St. Peña"]]
    assert metric.compute(**inputs, normalize=True)["errors"] == [["score"], []]
    metric.compute(**INPUTS, references=[GOOD] * 3)
    assert not [warning for warning in recwarn if "normalize" in str(warning.message)]


def test_of_several_references_the_kindest_counts():
    metric = load("blec_star")
    metric.add(prediction=WRONG, reference=[GOOD, "the top attendance : 5032"], logical_forms=SCORE_FORM)
    metric.add_batch(predictions=[WRONG] * 2, references=[GOOD, [GOOD, GOOD]], logical_forms=[SCORE_FORM] * 2)
    assert metric.compute()["errors"] == [[], ["score"], ["score"]]
