"""Finds the rows that sum up other rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import islice

from tablelogic.errors import shorten, tell
from tablelogic.tables.numbers import read_number

Row = Sequence[str]
Summary = Callable[[list[Decimal]], Decimal]

KEEP_OPTION = "pass --totals keep (totals= in Python)"

_WORD = r"(?:sub|gesamt)?(?:total(?:s|e|es|en|t)?|totaal|t o t a l|summe|suma|somme)"
_TOTAL = re.compile(rf"\b{_WORD}\b|^gesamt|合計|итого|^world$", re.I)
_HINT = re.compile("tota|t o t|sum|somme|gesamt|合計|итого|world")  # much quicker, and in every match of _TOTAL
_ONLY_TOTAL = re.compile(rf"\W*(?:(?:grand|sub|overall|career)\W*)?(?:{_WORD}|gesamt|合計|итого)\W*", re.I)
_PLACES = re.compile(r"countr|nation|region|entity|area|location|econom|geo", re.I)
_SHARES_OF_A_WHOLE = frozenset({"none", "some", "most"})  # beside these, "All" is one more answer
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


def total_rows(header: Row, rows: Sequence[Row], trust_labels: bool = False) -> set[int]:
    """The indices of totals, subtotals, and rows of averages, maxima or minima at the top or bottom.

    The word "total" is not enough, since a firm may be called so: the row must also add up, or be the largest and
    leave empty what other rows fill. `trust_labels` waives that.
    """
    counts = cache(lambda column: Counter(row[column] for row in rows))
    totals: set[int] = set()
    doubted = []
    section = 0
    for index, row in enumerate(rows if len(rows) > 1 else ()):
        at_edge = index == 0 or index >= len(rows) - _FOOTER_ROWS
        searched = row if at_edge else row[:_LABEL_COLUMNS]
        if not at_edge and not _HINT.search(" ".join(searched).lower()):
            continue
        labels = [(at, cell) for at, cell in enumerate(searched) if _TOTAL.search(cell)]
        if any(cell.lower() == "world" and _PLACES.search(header[at]) and len(counts(at)) > 2 for at, cell in labels):
            totals.add(index)
            continue
        label = next((cell for at, cell in labels if _is_label(cell, counts(at))), "")
        # Each row joins one section, which keeps the work linear.
        groups = [rows[section:index]] if label and index else []
        if at_edge:
            groups.append([other for at, other in enumerate(rows[:index]) if at not in totals] if index else rows[1:])
        if label:
            section = index + 1
            neighbours = rows[max(0, index - 20) : index] or rows[1:20]
            if trust_labels or _is_total(row, label, groups, neighbours):
                totals.add(index)
            elif index == len(rows) - 1 or _ONLY_TOTAL.fullmatch(label):
                doubted.append(label)
        elif at_edge and (
            _is_summary(row, groups[0], is_last=index == len(rows) - 1)
            or (index in (0, len(rows) - 1) and _is_margin(row, header, counts(0)))
        ):
            totals.add(index)
    if doubted:
        tell(
            f"A row is labelled {shorten(doubted[0], 50)!r} but does not add up, so it is kept. "
            "To leave it out, pass --totals drop (totals= in Python)."
        )
    return totals


def margin_columns(header: Row, rows: Sequence[Row]) -> list[int]:
    """A pivot table's margins: the columns headed "All", where the last row is labelled so too."""
    if len(rows) < 2 or rows[-1][0].lower() != "all":
        return []
    return [at for at, name in enumerate(header) if at > 2 and name.lower().rpartition(" ")[2] == "all"]


def _is_label(cell: str, column: Counter[str]) -> bool:
    """What many rows share is a category, such as "Population, total". Only a bare "Subtotal" may repeat."""
    if _ONLY_TOTAL.fullmatch(cell):
        return 2 * column[cell] <= column.total()
    return column[cell] == 1 and cell.lower() != "world"


def _is_total(row: Row, label: str, groups: Sequence[Sequence[Row]], neighbours: Sequence[Row]) -> bool:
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


def _is_margin(row: Row, header: Row, labels: Counter[str]) -> bool:
    """A row called "All", or "All regions" under "Region", may hold means or medians, which cannot be checked."""
    first, _, rest = row[0].lower().partition(" ")
    stem = header[0].lower()[:-1]  # "country" and "countries"
    return (
        first in ("all", "overall")
        and (not rest or bool(stem and rest.startswith(stem)))
        and labels[row[0]] == 1
        and len(labels) > 2
        and _SHARES_OF_A_WHOLE.isdisjoint(map(str.lower, labels))
        and any(read_number(cell, ".") or read_number(cell, ",") for cell in row)
    )


def _amounts(rows: Sequence[Row], column: int, mark: str) -> list[Decimal]:
    return [number.amount for row in rows if (number := read_number(row[column], mark))]


def _agreements(row: Row, group: Sequence[Row], summary: Summary) -> Iterator[bool]:
    """For the first few of the row's numbers, whether it is that summary of the group's, as far as rounding allows."""

    def agrees(column: int, mark: str) -> bool:
        claimed = read_number(row[column], mark)
        if not claimed or not claimed.amount or len(parts := _amounts(group, column, mark)) < 2:
            return False
        last_digit = int(claimed.amount.as_tuple().exponent)
        is_rounded = summary is _SUM and (last_digit < 0 or claimed.unit == "%")
        rounding = Decimal(len(parts)).sqrt().scaleb(last_digit) * Decimal("0.75") if is_rounded else 0
        return abs(summary(parts) - claimed.amount) <= max(rounding, _TOLERANCE * abs(claimed.amount))

    numeric = (column for column, cell in enumerate(row) if read_number(cell, ".") or read_number(cell, ","))
    for column in islice(numeric, _COLUMNS_TRIED):
        yield agrees(column, ".") or agrees(column, ",")
