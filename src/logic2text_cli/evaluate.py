"""Score a model or a file of predictions, on Logic2Text and LCD or on your own records."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from logic2text_cli import models
from logic2text_cli import options as shared
from tablelogic import FormError, InputError, realize
from tablelogic.corpora import read_corpus
from tablelogic.english.words import space_out
from tablelogic.predictions import read_predictions
from tablelogic.records import Record, read_records

_SPLITS = {"validation": ("logic2text", "validation"), "test": ("logic2text", "test"), "lcd": ("lcd", "test")}


def add_arguments(parser: ArgumentParser) -> None:
    system = parser.add_mutually_exclusive_group()
    system.add_argument(
        "--model", default=models.RULES, help="a folder, a Hub id, or 'rules' (the default); never guarded"
    )
    system.add_argument(
        "--predictions", type=Path, help="a sentence a line, or JSON Lines with 'text', in the records' order"
    )
    data = parser.add_mutually_exclusive_group()
    data.add_argument("--split", nargs="+", choices=_SPLITS, help="default: test, then lcd")
    data.add_argument("--input", type=Path, help="your own records, with logic_str and sent")
    parser.add_argument("--format", choices=("table", "json"), default="table")
    models.add_exact(parser)
    shared.add_data_dir(parser)
    shared.add_encoding(parser)
    shared.add_seed(parser, "of the bootstrap")
    shared.add_output(parser)


def run(options: Namespace) -> None:
    from tablelogic.report import build_report, format_report

    if options.input:
        test_sets = {options.input.name: read_records(options.input, ["sent"], options.encoding)}
    else:
        test_sets = {
            split: read_corpus(*_SPLITS[split], options.data_dir) for split in options.split or ("test", "lcd")
        }
    if options.predictions:
        predictions = _shared_out(options, test_sets)
        test_sets = {name: test_sets[name] for name in predictions}
    elif options.model == models.RULES:
        predictions = {name: list(map(_by_rules, records)) for name, records in test_sets.items()}
    else:
        writer = models.load_writer(options)
        predictions = {name: writer.sentences(records) for name, records in test_sets.items()}
    report = build_report(test_sets, predictions, str(options.predictions or options.model), options.seed)
    shared.write_lines(
        [json.dumps(report, indent=2) if options.format == "json" else format_report(report)], options.output
    )


def _shared_out(options: Namespace, test_sets: dict[str, list[Record]]) -> dict[str, list[str]]:
    """The file covers the sets one after another or, if none was named, may cover just one of them."""
    sentences = read_predictions(options.predictions, options.encoding)
    if len(sentences) == sum(map(len, test_sets.values())):
        rest = iter(sentences)
        return {name: [next(rest) for _ in records] for name, records in test_sets.items()}
    for name, records in test_sets.items():
        if len(sentences) == len(records) and not options.split:
            return {name: sentences}
    sizes = " and ".join(f"{name} has {len(records):,} records" for name, records in test_sets.items())
    raise InputError(
        f"{options.predictions} has {len(sentences):,} predictions, but {sizes}. Give one for each, in order."
    )


def _by_rules(record: Record) -> str:
    """In the references' own style. An ill-typed form gets no sentence, and so counts as an error."""
    try:
        sentence = realize(record["logic_str"], record["topic"])
    except FormError:
        return ""
    return space_out(sentence) if record["sent"].islower() else sentence
