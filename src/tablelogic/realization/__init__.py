"""Rule-based English for any well-typed form."""

from tablelogic.language.forms import Form
from tablelogic.language.parser import as_form
from tablelogic.language.type_check import type_check
from tablelogic.realization.clauses import ClauseWriter
from tablelogic.tables.table import Table


def realize(form: Form | str, caption: str = "", *, table: Table | None = None, seed: int | None = None) -> str:
    """One sentence that says what the form says.

    With a `table`, wording follows its column types and rows are called by its key column. A `seed` varies the
    wording; without one, it is the plainest.

    Raises:
        FormError: if the form is ill-typed.
    """
    root = as_form(form).root
    type_check(root, table)
    return ClauseWriter(root, table, seed).sentence(caption)
