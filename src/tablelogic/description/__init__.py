"""From a table to true sentences about it."""

from dataclasses import dataclass, field, replace
from itertools import islice

from tablelogic.description.sampler import sample_forms
from tablelogic.english.words import as_sentence, plural
from tablelogic.errors import InputError
from tablelogic.execution import execute
from tablelogic.glossary.row_names import row_names
from tablelogic.language.forms import Form
from tablelogic.realization import realize
from tablelogic.tables.table import Table
from tablelogic.writing import Proposer, write
from tablelogic.writing.guard import MODEL, RULES, Sentence

MAX_STATEMENTS = 1_000


@dataclass(frozen=True)
class Statement:
    text: str
    form: Form
    kind: str
    table: Table = field(repr=False, compare=False)
    source: str = RULES

    @property
    def evidence(self) -> list[tuple[int, int]]:
        """The (row, column) indices of the cells that it rests on."""
        return execute(self.form, self.table, return_evidence=True)[1]


def describe(
    table: Table, n: int = 10, *, seed: int = 0, writer: Proposer | None = None, guard: bool = True
) -> list[Statement]:
    """The `n` statements most worth making about a table, or as many as it has. All hold under strict semantics.

    The rules word them, unless a `writer` such as `pipeline("logic2text")` gives a sentence that the `guard` passes.
    """
    if not 1 <= n <= MAX_STATEMENTS:
        raise InputError(f"the number of statements must be from 1 to {MAX_STATEMENTS:,}, not {n}")
    statements = [
        Statement(realize(form, table=table, seed=seed * MAX_STATEMENTS + index), form, kind, table)
        for index, (kind, form) in enumerate(islice(sample_forms(table, seed), n))
    ]
    if writer is None:
        return statements
    topic = plural(row_names(table).noun)  # a model cannot see the table, so this tells it what the rows are
    written = write([{"topic": topic, "logic_str": str(statement.form)} for statement in statements], writer, guard)
    # Where the model fails, the statement's own sentence is better than the guard's: it knows the table.
    return [
        replace(statement, text=as_sentence(sentence.text, statement.form.root), source=MODEL)
        if isinstance(sentence, Sentence) and sentence.source == MODEL
        else statement
        for statement, sentence in zip(statements, written, strict=True)
    ]
