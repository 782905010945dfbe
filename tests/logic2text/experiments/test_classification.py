import json
from dataclasses import replace

import pytest
import torch
import yaml
from transformers import RobertaConfig, RobertaModel

from logic2text.experiments.classification.recipe import ClassifierRecipe
from logic2text.experiments.sweeps.plan import Sweep
from logic2text_cli import main
from pairaudit.examples import Cluster, Example
from pairaudit.scores import counts_of, metrics_of
from support import ROOT
from support.models import build_tokenizer
from support.pairs import write_public_sets, write_rows
from tablelogic import InputError
from tablelogic.evaluation import bootstrap

SWEEPS = sorted((ROOT / "examples" / "sweeps" / "pairs").iterdir())


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    write_public_sets(folder := tmp_path_factory.mktemp("public"))
    return folder


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    torch.manual_seed(0)
    folder, tokenizer = tmp_path_factory.mktemp("encoder"), build_tokenizer("roberta")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    RobertaModel(RobertaConfig(vocab_size=len(tokenizer), pad_token_id=0, **sizes)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture
def sweep(tmp_path, public, monkeypatch):
    monkeypatch.setattr(bootstrap, "RESAMPLES", 10)

    def run(written):
        (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(written, sort_keys=False))
        status = main(["sweep", str(tmp_path / "tiny.yaml"), "--data-dir", str(public), "--output-dir", str(tmp_path)])
        return status or json.loads((tmp_path / "tiny.json").read_text())

    return run


@pytest.fixture
def reviews(tmp_path):
    rows = [(f"film {n} is good", "yes", f"film {n} is not good", "no") for n in range(60)]
    rows.append(("a bad film", "no", "a fine film", "yes"))
    write_rows(tmp_path / "mine.csv", ("a", "b", "c", "d"), rows)
    return str(tmp_path / "mine.csv"), {"text": "a", "label": "b", "revised_text": "c", "revised_label": "d"}


@pytest.mark.parametrize("path", SWEEPS, ids=lambda path: path.stem)
def test_each_shipped_sweep_runs_with_a_tiny_model(path, sweep, encoder):
    written = yaml.safe_load(path.read_text())
    settings, grid = written.setdefault("settings", {}), written.get("grid", {})
    settings |= {"backbone": encoder, "epochs": 1} | ({"size": 12} if "size" in settings else {})
    grid |= {key: values for key, values in {"size": [8, 12], "backbone": [encoder]}.items() if key in grid}
    results = sweep(written | {"seeds": [0], "recipe": str(path.parent / written["recipe"])})
    assert len(results["cells"]) >= len(written["cells"])
    assert all(list(cell["scores"]) == written["tests"] for cell in results["cells"])
    for cell in results["cells"] if "against" in written else ():
        name, comma, point = cell["name"].partition(",")
        baseline = written["against"]
        assert cell.get("difference", {}).get("against") == (None if name == baseline else f"{baseline}{comma}{point}")


def test_a_model_learns_a_users_pairs(sweep, encoder, reviews, capsys):
    file, columns = reviews
    settings = {"backbone": encoder, "train": f"{file}:train", "learning_rate": 0.01}
    results = sweep({"task": "classification", "settings": settings | columns | {"epochs": 8}, "tests": f"{file}:test"})
    (scores,), (test,) = results["cells"][0]["scores"].values(), results["tests"].values()
    assert scores["consistency"]["score"] == 100
    assert test["controls"]["commonest label"]["accuracy"]["score"] == 50
    assert "beats the control on no test" not in capsys.readouterr().err


def test_a_run_that_learned_nothing_is_named(sweep, encoder, reviews, capsys):
    file, columns = reviews
    settings = {"backbone": encoder, "train": f"{file}:train", "learning_rate": 0, "epochs": 1} | columns
    sweep({"task": "classification", "cells": {"idle": settings}, "seeds": [3], "tests": f"{file}:test"})
    assert "warning: idle, seed 3, beats the control on no test" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("test", "message"), [("{file}:negated", "or a relative is in the test"), ("mnli", "is not among")]
)
def test_a_test_that_leaks_or_has_other_labels_is_refused_before_training(sweep, reviews, capsys, test, message):
    file, columns = reviews
    settings = {"backbone": "never opened", "train": f"{file}:seeds" if "negated" in test else file} | columns
    assert sweep({"task": "classification", "settings": settings, "tests": test.format(file=file)}) == 2
    assert message in capsys.readouterr().err


def test_the_examples_keep_pairs_whole_and_leave_out_relatives_of_the_held_out(public):
    recipe = ClassifierRecipe(train=("snli:train:insert", "snli:train:delete"), size=8, data_dir=str(public))
    examples, _ = recipe.examples()
    assert [len(example.texts[1].split()) for example in examples] == [4, 5, 4, 3] * 2
    assert replace(recipe, seed=1).examples()[0] == examples != replace(recipe, seed=1, resample=True).examples()[0]

    filled, _ = replace(recipe, train=("snli-typed:train:insert",), fill="snli-original", size=10).examples()
    assert [example.texts[0].split()[0] for example in filled] == ["train"] * 6 + ["snli-original"] * 4
    with pytest.raises(InputError, match="gives 0 examples beside those that are held out"):
        replace(recipe, validation="snli:train:seeds").examples()


def test_the_real_sets_are_large_enough_and_boolqs_copies_are_seen_to_overlap(data_dir):
    for name in ("curve", "curve-boolq"):
        recipe = list(Sweep.load(SWEEPS[0].with_stem(name), data_dir=str(data_dir)).cells.values())[-1][0]
        examples, validation = recipe.examples()
        assert len(examples) == recipe.size
    assert {one.texts[1] for one in examples}.isdisjoint(one.texts[1] for one in validation)


def test_scores_by_hand():
    def cluster(*labels):
        return Cluster(Example(("",), labels[0]), tuple(Example(("",), label) for label in labels[1:]))

    totals = counts_of([cluster("a", "b"), cluster("a", "a")], ["a", "b", "a", "c"]).sum(axis=0)
    assert metrics_of(totals) == {"accuracy": 75, "consistency": 50, "f1": 90}
    hans = counts_of([cluster("non-entailment")] * 3, ["neutral", "contradiction", "entailment"])
    assert hans[:, 1].tolist() == [1, 1, 0]
