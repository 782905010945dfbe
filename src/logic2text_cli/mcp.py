"""Let an assistant describe, query and check a folder's tables, as an MCP server on standard input and output."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from tablelogic import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="the only folder whose files the tools may read")


def run(options: Namespace) -> None:
    if not find_spec("mcp"):
        raise InputError("the server needs the mcp package. In the project's folder, run: pip install '.[mcp]'")

    from logic2text_mcp import build_server

    build_server(options.folder.expanduser()).run()  # a client starts it without a shell, which would expand ~
