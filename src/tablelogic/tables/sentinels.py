"""Finds a number such as -999 that stands for no value."""

import re
from decimal import Decimal

from tablelogic.tables.columns import Column, ColumnType

_CODES = re.compile(r"-99|-?9{3,}(\.9+)?|-999\.25|-127|-32768")
_SHORT_CODES = (-1, -7, -8, -9)  # as surveys have them
_OTHER_VALUES = 5
_TIMES_BEYOND = 5


def find_sentinel(column: Column) -> Decimal | None:
    """Return a usual code that lies far beyond the column's other numbers. With a unit, it is a price or the like."""
    if column.type is not ColumnType.NUMBER or column.sample or column.first is None:
        return None
    stats = column.stats
    for direction, value in ((-1, stats.least), (1, stats.greatest)):
        is_short = value in _SHORT_CODES
        is_code = is_short or _CODES.fullmatch(f"{value.normalize():f}")
        if not is_code or value * direction < 0 or stats.variety <= _OTHER_VALUES:
            continue
        (_, count), (nearest, _) = stats.ends(direction, 2)
        if is_short:
            if count > 2 and nearest >= _TIMES_BEYOND * abs(value):
                return Decimal(int(value))
            continue
        farthest = stats.greatest if direction < 0 else stats.least
        is_far = abs(value) >= _TIMES_BEYOND * max(abs(nearest), abs(farthest))
        # One 999 may be a real outlier. A negative that recurs among positives is none, however large those are.
        if (is_far and (value < 0 or count > 1)) or (value < 0 <= nearest and count > 2 and not stats.count(-value)):
            return Decimal(f"{value.normalize():f}")
    return None
