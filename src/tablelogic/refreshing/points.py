"""Tells whether a renewed statement makes another point than the kept one."""

from tablelogic.claims import claims_in
from tablelogic.claims.base import Claim, conjuncts
from tablelogic.claims.breakdown import Breadth, Breakdown
from tablelogic.claims.change import PeriodChange, Turnover
from tablelogic.claims.finding import is_figure
from tablelogic.claims.proportion import Rate
from tablelogic.description.statement import Statement
from tablelogic.glossary.meanings import Role
from tablelogic.language.forms import Node, compares_values
from tablelogic.language.matching import text_key
from tablelogic.language.operators import Family, Relation
from tablelogic.refreshing.kept import Kept
from tablelogic.table import Table
from tablelogic.tables.numbers import read_number


def has_another_point(old: Kept, new: Statement) -> bool:
    """Return whether a statement's leader or direction has changed, and not only its figures and times."""
    return old.kind != new.kind or _point(old.root, new.table) != _point(new.form.root, new.table)


def _point(root: Node, table: Table) -> tuple[str, int]:
    """Return the first row or group that a statement names, and the way that it points."""
    claim, parts = first_claim(root), list(conjuncts(root))
    figures = [part for part in parts if is_figure(part)]
    names = [one.right.text for one in figures if one.left.family is Family.HOP and _is_a_name(table, one.left.column)]
    if isinstance(claim, Breakdown):
        return "" if isinstance(claim, Breadth) else text_key(claim.cells[0]), claim.direction
    if isinstance(claim, Turnover | PeriodChange):
        names = list(getattr(claim, "cells", ()))
    else:
        tests = [test for test in root.calls(Family.FILTER) if test.relation is Relation.EQ]
        names += [test.value.text for test in tests if role_of(table, test.column) in (Role.CATEGORY, Role.FLAG)]
        names = [" ".join(names)] if isinstance(claim, Rate) else names
    ways = [-part.direction for part in parts if compares_values(part) and part.direction]
    ways += [-1 if one.right.text.startswith("-") else 1 for one in figures if one.left.family is Family.CORRELATION]
    if isinstance(claim, Rate) and claim.has("others"):
        own, others = (read_number(claim.cell(name)) for name in ("rate", "others"))
        ways.append(1 if own and others and own.amount > others.amount else -1)
    return text_key(next(iter(names), "")), next(iter(ways), 0)


def first_claim(root: Node) -> Claim:
    return next(claims_in(root, has_table=True))


def role_of(table: Table, name: str) -> Role | None:
    return None if table._index_of(name) is None else table.glossary[name].role


def _is_a_name(table: Table, column: str) -> bool:
    return role_of(table, column) not in (Role.MEASURE, None)
