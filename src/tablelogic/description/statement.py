"""A sentence about a table, with its form, its evidence and its SQL."""

from dataclasses import dataclass, field
from typing import Any

from tablelogic.execution import execute
from tablelogic.language.forms import Form
from tablelogic.sql import to_sql
from tablelogic.table import Table
from tablelogic.writing import RULES


@dataclass(frozen=True)
class Statement:
    """A sentence about a table, with the form that it says.

    Attributes:
        text: the sentence.
        form: a claim that holds on `table` under strict semantics.
        kind: the kind of statement, such as "trend".
        source: "rules" or "model", for what wrote the sentence.
    """

    text: str
    form: Form
    kind: str
    table: Table = field(repr=False, compare=False)
    source: str = RULES

    @property
    def evidence(self) -> list[tuple[int, int]]:
        """The (row, column) indices of the cells that it rests on."""
        return execute(self.form, self.table, return_evidence=True)[1]

    @property
    def sql(self) -> str:
        """A query over the typed table `t` that returns true."""
        return to_sql(self.form, self.table)

    def as_record(self) -> dict[str, Any]:
        """Return the statement as a line of `--format jsonl` has it."""
        record = {"text": self.text, "source": self.source, "kind": self.kind, "logic_str": str(self.form)}
        return record | {"sql": self.sql, "evidence": self.evidence}
