"""Forms as SQL, and the database that they run in."""

from typing import Any

from tablelogic.errors import InputError
from tablelogic.execution.delegated import evaluator_for
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.execution.unmatched import warn_of_unmatched_values
from tablelogic.language.forms import Form, Node
from tablelogic.language.parser import as_form
from tablelogic.language.type_check import type_check
from tablelogic.table import as_table

DIALECTS = ("duckdb", "postgres", "bigquery", "snowflake", "spark")


def to_sql(form: Form | str, table: Any, dialect: str = "duckdb") -> str:
    """One query that gives the form's answer under strict semantics. It reads `table.to_arrow()` under the name `t`.

    A claim gives one row, true or false. `table` may be anything that `Table` takes. `dialect` is "duckdb",
    "postgres", "bigquery", "snowflake" or "spark".

    Raises:
        FormError: if `execute` refuses the form.
    """
    if dialect not in DIALECTS:
        raise InputError(f"dialect must be {' or '.join(map(repr, DIALECTS))}, not {dialect!r}")
    root, table = as_form(form).root, as_table(table)
    type_check(root, table)
    evaluator = evaluator_for(table)
    query = query_of(root, evaluator, dialect)
    warn_of_unmatched_values(root, evaluator)
    return query


def query_of(root: Node, evaluator: StrictEvaluator, dialect: str = "duckdb") -> str:
    """For a well-typed tree. What the evaluator has already worked out is not worked out again."""
    from tablelogic.engines.syntax import written
    from tablelogic.sql.compiler import Compiler

    return written(Compiler(root, evaluator).query(), dialect)
