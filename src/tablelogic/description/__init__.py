"""From a table to true sentences about it."""

from dataclasses import dataclass, field
from itertools import islice

from tablelogic.description.sampler import sample_forms
from tablelogic.errors import InputError
from tablelogic.execution import execute
from tablelogic.language.forms import Form
from tablelogic.realization import realize
from tablelogic.tables.table import Table

MAX_STATEMENTS = 1_000


@dataclass(frozen=True)
class Statement:
    text: str
    form: Form
    kind: str
    table: Table = field(repr=False, compare=False)

    @property
    def evidence(self) -> list[tuple[int, int]]:
        """The (row, column) indices of the cells that it rests on."""
        return execute(self.form, self.table, return_evidence=True)[1]


def describe(table: Table, n: int = 10, *, seed: int = 0) -> list[Statement]:
    """The `n` statements most worth making about a table, or as many as it has. All hold under strict semantics."""
    if not 1 <= n <= MAX_STATEMENTS:
        raise InputError(f"the number of statements must be from 1 to {MAX_STATEMENTS:,}, not {n}")
    statements = (
        Statement(realize(form, table=table, seed=seed * MAX_STATEMENTS + index), form, kind, table)
        for index, (kind, form) in enumerate(sample_forms(table, seed))
    )
    return list(islice(statements, n))
