"""Check that sentences say their forms. The exit status is 1 if one does not."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from logic2text_cli import options as shared
from tablelogic import InputError, check
from tablelogic.io.records import name_of, read_records


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("pair", nargs="*", metavar="FORM SENTENCE", help="the same as --form and --sentence")
    parser.add_argument("--form", help="a logical form")
    parser.add_argument("--sentence", help="the sentence that should say it")
    parser.add_argument("--input", type=Path, help="records with logic_str, and text or sent")
    parser.add_argument("--caption", help="the table's caption, whose numbers a sentence may use")
    parser.add_argument("--format", choices=("text", "jsonl"), default="text")
    shared.add_encoding(parser)


def run(options: Namespace) -> int:
    given = [text for text in (options.form, *options.pair, options.sentence) if text is not None]
    if len(given) != (0 if options.input else 2):
        raise InputError("give either a form and a sentence, each in quotes, or --input FILE")
    if options.input:
        verdicts = {}
        for record in read_records(options.input, encoding=options.encoding):
            if (sentence := record.get("text", record.get("sent"))) is None:
                raise InputError(f"{name_of(record)}: no sentence in 'text' or 'sent'")
            caption = record["topic"] or options.caption
            verdicts[f"{name_of(record)}: "] = check(record["logic_str"], str(sentence), caption)
    else:
        verdicts = {"": check(given[0], given[1], options.caption)}
    for place, verdict in verdicts.items():
        if options.format == "jsonl":
            print(shared.as_json({"ok": verdict.ok, "problems": [problem.to_dict() for problem in verdict.problems]}))
        else:
            shared.write_lines(f"{place}{problem}" for problem in verdict.problems or ["ok"])
    return 0 if all(verdicts.values()) else 1
