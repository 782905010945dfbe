"""Turn logical forms into sentences."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from logic2text_cli import options as shared
from tablelogic import InputError, parse, realize
from tablelogic.guard import Sentence
from tablelogic.records import Record, form_of, name_of, read_records


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--form", help="one logical form")
    source.add_argument(
        "--input", type=Path, help="a JSON, JSON Lines or CSV file with logic_str and, if you like, topic"
    )
    parser.add_argument("--caption", default="", help="the table's caption, for forms that have no topic")
    shared.add_model(parser)
    parser.add_argument("--format", choices=("text", "jsonl"), default="text")
    shared.add_encoding(parser)
    shared.add_output(parser)


def run(options: Namespace) -> None:
    if options.input:
        records = read_records(options.input, encoding=options.encoding)
    else:
        records = [Record(logic_str=str(parse(options.form)))]
    for record in records:
        record["topic"] = record.get("topic") or options.caption
    if options.model == shared.RULES:
        sentences = [Sentence(_by_rules(record), shared.RULES) for record in records]
    else:
        from logic2text.generation import write_sentences
        from logic2text.loading import load_trained

        sentences = write_sentences(*load_trained(options.model), records, guard=options.guard)
    lines = (
        sentence.text
        if options.format == "text"
        else shared.as_json({**sentence._asdict(), "topic": record["topic"], "logic_str": record["logic_str"]})
        for record, sentence in zip(records, sentences, strict=True)
    )
    shared.write_lines(lines, options.output)


def _by_rules(record: Record) -> str:
    form = form_of(record)
    try:
        return realize(form, record["topic"])
    except InputError as error:
        raise InputError(f"{name_of(record)}: {error}") from None
