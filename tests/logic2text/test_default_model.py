import json
import logging
import re
import subprocess
import sys
from pathlib import Path

import pytest
from peft import AutoPeftModelForSeq2SeqLM
from transformers import pipeline

from logic2text.loading import DEFAULT_MODEL, load_processor
from logic2text.training import Recipe
from support import LEAGUE, ROOT, SCORE_FORM
from tablelogic import check
from tablelogic.counterfactual.edit_mixture import ALL_EDITS
from tablelogic.language.operators import OPERATORS

VALUES = ["Peña", "Łódź", "東京", "½", "<5", "2008 - 09", "$1,234.50", "2024-03-05", "O'Neil & Sons"]
USE = """
import json, sys, logic2text
from transformers import AutoModel, AutoProcessor, pipeline
write, forms = pipeline("logic2text"), json.loads(sys.argv[1])
texts = [output["text"] for output in write(forms, guard=False, exact=True)]
write.save_pretrained("full")
processor, record = AutoProcessor.from_pretrained("full"), {"logic_str": forms[0]}
tokens = AutoModel.from_pretrained("full").generate(**processor(record, return_tensors="pt"))
assert processor.restore(processor.decode(tokens[0]), record) == texts[0]
model = AutoModel.from_pretrained(logic2text.DEFAULT_MODEL)
assert model.generate(**processor(record, return_tensors="pt")).equal(tokens)
print(json.dumps(texts))
"""


def test_it_is_small_and_its_recipe_has_all_the_edits():
    files = list(Path(DEFAULT_MODEL).iterdir())
    assert sum(file.stat().st_size for file in files) < 15_000_000
    assert {file.suffix for file in files} == {".json", ".md", ".safetensors"}
    assert Recipe.load(ROOT / "examples" / "recipes" / "default.yaml").edits == ALL_EDITS


def test_peft_does_not_give_it_a_stock_backbone():
    with pytest.raises(ValueError, match="import_allowlist"):
        AutoPeftModelForSeq2SeqLM.from_pretrained(DEFAULT_MODEL)


def test_the_pipeline_takes_it_without_a_notice(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)
    for task, is_noted in ("logic2text", False), ("text-classification", True):
        with pytest.raises((OSError, ValueError)):  # nothing can be downloaded here
            pipeline(task)
        assert ("No model was supplied" in caplog.text) == is_noted


def test_each_stage_goes_on_from_the_last_and_it_has_their_settings():
    names = re.findall(r"--recipe (\S+)", (ROOT / "Makefile").read_text().partition("\ndefault-model:")[2])
    stages = [Recipe.load(ROOT / name) for name in names]
    assert [stage.adapter for stage in stages] == [None, *(f"{stage.output_dir}/adapter" for stage in stages[:-1])]
    adapter, last = json.loads(Path(DEFAULT_MODEL, "adapter_config.json").read_text()), stages[-1]
    assert (adapter["base_model_name_or_path"], adapter["r"]) == (last.backbone, last.lora_rank)
    processor = load_processor(DEFAULT_MODEL)
    assert processor.input_format == last.input_format
    assert processor.training_data.keys() == {"records", "edits"}
    assert set(processor.analytic_operators) == {one.name for one in OPERATORS.values() if one.is_analytic}


@pytest.mark.download
def test_it_says_its_form_copies_exactly_and_saves_as_a_full_checkpoint(online, tmp_path):
    forms = [SCORE_FORM, *(f"eq {{ hop {{ argmin {{ all_rows ; Price }} ; Label }} ; {value} }}" for value in VALUES)]
    command = [sys.executable, "-c", USE, json.dumps(forms)]
    texts = json.loads(subprocess.run(command, cwd=tmp_path, env=online, check=True, stdout=subprocess.PIPE).stdout)
    assert all(map(check, forms, texts))
    assert [value for value, text in zip(VALUES, texts[1:], strict=True) if value not in text] == []


@pytest.mark.download
def test_it_describes_a_table(online):
    command = [sys.executable, "-m", "logic2text_cli", "describe", LEAGUE, "--format", "jsonl", "--model", "default"]
    output = subprocess.run(command, env=online, check=True, stdout=subprocess.PIPE).stdout
    assert [json.loads(line)["source"] for line in output.splitlines()].count("model") >= 8


@pytest.mark.download
def test_it_takes_a_noun_and_a_style_and_copies_a_long_number(online):
    form = "round_eq { median { all_rows ; weight } ; 1234567.25 }"
    records = [{"logic_str": form, "rows": "parcels", "style": style} for style in ("natural", "dataset")]
    command = [sys.executable, "-m", "logic2text_cli", "generate", "--input", "-", "--no-guard"]
    lines = "".join(json.dumps(record) + "\n" for record in records)
    output = subprocess.run(command, env=online, check=True, input=lines, stdout=subprocess.PIPE, text=True).stdout
    natural, dataset = output.splitlines()
    assert "parcel" in natural.lower() and "median" in natural and "1234567.25" in natural.replace(",", "")
    assert natural[0].isupper() and not natural.endswith(" .")
    assert dataset.islower() and dataset.endswith(" .")
