"""Finds the rows that sum up other rows."""

import re
from collections.abc import Sequence
from decimal import Decimal

from tablelogic.errors import tell
from tablelogic.tables.numbers import read_number

Rows = Sequence[Sequence[str]]

_TOTAL = re.compile(
    r"(?:(?:grand|sub|career|season|overall)[ -]?)?(?:totals?|t o t a l)\b(?: ?[:(].*| \d.*)?|\w+ totals?:?", re.I
)
_SUMMARY = re.compile(r"(?:totals?|sum|summe|gesamt|all|overall|average|avg|mean|career)\b.{0,30}", re.I)
_LABEL_COLUMNS = 3
_TOLERANCE = Decimal("0.005")


def total_rows(rows: Rows, trust_labels: bool = False) -> set[int]:
    """The indices of totals and subtotals.

    A label alone is not enough, since a firm may be called Total: the row must also add up, or leave empty what
    other rows fill. `trust_labels` waives that.
    """
    totals: set[int] = set()
    section = 0
    for index, row in enumerate(rows if len(rows) > 1 else ()):
        at_edge = index in (0, len(rows) - 1)
        label = next((cell for cell in (row if at_edge else row[:_LABEL_COLUMNS]) if _is_label(cell)), "")
        if not label and not (index == len(rows) - 1 and index > 2 and not row[0]):
            continue
        says_total = bool(_TOTAL.fullmatch(label))
        groups = [rows[section:index]] if index else [rows[1:]]
        if totals and index >= len(rows) - 2:
            groups.append([other for at, other in enumerate(rows[:index]) if at not in totals])
        needed = 0.0 if says_total else 0.5 if label else 0.99
        neighbours = rows[max(0, index - 20) : index] or rows[1:20]
        if (
            (trust_labels and label)
            or (says_total and _leaves_gaps(row, label, neighbours))
            or any(_share_that_adds_up(row, group, label) > needed for group in groups)
        ):
            totals.add(index)
            section = index + 1
        elif says_total and index == len(rows) - 1:
            tell(
                f"The last row is labelled {label!r} but does not add up, so it is kept. "
                "To leave it out, pass --totals drop (totals= in Python)."
            )
        elif index - section > 1000:
            section = index  # keeps the work linear where thousands of rows merely start with "all"
    return totals


def _is_label(cell: str) -> bool:
    return 2 < len(cell) < 40 and bool(_SUMMARY.fullmatch(cell) or _TOTAL.fullmatch(cell))


def _leaves_gaps(row: Sequence[str], label: str, neighbours: Rows) -> bool:
    """Whether the row is blank, or repeats its label, in a column that its neighbours all fill."""
    gaps = [column for column, cell in enumerate(row) if cell in ("", "-")]
    return row.count(label) > 1 or any(all(other[column] not in ("", "-") for other in neighbours) for column in gaps)


def _share_that_adds_up(row: Sequence[str], group: Rows, label: str) -> float:
    """The share of the row's numbers that are the sum (or, if so labelled, the mean) of the group's."""
    is_mean = label.lower().startswith(("av", "mean"))

    def adds_up(column: int, mark: str) -> bool:
        total = read_number(row[column], mark)
        if not total or not total.amount:
            return False
        parts = [number.amount for other in group if (number := read_number(other[column], mark))]
        if len(parts) < 2:
            return False
        return abs(sum(parts) / Decimal(len(parts) if is_mean else 1) - total.amount) <= _TOLERANCE * abs(total.amount)

    numeric = [column for column, cell in enumerate(row) if read_number(cell, ".") or read_number(cell, ",")]
    return sum(adds_up(column, ".") or adds_up(column, ",") for column in numeric) / max(len(numeric), 1)
