"""What users saved with a release opens, and gives what it gave then. `record.py` made the archives."""

import json
import shutil
from pathlib import Path

import pytest
from transformers import AutoModel, AutoProcessor, pipeline

from logic2text.loading import load_trained
from logic2text.training import Recipe, run
from logic2text_cli import main

pytestmark = pytest.mark.filterwarnings("ignore:A sentence was cut off")


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem, autouse=True)
def then(request, tmp_path, monkeypatch):
    shutil.unpack_archive(request.param, tmp_path)
    monkeypatch.chdir(tmp_path)
    return json.loads(Path("outputs.json").read_text())


@pytest.mark.parametrize("name", ["t5", "gpt2", "adapter"])
def test_a_model_and_its_processor_give_what_they_gave(then, name):
    records = then["records"]
    assert dict(AutoProcessor.from_pretrained(name)(records)) == then[name]["features"]
    model, processor = load_trained(name)
    assert model(**processor(records, return_tensors="pt")).loss.item() == pytest.approx(then[name]["loss"], abs=1e-4)
    assert pipeline("logic2text", model=name)(records, guard=False, exact=True) == then[name]["sentences"]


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
