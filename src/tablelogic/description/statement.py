"""A sentence about a table, with its form, its evidence and its SQL."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tablelogic.errors import InputError
from tablelogic.execution import execute
from tablelogic.language.forms import Form
from tablelogic.sql import to_sql
from tablelogic.table import Table
from tablelogic.writing import RULES

FORMAT_VERSION = 2
"""Of the records of `--format jsonl`. Version 2 added `format_version`, `request` and `previous`."""


class StatementRequest(NamedTuple):
    """What was asked for, as far as `refresh` needs it to ask again."""

    command: str = "describe"
    where: tuple[str, ...] = ()
    period: str | None = None
    against: str | None = None
    has_two_tables: bool = False

    @classmethod
    def from_record(cls, record: Any) -> "StatementRequest":
        kinds = {"command": str, "where": list | tuple, "period": str, "against": str, "has_two_tables": bool}
        if not isinstance(record, dict) or not all(isinstance(record[name], kinds.get(name, ())) for name in record):
            raise InputError("its request has been edited, and cannot be read. Keep whole lines of `--format jsonl`.")
        return cls(**record)._replace(where=tuple(map(str, record.get("where", ()))))


@dataclass(frozen=True)
class Statement:
    """A sentence about a table, with the form that it says.

    Attributes:
        text: the sentence.
        form: a claim that holds on `table` under strict semantics.
        kind: the kind of statement, such as "trend".
        source: "rules" or "model", for what wrote the sentence.
        previous: after `refresh`, the old sentence if its leader or direction has changed, and otherwise "".
    """

    text: str
    form: Form
    kind: str
    table: Table = field(repr=False, compare=False)
    source: str = RULES
    request: StatementRequest = field(default=StatementRequest(), repr=False, compare=False)
    previous: str = ""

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
        request = {name: value for name, value in self.request._asdict().items() if value}
        more = {"sql": self.sql, "evidence": self.evidence, "request": request, "format_version": FORMAT_VERSION}
        return record | more | ({"previous": self.previous} if self.previous else {})
