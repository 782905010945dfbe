"""Finds sentences that teach no invention: they say their whole form, and use nothing that their input lacks."""

import re

from tablelogic import lexicon
from tablelogic.checking.tagging.tokens import stem
from tablelogic.counterfactual.pairs import Pair
from tablelogic.english.words import WORD, plural, word_set
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Kind
from tablelogic.lexicon import CURRENCY_SIGNS
from tablelogic.tables.dates import YEAR
from tablelogic.writing.context import stated_rows, stated_units
from tablelogic.writing.spelling import spaced_freely

_LETTERS, _DIGITS = re.compile(r"[^\W\d_]+"), re.compile(r"\d+")
_AMOUNT = re.compile(r"[\d,]{4,}(\.\d+)?")
# A sentence says these with a verb, a negation or a word such as "once".
_SAID_IN_WORDS = re.compile(r"(?i)yes|no|true|false|[yn]|1?\d")
_NEUTRAL_WORDS = word_set(" ".join(lexicon.mapping("writing.neutral_words").values()))
_SELECTING = (Family.HOP, Family.FILTER, Family.ALL, Family.MOST)


def with_form_spelling(pair: Pair) -> Pair:
    """Return the pair with each value and a lower-case caption spelt as given, so that a model learns to copy them."""
    if pair.caption.islower() and pair.caption not in pair.sentence:
        mentions = re.finditer(spaced_freely(pair.caption), pair.sentence, re.IGNORECASE)
        pair = pair.with_text({match.span(): pair.caption for match in mentions})
    for value in pair.texts(Kind.VALUE):
        if _AMOUNT.fullmatch(digits := value.lstrip(f"-{CURRENCY_SIGNS}")):
            grouped = r"(?<![\d.,])" + ",?".join(map(re.escape, digits.replace(",", ""))) + r"(?![.,]?\d)"
            pair = pair.with_text({match.span(): digits for match in re.finditer(grouped, pair.sentence)})
        elif not _SAID_IN_WORDS.fullmatch(value) and value not in pair.sentence:
            pair = pair.with_text(dict.fromkeys(pair.value_spans(value), value))
    return pair


def foreign_words(pair: Pair) -> list[str]:
    """Return the sentence's words and figures that are neither neutral nor in its input."""
    texts = [pair.caption, *pair.texts(Kind.COLUMN), *pair.texts(Kind.VALUE), *pair.texts(Kind.RANK)]
    given = " ".join([*texts, stated_rows(pair.source), *stated_units(pair.source).values()]).lower()
    words = _LETTERS.findall(given)
    stems = {stem(form) for word in words for form in (word, plural(word))}
    said = _LETTERS.findall(pair.sentence.lower())
    foreign = [word for word in said if word not in _NEUTRAL_WORDS and stem(word) not in stems]
    return foreign + [figure for figure in _DIGITS.findall(pair.sentence) if figure not in _DIGITS.findall(given)]


def missing_values(pair: Pair) -> list[str]:
    """Return the values that the sentence does not quote. A sign may be said by a word such as "lower"."""
    values = (value for value in pair.texts(Kind.VALUE) if not _SAID_IN_WORDS.fullmatch(value.lstrip("-")))
    sentence = re.sub(r"(?<=\d)(?=(m|bn|k)\b)", " ", pair.sentence)  # a header's unit may join its figure: "$12m"
    return [value for value in values if not re.search(spaced_freely(value.lstrip("-")), sentence, re.IGNORECASE)]


def missing_columns(pair: Pair) -> list[str]:
    """Return the columns that the sentence leaves unnamed, though no name or date of theirs makes them plain."""
    said = set(map(stem, WORD.findall(pair.sentence.lower())))
    root = pair.form.root
    nodes = (node for node in root.calls() if "column" in node.fields and not _needs_no_name(node, root))
    return [node.column for node in nodes if not said.issuperset(map(stem, WORD.findall(node.column.lower())))]


def is_grounded(pair: Pair) -> bool:
    """Return whether the sentence quotes every value, and has no foreign word."""
    return not missing_values(pair) and not foreign_words(pair)


def _needs_no_name(node: Node, root: Node) -> bool:
    if stem(node.column) in ("date", "year"):  # "earliest" and "after" name it
        return True
    if node.family not in _SELECTING:
        return False
    claims = (claim for claim in root.calls(Family.COMPARE) if claim.left == node)
    values = [claim.right for claim in claims] if node.family is Family.HOP else [node.value]
    return bool(values) and all(
        not value.args and (YEAR.fullmatch(value.text) or re.match(r"[^\W\d_]{3}", value.text)) for value in values
    )
