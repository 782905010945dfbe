"""Find the shortcuts in training data."""

from argparse import ArgumentParser, Namespace

from logic2text_cli import audit_forms, audit_pairs

_SUBJECTS = {"forms": audit_forms, "pairs": audit_pairs}


def add_arguments(parser: ArgumentParser) -> None:
    subparsers = parser.add_subparsers(required=True, metavar="WHAT", dest="subject")
    for name, subject in _SUBJECTS.items():
        subject.add_arguments(subparsers.add_parser(name, help=subject.__doc__, description=subject.__doc__))


def run(options: Namespace) -> None:
    _SUBJECTS[options.subject].run(options)
