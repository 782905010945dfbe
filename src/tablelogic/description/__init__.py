"""From a table to true sentences about it."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

from tablelogic.description import sampler, search
from tablelogic.description.focus import Where, open_table, read_about, read_kinds, read_where
from tablelogic.description.plans import Choice, best_forms
from tablelogic.description.rewording import reworded
from tablelogic.description.statement import Statement, StatementRequest
from tablelogic.description.statement_list import Statements
from tablelogic.errors import InputError, warn
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Role
from tablelogic.realization import realize
from tablelogic.search.actuals import so_far
from tablelogic.search.aggregates import TableAggregates
from tablelogic.search.pooling import pools_of
from tablelogic.table import Table
from tablelogic.tables.stats import FEW_VALUES
from tablelogic.writing import MODEL, Proposer

MAX_STATEMENTS, IN_A_SUMMARY = 1_000, 10
KINDS = (*search.KINDS, *sampler.KINDS, sampler.LOOKUP)

_WORTH_SAYING = 0.3
_FEWEST_STATEMENTS = 3  # to reach which a summary takes lesser findings too, such as those about cryptic columns


def describe(
    table: Any,
    n: int | None = None,
    *,
    seed: int = 0,
    about: str | Iterable[str] | None = None,
    kinds: Iterable[str] | str | None = None,
    writer: Proposer | None = None,
    guard: bool = True,
    where: Where = None,
    **options: Any,
) -> Statements:
    """Find the statements most worth making about a table. Each holds under strict semantics.

    Args:
        table: a `Table`, a path or a data frame.
        n: the most statements to give, by default ten. There are fewer where the findings run out.
        seed: varies the wording, and the details that `kinds` asks for. The findings do not depend on it.
        about: a column, or several. Each statement is then about one of them.
        kinds: only statements of these kinds, such as "trend". Details, such as "comparative", come only this way.
        writer: a model, such as `pipeline("logic2text")`. The rules word what it cannot, or what the `guard` rejects.
        where: conditions that the rows must meet, such as "Region=North" or `["Year>2020", "Status!=Open"]`.
        options: how to read a table that is not a `Table` yet, such as `glossary=` and `encoding=`.

    Returns:
        A list of `Statement`, the most notable first.

    Example:
        >>> table = {"Club": ["Leeds", "York", "Hull"], "Wins": [9, 4, 7]}
        >>> print(describe(table, n=1))
        Leeds had the most wins (9), while York had the fewest (4).
    """
    require_count(n)
    table = open_table(table, options)
    wanted = None if kinds is None else read_kinds(kinds, KINDS)
    focus, evaluator = read_about(table, about), StrictEvaluator(table)
    _warn_of_untidy_columns(table)
    with table._body.working(), ExitStack() as stack:
        conditions = read_where(evaluator, where) if table.rows else []
        plans, pools = [], pools_of(table, [*conditions, *so_far(table, conditions)]) if table.rows else []
        for pool in pools:
            plans += search.finding_plans(stack.enter_context(closing(TableAggregates(evaluator, pool, focus))))
        if wanted is not None:
            details = [plan for pool in pools for plan in sampler.sample_plans(evaluator, pool, seed, focus)]
            plans = [plan for plan in plans + details if plan.kind in wanted]
        choices = best_forms([plan for plan in plans if not focus or not focus.isdisjoint(plan.columns)], evaluator)
        if wanted is None and not focus:
            choices = _worth_saying(choices)
        statements = _worded(
            choices, table, n or IN_A_SUMMARY, seed, StatementRequest(where=tuple(map(str, conditions)))
        )
    texts = reworded([statement.form for statement in statements], table, writer, guard) if writer else {}
    return Statements(
        replace(one, text=texts[one.form], source=MODEL) if one.form in texts else one for one in statements
    )


def require_count(n: int | None) -> None:
    if n is not None and not 1 <= n <= MAX_STATEMENTS:
        raise InputError(f"the number of statements must be from 1 to {MAX_STATEMENTS:,}, not {n}")


def _worth_saying(choices: Iterable[Choice]) -> Iterator[Choice]:
    for count, choice in enumerate(choices):
        if choice.worth < (_WORTH_SAYING if count >= _FEWEST_STATEMENTS else -_WORTH_SAYING):
            return
        yield choice


def _worded(choices: Iterable[Choice], table: Table, n: int, seed: int, request: StatementRequest) -> list[Statement]:
    by_text: dict[str, Statement] = {}  # a column and its copy may give one sentence twice
    for kind, form, _ in choices:
        text = realize(form, table=table, seed=seed * MAX_STATEMENTS + len(by_text))
        by_text.setdefault(text, Statement(text, form, kind, table, request=request))
        if len(by_text) == n:
            break
    return list(by_text.values())


def _warn_of_untidy_columns(table: Table) -> None:
    for column in map(table.column, table.header):
        meaning = table.glossary[column.name]
        if meaning.is_unread:
            warn(f"Column {column.name!r} is read as text, so it is not ranked or added up: {column.why_text}.")
        elif meaning.role is Role.CATEGORY and isinstance(column.first, str) and column.stats.variety <= FEW_VALUES:
            values = column.stats.counts
            if stray := next((one for one in values if one[-1:] in ".,;" and one[:-1] in values), None):
                first, second = column.stats.spell([stray, stray[:-1]])
                warn(
                    f"Column {column.name!r} has both {first!r} and {second!r}. To count them as one, spell them alike."
                )
