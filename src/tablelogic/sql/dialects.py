"""Writes a compiled query in one dialect of SQL."""

from collections.abc import Callable

from sqlglot import ErrorLevel, exp
from sqlglot.errors import UnsupportedError
from sqlglot.generator import Generator

from tablelogic.errors import InputError

_LINE_WIDTH = 110


def _is_time(node: exp.Expr) -> bool:
    return isinstance(node, exp.Cast) and node.is_type("time")


# What sqlglot would write without complaint, although the dialect rejects it or gives it another meaning.
_UNSUPPORTED: list[tuple[str, tuple[str, ...], Callable[[exp.Expr], bool]]] = [
    ("a median", ("bigquery",), lambda node: isinstance(node, exp.Median)),
    ("a time of day", ("spark",), _is_time),
    (
        "the seconds between two times",
        ("bigquery", "snowflake", "spark"),
        lambda node: isinstance(node, exp.Extract) and node.name == "EPOCH",
    ),
    (
        "a date and time without a year",
        ("bigquery", "snowflake"),
        lambda node: isinstance(node, exp.Add) and _is_time(node.expression),
    ),
]


def write_query(query: exp.Select, dialect: str) -> str:
    """Return the query's text: indented, but with each short subquery on one line."""

    def write(node: exp.Expr, pretty: bool = False) -> str:
        return node.sql(dialect, pretty=pretty, max_text_width=_LINE_WIDTH, unsupported_level=ErrorLevel.RAISE)

    def on_one_line(node: exp.Expr) -> exp.Expr:
        is_short = isinstance(node, exp.Subquery | exp.Filter) and len(text := write(node)) <= _LINE_WIDTH
        return exp.Var(this=text) if is_short else node

    if dialect == "bigquery":
        _round_decimal_casts(query)
    try:
        for what, dialects, is_used in _UNSUPPORTED:
            if dialect in dialects and any(map(is_used, query.walk())):
                raise UnsupportedError(f"it needs {what}")
        line = write(query)
        # Indenting would replace sqlglot's marker for a line break, even in quotes.
        if len(line) <= _LINE_WIDTH or Generator.SENTINEL_LINE_BREAK in line:
            return line
        return write(query.transform(on_one_line), pretty=True)
    except UnsupportedError as error:
        raise InputError(f"this form cannot be written for {dialect}: {error}. Use duckdb or postgres.") from None


def _round_decimal_casts(query: exp.Select) -> None:
    """Round explicitly, since a cast in BigQuery cannot name a scale, and would keep a float's noise."""
    for cast in [cast for cast in query.find_all(exp.Cast) if cast.is_type("decimal")]:
        rounded = cast.replace(exp.Round(decimals=cast.to.expressions[1].this.copy()))
        rounded.set("this", cast)
