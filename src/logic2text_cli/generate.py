"""Turn logical forms into sentences."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from logic2text_cli import models
from logic2text_cli import options as shared
from tablelogic import InputError, parse
from tablelogic.io.records import Record, stream_records
from tablelogic.writing import Sentence, write

# Records are sorted by length within a window, so a larger one is faster but shows output later.
_WINDOW = 512


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--form", help="one logical form")
    source.add_argument(
        "--input", type=Path, help="a JSON, JSON Lines or CSV file with logic_str and, if you like, topic"
    )
    parser.add_argument("--caption", default="", help="the table's caption, for forms that have no topic")
    models.add_arguments(parser)
    parser.add_argument("--format", choices=("text", "jsonl"), default="text")
    shared.add_encoding(parser)
    shared.add_output(parser)


def run(options: Namespace) -> int:
    """A bad record is reported and leaves a line without a sentence, so that the others keep their places."""
    from tqdm import tqdm

    if options.input:
        records: Iterator[Record | InputError] = stream_records(options.input, encoding=options.encoding)
    else:
        records = iter([Record(logic_str=str(parse(options.form)))])
    window = list(islice(records, _WINDOW))  # before the model is loaded, so that a wrong file fails at once
    proposer = models.load_proposer(options.model, options.exact)
    failures = 0
    with shared.opened(options.output) as stream, tqdm(desc="Generating", unit=" forms", delay=3) as progress:
        while window:
            good = [record for record in window if isinstance(record, Record)]
            for record in good:
                record["topic"] = record.get("topic") or options.caption
            results, lines = iter(write(good, proposer, options.guard)), []
            for read in window:
                result = next(results) if isinstance(read, Record) else read
                if isinstance(result, InputError):
                    if not options.input:
                        raise result
                    failures += 1
                    print(f"error: {result}", file=sys.stderr)
                lines.append(_line(read, result, options.format))
            shared.write_whole("".join(lines), stream)
            progress.update(len(window))
            window = list(islice(records, _WINDOW))
    return shared.BAD_INPUT if failures else 0


def _line(record: Record | InputError, result: Sentence | InputError, style: str) -> str:
    if isinstance(record, InputError) or isinstance(result, InputError):
        return "\n" if style == "text" else shared.as_json({"text": "", "error": str(result)}) + "\n"
    fields = {**result._asdict(), "topic": record["topic"], "logic_str": record["logic_str"]}
    return (result.text if style == "text" else shared.as_json(fields)) + "\n"
