"""Wrong versions of a statement's sentence, made by editing its text."""

import re
from itertools import combinations

from tablelogic.claims.base import conjuncts
from tablelogic.claims.finding import is_figure
from tablelogic.language.forms import texts_of
from tablelogic.language.operators import Kind
from tablelogic.realization import Realizer

DIRECTIONS = "highest lowest, most fewest, higher lower, more fewer, rose fell, up down, upward downward, before after"
STATISTICS = "average median, total average, median total"


def _once(text, sentence):
    """Where the text stands, if it stands just once and on its own."""
    found = list(re.finditer(rf"(?<![\w.,$-]){re.escape(text)}(?![\w%]|[.,]\d)", sentence, re.IGNORECASE))
    return found[0].span() if text and len(found) == 1 else None


def _edited(sentence, *edits):
    for (start, end), text in sorted(edits, reverse=True):
        sentence = sentence[:start] + text + sentence[end:]
    return sentence


def corruptions(form, sentence, table):
    """Pairs of a kind of corruption and a sentence."""
    builder = Realizer(form.root, table, None)
    figures = {builder.figure(claim).lstrip("-") for claim in conjuncts(form.root) if is_figure(claim)}
    places = {text: span for text in sorted(figures) if (span := _once(text, sentence))}
    numbers = {text for text in places if re.fullmatch(r"\W?[\d,.]+( ?\D+)?", text)}
    for text, span in places.items():
        wrong = re.sub(r"\d", lambda digit: str((int(digit[0]) + 3) % 10), text, count=1)
        yield (
            ("figure", _edited(sentence, (span, wrong)))
            if text in numbers
            else ("name", _edited(sentence, (span, "Zed")))
        )
    for (text, span), (other, other_span) in combinations(places.items(), 2):
        if (text in numbers) == (other in numbers) and text not in other and other not in text:
            kind = "exchanged figures" if text in numbers else "exchanged names"
            yield kind, _edited(sentence, (span, other), (other_span, text))
    for kind, pairs in (("direction", DIRECTIONS), ("statistic", STATISTICS)):
        for pair in map(str.split, pairs.split(", ")):
            for word, other in (pair, pair[::-1]):
                is_plain = word not in str(form).lower().split() and f"made {word}" not in sentence
                if is_plain and (span := _once(word, sentence)):
                    yield kind, _edited(sentence, (span, other))
    used = [meaning for meaning in table.glossary.columns if meaning.header in texts_of(form.root, Kind.COLUMN)]
    others = [one for one in table.glossary.columns if one.role == "measure" and one not in used]
    for meaning in used:
        if span := _once(meaning.counted or meaning.name, sentence):
            for other in others[:2]:
                yield "column", _edited(sentence, (span, other.counted or other.name))
