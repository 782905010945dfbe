"""Where a sentence says a value or names a column."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain

from tablelogic.english.tagging.lexicon import FUNCTION_WORDS, VALUE_SYNONYMS, contrasts_of, synonyms_of
from tablelogic.english.tagging.tokens import Token, number_key, tokenize
from tablelogic.english.words import word_set
from tablelogic.glossary.headers import column_words
from tablelogic.tables.dates import DATE_ORDERS, MONTH_NAMES, read_date
from tablelogic.tables.numbers import read_number
from tablelogic.tables.time_values import UNKNOWN

Span = tuple[int, ...]
"""Token positions, in order."""

_BRACKETS = re.compile(r"\([^()]*\)")
_SIDES = {"home", "away"}
_DEMONYM_ENDINGS = ("n", "an", "ian", "ish", "ese", "i", "ic")
# Words of a column's name that a writer may leave out, if the name has others.
_GENERIC_COLUMN_WORDS = word_set(
    "id code number no num total count us uk high team home away location original overall official games km mhz "
    "khz kg ft m w usd square million millions made"
)


def value_mentions(
    value: str, tokens: Sequence[Token], caption_keys: set[str], approximate: bool = False
) -> list[Span]:
    """Each place that says the value, in the most literal way in which the sentence says it at all."""
    for spans in _ways_to_say(value, tokens, caption_keys, approximate):
        if spans:
            return spans
    return []


def _ways_to_say(
    value: str, tokens: Sequence[Token], caption_keys: set[str], approximate: bool
) -> Iterator[list[Span]]:
    words = [token for token in tokenize(value) if token.is_word]
    if len(words) == 1 and words[0].number is not None:
        yield list(_numbers(value, words[0], tokens, approximate))
        return
    yield list(_runs(words, tokens))
    for synonym in VALUE_SYNONYMS.get(" ".join(token.text for token in words), ()):
        yield list(_runs(tokenize(synonym), tokens))
    if (quantity := read_number(value) or read_number(value, ",")) and words:
        amount = abs(quantity.amount)
        yield list(_numbers(value, Token(str(amount), number_key(amount), amount), tokens, approximate))
    dates = {date for order in DATE_ORDERS if (date := read_date(value, order))}
    for date in sorted(dates):
        year = [str(date.year)] * (date.year != UNKNOWN)
        day = [MONTH_NAMES[date.month - 1], *[str(date.day)] * (date.day != UNKNOWN)]
        yield list(_scattered(day + year, tokens))
        if year and year[0] in caption_keys:
            yield list(_scattered(day, tokens))
    if dates:
        return
    outside = [token for token in tokenize(_BRACKETS.sub(" ", value)) if token.is_word]
    for part in (words, outside):
        yield list(_runs(part, tokens))
        yield list(_scattered([token.key for token in part if token.text not in FUNCTION_WORDS], tokens))
    if outside and all(token.number is not None for token in outside):  # "13.7 ( 85 )" is 85 points
        yield [
            span
            for inner in _BRACKETS.findall(value)
            for span in _runs([t for t in tokenize(inner) if t.is_word], tokens)
        ]
    if len(outside) == 1 and len(country := outside[0].text) > 4:
        forms = {root + ending for root in (country, country[:-1], country[:-2]) for ending in ("", *_DEMONYM_ENDINGS)}
        yield [
            (at,) for at, token in enumerate(tokens) if token.text in forms and token.text.endswith(_DEMONYM_ENDINGS)
        ]


def _numbers(value: str, wanted: Token, tokens: Sequence[Token], approximate: bool) -> Iterator[Span]:
    assert wanted.number is not None
    is_negative = value.lstrip("($€£ ").startswith(("-", "−")) and wanted.number != 0
    for at, token in enumerate(tokens):
        if token.number is None:
            continue
        said = [number for number in (token.number, token.scaled) if number is not None]
        rounded = approximate and any(_rounds_to(wanted.number, token.number, number) for number in said)
        if (wanted.number in said or rounded) and _sign_fits(tokens, at, is_negative):
            yield (at,)


def _rounds_to(exact: Decimal, shown: Decimal, scaled: Decimal) -> bool:
    """Whether 45.27 may be said as 45.3, or 3,210,000 as 3.2 million. At least two digits must stay."""
    last_digit = Decimal(1).scaleb(int(shown.as_tuple().exponent)) * (scaled / shown if shown else 1)
    return len(shown.as_tuple().digits) > 1 and 2 * abs(exact - scaled) <= last_digit


def _sign_fits(tokens: Sequence[Token], at: int, is_negative: bool) -> bool:
    before = tokens[at - 1].text if at else ""
    if is_negative:
        return before in ("-", "minus", "negative") or any(
            token.text in ("under", "below") for token in tokens[at + 1 : at + 3]
        )
    follows_word = at > 1 and tokens[at - 2].text in FUNCTION_WORDS | {"(", "had", "than"}
    return before != "negative" and not (before == "-" and follows_word)


def _runs(words: Sequence[Token], tokens: Sequence[Token]) -> Iterator[Span]:
    """The words in a row, whatever the spacing and punctuation: "re - elected", "reelected"."""
    if not words:
        return
    positions = [at for at, token in enumerate(tokens) if token.is_word]
    keys, letters = [word.key for word in words], "".join(word.text for word in words)
    for start in range(len(positions)):
        run = positions[start : start + len(keys)]
        if [tokens[at].key for at in run] == keys:
            yield tuple(run)
        elif letters.startswith(tokens[positions[start]].text) and not letters.isdigit():
            joined = ""
            for end in range(start, len(positions)):
                joined += tokens[positions[end]].text
                if joined == letters:
                    yield tuple(positions[start : end + 1])
                if not letters.startswith(joined):
                    break


def _scattered(keys: Sequence[str], tokens: Sequence[Token]) -> Iterator[Span]:
    """All the keys close together, in any order, except that numbers alone keep theirs: 2 - 1 is not 1 - 2."""
    if not keys:
        return
    ordered = sum(key[0].isdigit() for key in keys) > 1 and not set(keys) & set(MONTH_NAMES)
    numbers = [key for key in keys if key[0].isdigit()]
    for start, token in enumerate(tokens):
        if token.key in keys:
            wanted, found = list(keys), []
            for at in range(start, min(len(tokens), start + len(keys) + 3)):
                if tokens[at].key in wanted:
                    wanted.remove(tokens[at].key)
                    found.append(at)
                elif (
                    wanted
                    and tokens[at].is_word
                    and tokens[at].text not in FUNCTION_WORDS
                    and len(tokens[at].text) > 2
                    and not ordered
                ):
                    break
            if not wanted and (not ordered or [tokens[at].key for at in found if tokens[at].key in numbers] == numbers):
                yield tuple(found)


def column_mentions(columns: Sequence[str], tokens: Sequence[Token]) -> dict[str, set[int]]:
    """For each column, the tokens that name it. A word that two columns share goes to the better match."""
    strengths = {column: _column_strengths(column, tokens) for column in columns}
    return {
        column: {
            at for at, strength in own.items() if strength >= max(other.get(at, 0) for other in strengths.values())
        }
        for column, own in strengths.items()
    }


def _column_strengths(column: str, tokens: Sequence[Token]) -> dict[int, float]:
    words = column_words(column)
    every = [
        token
        for token in chain(tokenize(column.replace("_", " ")), tokenize(words.counted or words.noun))
        if token.is_word or token.text == "%"
    ]
    name = [token for token in tokenize(" ".join(words.words)) if token.is_word or token.text == "%"] or every
    content = [token for token in name if token.text not in FUNCTION_WORDS - {"against"}] or name
    essential = {token.key for token in content if token.text not in _GENERIC_COLUMN_WORDS} or {
        token.key for token in content
    }
    own = {token.key for token in every}
    telling, rivals = contrasts_of(own)
    synonyms = {synonym for key in essential for synonym in synonyms_of(key)} - rivals
    if " " not in words.noun and not words.counted:  # "director" for "directed by", "number" for "no"
        synonyms.update(token.key for token in tokenize(words.noun))

    present = {
        key
        for key in essential
        if any(
            token.key == key or token.key in (synonyms_of(key) - rivals if len(essential) > 1 else synonyms)
            for token in tokens
        )
    }
    said = {token.key for token in tokens}
    is_rival_said = own & _SIDES and said & _SIDES and not own & _SIDES & said
    if 3 * len(present) < 2 * len(essential) or is_rival_said:
        return {}

    strengths: dict[int, float] = {}
    for at, token in enumerate(tokens):
        if (token.key in essential or token.key in synonyms) and not _is_filler(tokens, at):
            near = {other.key for other in tokens[max(0, at - 3) : at + 4]}
            if (len(own) > 1 or token.key not in own) and near & rivals and not near & telling:
                continue
            adjacent = _adjacent(tokens, at, own)
            strengths[at] = adjacent + (token.key in essential) + adjacent / len(own) / 2
    return strengths


def _is_filler(tokens: Sequence[Token], at: int) -> bool:
    """ "Recorded" does not name a record, nor "number of" a number."""
    return tokens[at].text == "recorded" or (
        [token.text for token in tokens[at : at + 2]] == ["number", "of"] and tokens[at - 1].text != "a"
    )


def _adjacent(tokens: Sequence[Token], at: int, keys: set[str]) -> int:
    """The length of the unbroken run of these keys around a position."""
    start = end = at
    while start > 0 and tokens[start - 1].key in keys:
        start -= 1
    while end + 1 < len(tokens) and tokens[end + 1].key in keys:
        end += 1
    return end - start + 1
