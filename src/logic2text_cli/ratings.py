"""Human evaluation: export a blind sheet of systems' sentences, and read the filled sheets into accuracies."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from logic2text_cli import evaluate
from logic2text_cli import options as shared
from tablelogic import InputError
from tablelogic.evaluation.predictions import TEXT_KEYS
from tablelogic.io.files import STANDARD_STREAM
from tablelogic.io.outputs import opened
from tablelogic.io.records import source_names


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION", dest="action")
    export = actions.add_parser("export", help=_export.__doc__, description=_export.__doc__)
    export.add_argument("predictions", nargs="+", type=Path, help="a file for each system, as `evaluate` reads them")
    evaluate.add_test_sets(export)
    export.add_argument("-n", type=shared.positive, default=100, help="records from each set (default: 100)")
    export.add_argument("-o", "--output", action=shared.Output, required=True, help="the sheet for raters, as .xlsx")
    export.add_argument("--key", action=shared.Output, required=True, help="whose each sentence is, as JSON")
    shared.add_data_dir(export)
    shared.add_record_options(export)
    shared.add_seed(export, "of the sample and the rows' order")

    read = actions.add_parser("read", help=_read.__doc__, description=_read.__doc__)
    read.add_argument("sheets", nargs="+", type=Path, help="an xlsx, CSV or TSV file for each rater")
    read.add_argument("--key", type=Path, required=True, help="the key that was exported with the sheet")
    read.add_argument("--partial", action="store_true", help="score what is answered, and only warn of the rest")
    read.add_argument("--sheet", help="the sheet with the answers, if a workbook has several")
    read.add_argument("--format", choices=("table", "json"), default="table")
    shared.add_encoding(read)
    shared.add_output(read)


def run(options: Namespace) -> None:
    {"export": _export, "read": _read}[options.action](options)


def _export(options: Namespace) -> None:
    """Write a shuffled sheet that names no system, and its key."""
    from tablelogic.evaluation.rating_sheets import draw_key, key_as_json, workbook_of

    if options.output.suffix.lower() != ".xlsx":
        raise InputError(f"-o {options.output}: name it .xlsx, since in CSV a sentence can become a formula or a date")
    if len(set(options.predictions)) < len(options.predictions):
        raise InputError("a predictions file is named twice. Name each system once.")
    if options.input == STANDARD_STREAM and STANDARD_STREAM in options.predictions:
        raise InputError("only one of --input and the predictions can be standard input")
    test_sets, keys = evaluate.read_test_sets(options), source_names(options.fields).get("text", ())
    systems = {}
    for path in options.predictions:
        systems[str(path)] = sentences = evaluate.read_system(path, (*keys, *TEXT_KEYS), test_sets, options)
        if len(systems) > 1 and sentences.keys() != test_sets.keys():
            raise InputError(f"{path} covers only {', '.join(sentences)}. Choose that set with --split.")
        test_sets = {name: test_sets[name] for name in sentences}
    key = draw_key(test_sets, systems, options.n, options.seed)
    with opened(options.output) as sheet:
        sheet.buffer.write(workbook_of(key))
        shared.write_lines([key_as_json(key)], options.key)


def _read(options: Namespace) -> None:
    """Give each system's accuracy, and the raters' agreement."""
    from tablelogic.evaluation.rating_answers import read_answers
    from tablelogic.evaluation.rating_scores import build_ratings, format_ratings
    from tablelogic.evaluation.rating_sheets import read_key

    key = read_key(options.key)
    ratings = build_ratings(key, read_answers(options.sheets, key, options.partial, options.encoding, options.sheet))
    text = json.dumps(ratings, indent=2) if options.format == "json" else format_ratings(ratings)
    shared.write_lines([text], options.output)
