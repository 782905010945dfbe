"""Checks that each operator has the arguments that it is declared with."""

from typing import Protocol

from tablelogic.errors import FormError, did_you_mean, shorten
from tablelogic.language.forms import ALL_ROWS, RANK, Node, grouping_of
from tablelogic.language.matching import name_key
from tablelogic.language.operators import Family, Kind

_EXPECTED = {
    Kind.ROWS: "rows (all_rows, or a filter)",
    Kind.COLUMN: "a column's name",
    Kind.VALUE: "a value",
    Kind.RANK: "a whole number from 1",
    Kind.CLAIM: "a claim",
}


def error_at(node: Node, cause: str) -> FormError:
    """Return an error that quotes the faulty node."""
    return FormError(f"in {shorten(str(node), 120)}: {cause}")


class HasHeader(Protocol):
    """What the type check needs of a table."""

    header: tuple[str, ...]

    def _index_of(self, name: str) -> int | None: ...


def type_check(node: Node, table: HasHeader | None = None) -> Kind:
    """Check the tree, and return the type of its result. With a table, also check that its columns exist."""
    try:
        operator = node.operator
    except FormError as error:
        raise error_at(node, error.cause) from None
    parameters = operator.parameters_for(len(node.args))
    if len(node.args) != len(parameters):
        expected = " ; ".join(operator.parameters)
        raise error_at(node, f"{node.text} takes {{ {expected} }}, but has {len(node.args)} argument(s)")
    for argument, kind in zip(node.args, parameters, strict=True):
        if argument.args:
            fits = type_check(argument, table) is kind
        elif kind is Kind.COLUMN:
            fits = True
            _require_column(node, argument.text, table)
        elif kind is Kind.ROWS:
            fits = argument.text == ALL_ROWS
        else:
            fits = kind is Kind.VALUE or (kind is Kind.RANK and bool(RANK.fullmatch(argument.text)))
        if not fits:
            raise error_at(node, f"{node.text} needs {_EXPECTED[kind]} where it has {shorten(str(argument), 60)!r}")
    if operator.family is Family.GROUP and name_key(node.by) == name_key(node.column):
        raise error_at(node, f"its groups would have two columns called {node.by!r}. Group by another column.")
    return operator.result


def _require_column(node: Node, name: str, table: HasHeader | None) -> None:
    if grouping := grouping_of(node.rows):
        if name_key(name) not in (name_key(grouping.by), name_key(grouping.column)):
            have = f"{grouping.by!r} and {grouping.column!r}"
            raise error_at(node, f"the rows of {grouping.text} have no column {name!r}, only {have}.")
    elif table is not None and table._index_of(name) is None:
        hint = did_you_mean(name, table.header) or f" It has: {shorten(', '.join(table.header), 300)}."
        raise error_at(node, f"the table has no column {name!r}.{hint}")
