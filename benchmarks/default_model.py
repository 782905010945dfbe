"""How often the checker passes a model's best beam, and how often the guard falls back to the rules.

    python benchmarks/default_model.py [--model FOLDER] [--tables FOLDER] [--sentences FOLDER]

`--sentences` keeps what the model wrote, for a reading: a random hundred of each test set, and all about the tables.
"""

import argparse
import json
import warnings
from pathlib import Path
from random import Random
from types import SimpleNamespace

from tqdm import tqdm

from logic2text.generation.writer import Writer
from logic2text.loading import DEFAULT_MODEL, load_trained
from tablelogic import InputError, Table, TableWarning, check, describe, parse
from tablelogic.counterfactual.composition import compose
from tablelogic.description.rewording import is_for_a_model, reworded
from tablelogic.evaluation.report import build_report, format_report
from tablelogic.io.corpora import SPLITS, read_corpus
from tablelogic.writing import write

TO_READ = 100
STATEMENTS = 12


def shape(record):
    def of(node):
        return (node.text, *map(of, node.args)) if node.args else None

    return of(parse(record["logic_str"]).root)


def fresh_records(count):
    records, rng = read_corpus("logic2text", "validation"), Random(0)
    drawn = filter(None, (compose(records, rng) for _ in range(count)))
    return [{"topic": record["topic"], "logic_str": str(form)} for record, form in drawn]


def written(writer, records):
    """For each record, the best beam, whether the checker passes it, and whether the guard fell back."""
    proposals = writer.propose(records)
    kept = write(records, SimpleNamespace(propose=lambda _: proposals, analytic_operators=writer.analytic_operators))
    return [
        {
            "form": record["logic_str"],
            "caption": record["topic"],
            "sentence": beams[0],
            "passed": check(record["logic_str"], beams[0], record["topic"]).ok,
            "fell_back": sentence.source == "rules",
        }
        for record, beams, sentence in zip(records, proposals, kept, strict=True)
    ]


def described(writer, path):
    try:
        table = Table.read(path, number_duplicates=True)
    except InputError:
        table = Table.read(path, number_duplicates=True, encoding="latin-1")
    statements = describe(table, STATEMENTS)
    asked = [one for one in statements if is_for_a_model(one.form, table)]
    texts = reworded([one.form for one in asked], table, writer, guard=True)
    return [
        {
            "table": str(path),
            "form": str(one.form),
            "kind": one.kind,
            "model": texts.get(one.form),
            "rules": one.text,
            "asked": one in asked,
            "fell_back": one.form not in texts,
        }
        for one in statements
    ]


def percent(rows, name):
    return f"{100 * sum(row[name] for row in rows) / len(rows):.1f}" if rows and name in rows[0] else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--forms", type=int, default=400, help="how many fresh forms to draw")
    parser.add_argument("--tables", type=Path, help="a folder of tables to describe")
    parser.add_argument("--sentences", type=Path)
    options = parser.parse_args()
    warnings.simplefilter("ignore", TableWarning)
    writer = Writer(*load_trained(options.model))

    def report(title, rows, file=None, kept=None):
        print(f"| {title} | {len(rows):,} | {percent(rows, 'passed')} | {percent(rows, 'fell_back')} |", flush=True)
        if file and options.sentences:
            options.sentences.mkdir(parents=True, exist_ok=True)
            lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in kept or rows]
            (options.sentences / f"{file}.jsonl").write_text("".join(lines), encoding="utf-8")

    print("| Forms | Count | The checker passes the best beam | The guard falls back |\n|---|---|---|---|")
    if options.tables:
        rows = [row for path in tqdm(sorted(options.tables.iterdir()), disable=None) for row in described(writer, path)]
        report("`describe`'s statements", rows, "describe")
        report("Those that the model is asked for", [row for row in rows if row["asked"]])
    test_sets, best = {name: read_corpus(*SPLITS[name]) for name in ("test", "lcd")}, {}
    for name, records in test_sets.items():
        rows = written(writer, records)
        best[name] = [row["sentence"] for row in rows]
        unjudged = [{key: row[key] for key in ("form", "caption", "sentence")} for row in rows]
        report(name, rows, name, Random(0).sample(unjudged, TO_READ))

    records = fresh_records(options.forms)
    rows = written(writer, records)
    seen = {shape(record) for name in ("train", "natural-train") for record in read_corpus(*SPLITS[name])}
    report("Fresh forms over validation tables", rows)
    unseen = [row for row, record in zip(rows, records, strict=True) if shape(record) not in seen]
    report("Those whose tree of operators neither corpus has", unseen)
    print(f"\nUnguarded:\n\n{format_report(build_report(test_sets, best))}")


if __name__ == "__main__":
    main()
