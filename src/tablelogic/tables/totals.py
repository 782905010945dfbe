"""Finds the rows that sum up other rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import islice

from tablelogic.errors import tell
from tablelogic.tables.numbers import read_number

Row = Sequence[str]
Summary = Callable[[list[Decimal]], Decimal]

_TOTAL = re.compile(
    r"\b(?:sub|gesamt)?(?:total(?:s|e|es|en|t)?|totaal|t o t a l|summe|suma|somme)\b|^gesamt|合計|итого", re.I
)
_OTHER_LABELS: dict[re.Pattern[str], Summary] = {
    re.compile(r"(?:sum|all|overall|career|world)\b", re.I): lambda parts: sum(parts, Decimal(0)),
    re.compile(r"(?:average|avg|mean)\b", re.I): lambda parts: sum(parts, Decimal(0)) / len(parts),
    re.compile(r"max(?:imum)?\W*$", re.I): max,
    re.compile(r"min(?:imum)?\W*$", re.I): min,
}
_SUM = next(iter(_OTHER_LABELS.values()))
_LABEL_COLUMNS = 3
_FOOTER_ROWS = 5
_COLUMNS_TRIED = 4
_TOLERANCE = Decimal("0.005")


def total_rows(rows: Sequence[Row], trust_labels: bool = False) -> set[int]:
    """The indices of totals, subtotals, and rows of averages, maxima or minima at the top or bottom.

    A label alone is not enough, since a firm may be called Total: the row must also add up, or be the largest and
    leave empty what other rows fill. `trust_labels` waives that.
    """
    totals: set[int] = set()
    section = 0
    for index, row in enumerate(rows if len(rows) > 1 else ()):
        at_edge = index == 0 or index >= len(rows) - _FOOTER_ROWS
        label = next(filter(_TOTAL.search, row if at_edge else row[:_LABEL_COLUMNS]), "")
        if not label and not at_edge:
            continue
        # Each row joins one section, which keeps the work linear.
        groups = [rows[section:index]] if label and index else []
        if at_edge:
            groups.append([other for at, other in enumerate(rows[:index]) if at not in totals] if index else rows[1:])
        if label:
            section = index + 1
            is_total = trust_labels or any(any(_agreements(row, group, _SUM)) for group in groups)
            is_total = is_total or _looks_like_a_total(row, label, rows[max(0, index - 20) : index] or rows[1:20])
            if not is_total and index == len(rows) - 1:
                tell(
                    f"The last row is labelled {label!r} but does not add up, so it is kept. "
                    "To leave it out, pass --totals drop (totals= in Python)."
                )
        else:
            is_total = _is_summary(row, groups[0], is_last=index == len(rows) - 1)
        if is_total:
            totals.add(index)
    return totals


def _is_summary(row: Row, group: Sequence[Row], is_last: bool) -> bool:
    for pattern, summary in _OTHER_LABELS.items():
        if any(map(pattern.match, row[:_LABEL_COLUMNS])):
            agreements = list(_agreements(row, group, summary))
            # Somebody called Max may well have one top mark, but hardly every one.
            needed = max(2, len(agreements)) if summary in (max, min) else len(agreements) // 2 + 1
            return sum(agreements) >= needed
    if not is_last or len(group) < 3 or row[0]:
        return False
    agreements = list(_agreements(row, group, _SUM))
    return bool(agreements) and all(agreements)


def _looks_like_a_total(row: Row, label: str, neighbours: Sequence[Row]) -> bool:
    if row.count(label) > 1:
        return True
    gaps = [column for column, cell in enumerate(row) if cell in ("", "-")]
    if not any(all(other[column] not in ("", "-") for other in neighbours) for column in gaps):
        return False
    numbers = [(number.amount, column) for column, cell in enumerate(row) if (number := read_number(cell))]
    return not numbers or all(
        amount >= max(_amounts(neighbours, column, "."), default=amount) for amount, column in numbers[:1]
    )


def _amounts(rows: Sequence[Row], column: int, mark: str) -> list[Decimal]:
    return [number.amount for row in rows if (number := read_number(row[column], mark))]


def _agreements(row: Row, group: Sequence[Row], summary: Summary) -> Iterator[bool]:
    """For the first few of the row's numbers, whether it is that summary of the group's."""

    def agrees(column: int, mark: str) -> bool:
        claimed = read_number(row[column], mark)
        if not claimed or len(parts := _amounts(group, column, mark)) < 2:
            return False
        return bool(claimed.amount) and abs(summary(parts) - claimed.amount) <= _TOLERANCE * abs(claimed.amount)

    numeric = (column for column, cell in enumerate(row) if read_number(cell, ".") or read_number(cell, ","))
    for column in islice(numeric, _COLUMNS_TRIED):
        yield agrees(column, ".") or agrees(column, ",")
