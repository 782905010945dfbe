import json
from pathlib import Path

import pytest
import yaml

from logic2text.sweeps import generation
from logic2text.sweeps.plan import Sweep
from logic2text.training import Recipe
from logic2text_cli import main
from support import ROOT, SAMPLE
from tablelogic import InputError

pytestmark = pytest.mark.filterwarnings("ignore:A sentence was cut off")
SWEEPS = ROOT / "examples" / "sweeps"


def test_a_stopped_sweep_goes_on_and_repeats_nothing(backbones, tmp_path, monkeypatch, capsys):
    files = {"train_file": str(SAMPLE / "train.jsonl"), "validation_file": str(SAMPLE / "validation.jsonl")}
    sweep = {
        "settings": {"backbone": backbones["t5"], "steps": 2, "checkpoint_steps": 1, "max_new_tokens": 3, **files},
        "cells": {"plain": {"mask": False, "seeds": 0}, "masked": None},
        "seeds": [0, 1],
        "tests": [str(SAMPLE / "test.jsonl")],
        "output_dir": str(tmp_path),
    }
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(sweep, sort_keys=False))
    saved, save = [], generation.run.save

    def save_but_stop_once(model, processor, recipe):
        saved.append((recipe.mask, recipe.seed))
        if len(saved) == 2:
            raise KeyboardInterrupt
        return save(model, processor, recipe)

    monkeypatch.setattr(generation.run, "save", save_but_stop_once)
    assert [main(["sweep", str(tmp_path / "tiny.yaml")]) for _ in range(3)] == [130, 0, 0]
    assert saved == [(False, 0), (True, 0), (True, 0), (True, 1)]
    assert capsys.readouterr().out == 2 * (tmp_path / "tiny.md").read_text()
    cells = json.loads((tmp_path / "tiny.json").read_text())["cells"]
    assert [(cell["name"], cell["examples"], len(cell["runs"])) for cell in cells] == [
        ("plain", 16, 1),
        ("masked", 16, 2),
    ]
    assert not list(tmp_path.glob("runs/*/checkpoint-*"))


@pytest.mark.parametrize("size", ["cpu", "paper"])
def test_the_shipped_sweeps_hold_the_examples_fixed_and_share_equal_runs(size):
    sweeps = {path.stem: Sweep.load(path) for path in (SWEEPS / size).iterdir()}
    for sweep in sweeps.values():
        assert len({recipe.steps * recipe.batch_size for recipe in sweep.runs}) == 1
    both = sweeps["ablation"].cells["both"]
    assert len(both) == 3 and both[:1] == sweeps["strategies"].cells["mix"] == sweeps["ratio"].cells["ratio inf"]


def test_a_runs_folder_keeps_its_name_between_releases():
    (recipe,) = Sweep.load(SWEEPS / "cpu" / "ablation-gpt2.yaml").cells["neither"]
    assert Path(recipe.output_dir).name == "d9448b54adce"


def test_an_edits_test_set_has_that_edit_alone(data_dir):
    (records,) = generation.Generation().load_tests(["edit:negation"], [Recipe(data_dir=data_dir)]).values()
    assert len(records) > 30 and {record["edit"] for record in records} == {"negation"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("steps: 3", "not a part of a sweep"),
        ("cells: {a: {stpes: 3}}", "a: 'stpes' is not a setting"),
        ("cells: [a]", "cells must hold"),
        ("grid: {ratio: [1, -1]}", "ratio -1: ratio must be at least 0"),
        ("grid: {ratio: []}", "has 0 runs"),
        ("seeds: [a]", "seed must be a whole number"),
        ("task: regression", "task must be generation or classification"),
        ("task: classification\nsettings: {mask: true}", "'mask' is not a setting"),
        ("metrics: rouge", "not a metric"),
    ],
)
def test_bad_sweeps(tmp_path, text, message):
    Path(tmp_path, "bad.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        Sweep.load(tmp_path / "bad.yaml")
