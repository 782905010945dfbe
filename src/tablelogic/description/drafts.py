"""Forms of each of the seven kinds, drawn from a table's cells so that they should hold."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from heapq import nlargest, nsmallest
from random import Random
from typing import Any, NamedTuple

from tablelogic.execution.strict import EXACT, StrictEvaluator
from tablelogic.glossary.headers import Sense
from tablelogic.glossary.profile import MAX_CELL_CHARACTERS, Profile
from tablelogic.glossary.row_names import row_names
from tablelogic.language.forms import ALL_ROWS, WHOLE_TABLE, Node, call
from tablelogic.language.operators import Kind, leaves_of
from tablelogic.tables.columns import ColumnType, text_key
from tablelogic.tables.table import Table

_DRAFTS_OF_A_KIND = 30


class Draft(NamedTuple):
    root: Node
    topics: tuple[Any, ...] = ()
    """What it tells. Two drafts that share a topic would tell it twice."""


class Drafter:
    """Each public method takes a column and the rows in scope, and yields its best drafts first."""

    def __init__(self, table: Table, profiles: Sequence[Profile], seed: int) -> None:
        self._table, self._seed = table, seed
        self._rows: dict[Node, Sequence[int]] = {}
        key = row_names(table).key
        labels = [profile for profile in profiles if profile.column is key or profile.column.type is ColumnType.TEXT]
        labels = [profile for profile in labels if not profile.column.why_text or profile.column is key] or list(
            profiles
        )
        self._labels = sorted(
            labels, key=lambda label: (label.column is not key, not label.words.names_rows, -len(label.counts))
        )

    def dice(self, purpose: str, profile: Profile, scope: Node = WHOLE_TABLE) -> Random:
        """Seeded by what is being decided, so that another order of columns, or one more, changes little."""
        return Random(f"{self._seed} {purpose} {[text_key(name) for name in (profile.name, *columns_in(scope))]}")

    def rows(self, scope: Node) -> Sequence[int]:
        if scope not in self._rows:
            self._rows[scope] = StrictEvaluator(self._table).rows(scope)
        return self._rows[scope]

    def filters(self, profile: Profile, scope: Node = WHOLE_TABLE) -> Iterator[Node]:
        """Tests of a column that some rows in scope pass, and some do not."""
        size = len(self.rows(scope))
        tests = []
        if profile.groups_rows:
            common = self._counts(profile, scope).most_common(_DRAFTS_OF_A_KIND)
            tests += [("eq", profile.spelling(value)) for value, count in common if count > 1]
        if profile.ranks_rows:
            directions = self.dice("filter", profile, scope).sample(
                [("greater", 0.5, 0.75), ("less", 0.25, 0.5), ("greater_eq", 0.6, 0.85)], 3
            )
            limits = [profile.limit(*direction) for direction in directions]
            tests = limits + tests if profile.is_amount else tests + limits
        for relation, value in tests:
            node = call(f"filter_{relation}", scope, profile.name, value)
            if len(value) <= MAX_CELL_CHARACTERS and 1 < len(self.rows(node)) < size:
                yield node

    def count(self, profile: Profile, scope: Node) -> Iterator[Draft]:
        for rows in self.filters(profile, scope):
            size = len(self.rows(rows))
            yield Draft(call("eq", call("count", rows), str(size)), (rows, (profile.name, scope, size)))

    def superlative(self, profile: Profile, scope: Node) -> Iterator[Draft]:
        for end in self._ends(profile):
            yield from self._ranked(profile, scope, end, 1)

    def ordinal(self, profile: Profile, scope: Node) -> Iterator[Draft]:
        for end in self._ends(profile):
            for rank in (2, 3):
                yield from self._ranked(profile, scope, end, rank)

    def comparative(self, profile: Profile, scope: Node) -> Iterator[Draft]:
        if not profile.ranks_rows or scope != WHOLE_TABLE:
            return
        values, cells, rng = profile.column.values, profile.column.cells, self.dice("compare", profile)
        rows = [
            row
            for row in rng.sample(range(len(values)), min(len(values), _DRAFTS_OF_A_KIND))
            if values[row] is not None
        ]
        for first, second in itertools.pairwise(rows):
            label = self._label([first, second], {profile.name}, unique=True)
            if label is None or values[first] == values[second]:
                continue
            sides = [
                call("hop", call("filter_eq", ALL_ROWS, label.name, label.column.cells[row]), profile.name)
                for row in (first, second)
            ]
            topics = ((profile.name, frozenset((first, second))),)
            if profile.is_amount and profile.words.sense is Sense.COUNT and rng.random() < 0.4:
                yield Draft(
                    call("eq", call("diff", *sides), profile.column.write(values[first] - values[second])), topics
                )
            else:
                figures = call("and", call("eq", sides[0], cells[first]), call("eq", sides[1], cells[second]))
                yield Draft(
                    call("and", call("greater" if values[first] > values[second] else "less", *sides), figures), topics
                )

    def aggregation(self, profile: Profile, scope: Node) -> Iterator[Draft]:
        amounts = [value for row in self.rows(scope) if (value := profile.column.values[row]) is not None]
        if not profile.is_amount or len(set(amounts)) < 2:
            return
        for operator in (
            self.dice("aggregate", profile, scope).sample(["avg", "sum"], 2) if profile.adds_up else ["avg"]
        ):
            node = call(operator, scope, profile.name)
            (exact,) = StrictEvaluator(self._table).value(node).options
            # An average keeps three significant digits, or its whole part if that has more.
            shown = (
                exact if operator == "sum" else EXACT.quantize(exact, Decimal(1).scaleb(min(0, exact.adjusted() - 2)))
            )
            if shown == exact:
                shown = exact.normalize(EXACT) if exact == int(exact) else exact
            yield Draft(call("eq" if shown == exact else "round_eq", node, profile.column.write(shown)))

    def majority(self, profile: Profile, scope: Node) -> Iterator[Draft]:
        size, counts = len(self.rows(scope)), self._counts(profile, scope)
        if size < 3 or counts.total() < size:  # "most" must hold whatever an empty cell would have said
            return
        value, count = counts.most_common(1)[0]
        if 2 * count > size and len(text := profile.spelling(value)) <= MAX_CELL_CHARACTERS:
            # If the whole table has one value, saying it of a part would mislead.
            if scope == WHOLE_TABLE or len(profile.counts) > 1:
                rows = call("filter_eq", scope, profile.name, text)
                yield Draft(call("all_eq" if count == size else "most_eq", *rows.args), (rows,))
        elif profile.ranks_rows and profile.words.sense is not Sense.SEQUENCE:
            for direction in self.dice("majority", profile, scope).sample(
                [("greater", 0.1, 0.35), ("less", 0.65, 0.9)], 2
            ):
                relation, value = profile.limit(*direction)
                rows = call(f"filter_{relation}", scope, profile.name, value)
                if 2 * (matches := len(self.rows(rows))) > size:
                    yield Draft(call(f"{'all' if matches == size else 'most'}_{relation}", *rows.args), (rows,))

    def unique(self, profile: Profile, scope: Node) -> Iterator[Draft]:
        counts = self._counts(profile, scope)
        # Being the only one is news only where most rows share their value with another.
        singles = [value for value, count in counts.items() if count == 1]
        if counts.total() < 3 or 2 * len(singles) > counts.total() or profile.is_label:
            return
        if profile.is_amount:
            singles = [value for value in (min(counts), max(counts)) if counts[value] == 1]
        yield from self._only(profile, scope, singles)

    def plain_facts(self, profile: Profile) -> Iterator[Draft]:
        """For a table that has little else to tell: what sets single rows apart."""
        singles = [value for value, count in profile.counts.items() if count == 1]
        if len(self._table.rows) > 1 and profile is not self._labels[0] and not profile.is_label:
            yield from self._only(
                profile, WHOLE_TABLE, self.dice("facts", profile).sample(singles, min(len(singles), _DRAFTS_OF_A_KIND))
            )

    def lookups(self, profile: Profile) -> Iterator[Draft]:
        """Last of all, single cells."""
        for row, value in enumerate(profile.column.values[:_DRAFTS_OF_A_KIND]):
            label, cell = self._label([row], {profile.name}, unique=True), profile.column.cells[row]
            if label and value is not None and len(profile.counts) > 1 and len(cell) <= MAX_CELL_CHARACTERS:
                rows = call("filter_eq", ALL_ROWS, label.name, label.column.cells[row])
                yield Draft(call("eq", call("hop", rows, profile.name), cell), ((profile.name, row),))

    def _only(self, profile: Profile, scope: Node, singles: Sequence[Any]) -> Iterator[Draft]:
        values, rows = profile.column.values, self.rows(scope)
        for value in singles[:_DRAFTS_OF_A_KIND]:
            row = next(row for row in rows if values[row] == value)
            cell = profile.column.cells[row]
            if len(cell) <= MAX_CELL_CHARACTERS:
                only = call("filter_eq", scope, profile.name, cell)
                label = self._label([row], {profile.name, *columns_in(scope)})
                named = label and call("eq", call("hop", only, label.name), label.column.cells[row])
                yield Draft(
                    call("and", call("only", only), named) if named else call("only", only), ((profile.name, row),)
                )

    def _ends(self, profile: Profile) -> tuple[str, ...]:
        """The end that people ask about first."""
        if not profile.ranks_rows:
            return ()
        return ("min", "max") if profile.words.sense in (Sense.RANK, Sense.DURATION, Sense.DATE) else ("max", "min")

    def _ranked(self, profile: Profile, scope: Node, end: str, rank: int) -> Iterator[Draft]:
        counts = self._counts(profile, scope)
        top = (nlargest if end == "max" else nsmallest)(rank, counts)
        # Nothing may hang on a tie, at this place or above it; and the second of three is no news.
        if counts.total() < 2 * rank or len(top) < rank or any(counts[value] > 1 for value in top):
            return
        row = next(row for row in self.rows(scope) if profile.column.values[row] == top[-1])
        prefix, arguments = ("nth_", (scope, profile.name, str(rank))) if rank > 1 else ("", (scope, profile.name))
        claim = call("eq", call(prefix + end, *arguments), profile.column.cells[row])
        if label := self._label([row], {profile.name, *columns_in(scope)}):
            named = call("eq", call("hop", call(f"{prefix}arg{end}", *arguments), label.name), label.column.cells[row])
            states_rank = profile.words.sense is Sense.RANK and top[-1] == rank
            claim = named if states_rank else call("and", claim, named)
        yield Draft(claim, ((profile.name, row),))

    def _counts(self, profile: Profile, scope: Node) -> Counter[Any]:
        if scope == WHOLE_TABLE:
            return profile.counts
        return Counter(value for row in self.rows(scope) if (value := profile.column.values[row]) is not None)

    def _label(self, rows: Sequence[int], excluded: set[str], unique: bool = False) -> Profile | None:
        """The best column to call these rows by."""

        def fits(label: Profile, row: int) -> bool:
            value = label.column.values[row]
            return (
                value is not None
                and len(label.column.cells[row]) <= MAX_CELL_CHARACTERS
                and (not unique or label.counts[value] == 1)
            )

        usable = (label for label in self._labels if label.name not in excluded and len(label.counts) > 1)
        return next((label for label in usable if all(fits(label, row) for row in rows)), None)


def columns_in(node: Node) -> set[str]:
    return {column.text for _, column in leaves_of(node, Kind.COLUMN)}
