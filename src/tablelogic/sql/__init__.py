"""Compiles forms to SQL."""

from typing import Any

from tablelogic.errors import InputError
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.execution.unmatched import warn_of_unmatched_values
from tablelogic.language.forms import Form, Node
from tablelogic.language.parser import as_form
from tablelogic.language.type_check import type_check
from tablelogic.table import as_table

DIALECTS = ("duckdb", "postgres", "bigquery", "snowflake", "spark")
HOW_TO_RUN = (
    "The SQL reads the typed table t, and not the file as it is written. Save that with --typed-table t.parquet, "
    "and in DuckDB first run: CREATE VIEW t AS FROM 't.parquet';"
)


def to_sql(form: Form | str, table: Any, dialect: str = "duckdb") -> str:
    """Write one query that gives the form's answer under strict semantics.

    The query reads the typed table, which `Table.to_arrow()` gives, under the name `t`.

    Args:
        form: a `Form`, or its text.
        table: a `Table`, or anything that `Table` takes.
        dialect: "duckdb", "postgres", "bigquery", "snowflake" or "spark".

    Returns:
        The query. For a claim, it gives one row, true or false.

    Raises:
        FormError: if `execute` refuses the form.
        InputError: if the dialect lacks a function or a type that the form needs.

    Example:
        >>> print(to_sql("max { all_rows ; score }", {"Team": ["Leeds", "York"], "Score": [9, 4]}))
        SELECT MAX("Score") FROM "t"
    """
    if dialect not in DIALECTS:
        raise InputError(f"dialect must be {' or '.join(map(repr, DIALECTS))}, not {dialect!r}")
    root, table = as_form(form).root, as_table(table)
    type_check(root, table)
    evaluator = StrictEvaluator(table)
    query = query_of(root, evaluator, dialect)
    warn_of_unmatched_values(root, evaluator)
    return query


def query_of(root: Node, evaluator: StrictEvaluator, dialect: str = "duckdb") -> str:
    """Return the query for a well-typed tree, reusing what the evaluator has already computed."""
    from tablelogic.sql.compiler import Compiler
    from tablelogic.sql.dialects import write_query

    return write_query(Compiler(root, evaluator).query(), dialect)
