"""BLEC and BLEU compare raw text, so they are right only for text in the dataset's style."""

import re
import unicodedata
import warnings
from collections.abc import Iterable

from tablelogic.english.words import CARDINALS, ORDINALS
from tablelogic.language.forms import Form, Node

_PLAIN_MARKS = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("‘’′", "'") | dict.fromkeys("“”", '"'))
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3})+(?!\d)")
_TOKEN = re.compile(r"'s\b|\w+(?:(?<=\d)\.\d\w*)*|\S")
_CLOSED_UP = re.compile(r"\w[,;] |[\w)%][.!?]$")
# Each small number in the one spelling that BLEC* reads. For 8 it reads none, and BLEC only the digit.
_NUMBERS = {
    **{str(number): CARDINALS[number] for number in range(11) if number != 8},
    "eight": "8",
    **{f"{number}{ORDINALS[number][-2:]}": ORDINALS[number] for number in range(1, 11)},
    **{CARDINALS[number]: str(number) for number in range(11, 20)},
}
_STRAY_SHARE = 0.01  # the corpora have a few capitals and closed-up marks of their own


def normalized(text: str) -> str:
    """Put text in lower case, with plain dashes and quotes, one spelling of each number, and marks set apart."""
    text = unicodedata.normalize("NFKC", text).lower().translate(_PLAIN_MARKS)
    tokens = _TOKEN.findall(_THOUSANDS.sub(lambda number: number[0].replace(",", ""), text))
    return " ".join(_NUMBERS.get(token, token) for token in tokens)


def normalized_form(form: Form) -> Form:
    def visit(node: Node) -> Node:
        if node.args:
            return Node(node.text, tuple(map(visit, node.args)))
        return node if node.text.isdecimal() else Node(normalized(node.text))  # BLEC knows a number by its digits

    return Form(visit(form.root), form.asserted)


def warn_of_style(forms: Iterable[Form], predictions: Iterable[str], references: Iterable[str]) -> None:
    found = []
    for name, texts in (("forms", map(str, forms)), ("predictions", predictions), ("references", references)):
        texts = list(texts)
        if (count := sum(text != text.lower() for text in texts)) > _STRAY_SHARE * len(texts):
            found.append(f"{count:,} of {len(texts):,} {name} have capitals")
        elif name != "forms" and (count := sum(map(_is_closed_up, texts))) > _STRAY_SHARE * len(texts):
            found.append(f"{count:,} of {len(texts):,} {name} have no space before punctuation")
    if found:
        warnings.warn(
            f"{', and '.join(found)}. BLEC, BLEC* and BLEU expect the dataset's style (lower case, with spaces around "
            "punctuation), so these scores may be far off. Pass --normalize (normalize=True in Python).",
            stacklevel=2,
        )


def _is_closed_up(text: str) -> bool:
    return bool(_CLOSED_UP.search(text))
