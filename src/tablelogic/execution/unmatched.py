"""The warning for a filter whose value is in no cell, which is more often a slip than a question."""

from decimal import Decimal
from difflib import get_close_matches
from itertools import islice
from typing import Any

from tablelogic.errors import shorten, warn
from tablelogic.execution.memory_rows import MemoryRows
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.language.forms import WHOLE_TABLE, Node
from tablelogic.language.matching import text_key
from tablelogic.language.operators import Family
from tablelogic.tables.columns import Column
from tablelogic.tables.stats import FEW_VALUES
from tablelogic.tables.time_values import Date

_MAX_COMPARED = 10_000  # difflib is slow


def warn_of_unmatched_values(root: Node, evaluator: StrictEvaluator) -> None:
    filters = [node for node in root.calls(Family.FILTER, Family.FILTER_IN) if not node.direction]
    literals = [(node, value.text) for node in filters for value in node.values if not value.args]
    warned = set()
    for node, text in literals:
        column = evaluator.column(node.rows, node.column)
        if not _is_present(wanted := column.read(text), column, evaluator) and (column, text) not in warned:
            warned.add((column, text))
            warn(f"No cell of the column {column.name!r} is {shorten(text)!r}. {_hint(column, text, wanted)}")


def _is_present(wanted: Any, column: Column, evaluator: StrictEvaluator) -> bool:
    if not isinstance(wanted, Date):
        return wanted is not None and column.stats.count(wanted) > 0
    rows = evaluator.rows(WHOLE_TABLE) if column.is_stored else MemoryRows(range(len(column.values)))
    return bool(rows.among(column, [wanted]))


def _hint(column: Column, text: str, wanted: Any) -> str:
    examples = column.examples
    cells = {value: cell for value, cell in zip(examples.values, examples.cells, strict=True) if value is not None}
    if not cells:
        return "The column is empty."
    such_as = f"It has cells such as {', '.join(repr(shorten(cell, 40)) for cell in islice(cells.values(), 3))}."
    if column.is_stored and column.stats.variety > FEW_VALUES:  # the nearest may be no example
        return such_as
    if isinstance(wanted, Decimal):
        nearest = cells[min(cells, key=lambda amount: abs(amount - wanted))]
    elif isinstance(wanted, Date):
        nearest = cells[min(cells, key=lambda date: abs(date.within(wanted).start - wanted.start))]
    elif not (nearest := _nearest_spelling(text_key(text), {text_key(cell): cell for cell in cells.values()})):
        return such_as
    return f"The nearest is {shorten(nearest)!r}."


def _nearest_spelling(key: str, cells: dict[str, str]) -> str:
    """Return the most similar cell. An abbreviation beats a look-alike: Tuesday is Tue, not Thursday."""
    related = [other for other in cells if key and (other.startswith(key) or key.startswith(other))]
    found = get_close_matches(key, list(related or cells)[:_MAX_COMPARED], n=1, cutoff=0 if related else 0.5)
    return cells[found[0]] if found else ""
