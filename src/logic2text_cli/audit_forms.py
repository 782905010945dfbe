"""Operator and column pairs that occur together far more often than chance."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from logic2text_cli import augment
from logic2text_cli import options as shared
from tablelogic import InputError
from tablelogic.audit.challenges import CHANGES, challenges
from tablelogic.audit.shortcuts import PairCounts, build_audit, format_audit
from tablelogic.io.corpora import SPLITS, read_corpus
from tablelogic.io.records import Record, read_records

_DATA_HELP = f"a file of records, or one of {', '.join(SPLITS)}"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", nargs="?", default="train", help=f"{_DATA_HELP} (default: train)")
    parser.add_argument("--top", type=shared.positive, default=10, help="pairs in each table (default: 10)")
    parser.add_argument("--format", choices=("table", "json"), default="table")
    augment.add_mixture(parser.add_argument_group("the augmentation to compare with; --ratio 0 for none"))
    group = parser.add_argument_group("a counterfactual test set")
    group.add_argument(
        "--test-set", action=shared.Output, metavar="FILE", help="write true forms with rare pairs as JSON Lines"
    )
    group.add_argument("--tables", help=f"whose tables and forms to make it from: {_DATA_HELP} (default: the data)")
    group.add_argument("--size", type=shared.positive, default=100, help="forms of each edit type (default: 100)")
    shared.add_data_dir(parser)
    shared.add_record_options(parser)
    shared.add_output(parser)


def run(options: Namespace) -> None:
    records = _read(options.data, options)
    before = PairCounts(records)
    audit = build_audit(before, _augmented(records, options))
    if options.test_set:
        sources = _read(options.tables, options) if options.tables else records
        made = list(challenges(sources, before, options.size, options.seed))
        if not made:
            raise InputError(
                "no true form with a rare pair could be made from these tables. Name others with --tables."
            )
        shared.write_lines(map(shared.as_json, made), options.test_set)
        sizes = Counter(record["edit"] for record in made)
        print(f"Wrote {options.test_set}: {', '.join(f'{sizes[name]} {name}' for name in CHANGES)}.", file=sys.stderr)
    text = json.dumps(audit, indent=2) if options.format == "json" else format_audit(audit, options.top)
    shared.write_lines([text], options.output)


def _read(name: str, options: Namespace) -> list[Record]:
    if name.lower() in SPLITS and not Path(name).is_file():
        return read_corpus(*SPLITS[name.lower()], options.data_dir)
    return read_records(name, encoding=options.encoding, fields=options.fields)


def _augmented(records: list[Record], options: Namespace) -> PairCounts | None:
    if not options.ratio:
        return None
    if not all(record.get("sent") for record in records):
        print("warning: Augmentation needs a 'sent' in every record, so it is left out.", file=sys.stderr)
        return None
    return PairCounts(augment.examples(augment.mixture_of(records, options)))
