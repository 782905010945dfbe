"""Records a release's interface, and files saved by it, for the tests beside this script. Run it once per release:

    PYTHONPATH=RELEASE/src:tests python tests/released/record.py NAME

NAME.json gets the interface. NAME.zip gets tiny models, a recipe, a half-finished sweep, a round of SNOWBALL, a
glossary and a rating sheet, and what they gave.
"""

import contextlib
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
import torch
import yaml
from transformers import pipeline

from logic2text.experiments.snowball import rounds
from logic2text.experiments.snowball.recipe import SnowballRecipe
from logic2text.loading import load_trained
from logic2text_cli import main
from released import interface
from support import LEAGUE, SAMPLE
from support.models import save_backbone

FILES = {"train_file": "train.jsonl", "validation_file": "validation.jsonl"}
SETTINGS = {"steps": 30, "checkpoint_steps": 30, "learning_rate": 0.02, "max_new_tokens": 8, **FILES}
MODELS = {
    "t5": {"backbone": "stock-t5"},
    "gpt2": {"backbone": "stock-gpt2"},
    "lora": {"backbone": "stock-t5", "lora_rank": 2, "input_format": "compact", "exact_copy": True},
    "glossed": {"backbone": "stock-t5", "lora_rank": 2, "input_format": "glossed", "exact_copy": True},
}
# It has a long number and a long name, for which the glossed input has stand-ins.
WITH_STAND_INS = {
    "topic": "Spring audit",
    "logic_str": "eq { hop { filter_eq { all_rows ; Firm ; Bank of New York Mellon } ; Staff } ; 50321 } = true",
    "sent": "Bank of New York Mellon had a staff of 50321.",
    "rows": "firms",
}


def sweep(settings, seeds):
    content = {"settings": SETTINGS | settings, "seeds": seeds, "tests": ["test.jsonl"], "output_dir": "sweep"}
    Path("tiny.yaml").write_text(yaml.safe_dump(content))
    before = set(Path().glob("sweep/runs/*"))
    assert main(["sweep", "tiny.yaml"]) == 0
    (run,) = set(Path().glob("sweep/runs/*")) - before
    return run


def save_snowball():
    sizes = {"rounds": 1, "later_steps": 2, "perturbed": 4, "evaluator_examples": 12, "test_file": "test.jsonl"}
    models = dict.fromkeys(("backbone", "evaluator_backbone"), save_backbone("bart", "stock-bart"))
    rounds.train(SnowballRecipe(output_dir="snowball", ratio=0, **SETTINGS | sizes | models))
    Path("snowball/round-1/evaluator/training_args.bin").unlink()  # a pickle, which nothing reads


def save_glossary():
    shutil.copy(LEAGUE, "league.csv")
    assert main(["glossary", "league.csv", "-o", "glossary.yaml"]) == 0
    glossary = yaml.safe_load(Path("glossary.yaml").read_text())
    glossary["rows"], glossary["columns"]["Points"]["name"] = "side", "league points"
    Path("glossary.yaml").write_text(yaml.safe_dump(glossary))
    assert main(["glossary", "league.csv", "--glossary", "glossary.yaml", "-o", "glossary-read.yaml"]) == 0


def save_ratings():
    assert main(["generate", "--model", "rules", "--input", "test.jsonl", "-o", "rules.txt"]) == 0
    export = ["ratings", "export", "rules.txt", "--input", "test.jsonl", "-n", "5"]
    assert main([*export, "-o", "sheet.xlsx", "--key", "key.json"]) == 0
    workbook = openpyxl.load_workbook("sheet.xlsx")
    for row, answer in zip(workbook.active.iter_rows(min_row=3), ("yes", "no", "yes", "yes", "no"), strict=True):
        row[4].value = answer
    workbook.save("sheet.xlsx")
    assert main(["ratings", "read", "sheet.xlsx", "--key", "key.json", "--format", "json", "-o", "ratings.json"]) == 0


def save_everything():
    for file in SAMPLE.glob("*.jsonl"):
        shutil.copy(file, file.name)
    for family in ("t5", "gpt2"):
        save_backbone(family, f"stock-{family}")
    for name, settings in MODELS.items():
        sweep(settings, [0]).rename(name)
    Path("lora/adapter").rename("adapter")
    Path("glossed/adapter").rename("glossed-adapter")
    for folder in ("lora", "sweep", "stock-gpt2"):
        shutil.rmtree(folder)
    sweep({"backbone": "stock-t5", "steps": 2, "edits": "header=2,value=1"}, [0])
    Path("tiny.yaml").write_text(yaml.safe_dump(yaml.safe_load(Path("tiny.yaml").read_text()) | {"seeds": [0, 1]}))

    save_snowball()
    save_glossary()
    save_ratings()

    records, outputs = [json.loads(line) for line in Path("test.jsonl").read_text().splitlines()[:3]], {}
    records.append(WITH_STAND_INS)
    for name in ("t5", "gpt2", "adapter", "glossed", "glossed-adapter", "snowball"):
        model, processor = load_trained(name)
        with torch.no_grad():
            loss = float(model(**processor(records, return_tensors="pt")).loss)
        sentences = pipeline("logic2text", model=name)(records, guard=False, exact=True)
        outputs[name] = {"loss": loss, "features": dict(processor(records)), "sentences": sentences}
    Path("outputs.json").write_text(json.dumps({"records": records, **outputs}))


if __name__ == "__main__":
    target = Path(__file__).resolve().with_name(sys.argv[1])
    lines = [
        f"{json.dumps(name)}: {json.dumps(value)}" for name, value in (interface.names() | interface.flags()).items()
    ]
    target.with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        save_everything()
        shutil.make_archive(str(target), "zip")
