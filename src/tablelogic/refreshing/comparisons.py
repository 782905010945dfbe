"""Finds what a kept statement of `compare` becomes, by asking for the same comparison on new data."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import Any

from tablelogic.claims.breakdown import Breakdown
from tablelogic.claims.change import PeriodChange, Turnover
from tablelogic.comparison import compare
from tablelogic.description import MAX_STATEMENTS
from tablelogic.description.focus import column_named
from tablelogic.description.statement import Statement, StatementRequest
from tablelogic.errors import InputError
from tablelogic.language.forms import Node, texts_of
from tablelogic.language.matching import text_key
from tablelogic.language.operators import Kind
from tablelogic.refreshing.kept import Kept, Lapsed
from tablelogic.refreshing.points import first_claim
from tablelogic.table import Table

_Compared = PeriodChange | Breakdown | Turnover


class ComparisonRenewer:
    """Renews statements on one table, or on an earlier and a later one. Each comparison runs once."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables, self._comparison = tables, cache(self._compared)

    def renewed(self, old: Kept) -> Statement:
        """Return the statement on the new data. A breakdown keeps its category while that tells the same story.

        Raises:
            Lapsed: if it no longer holds.
            InputError: if it does not fit the table's columns.
        """
        if not isinstance(claim := first_claim(old.root), _Compared):
            raise InputError(
                "its form has been edited, and compares no two sides. Keep whole lines of `--format jsonl`."
            )
        stacking = claim.sides.before.column if old.request.has_two_tables else None
        for name in texts_of(old.root, Kind.COLUMN):
            if name != stacking:
                column_named(self._tables[-1], name)
        found = []
        for about in _columns_to_ask_about(claim):
            if new := self._comparison(old.request, about).get(_subject(old.root)):
                is_alike = new.kind == old.kind and _category(new.form.root) == _category(old.root)
                if is_alike or isinstance(claim, PeriodChange):
                    return new
                found.append(new)
        if found:
            return found[0]
        if isinstance(claim, PeriodChange):
            raise Lapsed("that figure cannot be compared on the new data")
        raise Lapsed("no such group is new or gone" if isinstance(claim, Turnover) else "no group stands out in it now")

    def _compared(self, request: StatementRequest, about: tuple[str, ...]) -> dict[Hashable, Statement]:
        first, later = self._tables if request.has_two_tables else (self._tables[-1], None)
        asked: dict[str, Any] = {
            "period": request.period,
            "against": request.against,
            "where": request.where,
            "about": about,
        }
        return {_subject(one.form.root): one for one in compare(first, later, MAX_STATEMENTS, **asked)}


def _columns_to_ask_about(claim: _Compared) -> Iterator[tuple[str, ...]]:
    """Yield no columns, and then the claim's own, in case the user asked about those."""
    yield ()
    columns = [] if isinstance(claim, Turnover) else [claim.metric.column]
    if own := tuple(filter(None, [*columns, getattr(claim, "by", "")])):
        yield own


def _category(root: Node) -> str:
    return text_key(getattr(first_claim(root), "by", ""))


def _subject(root: Node) -> Hashable:
    """Return the metric or category that a statement is about, and in which rows, however they are capitalised."""
    claim = first_claim(root)
    if not isinstance(claim, _Compared):
        return root
    rows = claim.sides.before.rows
    if isinstance(claim, Turnover):
        return text_key(claim.by), text_key(str(rows))
    return isinstance(claim, Breakdown), text_key(str(claim.metric.of(rows)))
