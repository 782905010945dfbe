"""A table's rows and names, from which each kind of claim drafts forms that should hold, its best first."""

from collections import Counter
from collections.abc import Collection, Sequence
from random import Random
from typing import Any, NamedTuple

from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.profile import MAX_CELL_CHARACTERS, Profile
from tablelogic.glossary.row_names import row_names
from tablelogic.language.forms import WHOLE_TABLE, Node, call, texts_of
from tablelogic.language.operators import Kind
from tablelogic.tables.columns import ColumnType, text_key
from tablelogic.tables.table import Table

DRAFTS_OF_A_KIND = 30


class Draft(NamedTuple):
    root: Node
    topics: tuple[Any, ...] = ()
    """What it tells. Two drafts that share a topic would tell it twice."""


class Drafter:
    def __init__(self, table: Table, profiles: Sequence[Profile], seed: int) -> None:
        self._table, self._seed = table, seed
        self._rows: dict[Node, Sequence[int]] = {}
        key = row_names(table).key
        texts = (one for one in profiles if one.column.type is ColumnType.TEXT and not one.column.why_text)
        labels = dict.fromkeys([*(one for one in profiles if one.column is key), *texts]) or profiles
        self.labels = sorted(
            labels, key=lambda one: (one.column is not key, not one.words.names_rows, -len(one.counts))
        )

    def dice(self, purpose: str, profile: Profile, scope: Node = WHOLE_TABLE) -> Random:
        """Seeded by what is being decided, so that another order of columns, or one more, changes little."""
        names = [text_key(name) for name in (profile.name, *texts_of(scope, Kind.COLUMN))]
        return Random(f"{self._seed} {purpose} {names}")

    def evaluator(self) -> StrictEvaluator:
        return StrictEvaluator(self._table)

    def rows(self, scope: Node) -> Sequence[int]:
        if scope not in self._rows:
            self._rows[scope] = self.evaluator().rows(scope)
        return self._rows[scope]

    def row_with(self, profile: Profile, value: Any, scope: Node) -> int:
        return next(row for row in self.rows(scope) if profile.column.values[row] == value)

    def counts(self, profile: Profile, scope: Node) -> Counter[Any]:
        if scope == WHOLE_TABLE:
            return profile.counts
        return Counter(value for row in self.rows(scope) if (value := profile.column.values[row]) is not None)

    def label(self, rows: Sequence[int], excluded: Collection[str], unique: bool = False) -> Profile | None:
        """The best column to call these rows by."""

        def fits(label: Profile, row: int) -> bool:
            value, is_short = label.column.values[row], len(label.column.cells[row]) <= MAX_CELL_CHARACTERS
            return value is not None and is_short and (not unique or label.counts[value] == 1)

        usable = (label for label in self.labels if label.name not in excluded and len(label.counts) > 1)
        return next((label for label in usable if all(fits(label, row) for row in rows)), None)

    def named(self, profile: Profile, row: int, scope: Node = WHOLE_TABLE) -> Node:
        """The rows that have this row's cell."""
        return call("filter_eq", scope, profile.name, profile.column.cells[row])

    def fact(self, rows: Node, profile: Profile, row: int) -> Node:
        return call("eq", call("hop", rows, profile.name), profile.column.cells[row])

    def naming(self, rows: Node, row: int) -> tuple[Node, ...]:
        """The fact that gives the row's name, if a column that `rows` does not use has one."""
        label = self.label([row], texts_of(rows, Kind.COLUMN))
        return (self.fact(rows, label, row),) if label else ()
