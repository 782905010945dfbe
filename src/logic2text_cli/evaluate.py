"""Score a model or a file of predictions, on Logic2Text and LCD or on your own records."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from logic2text_cli import models
from logic2text_cli import options as shared
from tablelogic import InputError
from tablelogic.english.words import space_out
from tablelogic.evaluation.predictions import TEXT_KEYS, Prediction, match_by_form, read_predictions, split_by_test_set
from tablelogic.evaluation.style import warn_of_style
from tablelogic.io.corpora import SPLITS, read_corpus
from tablelogic.io.files import STANDARD_STREAM
from tablelogic.io.records import Record, form_of, read_records, references_of, source_names
from tablelogic.writing import Rules, write


def add_arguments(parser: ArgumentParser) -> None:
    system = parser.add_mutually_exclusive_group()
    system.add_argument("--model", help=f"{models.MODEL_HELP} (default: {models.DEFAULT}); never guarded")
    system.add_argument(
        "--predictions", type=Path, help="a sentence a line, or JSON Lines with 'text', in the records' order"
    )
    parser.add_argument("--against", help="a second system to compare with: a predictions file, or as for --model")
    add_test_sets(parser)
    parser.add_argument("--format", choices=("table", "json"), default="table")
    parser.add_argument(
        "--report", action=shared.Output, metavar="FILE", help="also write an HTML page that shows the failures"
    )
    parser.add_argument(
        "--normalize", action="store_true", help="for text in another style: ignore case, spacing and number words"
    )
    models.add_exact(parser)
    shared.add_data_dir(parser)
    shared.add_record_options(parser)
    shared.add_seed(parser, "of the bootstrap")
    shared.add_output(parser)


def add_test_sets(parser: ArgumentParser) -> None:
    data = parser.add_mutually_exclusive_group()
    data.add_argument("--split", nargs="+", choices=SPLITS, help="default: test, then lcd")
    data.add_argument(
        "--input", type=Path, help="your own records, with logic_str and, if you have them, references in sent"
    )


def read_test_sets(options: Namespace) -> dict[str, list[Record]]:
    if options.input:
        fields = {name: sources for name, sources in source_names(options.fields).items() if name != "text"}
        return {options.input.name: read_records(options.input, encoding=options.encoding, fields=fields)}
    return {split: read_corpus(*SPLITS[split], options.data_dir) for split in options.split or ("test", "lcd")}


def run(options: Namespace) -> None:
    from tablelogic.evaluation.report import build_report, format_report
    from tablelogic.evaluation.report_page import render_report
    from tablelogic.evaluation.scores import has_references

    if [options.input, options.predictions, options.against and Path(options.against)].count(STANDARD_STREAM) > 1:
        raise InputError("only one of --input, --predictions and --against can be standard input")
    names = source_names(options.fields)
    test_sets = read_test_sets(options)
    if options.input:
        has_references(*test_sets.values())
    if options.predictions:
        test_sets, predictions = _covered(
            _read(options.predictions, names.get("text", TEXT_KEYS), options), test_sets, options
        )
    else:
        predictions = _written(options.model, test_sets, options)
    system = str(options.predictions or options.model or "default model")
    systems, against = {system: predictions}, None
    if options.against:
        if (path := Path(options.against)) == STANDARD_STREAM or (path.exists() and not path.is_dir()):
            theirs = read_system(path, (*names.get("text", ()), *TEXT_KEYS), test_sets, options)
        else:
            theirs = _written(options.against, test_sets, options)
        if theirs.keys() != test_sets.keys():
            raise InputError(f"{options.against} covers only {', '.join(theirs)}. Choose that set with --split.")
        against = (f"{system} again" if options.against == system else options.against, theirs)
        systems |= dict([against])
    if not options.normalize:
        records = list(chain(*test_sets.values()))
        sentences = (sentence for by_set in systems.values() for sentence in chain(*by_set.values()))
        warn_of_style(map(form_of, records), sentences, chain(*map(references_of, records)))
    report = build_report(test_sets, predictions, system, options.seed, against, options.normalize)
    text = json.dumps(report, indent=2) if options.format == "json" else format_report(report)
    if options.report:
        shared.write_lines([render_report(report, test_sets, systems)], options.report)
    shared.write_lines([text], options.output)


def _written(model: str | None, test_sets: dict[str, list[Record]], options: Namespace) -> dict[str, list[str]]:
    if model == models.RULES:
        return {name: _by_rules(records) for name, records in test_sets.items()}
    writer = models.load_writer(model, options.exact)
    return {name: writer.sentences(records) for name, records in test_sets.items()}


def read_system(
    path: Path, keys: Sequence[str], test_sets: dict[str, list[Record]], options: Namespace
) -> dict[str, list[str]]:
    return split_by_test_set(path, _read(path, keys, options), test_sets, allow_single_set=not options.split)


def _read(path: Path, keys: Sequence[str], options: Namespace) -> list[Prediction]:
    return list(read_predictions(path, options.encoding, keys, source_names(options.fields).get("logic_str", ())))


def _covered(
    found: list[Prediction], test_sets: dict[str, list[Record]], options: Namespace
) -> tuple[dict[str, list[Record]], dict[str, list[str]]]:
    """Return the records that the predictions are for, and their sentences, by test set."""
    try:
        sentences = split_by_test_set(options.predictions, found, test_sets, allow_single_set=not options.split)
    except InputError:
        if len(found) < sum(map(len, test_sets.values())) and (some := match_by_form(found, test_sets)):
            return some
        raise
    return {name: test_sets[name] for name in sentences}, sentences


def _by_rules(records: list[Record]) -> list[str]:
    """Write by the rules, in the references' style. An ill-typed form gets no sentence, and so counts as an error."""
    texts = ["" if isinstance(result, InputError) else result.text for result in write(records, Rules())]
    pairs = zip(records, texts, strict=True)
    return [space_out(text) if record.get("sent", "").islower() else text for record, text in pairs]
