"""A form in the order in which it is computed, so that each operator stands beside its column.

    eq { hop { argmax { filter_eq { all_rows ; venue ; Oslo } ; score } ; attendance } ; 5032 } = true
    where venue; is Oslo; with highest score; get attendance; equals 5032;

Rows come first and `all_rows` is left out. A part that recurs is named once ("as A") and is "A" from then on.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import count
from string import ascii_uppercase

from tablelogic.language.compact import ANALYTIC_WORDS
from tablelogic.language.forms import WHOLE_TABLE, Node, Piece, literal_last
from tablelogic.language.operators import OPERATORS, Family, Kind, Relation

# Trained models depend on every word here: changing one needs a new input format.
_TESTS = {
    Relation.EQ: "is",
    Relation.NOT_EQ: "other than",
    Relation.GREATER: "above",
    Relation.LESS: "below",
    Relation.GREATER_EQ: "at least",
    Relation.LESS_EQ: "at most",
}
_COMPARISONS = {
    Relation.EQ: "equals",
    Relation.NOT_EQ: "not",
    Relation.ROUND_EQ: "about",
    Relation.GREATER: "more than",
    Relation.LESS: "less than",
}
_INFIX = {
    Family.AND: "and",
    Family.DIFF: "minus",
    Family.SHARE: "out of",
    Family.RATIO: "divided by",
    Family.CHANGE: "changed to",
}
_TESTING = {Family.FILTER: "where", Family.ALL: "all have", Family.MOST: "most have"}
_AFTER_ROWS = {
    "count": "count",
    "only": "only one",
    "hop": "get",
    "sum": "total",
    "avg": "average",
    "filter_all": "listed",
    **{name: words for name, words in ANALYTIC_WORDS.items() if OPERATORS[name].family not in _INFIX},
}


def linear_pieces(root: Node, units: Mapping[str, str], ordinal: Callable[[int], str]) -> list[Piece]:
    """Return the pieces of a well-typed form, with each column's unit after its first mention."""
    printer = _Printer(root, dict(units), ordinal)
    printer.emit(root, Kind.CLAIM, 0)
    return printer.pieces


class _Printer:
    def __init__(self, root: Node, units: dict[str, str], ordinal: Callable[[int], str]) -> None:
        self.pieces: list[Piece] = []
        self._units, self._ordinal = units, ordinal
        self._numbers = count(1)
        self._uses = Counter(argument for node in root.calls() for argument in node.args)
        self._labels: dict[Node, tuple[str, int]] = {}

    def emit(self, node: Node, kind: Kind, parent: int) -> None:
        if node in self._labels:  # it keeps its number, so that the mask lets it see its arguments
            self._add(*self._labels[node], parent)
        elif node.args:
            self._emit_call(node, next(self._numbers), parent)
        elif kind is not Kind.ROWS:
            unit = self._units.pop(node.text, "") if kind is Kind.COLUMN else ""
            self._add(f"{node.text} [{unit}]" if unit else node.text, next(self._numbers), parent)
            self.pieces.append(Piece(";"))
        elif not parent:
            self._add("all", next(self._numbers), parent)

    def _emit_call(self, node: Node, number: int, parent: int) -> None:
        family = node.operator.family
        if family is Family.COMPARE or family in _INFIX:
            claim = literal_last(node) if family is Family.COMPARE else node
            self._emit_operand(claim.args[0], number, enclosed=node.operator.result is Kind.VALUE)
            self._add(_INFIX.get(family) or _COMPARISONS[claim.relation], number, parent)
            self._emit_operand(claim.args[1], number, enclosed=node.operator.result is Kind.VALUE)
        else:
            self.emit(node.rows, Kind.ROWS, number)
            self._emit_step(node, number, parent)
        if self._uses[node] > 1 and node.args != (WHOLE_TABLE,) and len(self._labels) < len(ascii_uppercase):
            self._labels[node] = ascii_uppercase[len(self._labels)], number
            self._add(f"as {self._labels[node][0]}", number, parent)

    def _emit_step(self, node: Node, number: int, parent: int) -> None:
        """Emit what an operator does to the rows before it."""
        family = node.operator.family
        if family in _TESTING:
            self._add(_TESTING[family], number, parent)
            self.emit(node.field("column"), Kind.COLUMN, number)
            self._add(_TESTS[node.relation], number, parent)
            self._emit_value(node.value, number)
        elif family in (Family.EXTREME, Family.EXTREME_ROW):
            words = ["with"] if family is Family.EXTREME_ROW else []
            words += [self._ordinal(node.rank)] if node.rank > 1 else []
            self._add(" ".join([*words, "highest" if node.direction > 0 else "lowest"]), number, parent)
            self.emit(node.field("column"), Kind.COLUMN, number)
        else:
            self._add(_AFTER_ROWS[node.operator.name], number, parent)
            for argument, kind in zip(node.args[1:], node.operator.parameters_for(len(node.args))[1:], strict=True):
                if kind is Kind.VALUE:
                    self._emit_value(argument, number)
                else:
                    self.emit(argument, kind, number)

    def _emit_operand(self, node: Node, parent: int, enclosed: bool) -> None:
        """Emit one side of an infix operator. If `enclosed`, a side that is itself arithmetic gets parentheses."""
        if enclosed and node.family in _INFIX:
            self._emit_value(node, parent)
        else:
            self.emit(node, Kind.VALUE, parent)

    def _emit_value(self, node: Node, parent: int) -> None:
        """Emit a value. A computed one gets parentheses, which keep its rows apart from those before it."""
        if node.args:
            self._add("(", 0, 0)
        self.emit(node, Kind.VALUE, parent)
        if node.args:
            self._add(")", 0, 0)

    def _add(self, text: str, number: int, parent: int) -> None:
        self.pieces.append(Piece(f" {text}", number, parent))
