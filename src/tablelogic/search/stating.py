"""Sets a value against the figure that a sentence will print, so that what is printed is what was checked."""

from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal

from tablelogic.english.figures import rounded, rounded_percentage, to_digits, with_scale
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Role
from tablelogic.language.forms import Node, call, column_of, counts_groups
from tablelogic.language.operators import Family
from tablelogic.search.profile import MAX_CELL_CHARACTERS
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.time_values import Date, Grain

_LONG_SPAN = timedelta(days=14)
"""Over this, the first and the last moment are told by their day."""


def stated(node: Node, evaluator: StrictEvaluator) -> Node | None:
    """Return the claim that the value equals its rounded figure. None unless it has one value, and a short one."""
    values = evaluator.evaluate(node)
    if len(values.options[:2]) != 1:
        return None
    (exact,), column = values.options, values.column
    if isinstance(exact, Date):
        is_long = exact.grain is Grain.MOMENT and column.stats.greatest.start - column.stats.least.start > _LONG_SPAN
        is_an_end = node.family is Family.EXTREME and node.rank == 1
        return call("eq", node, time_text(column, exact.cut(Grain.DAY) if is_long and is_an_end else exact))
    name = None if counts_groups(node) else column_of(node)
    meaning = None if name is None else evaluator.table.glossary[name]
    if meaning and meaning.role is not Role.MEASURE:
        is_shared = meaning.role in (Role.CATEGORY, Role.FLAG) and column.type is ColumnType.TEXT
        cell = column.stats.spelling(exact) if is_shared else values.texts()[0]  # one name for a group
        return call("eq", node, cell) if len(cell) <= MAX_CELL_CHARACTERS else None
    is_cell = (bool(values.rows) or node.family is Family.MEDIAN) and not node.calls(Family.GROUP)
    if node.family in (Family.SHARE, Family.CHANGE):
        text = f"{(shown := rounded_percentage(exact)).normalize():f}%"
    elif node.family is Family.RATIO:
        text = f"{(shown := to_digits(exact, 2)).normalize():f}"
    elif node.family is Family.CORRELATION:
        text = f"{(shown := exact.quantize(Decimal('0.01'), ROUND_HALF_UP)):f}"
    elif meaning is None:
        text = f"{(shown := exact):f}"
    elif column.type is ColumnType.DURATION:
        text = column.write(shown := exact if is_cell and exact == round(exact, 3) else to_digits(exact))
    else:
        text = with_scale(shown := rounded(exact, meaning.unit, is_cell), meaning.unit) or column.write(shown)
    return call("eq" if shown == exact else "round_eq", node, text)


def time_text(column: Column, value: Date | Decimal | int) -> str:
    """Write a time no finer than its column needs. Where every date is a first of the month, they stand for months."""
    if not isinstance(value, Date):
        return f"{Decimal(value).normalize():f}"
    if value.grain is Grain.DAY and value.has_year and value.day == 1:
        dates = {date for date in column.examples.values if date}
        if len(dates) > 2 and all(date.day == 1 for date in dates):
            value = value.cut(Grain.YEAR if all(date.month == 1 for date in dates) else Grain.MONTH)
    return column.write(value)
