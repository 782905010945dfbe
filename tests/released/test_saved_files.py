"""What users saved with a release opens, and gives what it gave then. `record.py` made the archives."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from transformers import AutoModel, AutoProcessor, pipeline

from logic2text.experiments.snowball import rounds
from logic2text.experiments.snowball.recipe import SnowballRecipe
from logic2text.loading import load_trained
from logic2text.training import Recipe, run
from logic2text_cli import main
from tablelogic.evaluation.style import normalized

pytestmark = pytest.mark.filterwarnings("ignore:A sentence was cut off")


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem, autouse=True)
def then(request, tmp_path, monkeypatch):
    shutil.unpack_archive(request.param, tmp_path)
    monkeypatch.chdir(tmp_path)
    return json.loads(Path("outputs.json").read_text())


def require(path):
    if not Path(path).exists():
        pytest.skip(f"this release is older than {path}")


@pytest.mark.parametrize("name", ["t5", "gpt2", "adapter", "glossed", "glossed-adapter", "snowball"])
def test_a_model_and_its_processor_give_what_they_gave(then, name):
    require(name)
    records = then["records"]
    assert dict(AutoProcessor.from_pretrained(name)(records)) == then[name]["features"]
    model, processor = load_trained(name)
    assert model(**processor(records, return_tensors="pt")).loss.item() == pytest.approx(then[name]["loss"], abs=1e-4)

    def spelt(text):
        """Sentences now get a style without `exact_copy` too, and show a control character by its escape."""
        text = "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)
        return text if processor.exact_copy else normalized(text).rstrip(" .")

    now, before = pipeline("logic2text", model=name)(records, guard=False, exact=True), then[name]["sentences"]
    assert [spelt(one["text"]) for one in now] == [spelt(one["text"]) for one in before]


@pytest.mark.parametrize("name", ["t5", "gpt2"])
@pytest.mark.parametrize("trust_remote_code", [None, True])
def test_a_checkpoint_opens_through_the_auto_class(then, name, trust_remote_code):
    batch = AutoProcessor.from_pretrained(name)(then["records"], return_tensors="pt")
    model = AutoModel.from_pretrained(name, trust_remote_code=trust_remote_code)
    assert model(**batch).loss.item() == pytest.approx(then[name]["loss"], abs=1e-4)


def test_a_recipe_opens_and_its_adapter_trains_on(then):
    recipe = Recipe.load("t5/recipe.yaml")
    assert (recipe.backbone, recipe.steps, recipe.learning_rate, recipe.mask) == ("stock-t5", 30, 0.02, True)
    flags = ["--adapter=adapter", "--lora-rank=2", "--input-format=compact", "--exact-copy"]
    recipe = Recipe.from_command_line(["--recipe=t5/recipe.yaml", *flags])
    model, processor, _ = run.prepare(recipe, run.training_records(recipe)[0])
    loss = model.eval()(**processor(then["records"], return_tensors="pt")).loss.item()
    assert loss == pytest.approx(then["adapter"]["loss"], abs=1e-4)


def test_a_half_finished_sweep_goes_on_without_redoing_its_finished_run():
    (finished,) = Path("sweep/runs").iterdir()
    before = {file: file.stat().st_mtime_ns for file in finished.iterdir()}
    (scored,) = json.loads(Path("sweep/tiny.json").read_text())["cells"][0]["runs"]
    assert main(["sweep", "tiny.yaml"]) == 0
    assert {file: file.stat().st_mtime_ns for file in finished.iterdir()} == before
    assert len(list(Path("sweep/runs").iterdir())) == 2
    first, _ = json.loads(Path("sweep/tiny.json").read_text())["cells"][0]["runs"]
    assert first["recipe"].items() >= scored["recipe"].items()
    assert first["scores"]["test.jsonl"]["bleu"] == pytest.approx(scored["scores"]["test.jsonl"]["bleu"])


def test_snowball_goes_on_to_a_further_round():
    require("snowball")
    first = json.loads(Path("snowball/rounds.json").read_text())["judges"]["evaluator, round 1"]
    rounds.train(SnowballRecipe.load("snowball/recipe.yaml", rounds=2))
    judges = json.loads(Path("snowball/rounds.json").read_text())["judges"]
    assert "evaluator, round 2" in judges and judges["evaluator, round 1"] == first


def test_a_glossary_means_what_it_meant():
    require("glossary.yaml")
    assert main(["glossary", "league.csv", "--glossary", "glossary.yaml", "-o", "now.yaml"]) == 0
    now, before = (yaml.safe_load(Path(name).read_text()) for name in ("now.yaml", "glossary-read.yaml"))
    assert now.pop("format_version") >= before.pop("format_version")
    assert {name: value for name, value in now.items() if value or name in before} == before and now["rows"] == "side"


def test_a_rating_sheet_is_scored_by_its_key():
    require("key.json")
    assert main(["ratings", "read", "sheet.xlsx", "--key", "key.json", "--format", "json", "-o", "now.json"]) == 0
    assert json.loads(Path("now.json").read_text()) == json.loads(Path("ratings.json").read_text())
