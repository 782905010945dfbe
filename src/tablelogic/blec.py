"""BLEC (Shu et al. 2021) and BLEC* (Liu et al. 2022), with the published scripts' verdicts.

Their quirks are kept on purpose, so that scores compare with published ones: see docs/metrics.md.
"""

from tablelogic.language.forms import ASSERTION, Form
from tablelogic.language.operators import OPERATORS, Family, Operator
from tablelogic.language.parser import as_form

_EXTREME_WORDS = {
    1: "best, earliest, highest, larger than any, largest, latest, longest, lowest rank, max, maximum, most, newest, "
    "oldest, predominantly, shortest, slowest, top",
    -1: "any, earliest, fastest, highest rank, latest, least, longest, lowest, minimum, oldest, shortest, smallest, "
    "worst, youngest",
}
_COMPARISON_WORDS = {
    1: "above, after, at least, bigger, faster, greater, higher, larger, later, longer, more, older, over, worse rank",
    -1: "before, below, better rank, earlier, fewer, less, lighter, lower, prior, shorter, slower, smaller, under, "
    "younger",
}
_FAMILY_WORDS = {
    Family.ONLY: "one, only",
    Family.AVG: "average, mean",
    Family.SUM: "sum, total",
    Family.MOST: "major, majority, most",
}
# The scripts spell 8 "nine", and use "zero" as its own ordinal.
_CARDINALS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "nine", "nine", "ten")
_ORDINALS = ("zero", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def _words_for(operator: Operator) -> list[str]:
    directed = _EXTREME_WORDS if operator.family in (Family.EXTREME, Family.EXTREME_ROW) else _COMPARISON_WORDS
    lists = (_FAMILY_WORDS.get(operator.family), directed.get(operator.direction))
    return [word for words in lists if words for word in words.split(", ")]


# The scripts do not know `hop`, and so treat it as they treat a column.
_OPERATOR_WORDS = {name: _words_for(operator) for name, operator in OPERATORS.items() if name != "hop"}


def blec_errors(form: Form | str, prediction: str, reference: str | None = None) -> list[str]:
    """The operators and numbers of the form that the prediction lacks. A reference excuses numbers it lacks too."""
    return _errors(scored_pieces(form), prediction, reference, star=False)


def blec_star_errors(form: Form | str, prediction: str, reference: str) -> list[str]:
    """As `blec_errors`, and also the columns and values that the reference has and the prediction lacks."""
    return _errors(scored_pieces(form), prediction, reference, star=True)


def scored_pieces(form: Form | str) -> list[str]:
    form = as_form(form)
    return [node.text for _, node in form.root.walk() if node.text] + [ASSERTION] * form.asserted


def _errors(pieces: list[str], prediction: str, reference: str | None, star: bool) -> list[str]:
    def is_error(piece: str) -> bool:
        if piece in _OPERATOR_WORDS:
            words = _OPERATOR_WORDS[piece]
            return bool(words) and not any(word in prediction for word in words)
        if piece.isdecimal() and len(piece) < 100:
            expected = reference is None or _says_number(reference, piece, star)
            return expected and not _says_number(prediction, piece, star)
        return star and reference is not None and piece in reference and piece not in prediction

    negation = ["not"] if "not" in prediction and "not" not in pieces else []
    return negation + [piece for piece in pieces if is_error(piece)]


def _says_number(sentence: str, digits: str, star: bool) -> bool:
    number = int(digits)
    if number > 10:
        return digits in sentence or f"{number:,}" in sentence
    return (
        number == 1
        or _CARDINALS[number] in sentence
        or _ORDINALS[number] in sentence
        or (not star and digits in sentence)
    )
