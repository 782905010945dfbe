"""What changed between two periods or two tables, and where."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any

from tablelogic.comparison.periods import UNITS, periods_to_compare
from tablelogic.comparison.stacking import stacked
from tablelogic.comparison.stories import stories_of
from tablelogic.description import IN_A_SUMMARY, require_count
from tablelogic.description.focus import Where, open_table, read_about, read_where
from tablelogic.description.statement import Statement, StatementRequest
from tablelogic.description.statement_list import Statements
from tablelogic.errors import InputError, warn
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.realization import realize
from tablelogic.search.actuals import so_far
from tablelogic.search.aggregates import TableAggregates
from tablelogic.search.pooling import Pool, pools_of


def compare(
    table: Any,
    later: Any = None,
    n: int | None = None,
    *,
    period: str | None = None,
    against: str | None = None,
    about: str | Iterable[str] | None = None,
    where: Where = None,
    **options: Any,
) -> Statements:
    """Say which figures changed between two periods or two tables, and which groups account for it.

    Args:
        table: a `Table`, a path or a data frame. Alone, two of its periods are compared.
        later: a second table, to compare with the first on the columns that they share.
        n: the most statements to give, by default ten.
        period: a unit ("day", "week", "month", "quarter" or "year"), for the latest whole one, or a period such as
            "2024-08". By default, the table's own periods, or months for a table of days.
        against: "previous" (the default), "year" for a year before, or a period.
        about: columns. Measures among them are the only ones compared, and categories the only ones that explain.
        where: conditions that the rows must meet, such as "Region=North".
        options: how to read a table that is not a `Table` yet, such as `glossary=` and `encoding=`.

    Returns:
        A list of `Statement`: each change followed by where it lies, then figures that held steady. For two tables,
        each statement's `table` holds the rows of both.

    Raises:
        InputError: if there are no two whole periods, or the tables share no column.

    Example:
        >>> july = {"Store": ["Tyne", "Wear", "Tees"], "Sales": [900, 500, 400]}
        >>> august = {"Store": ["Tyne", "Wear", "Tees"], "Sales": [600, 490, 400]}
        >>> print(compare(july, august, n=1))
        Total sales fell from 1,800 in the earlier table to 1,490 in the later table, down 17%.
    """
    require_count(n)
    if later is not None and (period or against):
        raise InputError("--period and --against choose periods of one table. Leave them out, or pass one table.")
    period, against = (None if one is None else str(one) for one in (period, against))  # such as 2024, or a date
    tables = [open_table(one, options) for one in ([table] if later is None else [table, later])]
    for one, side in zip(tables, [""] if later is None else ["earlier ", "later "], strict=True):
        if not one.rows:
            raise InputError(f"the {side}table has no rows to compare.")
        for column in (one.column(meaning.header) for meaning in one.glossary.columns if meaning.is_unread):
            warn(f"Column {column.name!r} of the {side}table is read as text, and is not compared: {column.why_text}.")
    table, periods = (tables[0], None) if later is None else stacked(*tables)
    focus, evaluator = read_about(table, about), StrictEvaluator(table)
    stories = []
    with table._body.working():
        conditions = read_where(evaluator, where)
        if periods is None:
            # All rows show where periods begin and end, unless a condition on the time itself cuts a period short.
            time = table.glossary.time
            on_time = tuple(one for one in conditions if time and one.column == time.header)
            if not period or period.strip().lower() in UNITS:
                on_time += tuple(so_far(table, conditions))
            with closing(TableAggregates(evaluator, Pool(on_time, {}, counts_rows=False))) as aggregates:
                periods = periods_to_compare(aggregates, period, against)
        for pool in pools_of(table, conditions, copies=1 if later is None else 2):
            with closing(TableAggregates(evaluator, pool, focus | {periods.column})) as aggregates:
                stories += stories_of(aggregates, periods, focus, in_full=bool(focus) or (n or 0) > IN_A_SUMMARY)
    stories.sort(key=lambda story: -story.worth)
    request = StatementRequest("compare", tuple(map(str, conditions)), period, against, later is not None)
    chosen = [told for story in stories for told in story.statements][: n or IN_A_SUMMARY]
    return Statements(
        Statement(realize(form, table=table), form, kind, table, request=request) for kind, form in chosen
    )
