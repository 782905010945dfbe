"""A blind reading of the first five statements about each table in a folder. The rubric is reading_rubric.md.

    python benchmarks/reading.py sheet TABLES OUT [--against CHECKOUT]   # writes OUT/sheet.md and OUT/key.json
    python benchmarks/reading.py score OUT                               # reads the labels in OUT/*.tsv

The reader gets the rubric, the sheet and the tables, and never the key.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from random import Random

from chat_stand_in import stand_in
from tqdm import tqdm

CHECKOUT = Path(__file__).parents[1]
# A table that is refused gets the option that the message names.
OPTIONS = {"--encoding": ["--encoding", "latin-1"], "--number-duplicates": ["--number-duplicates"]}


def tables_in(options):
    return tqdm(sorted(options.tables.iterdir())[:: options.every], disable=None)


def run_command(name, table, checkout, options=()):
    command = [sys.executable, "-m", "logic2text_cli", name, table, *options]
    environment = os.environ | {"PYTHONPATH": str(checkout / "src")}
    result = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    named = [words for flag, words in OPTIONS.items() if flag in result.stderr and flag not in options]
    if result.returncode and named:
        return run_command(name, table, checkout, (*options, *named[0]))
    if result.returncode:
        tqdm.write(f"{checkout}, {table.name}: {result.stderr.strip()[-300:]}", sys.stderr)
    return result


def first_five(table, checkout):
    return run_command("describe", table, checkout, ("--model", "rules")).stdout.splitlines()[:5]


def first_five_with_reply(table, replies, warnings):
    """Describe the table with the reply that a chat model gave to its prompt, and keep the warnings."""
    reply = (replies / f"{table.name}.json").read_text("utf-8")
    with stand_in(lambda *_: reply) as url:
        result = run_command("describe", table, CHECKOUT, ("--model", "rules", "--chat-model", "m", "--chat-url", url))
    warnings[table.name] = [line for line in result.stderr.splitlines() if not line.startswith("note:")]
    return result.stdout.splitlines()[:5]


def write_sheet(options):
    rng, key, lines, warnings = Random(0), {}, [], {}
    systems = {"this checkout": partial(first_five, checkout=CHECKOUT)}
    if options.replies:
        systems["this checkout"] = partial(first_five_with_reply, replies=options.replies, warnings=warnings)
    if options.against:
        systems["other"] = partial(first_five, checkout=options.against)
    for table in tables_in(options):
        sentences = [(name, text) for name, describe in systems.items() for text in describe(table)]
        lines.append(f"\n## {table}\n")
        for name, text in rng.sample(sentences, len(sentences)):
            key[str(len(key) + 1)] = {"system": name, "table": table.name, "text": text}
            lines.append(f"{len(key)}\t{text}")
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "sheet.md").write_text("\n".join(lines) + "\n", "utf-8")
    (options.out / "key.json").write_text(json.dumps(key, indent=1), "utf-8")
    if options.replies:
        (options.out / "warnings.json").write_text(json.dumps(warnings, indent=1), "utf-8")


def score(options):
    key, counts = json.loads((options.out / "key.json").read_text("utf-8")), defaultdict(Counter)
    rows = [line.split("\t") for path in options.out.glob("*.tsv") for line in path.read_text("utf-8").splitlines()]
    labels = {row[0]: row[1:] for row in rows}
    if missing := key.keys() - labels.keys():
        sys.exit(f"No labels for {', '.join(sorted(missing))}")
    for number, item in key.items():
        true, worth, fit = (label.strip() == "y" for label in labels[number][:3])
        counts[item["system"]].update(all=1, untrue=not true, worth=worth, fit=fit, good=true and worth and fit)
        if options.failures and item["system"] == "this checkout" and not (true and worth and fit):
            print(*labels[number], item["text"], sep=" | ")
    print("| System | Sentences | False or misleading | Worth saying | Fit to paste | True, worth and fit |")
    print("|---" * 6 + "|")
    for name, count in counts.items():
        shares = " | ".join(f"{count[label] / count['all']:.0%}" for label in ("worth", "fit", "good"))
        print(f"| {name} | {count['all']} | {count['untrue']} | {shares} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    sheet, scoring = commands.add_parser("sheet"), commands.add_parser("score")
    sheet.add_argument("tables", type=Path)
    sheet.add_argument("--against", type=Path, help="a checkout of another commit, whose sentences are mixed in")
    sheet.add_argument("--replies", type=Path, help="a chat model's reply for each table; see chat_prompts.py")
    sheet.add_argument("--every", type=int, default=1, help="take only every n-th table")
    scoring.add_argument("--failures", action="store_true")
    for command, run in ((sheet, write_sheet), (scoring, score)):
        command.add_argument("out", type=Path)
        command.set_defaults(run=run)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
