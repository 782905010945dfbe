"""Every operator, declared once: its arguments, its result, and which way it points."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from tablelogic.errors import FormError, did_you_mean
from tablelogic.language.forms import Node, NodePath

_OPPOSITES = {"max": "min", "min": "max", "greater": "less", "less": "greater"}


class Kind(StrEnum):
    """What an argument or a result is."""

    ROWS = "rows"
    COLUMN = "column"
    VALUE = "value"
    RANK = "rank"
    CLAIM = "claim"


class Relation(StrEnum):
    """How a cell or a value is tested against another value."""

    EQ = "eq"
    NOT_EQ = "not_eq"
    GREATER = "greater"
    LESS = "less"
    GREATER_EQ = "greater_eq"
    LESS_EQ = "less_eq"
    ROUND_EQ = "round_eq"

    @property
    def direction(self) -> int:
        return 1 if self.startswith("greater") else -1 if self.startswith("less") else 0


class Family(StrEnum):
    """Operators of one family differ only in their relation, direction or rank."""

    COUNT = "count"
    ONLY = "only"
    HOP = "hop"
    SUM = "sum"
    AVG = "avg"
    EXTREME = "extreme"
    EXTREME_ROW = "extreme_row"
    FILTER = "filter"
    FILTER_ALL = "filter_all"
    ALL = "all"
    MOST = "most"
    COMPARE = "compare"
    DIFF = "diff"
    AND = "and"


@dataclass(frozen=True, slots=True)
class Operator:
    name: str
    family: Family
    parameters: tuple[Kind, ...]
    result: Kind
    relation: Relation | None = None
    direction: int = 0
    """1 towards larger values, -1 towards smaller ones, 0 for neither."""


def _declare() -> Iterator[Operator]:
    column = (Kind.ROWS, Kind.COLUMN)
    pair = (Kind.VALUE, Kind.VALUE)
    yield Operator("count", Family.COUNT, (Kind.ROWS,), Kind.VALUE)
    yield Operator("only", Family.ONLY, (Kind.ROWS,), Kind.CLAIM)
    yield Operator("hop", Family.HOP, column, Kind.VALUE)
    yield Operator("sum", Family.SUM, column, Kind.VALUE)
    yield Operator("avg", Family.AVG, column, Kind.VALUE)
    yield Operator("filter_all", Family.FILTER_ALL, column, Kind.ROWS)
    yield Operator("diff", Family.DIFF, pair, Kind.VALUE)
    yield Operator("and", Family.AND, (Kind.CLAIM, Kind.CLAIM), Kind.CLAIM)
    for end, direction in (("max", 1), ("min", -1)):
        for prefix, parameters in (("", column), ("nth_", (*column, Kind.RANK))):
            yield Operator(f"{prefix}{end}", Family.EXTREME, parameters, Kind.VALUE, direction=direction)
            yield Operator(f"{prefix}arg{end}", Family.EXTREME_ROW, parameters, Kind.ROWS, direction=direction)
    for relation in Relation:
        if relation not in (Relation.GREATER_EQ, Relation.LESS_EQ):
            yield Operator(relation.value, Family.COMPARE, pair, Kind.CLAIM, relation, relation.direction)
        if relation is not Relation.ROUND_EQ:
            for family, result in ((Family.FILTER, Kind.ROWS), (Family.ALL, Kind.CLAIM), (Family.MOST, Kind.CLAIM)):
                name = f"{family}_{relation}"
                yield Operator(name, family, (*column, Kind.VALUE), result, relation, relation.direction)


OPERATORS = {operator.name: operator for operator in _declare()}

# Upstream's typed trees have text and number variants, which mean the same here.
OPERATORS |= {"str_hop": OPERATORS["hop"], "num_hop": OPERATORS["hop"]}
OPERATORS |= {"str_eq": OPERATORS["eq"], "not_str_eq": OPERATORS["not_eq"]}
OPERATORS |= {
    f"{family}_str_{relation}": OPERATORS[f"{family}_{relation}"]
    for family in (Family.FILTER, Family.ALL, Family.MOST)
    for relation in (Relation.EQ, Relation.NOT_EQ)
}


def operator_of(node: Node) -> Operator:
    """The declaration of a node that has arguments."""
    try:
        return OPERATORS[node.text]
    except KeyError:
        raise FormError(f"{node.text!r} is not an operator.{did_you_mean(node.text, OPERATORS)}") from None


def opposite_of(operator: str) -> str:
    """The operator itself, if it has no direction."""
    return re.sub("|".join(_OPPOSITES), lambda word: _OPPOSITES[word[0]], operator)


def family_of(node: Node) -> Family | None:
    """None for a leaf."""
    return operator_of(node).family if node.args else None


def leaves_of(root: Node, kind: Kind) -> Iterator[tuple[NodePath, Node]]:
    """The leaves in a `kind` position. Position decides, since a column may be named like an operator."""
    for path, node in root.walk():
        if node.args:
            for index, (argument, expected) in enumerate(zip(node.args, operator_of(node).parameters, strict=False)):
                if expected is kind and not argument.args:
                    yield (*path, index), argument


def literal_last(comparison: Node) -> Node:
    """The same claim with a literal side, if it has just one, on the right."""
    left, right = comparison.args
    if left.args or not right.args:
        return comparison
    return Node({"greater": "less", "less": "greater"}.get(comparison.text, comparison.text), (right, left))
