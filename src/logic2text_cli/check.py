"""Check that sentences say their forms. The exit status is 1 if one does not."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from logic2text_cli import options as shared
from tablelogic import InputError, Table, check
from tablelogic.checking import verdict_on
from tablelogic.checking.verdict import Verdict
from tablelogic.io.objects import MAX_FILE_BYTES
from tablelogic.io.records import NotGenerated, Record, require_single_references, stream_records
from tablelogic.writing.context import stated_terms

Outcome = Verdict | NotGenerated


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("pair", nargs="*", metavar="FORM SENTENCE", help="the same as --form and --sentence")
    parser.add_argument("--form", help="a logical form")
    parser.add_argument("--sentence", help="the sentence that should say it")
    parser.add_argument("--input", type=Path, help="records with logic_str, and text or sent")
    parser.add_argument("--caption", help="the table's caption, whose numbers a sentence may use")
    parser.add_argument(
        "--table", type=shared.path_or_url, help="the forms' table, whose glossary gives names, units and nouns"
    )
    parser.add_argument("--strict", action="store_true", help="allow no word that could add a fact of its own")
    parser.add_argument("--format", choices=("text", "jsonl"), default="text")
    shared.add_record_options(parser)
    shared.add_table_options(parser)


def run(options: Namespace) -> int:
    given = [text for text in (options.form, *options.pair, options.sentence) if text is not None]
    if len(given) != (0 if options.input else 2):
        raise InputError("give either a form and a sentence, each in quotes, or --input FILE")
    if options.glossary and not options.table:
        raise InputError("--glossary describes a table. Pass --table too.")
    table = shared.read_table(options) if options.table else None
    if options.input:
        found = list(_check_file(options, table))
    else:
        found = [("", check(given[0], given[1], options.caption, table=table, strict=options.strict))]
    shared.write_lines(line for place, outcome in found for line in _lines(place, outcome, options.format))
    return 0 if all(isinstance(outcome, Verdict) and outcome.ok for _, outcome in found) else 1


def _check_file(options: Namespace, table: Table | None) -> Iterator[tuple[str, Outcome]]:
    """Yield each record's place in the file, with its verdict or the reason that it has no sentence."""
    for row in stream_records(
        options.input, encoding=options.encoding, fields=options.fields, max_bytes=MAX_FILE_BYTES
    ):
        if isinstance(row, NotGenerated):
            yield "", row
        elif isinstance(row, InputError):
            raise row
        elif isinstance(row, Record):
            caption, source = row["topic"] or options.caption, stated_terms(row) if table is None else table
            yield f"{row.origin}: ", verdict_on(row["logic_str"], _sentence_of(row), caption, source, options.strict)


def _sentence_of(record: Record) -> str:
    if (sentence := record.get("text", record.get("sent"))) is None:
        raise InputError(f"{record.origin}: no sentence in 'text' or 'sent'. Name your field with --field text=NAME.")
    if "text" not in record:
        require_single_references([record])
    return str(sentence)


def _lines(place: str, outcome: Outcome, style: str) -> list[str]:
    if isinstance(outcome, NotGenerated):
        return [
            shared.as_json({"ok": False, "problems": [], "error": str(outcome)}) if style == "jsonl" else str(outcome)
        ]
    if style == "jsonl":
        return [shared.as_json({"ok": outcome.ok, "problems": [problem.to_dict() for problem in outcome.problems]})]
    return [f"{place}{problem}" for problem in outcome.problems or ["ok"]]
