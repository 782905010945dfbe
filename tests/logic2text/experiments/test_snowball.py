import json
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from transformers import AutoModelForSequenceClassification, AutoTokenizer, pipeline

from logic2text.experiments.snowball import rounds
from logic2text.experiments.snowball.judging import accuracies
from logic2text.experiments.snowball.perturbations import perturbed
from logic2text.experiments.snowball.recipe import SnowballRecipe
from logic2text.generation.reranker import AGREE, reranker_input
from logic2text.generation.writer import Writer
from logic2text.loading import load_trained
from logic2text.training import run
from support import ROOT, SAMPLE
from tablelogic import InputError, parse
from tablelogic.evaluation import bootstrap

pytestmark = pytest.mark.filterwarnings("ignore:A sentence was cut off")
RECIPES = ROOT / "examples" / "snowball"


@pytest.fixture(scope="module", autouse=True)
def few_resamples():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bootstrap, "RESAMPLES", 10)
        yield


@pytest.fixture(scope="module")
def recipe(backbones, tmp_path_factory):
    """Of a finished run."""
    files = {f"{name}_file": str(SAMPLE / f"{name}.jsonl") for name in ("train", "validation", "test")}
    sizes = {"steps": 2, "later_steps": 2, "checkpoint_steps": 1, "validation_examples": 1, "max_new_tokens": 4}
    sizes |= {"rounds": 2, "perturbed": 4, "evaluator_examples": 12, "learning_rate": 0.01}
    models = dict.fromkeys(("backbone", "evaluator_backbone"), backbones["bart"])
    folder = str(tmp_path_factory.mktemp("snowball"))
    rounds.train(recipe := SnowballRecipe.load(RECIPES / "cpu.yaml", output_dir=folder, **files | sizes | models))
    return recipe


def test_the_report_has_the_checker_and_each_rounds_evaluator(recipe):
    judges = json.loads(Path(recipe.output_dir, "rounds.json").read_text())["judges"]
    assert list(judges) == ["checker", "evaluator, round 1", "evaluator, round 2"]
    assert judges["checker"]["accuracy"]["score"] > 80 > judges["evaluator, round 1"]["accuracy"]["score"]
    first, second = (load_trained(recipe.generator(number).output_dir)[1].training_data for number in (1, 2))
    assert first["records"] != second["records"]
    assert not list(Path(recipe.output_dir).rglob("checkpoint-*"))


def test_a_killed_round_goes_on_to_the_same_model(recipe, tmp_path, monkeypatch):
    again, saved, save = replace(recipe, output_dir=str(tmp_path)), [], run.save

    def save_but_stop_once(model, processor, its):
        saved.append(Path(its.output_dir).parent.name)
        if len(saved) == 2:
            shutil.rmtree(Path(its.output_dir, "checkpoint-2"))
            raise KeyboardInterrupt
        return save(model, processor, its)

    monkeypatch.setattr(run, "save", save_but_stop_once)
    with pytest.raises(KeyboardInterrupt):
        rounds.train(again)
    monkeypatch.setattr(rounds, "_write", lambda *_: pytest.fail("wrote a round again"))
    with pytest.raises(InputError, match="another perturbed"):
        rounds.train(replace(again, perturbed=5))
    rounds.train(again)
    assert saved == ["round-1", "round-2", "round-2"]
    for name in ("model.safetensors", "evaluator/model.safetensors", "rounds.json", "predictions.jsonl"):
        assert (tmp_path / name).read_bytes() == Path(recipe.output_dir, name).read_bytes()


def test_the_evaluator_orders_the_beams_and_travels_with_the_model(recipe, records, tmp_path):
    pipeline("logic2text", model=recipe.output_dir).save_pretrained(tmp_path)
    plain = Writer(*load_trained(recipe.generator(2).output_dir)).propose(records[:4])
    ranked = Writer(*load_trained(str(tmp_path))).propose(records[:4])
    assert ranked != plain and list(map(sorted, ranked)) == list(map(sorted, plain))
    judge = AutoModelForSequenceClassification.from_pretrained(tmp_path, subfolder="evaluator")
    tokenizer = AutoTokenizer.from_pretrained(tmp_path / "evaluator")
    logits = [
        judge(**tokenizer(*reranker_input(records[0], text), return_tensors="pt")).logits[0] for text in ranked[0]
    ]
    scores = [each.softmax(-1)[judge.config.label2id[AGREE]].item() for each in logits]
    assert scores == pytest.approx(sorted(scores, reverse=True), abs=1e-5)
    shutil.rmtree(tmp_path / "evaluator")
    with pytest.raises(InputError, match="evaluator/"):
        load_trained(str(tmp_path))


def test_crossed_pairs_are_the_negative_ones():
    real = [{"logic_str": "eq { max { all_rows ; age } ; 9 } = true", "sent": "oldest"}]
    written = [{"source": 0, "form": "eq { min { all_rows ; age } ; 9 } = true", "sentence": "youngest"}]
    examples = rounds.evaluator_examples(real, written, 0, 0)
    assert [(one.texts[0].split()[2], one.texts[1], one.label) for one in examples] == [
        ("highest", "oldest", "agree"),
        ("highest", "youngest", "differ"),
        ("lowest", "oldest", "differ"),
        ("lowest", "youngest", "agree"),
    ]


def test_each_perturbed_form_differs_from_its_source(records):
    forms = perturbed(records, None, 0, Random(0))
    assert len({one.edit for one in forms}) > 3
    assert all(parse(one.form).root != parse(records[one.source]["logic_str"]).root for one in forms)
    assert [one.edit for one in perturbed(records, {"value": 1}, 2, Random(0))] == ["value"] * 2


def test_accuracies_by_hand():
    scores = accuracies([True, False, True, True])
    assert {name: one["score"] for name, one in scores.items()} == {"accuracy": 75, "passed": 100, "caught": 50}


@pytest.mark.parametrize(("change", "message"), [({"ratio": 1}, "ratio to 0"), ({"edits": "all"}, "does not perturb")])
def test_bad_recipes(change, message):
    with pytest.raises(InputError, match=message):
        SnowballRecipe.load(RECIPES / "paper.yaml", **change)
