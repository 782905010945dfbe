import json
import logging
import math
import os
import runpy
import shutil
import subprocess
import sys

import evaluate
import pytest
import torch
from gradio_client import Client
from gradio_client.exceptions import AppError
from huggingface_hub import SpaceCard
from transformers import Trainer, TrainingArguments

import logic2text
from support import ROOT, SCORE_FORM

GOOD, WRONG, SHORT = "the highest score had an attendance of 5032", "the highest attendance was 5032", "the top score"
INPUTS = {"predictions": [GOOD, WRONG, SHORT], "logical_forms": [SCORE_FORM] * 3}


def load(name):
    return evaluate.load(str(ROOT / "metrics" / name))


def test_blec_with_and_without_references():
    assert load("blec").compute(**INPUTS, details=True) == {"blec": pytest.approx(2 / 3), "errors": [[], [], ["5032"]]}
    assert load("blec").compute(**INPUTS, references=[SHORT] * 3)["blec"] == 1


def test_logic_fidelity():
    result = load("logic_fidelity").compute(**INPUTS, captions=["cup"] * 3)
    assert result["logic_fidelity"] == pytest.approx(1 / 3)
    assert result["problems"][1][0]["node"] == "argmax { all_rows ; score }"


def test_the_bare_name_works_from_any_folder_after_the_import(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.getLogger("evaluate"), "propagate", True)
    result = evaluate.load("blec_star").compute(**INPUTS, references=[GOOD] * 3, details=True)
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
    assert list(result) == ["blec"] and result["errors"] == errors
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


def test_a_copy_from_another_release_gives_way(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_MODULES_CACHE", str(tmp_path))
    assert logic2text.register() == ["blec", "blec_star", "logic_fidelity"]
    (ours,) = tmp_path.rglob("blec.py")
    os.utime(ours, (0, 0))  # `evaluate` takes the newest
    logic2text.register()
    assert ours.stat().st_mtime > 0 and not list(tmp_path.rglob("*.partial"))


def test_a_cache_that_cannot_be_written_does_not_break_the_import(tmp_path):
    (tmp_path / "file").touch()
    environment = os.environ | {"HF_MODULES_CACHE": str(tmp_path / "file" / "modules")}
    assert subprocess.run([sys.executable, "-c", "import logic2text"], env=environment, check=False).returncode == 0


def test_combined_metrics_take_one_sentence_at_a_time_and_captions():
    combined = evaluate.combine(["blec", "blec_star", "logic_fidelity"])
    for text in f"with 64 teams , {GOOD}", WRONG:
        combined.add(prediction=text, reference=GOOD, logical_forms=SCORE_FORM)
    assert combined.compute(captions=["cup of 64 teams"] * 2) == {"blec": 1, "blec_star": 0.5, "logic_fidelity": 0.5}


def test_captions_can_be_added_with_their_sentences():
    metric, text = load("logic_fidelity"), f"with 64 teams , {GOOD}"
    metric.add_batch(predictions=[text] * 2, logical_forms=[SCORE_FORM] * 2, captions=["cup of 64 teams", "cup"])
    metric.add(prediction=text, logical_forms=SCORE_FORM, caption="64 teams")
    assert [not problems for problems in metric.compute()["problems"]] == [True, False, True]


@pytest.mark.parametrize("name", ["blec", "blec_star", "logic_fidelity"])
def test_no_sentences_have_no_score(name):
    assert math.isnan(load(name).compute(predictions=[], references=[], logical_forms=[])[name])


@pytest.mark.parametrize("name", ["blec", "blec_star", "logic_fidelity"])
def test_a_metrics_folder_works_as_a_space(name, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "metrics" / name, tmp_path / "space"))
    settings = SpaceCard.load("README.md").data
    demo = runpy.run_path(settings.app_file)["demo"]
    assert settings.sdk == "gradio"
    _, url, _ = demo.launch(server_name="127.0.0.1", prevent_thread_lock=True, quiet=True)
    try:
        client = Client(url, verbose=False, analytics_enabled=False)
        assert [client.predict(SCORE_FORM, text, GOOD, api_name="/score")[name] for text in (GOOD.title(), SHORT)] == [
            1,
            0,
        ]
        with pytest.raises(AppError, match=r"brace|}"):
            client.predict("eq { a ; b", GOOD, GOOD, api_name="/score")
    finally:
        demo.close()
