"""BLEC (Shu et al. 2021) and BLEC* (Liu et al. 2022), with the published scripts' verdicts.

Their quirks are kept on purpose, so that scores compare with published ones: see docs/metrics.md.
"""

# This module stays at this path: copies of the metric scripts, registered in users' caches, import it.
from tablelogic.language.forms import ASSERTION, Form
from tablelogic.language.parser import as_form

_MOST = "major, majority, most"
_GREATER = (
    "above, after, at least, bigger, faster, greater, higher, larger, later, longer, more, older, over, worse rank"
)
_LESS = (
    "before, below, better rank, earlier, fewer, less, lighter, lower, prior, shorter, slower, smaller, under, younger"
)
# Frozen: the scripts' operators, not ours. They treat any other, `hop` included, as they treat a column.
_WORDS = {
    "only": "one, only",
    "avg": "average, mean",
    "sum": "sum, total",
    "max argmax nth_max nth_argmax": "best, earliest, highest, larger than any, largest, latest, longest, lowest rank, "
    "max, maximum, most, newest, oldest, predominantly, shortest, slowest, top",
    "min argmin nth_min nth_argmin": "any, earliest, fastest, highest rank, latest, least, longest, lowest, minimum, "
    "oldest, shortest, smallest, worst, youngest",
    "greater filter_greater filter_greater_eq all_greater all_greater_eq": _GREATER,
    "less filter_less filter_less_eq all_less all_less_eq": _LESS,
    "most_eq most_not_eq most_str_eq most_str_not_eq": _MOST,
    "most_greater most_greater_eq": f"{_MOST}, {_GREATER}",
    "most_less most_less_eq": f"{_MOST}, {_LESS}",
    # The empty word is in every sentence.
    "count diff and eq not_eq round_eq filter_all filter_eq filter_not_eq all_eq all_not_eq str_hop num_hop str_eq "
    "not_str_eq filter_str_eq filter_str_not_eq all_str_eq all_str_not_eq": "",
}
_OPERATOR_WORDS = {name: words.split(", ") for names, words in _WORDS.items() for name in names.split()}
# The scripts spell 8 "nine", and use "zero" as its own ordinal.
_CARDINALS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "nine", "nine", "ten")
_ORDINALS = ("zero", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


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
            return not any(word in prediction for word in _OPERATOR_WORDS[piece])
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
