import json
import runpy
import shutil
from pathlib import Path

import pytest
from transformers import AutoModelForCausalLM, AutoTokenizer

from support import ROOT, SAMPLE
from tablelogic import InputError
from tablelogic.evaluation import bootstrap
from tablelogic.io.records import read_records


def prompt(model, folder):
    script = runpy.run_path(ROOT / "examples" / "prompted.py")
    files = ["--train-file", SAMPLE / "train.jsonl", "--input", SAMPLE / "test.jsonl", "--output-dir", folder]
    script["main"](list(map(str, ["--model", model, "--shots", 1, "-n", 3, "--max-new-tokens", 4, *files])))
    return [json.loads(line) for line in (folder / "predictions.jsonl").read_text().splitlines()], script


def test_the_sentences_are_the_stock_models_and_are_written_once(backbones, tmp_path, monkeypatch):
    monkeypatch.setattr(bootstrap, "RESAMPLES", 10)
    with pytest.raises(InputError, match="no chat template"):
        prompt(backbones["llama"], tmp_path)
    model = shutil.copytree(backbones["llama"], tmp_path / "model")
    Path(model, "chat_template.jinja").write_text("{{ messages[-1].content }}")
    written, script = prompt(model, tmp_path)
    assert json.loads((tmp_path / "report.json").read_text())["normalized"] and len(written) == 3

    stock, tokenizer = AutoModelForCausalLM.from_pretrained(model), AutoTokenizer.from_pretrained(model)
    records = {record["logic_str"]: record for record in read_records(SAMPLE / "test.jsonl")}
    for line in written:
        alone = tokenizer.apply_chat_template(script["chat_for"](records[line["logic_str"]], []), return_tensors="pt")
        new = stock.generate(**alone, max_new_tokens=4)[0, -4:]
        assert line["text"].split() == tokenizer.decode(new, skip_special_tokens=True).split() != []

    shutil.rmtree(model)
    assert prompt(model, tmp_path)[0] == written
