import json
import logging
import subprocess
import sys
from pathlib import Path

import pytest
from peft import AutoPeftModelForSeq2SeqLM
from transformers import pipeline

from logic2text.loading import DEFAULT_MODEL
from logic2text.training import Recipe
from support import LEAGUE, ROOT, SCORE_FORM
from tablelogic import check
from tablelogic.counterfactual.edit_mixture import ALL_EDITS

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


def test_its_second_stage_goes_on_from_the_first_and_has_its_settings():
    first, second = (
        Recipe.load(ROOT / "examples" / "recipes" / f"{name}.yaml") for name in ("default", "default-closing")
    )
    assert second.adapter == f"{first.output_dir}/adapter"
    adapter = json.loads(Path(DEFAULT_MODEL, "adapter_config.json").read_text())
    assert (adapter["base_model_name_or_path"], adapter["r"]) == (second.backbone, second.lora_rank)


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
