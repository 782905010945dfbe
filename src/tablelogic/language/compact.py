"""A form in about half the tokens, for a model's input.

    eq { hop { argmax { all_rows ; score } ; attendance } ; 5032 } = true
    equal get with highest score; attendance; 5032;

Operators are plain words before their arguments, and each column or value ends with a semicolon. Since every operator
has a fixed number of arguments, that needs no braces, and forms that differ in meaning never come out the same.
"""

from collections.abc import Mapping, Sequence
from itertools import count
from string import ascii_uppercase

from tablelogic.errors import FormError
from tablelogic.language.forms import WHOLE_TABLE, Form, Node, Piece, escaped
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
        words = "highest" if operator.direction > 0 else "lowest"
        if operator.family is Family.EXTREME_ROW:
            words = f"with {words}"
        return f"ranked {words}" if Kind.RANK in operator.parameters else words
    if operator.relation is None or (operator.relation is Relation.EQ and operator.family is not Family.COMPARE):
        return _FAMILIES[operator.family]
    return f"{_FAMILIES.get(operator.family, '')} {_RELATIONS[operator.relation]}".strip()


OPERATOR_WORDS = {name: _words(operator) for name, operator in OPERATORS.items()}
# Models with the glossed or the verbatim input were trained on these words.
ANALYTIC_WORDS = {
    **{name: name for name in ("median", "share", "ratio", "change", "correlation", "top", "bottom")},
    "count_distinct": "distinct",
    "filter_in": "among",
    "filter_empty": "missing",
    "filter_filled": "recorded",
    "trend_up": "rising",
    "trend_down": "falling",
    "group_count": "group count",
    "group_sum": "group total",
    "group_avg": "group average",
    "group_median": "group median",
    "by_year": "yearly",
    "by_quarter": "quarterly",
    "by_month": "monthly",
    "by_day": "daily",
    "by_month_of_year": "seasonal",
}
_GLOSSED_WORDS = OPERATOR_WORDS | ANALYTIC_WORDS


def _escaped_field(text: str) -> str:
    """Escape a text so that a semicolon can follow it directly."""
    return escaped(f"{text};").removesuffix("\\;")


def compact_pieces(form: Form, caption: str) -> list[Piece]:
    """Return the pieces of the caption and the form, to be joined without spaces. An ill-typed form keeps braces."""
    return [Piece(_escaped_field(caption)), Piece(";"), *_form_pieces(form, OPERATOR_WORDS, {}, labels="")]


def glossed_pieces(form: Form, fields: Sequence[str], units: Mapping[str, str]) -> list[Piece]:
    """Return pieces like `compact_pieces`, for a form in lower case, with a unit after each column's first mention.

    A subtree that recurs beyond the reach of `REFERENCES` is labelled "A=", and is "A" from then on.
    """
    opening = Piece(" ".join(f"{_escaped_field(field)};" for field in fields))
    return [opening, *_form_pieces(form, _GLOSSED_WORDS, dict(units), ascii_uppercase)]


def _form_pieces(form: Form, words: Mapping[str, str], units: dict[str, str], labels: str) -> list[Piece]:
    try:
        type_check(form.root)
    except FormError:
        return form.pieces()
    reserved = {text.split()[0] for text in (*words.values(), *_RELATIONS.values())}.union(*REFERENCES.values())
    pieces: list[Piece] = []
    numbers = count(1)
    ended: dict[Kind, list[Node]] = {kind: [] for kind in Kind}
    first_pieces: dict[Node, int] = {}
    labelled: dict[Node, str] = {}

    def emit_leaf(node: Node, kind: Kind, number: int, parent: int) -> None:
        # A quotation mark keeps the column "total" from reading as the operator.
        quote = QUOTE if node.text.partition(" ")[0] in reserved or node.text.startswith(QUOTE) else ""
        unit = f" [{units.pop(node.text)}]" if kind is Kind.COLUMN and node.text in units else ""
        pieces.extend([Piece(f" {quote}{_escaped_field(node.text + unit)}", number, parent), Piece(";")])

    def reference(node: Node, number: int, parent: int) -> Piece | None:
        result = node.operator.result
        for word, earlier in zip(REFERENCES.get(result, ()), reversed(ended[result]), strict=False):
            if node == earlier:
                return Piece(f" {word}", number, parent)
        if (at := first_pieces.get(node)) is None:
            return None
        if node not in labelled and len(labelled) < len(labels):
            labelled[node] = labels[len(labelled)]
            pieces[at] = pieces[at]._replace(text=f" {labelled[node]}={pieces[at].text}")
        # It is the same node, so the mask lets it see the subtree's arguments.
        return Piece(f" {labelled[node]}", pieces[at].node, parent) if node in labelled else None

    def emit(node: Node, kind: Kind, parent: int) -> None:
        number = next(numbers)
        if not node.args:
            emit_leaf(node, kind, number, parent)
        elif repeat := reference(node, number, parent):
            pieces.append(repeat)
        else:
            if node.args != (WHOLE_TABLE,):  # that is one word anyway
                first_pieces[node] = len(pieces)
            size = f" {len(node.values)}" if node.family is Family.FILTER_IN else ""
            pieces.append(Piece(f" {words[node.text]}{size}", number, parent))
            for argument, expected in zip(node.args, node.operator.parameters_for(len(node.args)), strict=True):
                if argument.args or expected is not Kind.ROWS:  # `all_rows` goes without saying
                    emit(argument, expected, number)
            ended[node.operator.result].append(node)

    emit(form.root, Kind.CLAIM, 0)
    return pieces
