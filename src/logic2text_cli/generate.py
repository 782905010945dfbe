"""Turn logical forms into sentences."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import cast

from logic2text_cli import models
from logic2text_cli import options as shared
from tablelogic import InputError, parse
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.io.outputs import opened
from tablelogic.io.records import Record, Skipped, form_of, name_of, stream_records
from tablelogic.language.type_check import type_check
from tablelogic.writing import write
from tablelogic.writing.context import stated_style
from tablelogic.writing.spelling import STYLES

# Records are sorted by length within a window, so a larger one is faster but shows output later.
_WINDOW = 512


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--form", help="one logical form")
    source.add_argument(
        "--input", type=Path, help="a JSON, JSON Lines or CSV file, or -, with logic_str and, if you like, topic"
    )
    parser.add_argument("--caption", default="", help="the table's caption, for forms that have no topic")
    parser.add_argument(
        "--table",
        type=shared.path_or_url,
        metavar="FILE",
        help="the forms' table, on which each must be true, and whose glossary names its rows and columns",
    )
    parser.add_argument(
        "--style",
        choices=STYLES,
        type=str.lower,
        help="ordinary prose, or Logic2Text's lower case (default: natural, unless a record's sent is in lower case)",
    )
    models.add_arguments(parser)
    parser.add_argument("--format", choices=("text", "jsonl"), default="text")
    shared.add_record_options(parser)
    shared.add_output(parser)
    shared.add_table_options(parser)


def run(options: Namespace) -> int:
    """A bad or empty record is reported and leaves a line without a sentence, so that the others keep their places."""
    from tqdm import tqdm

    if options.glossary and not options.table:
        raise InputError("--glossary describes a table. Name that with --table FILE.")
    table = shared.read_table(options) if options.table else None
    evaluator = StrictEvaluator(table) if table else None
    rows: Iterator[Record | Skipped | InputError]
    if options.input:
        rows = stream_records(options.input, encoding=options.encoding, fields=options.fields)
    else:
        rows = iter([Record(logic_str=str(parse(options.form)))])
    window = list(islice(rows, _WINDOW))  # before the model is loaded, so that a wrong file fails at once
    proposer = models.load_proposer(options.model, options.exact)
    sentences = failures = 0
    with (
        opened(options.output, lambda: sentences > 0) as stream,
        tqdm(desc="Generating", unit=" forms", delay=3) as bar,
    ):
        while window:
            if evaluator:
                window = [_if_true(row, evaluator) if isinstance(row, Record) else row for row in window]
            good = [record for record in window if isinstance(record, Record)]
            for record in good:
                record["topic"] = record.get("topic") or options.caption
                record["style"] = stated_style(record) or options.style
            results, lines = iter(write(good, proposer, options.guard, table)), []
            for row in window:
                result = next(results) if isinstance(row, Record) else row
                if isinstance(result, InputError):
                    if not options.input:
                        raise result
                    failures += 1
                    print(f"error: {result}", file=sys.stderr)
                    fields = {"text": "", "error": str(result)}
                elif isinstance(result, Skipped):
                    print(f"warning: {result.message}, so its line of the output has no sentence.", file=sys.stderr)
                    fields = {"text": "", "skipped": result.message}
                else:
                    record = cast(Record, row)
                    sentences += 1
                    fields = {**result._asdict(), "topic": record["topic"], "logic_str": record["logic_str"]}
                lines.append(fields["text"] if options.format == "text" else shared.as_json(fields))
            stream.write("\n".join(lines) + "\n")  # one write, so that an interrupted run leaves no half line
            stream.flush()
            bar.update(len(window))
            window = list(islice(rows, _WINDOW))
        if not sentences:
            raise InputError(f"no record of {options.input} gave a sentence")
    return shared.BAD_INPUT if failures else 0


def _if_true(record: Record, evaluator: StrictEvaluator) -> Record | InputError:
    """Return the record, or an error if its form is false on the table."""
    try:
        type_check(root := form_of(record).root, evaluator.table)
        if evaluator.evaluate(root) is False:
            raise InputError(
                "the form is false on this table. For its new figures, use `logic2text refresh`; to word it all the "
                "same, leave out --table."
            )
    except InputError as error:
        return InputError(f"{name_of(record)}: {error}")
    return record
