"""A form in about half the tokens, for a model's input.

    eq { hop { argmax { all_rows ; score } ; attendance } ; 5032 } = true
    equal get with highest score; attendance; 5032;

Operators are plain words before their arguments, and each column or value ends with a semicolon. Since every operator
has a fixed number of arguments, that needs no braces, and forms that differ in meaning never come out the same.
"""

from itertools import count

from tablelogic.errors import FormError
from tablelogic.language.forms import Form, Node, Piece, escaped
from tablelogic.language.operators import OPERATORS, Family, Kind, Operator, Relation
from tablelogic.language.type_check import type_check

# Trained models depend on every word here: changing one needs a new input format.
_RELATIONS = {
    Relation.EQ: "equal",
    Relation.NOT_EQ: "not",
    Relation.ROUND_EQ: "about",
    Relation.GREATER: "more",
    Relation.LESS: "less",
    Relation.GREATER_EQ: "at least",
    Relation.LESS_EQ: "at most",
}
_FAMILIES = {
    Family.COUNT: "count",
    Family.ONLY: "only",
    Family.HOP: "get",
    Family.SUM: "total",
    Family.AVG: "average",
    Family.DIFF: "difference",
    Family.AND: "and",
    Family.FILTER_ALL: "listed",
    Family.FILTER: "where",
    Family.ALL: "all",
    Family.MOST: "majority",
}
# A repeat of the subtree of this kind that ended last, or last but one.
REFERENCES = {Kind.ROWS: ("those",), Kind.VALUE: ("latter", "former")}
QUOTE = '"'


def _words(operator: Operator) -> str:
    if operator.is_analytic:  # "at" is reserved already, so no older form's spelling changes
        return f"at {operator.name}"
    if operator.family in (Family.EXTREME, Family.EXTREME_ROW):
        lead = "ranked " * (Kind.RANK in operator.parameters) + "with " * (operator.family is Family.EXTREME_ROW)
        return lead + ("highest" if operator.direction > 0 else "lowest")
    if operator.relation is None or (operator.relation is Relation.EQ and operator.family is not Family.COMPARE):
        return _FAMILIES[operator.family]
    return f"{_FAMILIES.get(operator.family, '')} {_RELATIONS[operator.relation]}".strip()


OPERATOR_WORDS = {name: _words(operator) for name, operator in OPERATORS.items()}
_RESERVED = {words.split()[0] for words in OPERATOR_WORDS.values()}
_RESERVED |= {word for words in REFERENCES.values() for word in words}


def _closed(text: str) -> str:
    """Escaped so that a semicolon can follow directly."""
    return escaped(f"{text};").removesuffix("\\;")


def compact_pieces(form: Form, caption: str) -> list[Piece]:
    """The caption and the form, to be joined without spaces. An ill-typed form keeps its braces."""
    pieces = [Piece(_closed(caption)), Piece(";")]
    try:
        type_check(form.root)
    except FormError:
        return pieces + form.pieces()
    numbers = count(1)
    ended: dict[Kind, list[Node]] = {kind: [] for kind in Kind}

    def emit(node: Node, parent: int) -> None:
        number = next(numbers)
        if not node.args:
            # A quotation mark keeps the column "total" from reading as the operator.
            needs_quote = node.text.partition(" ")[0] in _RESERVED or node.text.startswith(QUOTE)
            pieces.extend([Piece(f" {QUOTE * needs_quote}{_closed(node.text)}", number, parent), Piece(";")])
            return
        operator = node.operator
        for word, earlier in zip(REFERENCES.get(operator.result, ()), reversed(ended[operator.result]), strict=False):
            if node == earlier:
                pieces.append(Piece(f" {word}", number, parent))
                return
        size = f" {len(node.values)}" if node.family is Family.FILTER_IN else ""
        pieces.append(Piece(f" {OPERATOR_WORDS[node.text]}{size}", number, parent))
        for argument, kind in zip(node.args, operator.parameters_for(len(node.args)), strict=True):
            if argument.args or kind is not Kind.ROWS:  # `all_rows` goes without saying
                emit(argument, number)
        ended[operator.result].append(node)

    emit(form.root, 0)
    return pieces
