"""Writes a compiled query in one dialect of SQL."""

from sqlglot import ErrorLevel, exp
from sqlglot.errors import UnsupportedError
from sqlglot.generator import Generator

from tablelogic.errors import InputError

_LINE_WIDTH = 110


def write_query(query: exp.Select, dialect: str) -> str:
    """Return the query's text: indented, but with each short subquery on one line."""

    def write(node: exp.Expr, pretty: bool = False) -> str:
        return node.sql(dialect, pretty=pretty, max_text_width=_LINE_WIDTH, unsupported_level=ErrorLevel.RAISE)

    def on_one_line(node: exp.Expr) -> exp.Expr:
        is_short = isinstance(node, exp.Subquery | exp.Filter) and len(text := write(node)) <= _LINE_WIDTH
        return exp.Var(this=text) if is_short else node

    try:
        line = write(query)
        # Indenting would replace sqlglot's marker for a line break, even in quotes.
        if len(line) <= _LINE_WIDTH or Generator.SENTINEL_LINE_BREAK in line:
            return line
        return write(query.transform(on_one_line), pretty=True)
    except UnsupportedError as error:
        raise InputError(f"this form cannot be written for {dialect}: {error}") from None
