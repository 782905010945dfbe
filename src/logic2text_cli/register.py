"""Make evaluate.load("blec_star") and its kin work from any folder, offline too."""

from argparse import ArgumentParser, Namespace

from tablelogic.evaluation.metric_registry import register


def add_arguments(parser: ArgumentParser) -> None:
    """Add nothing: the command takes no arguments."""


def run(options: Namespace) -> None:
    print(f"evaluate.load now finds: {', '.join(register())}")
