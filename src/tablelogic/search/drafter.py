"""A table's rows and names, from which each kind of claim drafts forms that should hold, its best first."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from tablelogic.execution.strict import StrictEvaluator
from tablelogic.language.forms import WHOLE_TABLE, Node, call, texts_of
from tablelogic.language.matching import text_key
from tablelogic.language.operators import Kind
from tablelogic.search.profile import MAX_CELL_CHARACTERS, Profile
from tablelogic.search.stating import stated
from tablelogic.tables.stats import ColumnStats

DRAFTS_OF_A_KIND = 30


class Draft(NamedTuple):
    root: Node
    topics: tuple[Any, ...] = ()
    """What it tells. Two drafts that share a topic would tell it twice."""


class Drafter:
    def __init__(self, evaluator: StrictEvaluator, whole: Node, profiles: Sequence[Profile], seed: int) -> None:
        self._evaluator, self._seed, glossary = evaluator, seed, evaluator.table.glossary
        self.whole = whole
        names = [glossary.label.header] if glossary.label else glossary.key
        self._name = next((one for one in profiles if [one.name] == list(names)), None)

    def rng_for(self, purpose: str, profile: Profile, scope: Node = WHOLE_TABLE) -> Random:
        """Return a generator seeded by what is being decided, so that the order of columns does not matter."""
        names = [text_key(name) for name in (profile.name, *texts_of(scope, Kind.COLUMN))]
        return Random(f"{self._seed} {purpose} {names}")

    def rows(self, scope: Node) -> Sequence[int]:
        return self._evaluator.rows(scope)

    def stated(self, value: Node) -> Node | None:
        return stated(value, self._evaluator)

    def row_with(self, profile: Profile, value: Any, scope: Node) -> int:
        return self._evaluator.first_row(scope, profile.name, value)

    def stats(self, profile: Profile, scope: Node) -> ColumnStats:
        return self._evaluator.stats(scope, profile.name)

    def by_name(self, row: int, beside: Profile) -> Node | None:
        """Return the row, picked by the one cell that tells it apart."""
        if (key := self._name) is None or key is beside or key.stats.count(key.column.values[row]) != 1:
            return None
        cell = key.column.cells[row]
        return call("filter_eq", WHOLE_TABLE, key.name, cell) if len(cell) <= MAX_CELL_CHARACTERS else None

    def naming(self, row: Node) -> tuple[Node, ...]:
        """Return the fact that says which row it is, if one cell does."""
        if self._name is None or self._name.name in texts_of(row, Kind.COLUMN):
            return ()
        return tuple(filter(None, [self.stated(call("hop", row, self._name.name))]))
