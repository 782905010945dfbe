import json
import runpy
import sys
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler

import datasets
import pytest
from huggingface_hub import ModelCard
from transformers import Trainer, TrainingArguments

import logic2text
from logic2text.experiments.sweeps.generation import Generation
from logic2text.loading import load_backbone
from logic2text.training import Recipe
from support import ROOT, SCORE_FORM
from support.servers import serving
from tablelogic import InputError
from tablelogic.io.corpora import CORPORA, read_corpus

RECORD = {
    "topic": "cup",
    "logic_str": SCORE_FORM,
    "sent": "it drew 5032 .",
    "table_header": ["score"],
    "table_cont": [["3"]],
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("LOGIC2TEXT_DATA_DIR", raising=False)
    for name in ("logic2text", "lcd"):
        (tmp_path / name).mkdir()
        for file in CORPORA[name].files.values():
            (tmp_path / name / file).write_text(
                json.dumps([RECORD | {"action": "superlative", "logic": {"args": ["3", {}]}}])
            )
    return tmp_path


def test_the_real_splits(data_dir):
    assert logic2text.load_dataset("logic2text").num_rows == {"train": 8566, "validation": 1095, "test": 1092}
    assert logic2text.load_dataset("lcd", "test").num_rows == 809


def test_the_natural_corpus_needs_no_folder_or_network(tmp_path):
    loaded = logic2text.load_dataset("natural", data_dir=tmp_path)
    assert set(loaded) == {"train", "validation"}
    assert list(loaded["validation"]) == read_corpus("natural", "validation")


def test_a_recipe_can_name_the_natural_splits():
    recipe = Recipe(train_file="natural-train", validation_file="natural-validation")
    assert recipe.read("validation", recipe.validation_file) == read_corpus("natural", "validation")
    assert Generation().input_files(recipe)["train_file"].is_file()


def test_an_edited_local_copy_is_read_again(folder):
    assert logic2text.load_dataset("lcd", data_dir=folder)["test"][0] == RECORD | {"url": None}
    (folder / "lcd" / "test.json").write_text(json.dumps([RECORD] * 2))
    assert len(logic2text.load_dataset("lcd", "test", data_dir=folder)) == 2


def test_download_and_its_failure(folder, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", False)
    with serving(partial(SimpleHTTPRequestHandler, directory=folder)) as url:
        monkeypatch.setitem(CORPORA, "logic2text", replace(CORPORA["logic2text"], url=f"{url}/logic2text"))
        monkeypatch.setitem(CORPORA, "lcd", replace(CORPORA["lcd"], url=f"{url}/gone"))
        assert logic2text.load_dataset("logic2text")["validation"][0]["action"] == "superlative"
        with pytest.raises(InputError, match=r"FOLDER/lcd/test.json.*LOGIC2TEXT_DATA_DIR"):
            logic2text.load_dataset("lcd")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    assert len(logic2text.load_dataset("logic2text", "test")) == 1  # from the cache: the server is gone


@pytest.mark.parametrize("name", CORPORA)
def test_builder_scripts_write_a_folder_that_stock_datasets_opens(folder, monkeypatch, name):
    monkeypatch.setattr(sys, "argv", ["builder.py", str(folder / "hub"), "--data-dir", str(folder)])
    runpy.run_path(str(ROOT / "dataset_scripts" / name / "builder.py"), run_name="__main__")
    opened = datasets.load_dataset(str(folder / "hub"))
    assert set(opened) == set(CORPORA[name].files)
    split = next(iter(opened))
    assert opened[split][0].items() >= read_corpus(name, split, folder)[0].items()


@pytest.mark.parametrize("name", ["lcd", "logic2text"])
def test_stock_datasets_opens_a_scripts_folder_by_its_card(data_dir, tmp_path, monkeypatch, name):
    """A local server with upstream's files stands in for upstream."""
    card = (ROOT / "dataset_scripts" / name / "README.md").read_text("utf-8")
    assert card.count(f"path: {CORPORA[name].url}/") == len(CORPORA[name].files)
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    with serving(partial(SimpleHTTPRequestHandler, directory=data_dir / name)) as url:
        (tmp_path / "README.md").write_text(card.replace(CORPORA[name].url, url), "utf-8")
        opened = datasets.load_dataset(str(tmp_path))
    assert set(opened) == set(CORPORA[name].files)
    fields = [*RECORD, "logic"] if name == "logic2text" else list(RECORD)
    upstream = json.loads((data_dir / name / "test.json").read_text("utf-8"))
    assert list(opened["test"].select_columns(fields)) == [{field: row[field] for field in fields} for row in upstream]


def test_the_trainers_card_names_the_corpus(folder, backbones):
    model, processor = load_backbone(backbones["t5"])
    dataset = logic2text.load_dataset("lcd", "test", data_dir=folder).map(processor)
    Trainer(model, TrainingArguments(folder / "out", use_cpu=True), train_dataset=dataset).create_model_card()
    assert ModelCard.load(folder / "out" / "README.md").data.datasets == ["lcd"]


def test_own_fields_can_be_named(tmp_path):
    (tmp_path / "a.csv").write_text(f"Form,Title\n{SCORE_FORM},cup\n")
    dataset = logic2text.load_dataset(tmp_path / "a.csv", "train", fields={"logic_str": "form", "topic": "title"})
    assert dataset[0] == {"logic_str": SCORE_FORM, "topic": "cup"}


def test_own_records_keep_their_fields(folder):
    dataset = logic2text.load_dataset({"mine": folder / "lcd" / "test.json"})["mine"]
    assert dataset[0] == RECORD | {"action": "superlative", "logic": '{"args": ["3", {}]}'}
