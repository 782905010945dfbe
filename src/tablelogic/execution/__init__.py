"""Runs a form on a table."""

from typing import Any

from tablelogic.errors import InputError
from tablelogic.execution.benchmark import run_benchmark
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.execution.unmatched import warn_of_unmatched_values
from tablelogic.language.forms import Form
from tablelogic.language.parser import as_form
from tablelogic.language.type_check import type_check
from tablelogic.table import as_table

SEMANTICS = ("strict", "benchmark")


def execute(form: Form | str, table: Any, semantics: str = "strict", *, return_evidence: bool = False) -> Any:
    """Run a form on a table, and return its answer.

    Args:
        form: a `Form`, or its text.
        table: a `Table`, or anything that `Table` takes.
        semantics: "strict" means what a reader would take the claim to mean, and gives a `TableWarning` for a
            filter's value that is in no cell. "benchmark" is as lenient as the executor that validated Logic2Text.
            docs/forms.md compares them.
        return_evidence: whether to return the cells that the answer rests on, too.

    Returns:
        For a claim, a bool. For a value, a number or a cell's text: a list if tied rows differ, and None if there is
        no value. For rows, a list of rows. With `return_evidence`, a pair of that answer and the sorted (row, column)
        indices of its cells in `table.rows`; for a large file or a database, the first 100 of each column.

    Raises:
        FormError: if the form is ill-typed or names a column that the table lacks.

    Example:
        >>> table = {"team": ["Leeds", "York"], "score": [9, 4]}
        >>> execute("hop { argmax { all_rows ; score } ; team }", table)
        'Leeds'
        >>> execute("eq { min { all_rows ; score } ; 4 }", table, return_evidence=True)
        (True, [(0, 1), (1, 1)])
    """
    if semantics not in SEMANTICS:
        raise InputError(f"semantics must be 'strict' or 'benchmark', not {semantics!r}")
    root = as_form(form).root
    table = as_table(table)
    type_check(root, table)
    if semantics == "strict":
        evaluator: Any = StrictEvaluator(table)
        with table._body.working():
            answer = evaluator.answer(root)
            warn_of_unmatched_values(root, evaluator)
    else:
        answer, evaluator = run_benchmark(root, table)
    return (answer, evaluator.evidence(root)) if return_evidence else answer
