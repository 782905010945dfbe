"""A query's WITH clause: its groupings and what it uses twice, each under a name that says what it is."""

import re

from sqlglot import exp

from tablelogic.engines.syntax import column, name, named, scalar, select_from
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family
from tablelogic.sql.connection import TABLE_NAME
from tablelogic.sql.terms import Term

_MAX_NAME_BYTES = 50  # PostgreSQL cuts names at 63


class Steps:
    """Collects the common table expressions of one query."""

    def __init__(self) -> None:
        self._definitions: dict[str, exp.Select] = {}

    def prepend_to(self, query: exp.Select) -> exp.Select:
        for step, definition in self._definitions.items():
            query.with_(exp.TableAlias(this=name(step)), as_=definition, copy=False)
        return query

    def add(self, words: str, definition: exp.Select) -> exp.Select:
        """Add a query as a step with a name made of these words, and return its rows."""
        stem = "_".join(re.findall(r"[^\W_]+", words.lower())).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
        step, copy = stem, 1
        while step in self._definitions or step == TABLE_NAME:
            copy += 1
            step = f"{stem}_{copy}"
        self._definitions[step] = definition
        return select_from(step)

    def groups(self, node: Node, definition: exp.Select) -> exp.Select:
        """Add a grouping as a step, and return its rows."""
        is_by_period = node.rows.family is Family.PERIOD and node.rows.column == node.by
        measure = node.column if "column" in node.fields else ""
        by = node.rows.operator.variant if is_by_period else node.by
        return self.add(f"{node.operator.variant} {measure} by {by}", definition)

    def rows(self, node: Node, rows: exp.Select) -> exp.Select:
        """Add filtered rows as a step, and return them. Unfiltered rows need none."""
        if not rows.args.get("where"):
            return rows
        while node.family in (Family.FILTER_ALL, Family.PERIOD):
            node = node.rows
        test = node.text.removeprefix("filter_")
        details = " ".join(argument.text for argument in node.args[2:] if not argument.args)
        is_ranked = node.family in (Family.TOP, Family.EXTREME_ROW)
        words = f"{test} {details} {node.column}" if is_ranked else f"{node.column} {test} {details}"
        return self.add(words, rows.select(exp.Star()))

    def value(self, node: Node, term: Term) -> Term:
        """Add a computed value as a step, and return a term that reads it."""
        if term.is_void or term.is_constant:
            return term
        if isinstance(term.expression, exp.Subquery):
            query = term.expression.this
            definition = query.select(named(query.expressions[0].copy(), "value"), append=False)
        else:
            definition = (term.ties or exp.Select()).select(named(term.expression.copy(), "value"))
        rows = self.add(f"{node.text} {node.column if 'column' in node.fields else ''}", definition)
        if term.ties:
            return term.with_expression(column("value"), ties=rows)
        return term.with_expression(scalar(rows, column("value")))

    def operands(self, names: tuple[str, str], left: Term, right: Term) -> tuple[exp.Select, Term, Term]:
        """Add a step with a row for each pair of values. Return its rows, and the sides as its columns."""
        sides = dict(zip(names, (left, right), strict=True))
        if left.ties or right.ties:
            first, second = (_table_of(side, alias) for alias, side in sides.items())
            definition = exp.select(exp.Star()).from_(first).join(second, join_type="cross")
        else:
            definition = exp.select(*(named(side.expression.copy(), alias) for alias, side in sides.items()))
        left, right = (side.with_expression(column(alias), ties=None) for alias, side in sides.items())
        return self.add(" and ".join(sides), definition), left, right


def _table_of(side: Term, alias: str) -> exp.Subquery:
    rows = side.tied_values() if side.ties else exp.Select()
    values = rows.select(named(side.expression.copy(), alias), append=False)
    return exp.Subquery(this=values, alias=exp.TableAlias(this=name(f"{alias}_values")))
