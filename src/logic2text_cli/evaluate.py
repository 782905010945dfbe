"""Score a model or a file of predictions, on Logic2Text and LCD or on your own records."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from logic2text_cli import models
from logic2text_cli import options as shared
from tablelogic import InputError
from tablelogic.english.words import space_out
from tablelogic.evaluation.predictions import read_predictions
from tablelogic.io.corpora import SPLITS, read_corpus
from tablelogic.io.records import Record, read_records
from tablelogic.writing import Rules, write


def add_arguments(parser: ArgumentParser) -> None:
    system = parser.add_mutually_exclusive_group()
    system.add_argument("--model", help=f"{models.MODEL_HELP} (default: {models.DEFAULT}); never guarded")
    system.add_argument(
        "--predictions", type=Path, help="a sentence a line, or JSON Lines with 'text', in the records' order"
    )
    parser.add_argument("--against", help="a second system to compare with: a predictions file, or as for --model")
    data = parser.add_mutually_exclusive_group()
    data.add_argument("--split", nargs="+", choices=SPLITS, help="default: test, then lcd")
    data.add_argument(
        "--input", type=Path, help="your own records, with logic_str and, if you have them, references in sent"
    )
    parser.add_argument("--format", choices=("table", "json"), default="table")
    parser.add_argument(
        "--report", action=shared.Output, metavar="FILE", help="also write an HTML page that shows the failures"
    )
    models.add_exact(parser)
    shared.add_data_dir(parser)
    shared.add_record_options(parser)
    shared.add_seed(parser, "of the bootstrap")
    shared.add_output(parser)


def run(options: Namespace) -> None:
    from tablelogic.evaluation.report import build_report, format_report
    from tablelogic.evaluation.report_page import render_report
    from tablelogic.evaluation.scores import has_references

    if options.input:
        test_sets = {options.input.name: read_records(options.input, encoding=options.encoding)}
        has_references(*test_sets.values())
    else:
        test_sets = {split: read_corpus(*SPLITS[split], options.data_dir) for split in options.split or ("test", "lcd")}
    if options.predictions:
        predictions = _shared_out(options.predictions, test_sets, options)
        test_sets = {name: test_sets[name] for name in predictions}
    else:
        predictions = _written(options.model, test_sets, options)
    system = str(options.predictions or options.model or "default model")
    systems, against = {system: predictions}, None
    if options.against:
        is_file = Path(options.against).is_file()
        theirs = (_shared_out if is_file else _written)(options.against, test_sets, options)
        if theirs.keys() != test_sets.keys():
            raise InputError(f"{options.against} covers only {', '.join(theirs)}. Choose that set with --split.")
        against = (options.against + " again" * (options.against == system), theirs)
        systems |= dict([against])
    report = build_report(test_sets, predictions, system, options.seed, against)
    text = json.dumps(report, indent=2) if options.format == "json" else format_report(report)
    shared.write_lines([text], options.output)
    if options.report:
        shared.write_lines([render_report(report, test_sets, systems)], options.report)


def _written(model: str | None, test_sets: dict[str, list[Record]], options: Namespace) -> dict[str, list[str]]:
    if model == models.RULES:
        return {name: _by_rules(records) for name, records in test_sets.items()}
    writer = models.load_writer(model, options.exact)
    return {name: writer.sentences(records) for name, records in test_sets.items()}


def _shared_out(path: Path | str, test_sets: dict[str, list[Record]], options: Namespace) -> dict[str, list[str]]:
    """The file covers the sets one after another or, if none was named, may cover just one of them."""
    sentences = read_predictions(Path(path), options.encoding)
    if len(sentences) == sum(map(len, test_sets.values())):
        rest = iter(sentences)
        return {name: [next(rest) for _ in records] for name, records in test_sets.items()}
    for name, records in test_sets.items():
        if len(sentences) == len(records) and not options.split:
            return {name: sentences}
    sizes = " and ".join(f"{name} has {len(records):,} records" for name, records in test_sets.items())
    raise InputError(f"{path} has {len(sentences):,} predictions, but {sizes}. Give one for each, in order.")


def _by_rules(records: list[Record]) -> list[str]:
    """In the references' own style. An ill-typed form gets no sentence, and so counts as an error."""
    texts = ["" if isinstance(result, InputError) else result.text for result in write(records, Rules())]
    pairs = zip(records, texts, strict=True)
    return [space_out(text) if record.get("sent", "").islower() else text for record, text in pairs]
