import json
from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest
import yaml

from logic2text.experiments.sweeps import generation, table
from logic2text.experiments.sweeps.plan import Sweep
from logic2text.loading import load_processor
from logic2text.training import Recipe
from logic2text_cli import main
from support import ROOT, SAMPLE
from tablelogic import InputError
from tablelogic.evaluation import bootstrap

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


@pytest.fixture
def tiny_sweep(backbones, tmp_path, monkeypatch):
    """Runs a shipped sweep for two steps of a tiny model."""
    monkeypatch.setattr(bootstrap, "RESAMPLES", 10)

    def run(name, family):
        written = yaml.safe_load((SWEEPS / "cpu" / f"{name}.yaml").read_text())
        files = {f"{part}_file": str(SAMPLE / f"{part}.jsonl") for part in ("train", "validation", "test")}
        sizes = {"steps": 2, "batch_size": 2, "validation_examples": 1, "max_new_tokens": 3}
        settings = written.setdefault("settings", {})
        settings |= files | sizes | {"backbone": backbones[family], "checkpoint_steps": 1 if settings else 2}
        if "edits" in settings:  # the others need tables, which the sample lacks
            settings["edits"] = "none,header"
        if grid := written.get("grid"):  # the other tests train with ratios of 0, 1 and inf
            grid["ratio"] = grid["ratio"][2:-1]
        written |= {"recipe": str(SWEEPS / "cpu" / written["recipe"]), "seeds": 0}
        written["tests"] = [test for test in written.get("tests", []) if ":" in test] or files["test_file"]
        (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(written, sort_keys=False))
        assert main(["sweep", str(tmp_path / "tiny.yaml"), "--output-dir", str(tmp_path)]) == 0
        return json.loads((tmp_path / "tiny.json").read_text())

    return run


@pytest.mark.parametrize(
    ("name", "family", "rows"), [("ablation-gpt2", "gpt2", 4), ("ratio", "t5", 3), ("mask-compact", "t5", 6)]
)
def test_shipped_sweeps_run_with_a_tiny_model(tiny_sweep, name, family, rows):
    assert len(tiny_sweep(name, family)["cells"]) == rows


def test_the_mask_study_pairs_its_cells_at_each_checkpoint(tiny_sweep, tmp_path, monkeypatch):
    results = tiny_sweep("mask", "t5")
    assert [(cell["name"], cell["examples"], "difference" in cell) for cell in results["cells"]] == [
        (name, examples, name != "no mask")
        for name in ("no mask", "released rule", "strict rule")
        for examples in (2, 4)
    ]
    assert "strict rule less no mask" in (tmp_path / "tiny.md").read_text()
    early, last = (Path(cell["runs"][0]["recipe"]["output_dir"]) for cell in results["cells"][-2:])
    assert (early / "model.safetensors").read_bytes() != (last / "model.safetensors").read_bytes()
    assert load_processor(str(early)).mask_rule == "strict" and not list(tmp_path.rglob("optimizer.pt"))

    # Here only the first checkpoint without a mask is right, so a row's difference shows which run it was paired with.
    first = results["cells"][0]["runs"][0]["recipe"]["output_dir"]
    monkeypatch.setattr(
        table, "outputs_of", lambda run, test: [one["sent"] * (run.output_dir == first) for one in test]
    )
    monkeypatch.setattr(generation.run, "fit", lambda *_: pytest.fail("trained again"))
    cells = tiny_sweep("mask", "t5")["cells"][2:]
    gains = [cell["difference"]["scores"]["deeper:4"]["bleu"]["score"] for cell in cells]
    assert gains == pytest.approx([-100, 0, -100, 0])


def test_pairing_cancels_what_examples_and_seeds_share():
    baseline = [np.array([[1, score + 50 * seed] for score in range(20)]) for seed in range(3)]
    gain = bootstrap.paired_intervals(
        [run + np.array([0, 2]) for run in baseline], baseline, lambda totals: {"mean": totals[1] / totals[0]}
    )
    assert gain["mean"] == pytest.approx({"score": 2, "low": 2, "high": 2})


def test_deeper_forms_are_tested_and_never_trained_on():
    recipe = Recipe(max_depth=3, **{f"{part}_file": str(SAMPLE / "train.jsonl") for part in ("train", "validation")})
    (train, _), task = generation.run.training_records(recipe), generation.Generation()
    (deeper,) = task.load_tests(["deeper:3"], [recipe]).values()

    def levels(record):
        return 1 + max(accumulate({"{": 1, "}": -1}.get(word, 0) for word in record["logic_str"].split()))

    assert max(map(levels, train)) == 3 and min(map(levels, deeper)) == 4 and len(train) + len(deeper) == 40
    for name, message in {"deeper:30": "is empty", "deeper:x": "number of levels"}.items():
        with pytest.raises(InputError, match=message):
            task.load_tests([name], [recipe])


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
        ("cells: {a: {}}\nagainst: b", "against must name one of the cells"),
        ("cells: {a: {seeds: 0}, b: {seeds: 1}}\nagainst: a", "common seed"),
        ("settings: {max_depth: 4, edits: all}", "does not go with edits"),
    ],
)
def test_bad_sweeps(tmp_path, text, message):
    Path(tmp_path, "bad.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        Sweep.load(tmp_path / "bad.yaml")
