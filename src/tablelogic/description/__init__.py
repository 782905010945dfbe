"""From a table to true sentences about it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from tablelogic.description import sampler, search
from tablelogic.description.plans import Plan, best_forms
from tablelogic.description.rewording import reworded
from tablelogic.errors import InputError, did_you_mean, shorten, warn
from tablelogic.execution import execute
from tablelogic.execution.delegated import evaluator_for
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.language.forms import Form
from tablelogic.realization import realize
from tablelogic.sql import to_sql
from tablelogic.table import Table, as_table
from tablelogic.tables.stats import FEW_VALUES
from tablelogic.writing import MODEL, RULES, Proposer

MAX_STATEMENTS, IN_A_SUMMARY = 1_000, 10
KINDS = (*search.KINDS, *sampler.KINDS, sampler.LOOKUP)


@dataclass(frozen=True)
class Statement:
    text: str
    form: Form
    kind: str
    table: Table = field(repr=False, compare=False)
    source: str = RULES

    @property
    def evidence(self) -> list[tuple[int, int]]:
        """The (row, column) indices of the cells that it rests on."""
        return execute(self.form, self.table, return_evidence=True)[1]

    @property
    def sql(self) -> str:
        """A query over the typed table `t` that returns true."""
        return to_sql(self.form, self.table)


def describe(
    table: Any,
    n: int | None = None,
    *,
    seed: int = 0,
    about: str | None = None,
    kinds: Iterable[str] | str | None = None,
    writer: Proposer | None = None,
    guard: bool = True,
) -> list[Statement]:
    """The `n` statements most worth making about a table, or as many as it has. All hold under strict semantics.

    Args:
        table: a `Table`, a path or a data frame.
        n: without it, up to ten, and fewer where only arbitrary details are left.
        seed: varies the details and their wording. The findings do not depend on it.
        about: only statements about this column.
        kinds: only statements of these kinds, such as "trend" and "leader".
        writer: a model, such as `pipeline("logic2text")`. The rules word what it cannot, or the `guard` rejects.
    """
    if n is not None and not 1 <= n <= MAX_STATEMENTS:
        raise InputError(f"the number of statements must be from 1 to {MAX_STATEMENTS:,}, not {n}")
    table = as_table(table)
    focus, wanted = None if about is None else _focus(table, about), KINDS if kinds is None else _kinds(kinds)
    _warn_of_untidy_columns(table)
    evaluator = evaluator_for(table)
    with table._body.working():
        plans = search.finding_plans(evaluator, focus) if table.rows else []
        plans += sampler.sample_plans(evaluator, seed, focus) if table.rows else []
        plans = [plan for plan in plans if plan.kind in wanted and (focus is None or focus.header in plan.columns)]
        stated = partial(_stated, plans, evaluator, n or IN_A_SUMMARY, seed)
        is_summary = n is None and kinds is None
        statements = (stated(sampler.least_in_a_summary(table)) if is_summary else []) or stated(-math.inf)
    texts = reworded([statement.form for statement in statements], table, writer, guard) if writer else {}
    return [replace(one, text=texts[one.form], source=MODEL) if one.form in texts else one for one in statements]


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


def _stated(plans: Sequence[Plan], evaluator: StrictEvaluator, n: int, seed: int, least: float) -> list[Statement]:
    """A column and its copy may give one sentence twice."""
    by_text: dict[str, Statement] = {}
    for kind, form in best_forms(plans, evaluator, least):
        text = realize(form, table=evaluator.table, seed=seed * MAX_STATEMENTS + len(by_text))
        by_text.setdefault(text, Statement(text, form, kind, evaluator.table))
        if len(by_text) == n:
            break
    return list(by_text.values())


def _focus(table: Table, name: str) -> Meaning:
    try:
        meaning = table.glossary[name]
    except KeyError:
        if not (named := [one for one in table.glossary.columns if one.name.casefold() == name.casefold()]):
            hint = did_you_mean(name, table.header) or f" It has: {shorten(', '.join(table.header), 300)}."
            raise InputError(f"the table has no column {name!r}.{hint}") from None
        meaning = named[0]
    if meaning.role in (Role.IDENTIFIER, Role.TEXT, Role.IGNORE):
        warn(f"Findings leave out {meaning.header!r}, whose role is {meaning.role}. A glossary can give it another.")
    return meaning


def _kinds(kinds: Iterable[str] | str) -> list[str]:
    names = [name.strip().lower() for name in (kinds.split(",") if isinstance(kinds, str) else kinds) if name.strip()]
    for name in names or [""]:
        if name not in KINDS:
            raise InputError(
                f"{name!r} is not a kind of statement.{did_you_mean(name, KINDS)} The kinds are {', '.join(KINDS)}."
            )
    return names
