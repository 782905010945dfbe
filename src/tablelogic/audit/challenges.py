"""A counterfactual test set for any data: true forms that pair operators and columns as that data seldom does."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from tablelogic.audit.shortcuts import PairCounts, pairs_in
from tablelogic.counterfactual.composer import KINDS, Composer
from tablelogic.counterfactual.stock import table_of
from tablelogic.errors import InputError
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.profile import Profile
from tablelogic.io.records import form_of
from tablelogic.language.forms import WHOLE_TABLE, Form, Node, rewritten
from tablelogic.language.operators import Family, Kind, Relation, family_of, leaves_of, operator_of, opposite_of
from tablelogic.language.type_check import type_check
from tablelogic.tables.table import Table

MAX_RARE_COUNT = 5
_DRAWS_FOR_A_FORM = 60

Change = Callable[[Node, Table, Random], Node | None]


def _renamed(root: Node, wanted: Callable[[Node], str | None], rng: Random) -> Node | None:
    """One operator, in all its copies, gets the name that `wanted` gives it."""
    nodes = [node for _, node in root.walk() if len(node.args) > 1 and not node.args[1].args and wanted(node)]
    if not nodes:
        return None
    chosen = rng.choice(nodes)

    def renamed(node: Node) -> Node | None:
        name = wanted(node) if node.args == chosen.args else None
        return Node(name, node.args) if name else None

    return rewritten(root, renamed)


def _with_columns(root: Node, names: Mapping[str, str]) -> Node:
    for path, column in list(leaves_of(root, Kind.COLUMN)):
        root = root.with_node(path, Node(names.get(column.text, column.text)))
    return root


def _columns(root: Node) -> list[str]:
    return list(dict.fromkeys(column.text for _, column in leaves_of(root, Kind.COLUMN)))


def _direction(root: Node, table: Table, rng: Random) -> Node | None:
    return _renamed(root, lambda node: opposite_of(node.text) if operator_of(node).direction else None, rng)


def _negation(root: Node, table: Table, rng: Random) -> Node | None:
    def negated(node: Node) -> str | None:
        operator = operator_of(node)
        return f"{operator.family}_not_eq" if len(node.args) == 3 and operator.relation is Relation.EQ else None

    return _renamed(root, negated, rng)


def _roles(root: Node, table: Table, rng: Random) -> Node | None:
    if len(columns := _columns(root)) < 2:
        return None
    first, second = rng.sample(columns, 2)
    return _with_columns(root, {first: second, second: first})


def _header(root: Node, table: Table, rng: Random) -> Node | None:
    columns = _columns(root)
    others = [name for name in table.header if name not in columns]
    return _with_columns(root, {rng.choice(columns): rng.choice(others)}) if columns and others else None


def _insert_filter(root: Node, table: Table, rng: Random) -> Node | None:
    if (rows := Composer(table, rng, _columns(root)).filtered(WHOLE_TABLE)) is None:
        return None
    for path, _ in list(leaves_of(root, Kind.ROWS)):
        root = root.with_node(path, rows)
    return root


def _composed(root: Node, table: Table, rng: Random) -> Node | None:
    form = Composer(table, rng).claim(rng.choice(list(KINDS)))
    return form.root if form else None


CHANGES: dict[str, Change] = {
    "header": _header,
    "roles": _roles,
    "direction": _direction,
    "negation": _negation,
    "insert_filter": _insert_filter,
    "composed": _composed,
}


def challenges(
    records: Sequence[Mapping[str, Any]], counts: PairCounts, size: int, seed: int = 0
) -> Iterator[dict[str, Any]]:
    """Up to `size` records of each edit type, without sentences, each with a rare pair that its source lacks."""
    sources = [record for record in records if record.get("table_header") and record.get("table_cont")]
    if not sources:
        raise InputError(
            "true forms need tables, and no record has table_header and table_cont. Name some with --tables."
        )
    seen = {(record.get("topic"), str(record["logic_str"])) for record in records}
    for name, change in CHANGES.items():
        rng, made = Random(f"{seed} {name}"), 0
        for _ in range(size * _DRAWS_FOR_A_FORM):
            source = rng.choice(sources)
            form = _changed(source, change, rng)
            if form is None or (key := (source.get("topic"), str(form))) in seen:
                continue
            rare = sorted(
                pair for pair in pairs_in(form) - pairs_in(form_of(source)) if counts.pairs[pair] <= MAX_RARE_COUNT
            )
            if rare:
                seen.add(key)
                table = {field: source[field] for field in ("table_header", "table_cont")}
                yield {"topic": source.get("topic") or "", "logic_str": str(form), "edit": name, "rare": rare, **table}
                if (made := made + 1) == size:
                    break


def _changed(source: Mapping[str, Any], change: Change, rng: Random) -> Form | None:
    root = form_of(source).root
    try:
        if (table := table_of(source)) is None:
            return None
        type_check(root, table)
        changed = change(root, table, rng)
        return Composer(table, rng).made_true(changed) if changed and _is_sensible(changed, table) else None
    except InputError:
        return None


def _is_sensible(root: Node, table: Table) -> bool:
    """No sum of years, no test of a column against another column's cell, and no filter that leaves no rows."""
    for _, node in root.walk():
        family = family_of(node)
        if family is Family.FILTER and not StrictEvaluator(table).rows(node):
            return False
        if family in (Family.SUM, Family.AVG) and not Profile(table.column(node.args[1].text)).is_amount:
            return False
        if family in (Family.FILTER, Family.ALL, Family.MOST) and not node.args[2].args:
            column = table.column(node.args[1].text)
            if not operator_of(node).direction and column.read(node.args[2].text) not in column.values:
                return False
    return True
