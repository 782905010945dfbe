"""Finds the rows that state the change between two other rows, such as "% difference"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from tablelogic import lexicon
from tablelogic.tables.body import Body, Row
from tablelogic.tables.numbers import likeliest_mark, read_number
from tablelogic.tables.stats import FIRST_ROWS
from tablelogic.tables.totals import FOOTER_ROWS, LABEL_COLUMNS, MAX_CANDIDATES

Numbers = Sequence[Decimal | None]

_COLUMNS_TRIED = 8
_MOSTLY = 0.8
_FIGURES_WITHOUT_A_WORD = 4
_CHANGE_WORDS = lexicon.words("reading.changes")


def find_changes(body: Body, decimal: str) -> list[int]:
    """Return the rows with a label whose numbers, at the top and bottom of the table, are changes between others."""
    size = len(body.rows)
    rows = [*body.rows[:FIRST_ROWS], *body.rows[max(FIRST_ROWS, size - FOOTER_ROWS) :]]
    columns = list(zip(*rows, strict=True))[:_COLUMNS_TRIED]
    numbers = list(zip(*(_numbers(cells, decimal) for cells in columns), strict=True))
    figures: defaultdict[tuple[int, str], list[set[Decimal]]] = defaultdict(list)
    for index, row in enumerate(rows[2:], start=2):
        pairs = ((index - 2, index - 1), (index - 1, index - 2), (0, index - 1))
        if shown := next(_changes(row, numbers[index], [(numbers[old], numbers[new]) for old, new in pairs]), None):
            for at, cell in enumerate(row[:LABEL_COLUMNS]):
                if cell and numbers[index][at] is None:
                    figures[at, cell].append(shown)
    labels = defaultdict(set)
    counts = Counter(label for row in rows for label in enumerate(row[:LABEL_COLUMNS])) if figures else {}
    for (at, cell), found in figures.items():
        needed = 1 if "%" in cell else 2 if _names_a_change(cell) else _FIGURES_WITHOUT_A_WORD
        if len(found) >= _MOSTLY * counts[at, cell] and len(set().union(*found)) >= needed:
            labels[at].add(cell)
    return body.find(labels, MAX_CANDIDATES) if labels else []


def _numbers(cells: Sequence[str], decimal: str) -> Numbers:
    mark = likeliest_mark(cells, decimal)
    return [number.amount if (number := read_number(cell, mark)) else None for cell in cells]


def _names_a_change(cell: str) -> bool:
    return not _CHANGE_WORDS.isdisjoint(re.findall(r"\w+|%", cell.lower()))


def _changes(row: Row, claimed: Numbers, pairs: Sequence[tuple[Numbers, Numbers]]) -> Iterator[set[Decimal]]:
    """Yield the row's telling figures for each pair of rows whose change they all are."""
    is_named = _names_a_change(" ".join(row[:LABEL_COLUMNS]))
    for olds, news in pairs:
        triples = [
            (old, new, figure)
            for old, new, figure in zip(olds, news, claimed, strict=True)
            if old and new is not None and figure is not None and not old == new == figure  # which is a label
        ]
        # Without a word for it, a plain difference is as likely a profit, and a short figure a coincidence.
        if all(_rounds_to(100 * (new - old) / abs(old), figure) for old, new, figure in triples) or (
            is_named and all(_rounds_to(new - old, figure) for old, new, figure in triples)
        ):
            yield {figure for *_, figure in triples if figure and (is_named or len(figure.as_tuple().digits) > 1)}


def _rounds_to(exact: Decimal, figure: Decimal) -> bool:
    last_digit = max(int(figure.as_tuple().exponent), -9)
    return abs(exact - figure) <= Decimal("0.6").scaleb(last_digit)
