"""Finds where a sentence says a value."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from decimal import ROUND_HALF_UP, Context, Decimal

from tablelogic.checking.tagging.tokens import Token, TokenizedSentence, TokenSpan, number_key, stem, tokenize, words_in
from tablelogic.checking.tagging.word_lists import AUXILIARIES, CURRENCIES, FUNCTION_WORDS, VALUE_SYNONYMS, units_of
from tablelogic.english.words import is_plural
from tablelogic.lexicon import CURRENCY_SIGNS
from tablelogic.tables.dates import DATE_ORDERS, MONTH_NAMES, YEAR, read_any_date, read_date, weekday_named
from tablelogic.tables.numbers import read_number
from tablelogic.tables.time_values import UNKNOWN

_BRACKETS = re.compile(r"\([^()]*\)")
_MARKED = re.compile(r"[^\W\d_]{1,3}([+#]*|-)")  # C++, A-
_DECADE = re.compile("(?:1[5-9]|20)[0-9]")
_SEASON = re.compile(r"((?:19|20)[0-9]{2}) ?[-–/] ?([0-9]{2})")
_LONGEST_SCATTERED = 12
_DEMONYM_ENDINGS = ("n", "an", "ian", "ish", "ese", "i", "ic")


def value_mentions(value: str, sentence: TokenizedSentence, caption_keys: Set[str]) -> list[TokenSpan]:
    """Find each mention of a value, in the most literal way in which the sentence says it at all."""
    return with_sign(value, next(filter(None, map(list, _ways_to_say(value, sentence, caption_keys))), []), sentence)


def with_sign(text: str, spans: Iterable[TokenSpan], sentence: TokenizedSentence) -> list[TokenSpan]:
    """Extend mentions of a cell such as "<5" over its sign, which is then no limit."""
    sign = text[0] if text.startswith(("<", ">")) else None
    return [(span[0] - 1, *span) if sentence.text(span[0] - 1) == sign else span for span in spans]


def shortened_mentions(value: str, sentence: TokenizedSentence, caption_keys: Set[str]) -> list[TokenSpan]:
    """Find where a part stands for the whole value: "Stuart" for "Stuart, Florida", or a day without its year."""
    words = [token for token in words_in(_BRACKETS.sub(" ", value)) if token.text not in FUNCTION_WORDS]
    keys, parts = [token.key for token in words], []
    if read_any_date(value):
        if sentence.years <= caption_keys and len(keys) > 2:
            parts.append([key for key in keys if not YEAR.fullmatch(key)])
    elif not any(token.number is not None for token in words):
        parts.append([key for key in keys if key not in caption_keys])
        if "," in value:
            parts += [[token.key for token in words_in(part)] for part in value.split(",")]
        is_team = len(words) > 1 and is_plural(words[-1].text)  # "the Bruins"
        if is_team and any(sentence.text(at - 1) == "the" for at in sentence.positions(keys[-1])):
            parts.append(keys[-1:])
        if 2 < len(keys) < _LONGEST_SCATTERED:
            parts += [keys[:at] + keys[at + 1 :] for at in range(1, len(keys))]
    elif len(words[0].text) < 3 and all(one.number is None for one in words[1:]) and not read_number(value):
        parts.append(keys[1:])  # a ranked team: "7 usc"
    for part in (part for part in parts if part and part != keys):
        # "New York Giants" does not say "New York Jets".
        if spans := [span for span in _scattered(part, sentence) if ends_a_name(sentence, span[-1] + 1)]:
            return spans
    return []


def ends_a_name(sentence: TokenizedSentence, at: int) -> bool:
    """Return whether a token cannot continue the name before it."""
    word = sentence.text(at)
    return not word.isalpha() or word in FUNCTION_WORDS | AUXILIARIES | {"than"}


def rounded_mentions(value: str, sentence: TokenizedSentence) -> list[TokenSpan]:
    """Find roundings that keep two digits or more: 45.3 for 45.27, or 3.2 million for 3,210,000."""
    if (quantity := read_number(value)) is None:
        return []
    exact = quantity.amount.copy_abs()
    roundings = {Context(digits, ROUND_HALF_UP).plus(exact) for digits in range(2, len(exact.as_tuple().digits))}
    return [
        (at,)
        for rounding in roundings
        for (at,) in _numbers(rounding, quantity.amount < 0, sentence)
        if (shown := sentence.number(at)) and 2 * abs(exact - rounding) <= _last_digit(shown) * rounding / shown
    ]


def _last_digit(number: Decimal) -> Decimal:
    return Decimal(1).scaleb(int(number.as_tuple().exponent))


def _ways_to_say(value: str, sentence: TokenizedSentence, caption_keys: Set[str]) -> Iterator[Iterator[TokenSpan]]:
    """Yield the mentions for each spelling of a value, the most literal first."""
    words, is_negative = words_in(value), value.lstrip(f"({CURRENCY_SIGNS} ").startswith(("-", "−"))
    if len(words) == 1 and words[0].number is not None:
        yield _numbers(words[0].number, is_negative, sentence)
        if _DECADE.fullmatch(value):  # Logic2Text finds the 1990s by "199"
            yield ((at, at + 1) for at in sentence.positions(f"{value}0") if sentence.text(at + 1) == "s")
        return
    if weekday := weekday_named(value):
        yield runs(tokenize(weekday), sentence)
    if words and (marked := _MARKED.fullmatch(value)) and value.lower() not in VALUE_SYNONYMS:
        yield _with_marks(words, marked[1], sentence)
        return
    if (quantity := read_number(value)) and words:
        if quantity.unit and not units_of(token.text for token in tokenize(value)):  # "5b" before any 5
            yield (span for span in runs(words, sentence) if _sign_fits(sentence, span[0], quantity.amount < 0))
        yield _numbers(quantity.amount.copy_abs(), quantity.amount < 0, sentence)
        if quantity.amount < 0:
            return
    yield runs(words, sentence)
    if (season := _SEASON.fullmatch(value)) and int(season[2]) == (int(season[1]) + 1) % 100:
        yield runs(words_in(f"{season[1]} {int(season[1]) + 1}"), sentence)
    for synonym in VALUE_SYNONYMS.get(" ".join(token.text for token in words), ()):
        yield runs(tokenize(synonym), sentence)
    if quantity := read_number(value, ","):
        yield _numbers(quantity.amount.copy_abs(), is_negative, sentence)
    if dates := sorted({date for order in DATE_ORDERS if (date := read_date(value, order))}):
        for date in dates:
            year = [] if date.year == UNKNOWN else [str(date.year)]
            day = [MONTH_NAMES[date.month - 1]] + ([] if date.day == UNKNOWN else [str(date.day)])
            yield _dates(day + year, sentence)
            if year and year[0] in caption_keys:
                yield _dates(day, sentence)
            if year and date.day != UNKNOWN and value.startswith(year[0]):
                yield runs(tokenize(f"{date.month} {date.day} {date.year}"), sentence)
                yield runs(tokenize(f"{date.day} {date.month} {date.year}"), sentence)
        return
    outside = words_in(_BRACKETS.sub(" ", value))
    for part in (words, outside):
        keys = [token.key for token in part if token.text not in FUNCTION_WORDS]
        yield runs(part, sentence)
        yield _scattered(keys, sentence)
        if any(token.number is not None for token in part):  # "Lee led with 11" says "lee (11)"
            yield _scattered(keys, sentence, slack=4)
    if outside and all(token.number is not None for token in outside):  # "13.7 ( 85 )" is 85 points
        yield (span for inner in _BRACKETS.findall(value) for span in runs(words_in(inner), sentence))
    if len(outside) == 1 and len(country := outside[0].text) > 4:
        forms = {root + ending for root in (country, country[:-1], country[:-2]) for ending in ("", *_DEMONYM_ENDINGS)}
        yield ((at,) for at in sentence.positions(*forms) if sentence.text(at).endswith(_DEMONYM_ENDINGS))


def _dates(keys: Sequence[str], sentence: TokenizedSentence) -> Iterator[TokenSpan]:
    """Find a date whose day stands by its month: "July 2023, with 14" is not 14 July."""
    for span in _scattered(keys, sentence):
        ends = [at for at in span if not YEAR.fullmatch(sentence.text(at))] or [span[0]]
        if all(sentence.text(at) in ("of", "the", "-", ",") for at in range(ends[0] + 1, ends[-1])):
            yield span


def _numbers(size: Decimal, is_negative: bool, sentence: TokenizedSentence) -> Iterator[TokenSpan]:
    for at in sentence.positions(number_key(size)):
        if sentence.number(at) is not None and (not size or _sign_fits(sentence, at, is_negative)):
            yield (at,)


def _sign_fits(sentence: TokenizedSentence, at: int, is_negative: bool) -> bool:
    start = at - 1 - (sentence.text(at - 1) in CURRENCIES)
    before = sentence.text(start)
    if is_negative:
        return before in ("-", "minus", "negative") or not {"under", "below"}.isdisjoint(sentence.texts(at + 1, at + 3))
    is_spaced_minus = before == "-" and sentence.text(start - 1) in FUNCTION_WORDS | {"(", "had", "than"}
    return not (sentence.tokens[at].has_minus or before == "negative" or is_spaced_minus)


def _with_marks(words: Sequence[Token], marks: str, sentence: TokenizedSentence) -> Iterator[TokenSpan]:
    """Find a short name together with its closing marks, such as "C++" or "A-"."""
    for span in runs(words, sentence):
        after = tuple(range(span[-1] + 1, span[-1] + 1 + len(marks)))
        if "".join(map(sentence.text, after)) == marks and sentence.text(span[-1] + 1 + len(marks)) not in ("+", "#"):
            yield span + after


def runs(words: Sequence[Token], sentence: TokenizedSentence) -> Iterator[TokenSpan]:
    """Find the words in a row, whatever the spacing and punctuation: "re - elected", "reelected"."""
    if not words:
        return
    letters, tokens = "".join(word.text for word in words), sentence.tokens
    prefixes = (letters[:length] for length in range(1, min(len(letters), 30) + 1))
    for start in sentence.positions(words[0].key, *prefixes):
        span: list[int] = []
        rest, are_alike = None if letters.isdigit() else letters, True
        for at in range(start, min(len(tokens), start + 3 * len(words) + 6)):
            if not tokens[at].is_word:
                continue
            are_alike = are_alike and tokens[at].key == words[len(span)].key
            rest = rest.removeprefix(tokens[at].text) if rest and rest.startswith(tokens[at].text) else None
            span.append(at)
            if rest == "" or (are_alike and len(span) == len(words)):
                yield tuple(span)
                break
            if rest is None and not are_alike:
                break


def _scattered(keys: Sequence[str], sentence: TokenizedSentence, slack: int = 0) -> Iterator[TokenSpan]:
    """Find all the keys close together, in any order, except that numbers alone keep theirs: 2 - 1 is not 1 - 2.

    Function words may stand between them, and as many other words as `slack`.
    """
    numbers, tokens = [key for key in keys if key[0].isdigit()], sentence.tokens
    ordered = len(numbers) > 1 and not set(keys) & set(MONTH_NAMES)
    meant = {stem(word): key for key in keys for word in VALUE_SYNONYMS.get(key, ())} | {key: key for key in keys}
    for start in sentence.positions(*meant) if len(keys) < _LONGEST_SCATTERED else ():
        wanted, found, spare = list(keys), [], slack + 3 * ordered
        for at in range(start, min(len(tokens), start + len(keys) + 3 + slack)):
            if (key := meant.get(tokens[at].key)) in wanted:
                wanted.remove(str(key))
                found.append(at)
            elif wanted and tokens[at].text not in FUNCTION_WORDS and len(tokens[at].text) > 2:
                spare -= 1
        is_in_order = not ordered or [tokens[at].key for at in found if tokens[at].key in numbers] == numbers
        if not wanted and spare >= 0 and is_in_order:
            yield tuple(found)
