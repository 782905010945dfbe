"""Runs a form on a table."""

from typing import Any

from tablelogic.errors import InputError
from tablelogic.execution.benchmark import run_benchmark
from tablelogic.execution.delegated import evaluator_for
from tablelogic.execution.unmatched import warn_of_unmatched_values
from tablelogic.language.forms import Form
from tablelogic.language.parser import as_form
from tablelogic.language.type_check import type_check
from tablelogic.table import as_table

SEMANTICS = ("strict", "benchmark")


def execute(form: Form | str, table: Any, semantics: str = "strict", *, return_evidence: bool = False) -> Any:
    """The form's answer on the table, which may be anything that `Table` takes.

    A claim gives a bool; a value a number or a cell's text (a list if tied rows differ, None if there is none); rows
    a list of rows. With `return_evidence`, the result is the answer and the cells that it rests on, as sorted
    (row, column) indices into `table.rows`. Where an engine holds the table, those are the first 100 of each column.

    "strict" means what a reader would take the claim to mean. "benchmark" is as lenient as the executor that
    validated Logic2Text. docs/forms.md compares them. Under "strict", a filter's value that is in no cell gets a
    `TableWarning`.

    Raises:
        FormError: if the form is ill-typed or names a column that the table lacks.
    """
    if semantics not in SEMANTICS:
        raise InputError(f"semantics must be 'strict' or 'benchmark', not {semantics!r}")
    root = as_form(form).root
    table = as_table(table)
    type_check(root, table)
    if semantics == "strict":
        evaluator: Any = evaluator_for(table)
        with table._body.working():
            answer = evaluator.answer(root)
            warn_of_unmatched_values(root, evaluator)
    else:
        answer, evaluator = run_benchmark(root, table)
    return (answer, evaluator.evidence(root)) if return_evidence else answer
