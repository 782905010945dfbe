"""Print what a table's rows and columns are taken to mean, as YAML to edit and pass to --glossary."""

from argparse import ArgumentParser, Namespace

from logic2text_cli import options as shared
from tablelogic.glossary.overrides import as_yaml


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_table(parser)
    shared.add_output(parser)


def run(options: Namespace) -> None:
    shared.write_lines([as_yaml(shared.read_table(options).glossary)], options.output)
