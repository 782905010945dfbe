"""Finds the few cells that keep a column of numbers, dates or durations from being one."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import islice
from statistics import mode

from tablelogic.errors import shorten
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import Conventions
from tablelogic.tables.dates import read_any_date
from tablelogic.tables.numbers import read_duration, read_number

_MOST_ODD_CELLS = 5
_OTHERS_FOR_ONE = 20
_OTHERS_FOR_EACH = 100
_CELLS_TRIED = 200
_MOSTLY = 0.7
_FAR = 20  # a time that is read with the wrong parts is 60 times out
# Such a cell has a value, and often the largest, so that leaving it out would give a wrong answer.
_BOUND_OR_SCALED = re.compile(r"^[<>≤≥] ?=? ?\W?\d|\d ?[+mMbB]$")


def _date_shape(cell: str) -> Hashable:
    date = read_any_date(cell)
    return date and (date.has_year, date.day > 0)


def _number_shape(cell: str, decimal: str) -> Hashable:
    return number.unit if (number := read_number(cell, decimal)) else None


def _duration_shape(cell: str) -> Hashable:
    return None if read_duration(cell) is None else True


# Each gives None for a cell of another type, and equal shapes for cells that can share a column.
_SHAPES: tuple[tuple[str, Callable[[str], Hashable]], ...] = (
    ("date", _date_shape),
    ("number", partial(_number_shape, decimal=".")),
    ("number", partial(_number_shape, decimal=",")),
    ("duration", _duration_shape),
)


def find_odd_cells(filled: Sequence[str], cells: Sequence[str], conventions: Conventions) -> list[str]:
    """Return the cells that are unlike all the others, if they are so few that they are slips and not values."""
    if len(cells) + conventions.unseen_rows <= _OTHERS_FOR_ONE:
        return []
    counts = Counter(cells)
    dict.update(counts, conventions.counts)
    commonest = sorted(filled, key=counts.__getitem__, reverse=True)[: 2 * _MOST_ODD_CELLS + 1]
    for _, shape_of in _SHAPES:
        shapes = Counter[Hashable]()
        for cell in commonest:
            shapes[shape_of(cell)] += counts[cell]
        if (usual := shapes.most_common(1)[0][0]) is None:
            continue
        odd = list(islice((cell for cell in filled if shape_of(cell) not in (usual, "")), _MOST_ODD_CELLS + 1))
        size = sum(map(counts.__getitem__, odd))
        others = sum(map(counts.__getitem__, filled)) + conventions.unseen_rows - size
        if 0 < size <= _MOST_ODD_CELLS and others >= (_OTHERS_FOR_ONE if size == 1 else _OTHERS_FOR_EACH * size):
            return [] if any(map(_BOUND_OR_SCALED.search, odd)) else odd
    return []


def misread_durations(column: Column) -> list[str]:
    """Return the few times with a part more or less than the rest, and far from them all: 2:11 beside 2:09:45."""
    if column.type is not ColumnType.DURATION:
        return []
    seconds = {cell: value for cell, value in zip(column.cells, column.values, strict=True) if value}
    if len(seconds) < _OTHERS_FOR_ONE / 2:
        return []
    colons = mode(cell.count(":") for cell in seconds)
    unusual = [cell for cell in seconds if cell.count(":") != colons]
    if len(unusual) > min(_MOST_ODD_CELLS, len(seconds) / 10):
        return []
    usual = [value for cell, value in seconds.items() if cell.count(":") == colons]
    least, greatest = min(usual) / _FAR, max(usual) * _FAR
    return [cell for cell in unusual if not least < seconds[cell] < greatest]


def describe_odd_cells(odd: Sequence[str], column: Column, conventions: Conventions) -> str:
    places = ", ".join(_place(cell, column.cells, conventions) for cell in odd)
    return (
        f"left out as unlike its other {column.type}s: {places}. Correct the file or, if that means no value, name "
        "it with --missing (missing= in Python)"
    )


def explain_stray_cell(filled: Sequence[str], cells: Sequence[str], conventions: Conventions) -> str:
    """Name the first cell that keeps a text column from having the type of most of its cells, if there is one."""
    sample = filled[:_CELLS_TRIED]
    for kind, shape_of in _SHAPES:
        fitting = sum(shape_of(cell) is not None for cell in sample)
        is_mostly = fitting >= max(2, min(_MOSTLY * len(sample), len(sample) - 1))
        strays = (cell for cell in filled if all(shape(cell) is None for name, shape in _SHAPES if name == kind))
        if is_mostly and (stray := next(strays, None)):
            return (
                f"{_place(stray, cells, conventions)} is not a {kind}. Correct it or, if it stands for no value, "
                "name it with --missing (missing= in Python)"
            )
    return ""


def _place(cell: str, cells: Sequence[str], conventions: Conventions) -> str:
    index = cells.index(cell)
    return f"{shorten(cell, 40)!r} in row {(conventions.rows[index] if conventions.rows else index) + 1}"
