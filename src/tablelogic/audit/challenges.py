"""A counterfactual test set for any data: true forms that pair operators and columns as that data seldom does."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from tablelogic.audit.shortcuts import PairCounts, pairs_in
from tablelogic.counterfactual.composition import KINDS
from tablelogic.errors import InputError
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.io.records import form_of
from tablelogic.language.forms import (
    WHOLE_TABLE,
    Form,
    Node,
    compares_values,
    leaves_of,
    rewritten,
    texts_of,
    with_leaves,
)
from tablelogic.language.operators import Family, Kind, Relation
from tablelogic.language.type_check import type_check
from tablelogic.search.composer import Composer
from tablelogic.search.profile import Profile
from tablelogic.table import Table
from tablelogic.writing.context import table_of

MAX_RARE_COUNT = 5
_DRAWS_FOR_A_FORM = 60

Change = Callable[[Node, Table, Random], Node | None]


def _with_changed_way(root: Node, way: Callable[[Node], Relation | int | None], rng: Random) -> Node | None:
    """Give one operator on a column, in all its copies, the relation or direction that `way` returns for it."""
    nodes = [node for _, node in root.walk() if way(node) and not compares_values(node)]
    if not nodes:
        return None
    chosen = rng.choice(nodes)
    return rewritten(root, lambda node: node.changed(way=way(node)) if node.args == chosen.args and way(node) else None)


def _direction(root: Node, table: Table, rng: Random) -> Node | None:
    return _with_changed_way(
        root, lambda node: node.direction and (node.operator.opposite.relation or -node.direction), rng
    )


def _negation(root: Node, table: Table, rng: Random) -> Node | None:
    def negated(node: Node) -> Relation | None:
        return Relation.NOT_EQ if "value" in node.fields and node.relation is Relation.EQ else None

    return _with_changed_way(root, negated, rng)


def _roles(root: Node, table: Table, rng: Random) -> Node | None:
    if len(columns := texts_of(root, Kind.COLUMN)) < 2:
        return None
    first, second = rng.sample(columns, 2)
    return with_leaves(root, Kind.COLUMN, {first: second, second: first})


def _header(root: Node, table: Table, rng: Random) -> Node | None:
    columns = texts_of(root, Kind.COLUMN)
    others = [name for name in table.header if name not in columns]
    return with_leaves(root, Kind.COLUMN, {rng.choice(columns): rng.choice(others)}) if columns and others else None


def _insert_filter(root: Node, table: Table, rng: Random) -> Node | None:
    if (rows := Composer(table, rng, texts_of(root, Kind.COLUMN)).filtered(WHOLE_TABLE)) is None:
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
    """Yield up to `size` records of each edit type, without sentences, each with a rare pair that its source lacks."""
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
        if not changed or not _is_sensible(changed, table):
            return None
        return Composer(table, rng).claim(lambda composer: composer.restated(changed))
    except InputError:
        return None


def _is_sensible(root: Node, table: Table) -> bool:
    """Return False for a sum of years, a test against another column's cell, or a filter that leaves no rows."""
    for node in root.calls():
        family = node.family
        if family is Family.FILTER and not StrictEvaluator(table).rows(node):
            return False
        if family in (Family.SUM, Family.AVG) and not Profile(table, node.column).is_amount:
            return False
        if family in (Family.FILTER, Family.ALL, Family.MOST) and not node.value.args:
            column = table.column(node.column)
            if not node.direction and column.read(node.value.text) not in column.values:
                return False
    return True
