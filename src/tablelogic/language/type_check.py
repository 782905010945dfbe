"""Checks that each operator has the arguments that it is declared with."""

from typing import Protocol

from tablelogic.errors import FormError, did_you_mean, shorten
from tablelogic.language.forms import ALL_ROWS, RANK, Node
from tablelogic.language.operators import Kind

_EXPECTED = {
    Kind.ROWS: "rows (all_rows, or a filter)",
    Kind.COLUMN: "a column's name",
    Kind.VALUE: "a value",
    Kind.RANK: "a whole number from 1",
    Kind.CLAIM: "a claim",
}


def error_at(node: Node, cause: str) -> FormError:
    return FormError(f"in {shorten(str(node), 120)}: {cause}")


class Columns(Protocol):
    header: tuple[str, ...]

    def _index_of(self, name: str) -> int | None: ...


def type_check(node: Node, table: Columns | None = None) -> Kind:
    """The kind of the node's result. With a table, its columns must be the table's."""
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
            if table is not None and table._index_of(argument.text) is None:
                hint = did_you_mean(argument.text, table.header) or f" It has: {shorten(', '.join(table.header), 300)}."
                raise error_at(node, f"the table has no column {argument.text!r}.{hint}")
        elif kind is Kind.ROWS:
            fits = argument.text == ALL_ROWS
        else:
            fits = kind is Kind.VALUE or (kind is Kind.RANK and bool(RANK.fullmatch(argument.text)))
        if not fits:
            raise error_at(node, f"{node.text} needs {_EXPECTED[kind]} where it has {shorten(str(argument), 60)!r}")
    return operator.result
