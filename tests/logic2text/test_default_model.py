import json
import logging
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
STOCK_CALLS = """
import contextlib, json, sys, logic2text
from transformers import AutoModel, AutoProcessor, Seq2SeqTrainer, Seq2SeqTrainingArguments, TextIteratorStreamer
model, processor = (auto.from_pretrained(logic2text.DEFAULT_MODEL) for auto in (AutoModel, AutoProcessor))
record = {"logic_str": "eq { hop { filter_eq { all_rows ; company ; Bank of New York Mellon } ; employees } ; 50321 }"}
batch, streamer = processor(record, return_tensors="pt"), TextIteratorStreamer(processor, skip_special_tokens=True)
model.generate(**batch, streamer=streamer)
arguments = Seq2SeqTrainingArguments("unused", predict_with_generate=True, use_cpu=True)
trainer = Seq2SeqTrainer(model, arguments, logic2text.DataCollatorWithStructureMask(processor))
with contextlib.redirect_stdout(sys.stderr):
    predicted = trainer.predict([processor(record)]).predictions
print(json.dumps([*processor.batch_decode([*model.generate(**batch), *predicted]), "".join(streamer)]))
"""


def test_it_is_small():
    files = list(Path(DEFAULT_MODEL).iterdir())
    assert sum(file.stat().st_size for file in files) < 30_000_000
    assert {file.suffix for file in files} == {".json", ".md", ".safetensors"}


def test_peft_does_not_give_it_a_stock_backbone():
    with pytest.raises(ValueError, match="import_allowlist"):
        AutoPeftModelForSeq2SeqLM.from_pretrained(DEFAULT_MODEL)


def test_the_pipeline_takes_it_without_a_notice(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)
    for task, is_noted in ("logic2text", False), ("text-classification", True):
        with pytest.raises((OSError, ValueError)):  # nothing can be downloaded here
            pipeline(task)
        assert ("No model was supplied" in caplog.text) == is_noted


def test_it_has_its_recipes_settings_and_a_threshold():
    recipe = Recipe.load(ROOT / "examples" / "recipes" / "default.yaml")
    adapter = json.loads(Path(DEFAULT_MODEL, "adapter_config.json").read_text())
    assert (adapter["base_model_name_or_path"], adapter["r"]) == (recipe.backbone, recipe.lora_rank)
    processor = load_processor(DEFAULT_MODEL)
    assert (processor.input_format, processor.use_structure_mask) == (recipe.input_format, True)
    assert processor.min_confidence < 0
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
    outputs = [subprocess.check_output([*command, *flags], env=online) for flags in ([], ["--no-guard"])]
    kept, written = ([json.loads(line)["source"] for line in output.splitlines()].count("model") for output in outputs)
    assert kept < written == len(outputs[1].splitlines())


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


@pytest.mark.download
def test_the_stock_calls_give_the_forms_own_names_and_numbers(online, tmp_path):
    command = [sys.executable, "-c", STOCK_CALLS]
    texts = json.loads(subprocess.run(command, cwd=tmp_path, env=online, check=True, stdout=subprocess.PIPE).stdout)
    assert len(texts) == 3
    assert [text for text in texts if "Bank of New York Mellon" not in text or "50321" not in text] == []
