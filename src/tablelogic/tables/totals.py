"""Finds the rows that sum up other rows."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import islice
from typing import NamedTuple

from tablelogic.errors import shorten, warn
from tablelogic.tables.numbers import read_number

Row = Sequence[str]


class Amounts(NamedTuple):
    size: int
    total: Decimal
    least: Decimal
    greatest: Decimal


Summary = Callable[[Amounts], Decimal]

KEEP_OPTION = "pass --totals keep (totals= in Python)"

_WORD = r"(?:sub|gesamt)?(?:total(?:s|e|es|en|t)?|totaal|t o t a l|summe|suma|somme)"
_TOTAL = re.compile(rf"\b{_WORD}\b|^gesamt|合計|итого|^world$", re.I)
HINT = re.compile("tota|t o t|sum|somme|gesamt|合計|итого|world")  # much quicker, and in every match of _TOTAL
_ONLY_TOTAL = re.compile(rf"\W*(?:(?:grand|sub|overall|career)\W*)?(?:{_WORD}|gesamt|合計|итого)\W*", re.I)
_PLACES = re.compile(r"countr|nation|region|entity|area|location|econom|geo", re.I)
_SHARES_OF_A_WHOLE = frozenset({"none", "some", "most"})  # beside these, "All" is one more answer
_OTHER_LABELS: dict[re.Pattern[str], Summary] = {
    re.compile(r"(?:sum|all|overall|career|world)\b", re.I): lambda parts: parts.total,
    re.compile(r"(?:average|avg|mean)\b", re.I): lambda parts: parts.total / parts.size,
    re.compile(r"max(?:imum)?\W*$", re.I): lambda parts: parts.greatest,
    re.compile(r"min(?:imum)?\W*$", re.I): lambda parts: parts.least,
}
_SUM, _MEAN, *_EXTREMES = _OTHER_LABELS.values()
LABEL_COLUMNS = 3
_FOOTER_ROWS = 5
_COLUMNS_TRIED = 4
_TOLERANCE = Decimal("0.005")


class Ledger:
    """What the search for totals asks of the rows. An engine answers for those that it holds."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self._counts = cache(lambda column: Counter(row[column] for row in rows))

    @property
    def hinted(self) -> Sequence[int]:
        """The rows whose label may be a total's."""
        return [index for index, row in enumerate(self.rows) if HINT.search(" ".join(row[:LABEL_COLUMNS]).lower())]

    def has_seen(self, row: int) -> bool:
        """Whether `hinted` lacks none of the rows above this one."""
        return True

    def count(self, column: int, cell: str) -> int:
        return self._counts(column)[cell]

    def labels(self, column: int) -> Collection[str]:
        return self._counts(column).keys()

    def amounts(self, rows: range, skipped: Collection[int], column: int, mark: str) -> Amounts | None:
        found = _amounts([self.rows[at] for at in rows if at not in skipped], column, mark)
        return Amounts(len(found), sum(found, Decimal(0)), min(found), max(found)) if found else None


class _Group(NamedTuple):
    """The rows that a row may sum up."""

    ledger: Ledger
    rows: range
    skipped: Collection[int] = ()


def total_rows(header: Row, ledger: Ledger, trust_labels: bool = False) -> set[int]:
    """The indices of totals, subtotals, and rows of averages, maxima or minima at the top or bottom.

    The word "total" is not enough, since a firm may be called so: the row must also add up, or be the largest and
    leave empty what other rows fill. `trust_labels` waives that.
    """
    rows, size = ledger.rows, len(ledger.rows)
    totals: set[int] = set()
    doubted = []
    section = 0
    edges = {0, *range(size)[-_FOOTER_ROWS:]}
    for index in sorted(edges.union(ledger.hinted)) if size > 1 else ():
        row, at_edge = rows[index], index in edges
        labels = [(at, cell) for at, cell in enumerate(row if at_edge else row[:LABEL_COLUMNS]) if _TOTAL.search(cell)]
        worlds = [at for at, cell in labels if cell.lower() == "world" and _PLACES.search(header[at])]
        if any(len(ledger.labels(at)) > 2 for at in worlds):
            totals.add(index)
            continue
        label = next((cell for at, cell in labels if _is_label(cell, ledger.count(at, cell), size)), "")
        # Each row joins one section, which keeps the work linear.
        groups = [_Group(ledger, range(section, index))] if label and index else []
        if at_edge:
            groups.append(_Group(ledger, range(index) if index else range(1, size), frozenset(totals)))
        if label:
            section = index + 1
            neighbours = rows[max(0, index - 20) : index] or rows[1:20]
            if trust_labels or _is_total(row, label, groups, neighbours):
                totals.add(index)
            elif ledger.has_seen(index) and (index == size - 1 or _ONLY_TOTAL.fullmatch(label)):
                doubted.append(label)
        elif at_edge and (
            _is_summary(row, groups[0], is_last=index == size - 1)
            or (index in (0, size - 1) and _is_margin(row, header, ledger))
        ):
            totals.add(index)
    if doubted:
        warn(
            f"A row is labelled {shorten(doubted[0], 50)!r} but does not add up, so it is kept. "
            "To leave it out, pass --totals drop (totals= in Python)."
        )
    return totals


def warn_of_totals(first: Row, number: int) -> None:
    more = f" and {number - 1} more" if number > 1 else ""
    shown = shorten(", ".join(filter(None, first)), 50)
    warn(f"Left out as a total: the row {shown!r}{more}. To keep it, {KEEP_OPTION}.")


def may_be_total(cell: str, count: int, size: int) -> bool:
    """For a cell that so many of the rows have."""
    return cell.lower() == "world" or bool(_TOTAL.search(cell) and _is_label(cell, count, size))


def margin_columns(header: Row, rows: Sequence[Row]) -> list[int]:
    """A pivot table's margins: the columns headed "All", where the last row is labelled so too."""
    if len(rows) < 2 or rows[-1][0].lower() != "all":
        return []
    return [at for at, name in enumerate(header) if at > 2 and name.lower().rpartition(" ")[2] == "all"]


def _is_label(cell: str, count: int, size: int) -> bool:
    """What many rows share is a category, such as "Population, total". Only a bare "Subtotal" may repeat."""
    if _ONLY_TOTAL.fullmatch(cell):
        return 2 * count <= size
    return count == 1 and cell.lower() != "world"


def _is_total(row: Row, label: str, groups: Sequence[_Group], neighbours: Sequence[Row]) -> bool:
    if any(any(_agreements(row, group, _SUM)) for group in groups):
        return True
    if not (_ONLY_TOTAL.match(label) and label[0] not in "(["):
        return False
    if row.count(label) > 1:
        return True
    gaps = [column for column, cell in enumerate(row) if cell in ("", "-")]
    if not any(all(other[column] not in ("", "-") for other in neighbours) for column in gaps):
        return False
    numbers = [(number.amount, column) for column, cell in enumerate(row) if (number := read_number(cell))]
    return all(amount >= max(_amounts(neighbours, column, "."), default=amount) for amount, column in numbers[:1])


def _is_summary(row: Row, group: _Group, is_last: bool) -> bool:
    for pattern, summary in _OTHER_LABELS.items():
        if any(map(pattern.match, row[:LABEL_COLUMNS])):
            agreements = list(_agreements(row, group, summary))
            # Somebody called Max may well have one top mark, but hardly every one.
            needed = max(2, len(agreements)) if summary in _EXTREMES else len(agreements) // 2 + 1
            return sum(agreements) >= needed
    if not is_last or len(group.rows) - len(group.skipped) < 3 or row[0]:
        return False
    agreements = list(_agreements(row, group, _SUM))
    return bool(agreements) and all(agreements)


def _is_margin(row: Row, header: Row, ledger: Ledger) -> bool:
    """A row called "All", or "All regions" under "Region", may hold means or medians, which cannot be checked."""
    first, _, rest = row[0].lower().partition(" ")
    stem = header[0].lower()[:-1]  # "country" and "countries"
    return (
        first in ("all", "overall")
        and (not rest or bool(stem and rest.startswith(stem)))
        and ledger.count(0, row[0]) == 1
        and len(labels := ledger.labels(0)) > 2
        and _SHARES_OF_A_WHOLE.isdisjoint(map(str.lower, labels))
        and any(read_number(cell, ".") or read_number(cell, ",") for cell in row)
    )


def _amounts(rows: Sequence[Row], column: int, mark: str) -> list[Decimal]:
    return [number.amount for row in rows if (number := read_number(row[column], mark))]


def _agreements(row: Row, group: _Group, summary: Summary) -> Iterator[bool]:
    """For the first few of the row's numbers, whether it is that summary of the group's, as far as rounding allows."""

    def agrees(column: int, mark: str) -> bool:
        claimed = read_number(row[column], mark)
        if not claimed or not claimed.amount:
            return False
        if not (parts := group.ledger.amounts(group.rows, group.skipped, column, mark)) or parts.size < 2:
            return False
        last_digit = int(claimed.amount.as_tuple().exponent)
        is_rounded = summary is _SUM and (last_digit < 0 or claimed.unit == "%")
        rounding = Decimal(parts.size).sqrt().scaleb(last_digit) * Decimal("0.75") if is_rounded else 0
        return abs(summary(parts) - claimed.amount) <= max(rounding, _TOLERANCE * abs(claimed.amount))

    numeric = (column for column, cell in enumerate(row) if read_number(cell, ".") or read_number(cell, ","))
    for column in islice(numeric, _COLUMNS_TRIED):
        yield agrees(column, ".") or agrees(column, ",")
