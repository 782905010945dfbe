"""Run a logical form on a table."""

from argparse import ArgumentParser, Namespace

from logic2text_cli import options as shared
from tablelogic import execute, parse
from tablelogic.execution import SEMANTICS


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_table(parser)
    parser.add_argument("form", help="a logical form")
    parser.add_argument(
        "--semantics", choices=SEMANTICS, default="strict", help="'benchmark' is as lenient as Logic2Text"
    )
    parser.add_argument("--evidence", action="store_true", help="print JSON with the cells that the answer rests on")


def run(options: Namespace) -> None:
    form = parse(options.form)
    result = execute(form, shared.read_table(options), options.semantics, return_evidence=options.evidence)
    if options.evidence:
        result = dict(zip(("answer", "evidence"), result, strict=True))
    print(result if isinstance(result, str) else shared.as_json(result))
