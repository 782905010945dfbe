"""A blind reading of what `generate` writes when it is given only forms and captions. The rubric is model_rubric.md.

    python benchmarks/default_model.py sheet SET OUT [--model FOLDER] [--against CHECKOUT]  # writes OUT/sheet.md
    python benchmarks/default_model.py score OUT                                            # reads OUT/*.tsv

The reader gets the rubric and the sheet, and never OUT/key.json.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

from tablelogic.counterfactual.composition import compose
from tablelogic.io.corpora import SPLITS, read_corpus

FRESH_FORMS = Path(__file__).with_name("fresh_forms.tsv")
# Which forms of each source a set reads. `validation` guides training, and `guard` sets the threshold.
SETS = {
    "validation": {"validation": range(40), "composed": range(75), "fresh": range(100, 135)},
    "guard": {"validation": range(40, 220), "composed": range(75, 230), "fresh": range(135, 300)},
    "report": {"test": range(100), "lcd": range(100), "fresh": range(100)},
}


def forms_from(source, count):
    """Captions and forms, in a fixed order."""
    rng = Random(0)
    if source == "fresh":
        lines = [line.split("\t") for line in FRESH_FORMS.read_text("utf-8").splitlines()]
        captions = sorted({caption for caption, _ in lines})
        return [line for caption in rng.sample(captions, len(captions)) for line in lines if line[0] == caption]
    if source == "composed":
        records = read_corpus(*SPLITS["validation"])
        drawn = filter(None, iter(lambda: compose(records, rng), ()))
        return [(record["topic"], str(form)) for _, (record, form) in zip(range(count), drawn, strict=False)]
    records = read_corpus(*SPLITS[source])
    return [(record["topic"], record["logic_str"]) for record in rng.sample(records, len(records))]


def records_of(name):
    return [
        {"set": source, "topic": topic, "logic_str": form}
        for source, part in SETS[name].items()
        for topic, form in forms_from(source, part.stop)[part.start : part.stop]
    ]


def generated(records, checkout, *options):
    command = [sys.executable, "-m", "logic2text_cli", "generate", "--input", "-", "--format", "jsonl", *options]
    lines = "".join(json.dumps(record) + "\n" for record in records)
    environment = os.environ | {"PYTHONPATH": str(checkout / "src")}
    result = subprocess.run(command, input=lines, stdout=subprocess.PIPE, text=True, env=environment, check=False)
    return [json.loads(line) for line in result.stdout.splitlines()]


def write_sheet(options):
    records, here = records_of(options.set), Path(__file__).parents[1]
    systems = {model: (here, "--model", model) for model in options.model or ["default"]}
    systems |= {"other checkout": (options.against,)} if options.against else {}
    modes = {"unguarded": ["--no-guard"]} | ({} if options.unguarded else {"guarded": []})
    outputs = {
        f"{name}, {mode}": generated(records, *system, *flags)
        for name, system in systems.items()
        for mode, flags in modes.items()
    }
    rng, key, lines = Random(0), {}, []
    for record, *written in rng.sample(rows := list(zip(records, *outputs.values(), strict=True)), len(rows)):
        lines.append(f"\nCaption: {record['topic']}\nForm: {record['logic_str']}")
        texts = sorted({one["text"] for one in written})
        for text in rng.sample(texts, len(texts)):
            sources = {
                name: one.get("source") for name, one in zip(outputs, written, strict=True) if one["text"] == text
            }
            key[str(len(key) + 1)] = record | {"text": text, "sources": sources}
            lines.append(f"{len(key)}\t{text}")
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "sheet.md").write_text("\n".join(lines) + "\n", "utf-8")
    (options.out / "key.json").write_text(json.dumps(key, indent=1), "utf-8")


def labelled(folder):
    """The key's sentences, each with the reader's `right`, `natural` and `cause`."""
    key = json.loads((folder / "key.json").read_text("utf-8"))
    rows = [line.split("\t") for path in folder.glob("*.tsv") for line in path.read_text("utf-8").splitlines() if line]
    labels = {row[0]: {"right": row[1] == "y", "natural": row[2] == "y", "cause": " ".join(row[3:])} for row in rows}
    if missing := key.keys() - labels.keys():
        sys.exit(f"No labels for {', '.join(sorted(missing))}")
    return [item | labels[number] for number, item in key.items()]


def score(options):
    counts = defaultdict(Counter)
    for item in labelled(options.out):
        for system, source in item["sources"].items():
            for name in item["set"], "all":
                counts[system, name].update(
                    all=1, right=item["right"], natural=item["natural"], model=source == "model"
                )
        if options.failures and not item["right"]:
            print(*item["sources"], item["cause"], item["topic"], item["logic_str"], item["text"], "", sep="\n")
    print("| System | Forms | Count | Right | Natural | By the model |\n" + "|---" * 6 + "|")
    for row, count in sorted(counts.items()):
        print("|", " | ".join([*row, *(str(count[name]) for name in ("all", "right", "natural", "model"))]), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    sheet, scoring = commands.add_parser("sheet"), commands.add_parser("score")
    sheet.add_argument("set", choices=SETS)
    sheet.add_argument("--model", action="append", help="may be repeated (default: the model in the package)")
    sheet.add_argument("--against", type=Path, help="a checkout of another commit, whose sentences are mixed in")
    sheet.add_argument("--unguarded", action="store_true", help="leave out the guarded sentences")
    scoring.add_argument("--failures", action="store_true")
    for command, run in ((sheet, write_sheet), (scoring, score)):
        command.add_argument("out", type=Path)
        command.set_defaults(run=run)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
