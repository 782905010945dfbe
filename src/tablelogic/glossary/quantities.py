"""The quantity behind a header that names none, such as "Auckland", "close" or "2019", found from the whole table."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from tablelogic.english.words import PREPOSITIONS, is_plural, plural, singular, word_set
from tablelogic.glossary.amounts import (
    AMOUNTS,
    PAYMENTS,
    is_generic,
    is_headcount,
    is_rank,
    is_tallied,
    makes_a_hundred,
    names_an_amount,
    says_what_is_measured,
    unit_of,
)
from tablelogic.glossary.dictionary import is_common_word, is_noun, is_proper_name
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.headers import Sense
from tablelogic.glossary.phrasing import YEARS, Phrase, phrase_of
from tablelogic.glossary.roles import SHORT_TABLE
from tablelogic.glossary.row_noun import TIME_NOUNS
from tablelogic.glossary.units import is_money, is_unit

_QUANTITIES = AMOUNTS | word_set(
    "time runtime latency wait delay turnout result poll bill rent bonus premium charge loss gain return yield "
    "interest tenure experience power horsepower torque energy force voltage current radius diameter perimeter range "
    "span altitude angle load dose mileage wind use usage demand supply risk lead gap swing spread lean grade mark "
    "sample estimate forecast target par bmi cpi roi gpa iq ph eps era wealth worth deficit surplus number no #"
)
_ABSTRACT = re.compile(r"[a-z]{3,}(ity|ness|tion|sion|ment|ance|ence|ancy|ency|age|ure|ship|ism|tude|al)")
_SUBSTANCES = word_set(
    "glucose insulin cholesterol alcohol sugar acid dioxide monoxide ozone oxygen sodium co2 no2 so2 pm10 pm25"
)
_TRADING = {"open": "opening", "close": "closing", "high": "high", "low": "low", "adjusted": "adjusted closing"}
_RESULTS = word_set("win tie draw loss")
_OPINIONS = word_set("agree disagree approve disapprove support oppose favor favour")
_ATTITUDES = word_set("favorable unfavorable satisfied dissatisfied undecided unsure neutral")
_PEOPLE = word_set("men women male female boys girls")
_LONGEST_CODE = 6
_CHANGES = word_set("change difference total gap")
# In a title these are too vague, or are about the table rather than its figures.
_NO_SUBJECTS = word_set("/ total value data per record best high low index count size unit level force area stock age")
# Quantities that take the word before them to name: "life expectancy", "birth rate".
_COMPOUND = re.compile(r"\b[a-z]+ (rate|expectancy|density|lean|turnout|per capita)\b")
_AGES = re.compile(r"ages? (\d+(?:(?: to |–)\d+| ?\+| plus| and over)?)|(\d\d?–\d\d?|\d\d\+)")


class Quantities:
    def __init__(
        self,
        measures: Sequence[Evidence],
        periods: Collection[Evidence],
        groups: Sequence[Evidence],
        titles: Sequence[str],
        rows: str,
    ) -> None:
        bands = {column: ages for column in measures if (ages := _AGES.fullmatch(" ".join(column.phrase.words)))}
        self._ages = {column: ages[1] or ages[2] for column, ages in bands.items()} if len(bands) > 2 else {}
        instances = {c for c in measures if c in periods or c in self._ages or _is_bare_value(c.phrase)}
        self._unnamed = instances | {column for column in measures if not _names_its_quantity(column)}
        self._names = _names_among(self._unnamed)
        self._whole = _whole_of(self._unnamed)
        shares = {c for c in self._unnamed if makes_a_hundred(c)}
        self._shares = shares if len(shares) > 1 or len(measures) == 1 else set()
        self._is_market = {"open", "close"} <= {word for column in measures for word in column.phrase.words[-1:]}
        self._titles = [phrase_of(title).words for title in titles]
        # A title says what is measured only where each column is the same thing, of another place or time.
        are_alike = all(c in instances or c in self._names or _is_a_sum(c.phrase) for c in measures)
        self._titled = next(filter(None, map(_subject, self._titles)), None)
        self._subject = self._titled if are_alike else None
        self._rows = rows
        self.of_all = _indicator(groups) or self._subject
        """What is measured under a header that is a period, or just "value"."""

    def completed(self, column: Evidence, sources: Sequence[Evidence]) -> Phrase:
        """The column's header, with a noun for its quantity if it has none. `sources` are what it is derived from."""
        phrase = column.phrase
        words, last = phrase.spoken, "".join(phrase.words[-1:])
        if _is_bare_value(phrase):
            phrase = self.of_all or phrase
        if phrase.words in (("amount",), ("value",), ("total",)) and self._rows in PAYMENTS:
            return _said(phrase, self._rows, "amount" if last == "amount" else "value")
        if _is_bare_value(column.phrase):
            return phrase
        if phrase.words in (("count",), ("frequency",), ("total",)) and column.is_whole:
            things = (
                " ".join(self._subject.spoken) if self._subject else plural(self._rows.removesuffix(" type") or "row")
            )
            if is_tallied(things) and (last != "total" or self._subject):
                return _said(phrase, things)
        if phrase.words == ("total",) and self._titled and (self._subject or self._ages):
            return _said(phrase, "total", *self._titled.spoken)
        if self._is_market and last in _TRADING:
            is_adjusted = phrase.words[-2:] == ("adjusted", "close")
            kind = _TRADING["adjusted" if is_adjusted else last]
            return _said(phrase, *words[: -1 - is_adjusted], kind, "price", is_clear=True)
        if phrase.words == ("stars",) and not column.is_whole:
            return _said(phrase, "star rating")
        if phrase.unit in ("hours", "minutes", "seconds") and len(words) == 1 and last not in _QUANTITIES:
            return _said(phrase, last, "time")  # "study_hours"
        if len(words) == 2 and last in ("from", "to") and words[0] in _QUANTITIES:
            return _said(phrase, "starting" if last == "from" else "ending", words[0])
        if len(words) == 1 and last in _CHANGES and len(sources) == 2:
            shared = [word for word in sources[0].phrase.spoken if word in sources[1].phrase.spoken]
            if shared and names_an_amount(Phrase(tuple(shared))) and shared[-1] not in PREPOSITIONS:
                return _said(phrase, last, "in" * (last != "total"), *shared)
        return self._with_a_noun(column) if column in self._unnamed else phrase

    def _with_a_noun(self, column: Evidence) -> Phrase:
        phrase, last = column.phrase, column.phrase.words[-1]
        text = self._names.get(column) or " ".join(phrase.spoken)
        if ages := self._ages.get(column):
            noun = self._titled.spoken if self._titled else ("figure",)
            ages = re.sub(r" ?\+| plus", " and over", ages)
            if noun == ("population",):
                return _said(phrase, "population aged", ages, is_clear=True)
            return _said(phrase, *noun, "for", "age" if ages.isdigit() else "ages", ages, is_clear=True)
        if len(phrase.words) > 1 and YEARS.fullmatch(last):
            undated = self._with_a_noun(column.called(replace(phrase, spoken=phrase.spoken[:-1])))
            return _said(undated, *undated.spoken, "in", last)
        if self._subject:
            return _said(phrase, text, *self._subject.spoken)
        following = (after for title in self._titles for word, after in pairwise(title) if word == last)
        if noun := tuple(word for word in following if word in AMOUNTS - _NO_SUBJECTS)[:1]:
            return _said(phrase, text, *noun)  # "alcohol", in a table of alcohol consumption
        is_share = bool(self._whole) or column in self._shares
        is_percent = unit_of(column) == "%" or (is_share and self._whole != 1)
        phrase = replace(phrase, unit="%") if is_percent else phrase
        is_poll = (
            column.is_within(0, 100) and column.greatest > 1 and (not column.is_whole or column.size > SHORT_TABLE)
        )
        if last in _OPINIONS | _ATTITUDES and (is_percent or is_poll):
            return _said(phrase, "percentage who", "were" * (last in _ATTITUDES), text)
        if last in _RESULTS and column.is_within(0, 1):
            return _said(phrase, text, "probability")
        if last in _SUBSTANCES:
            return _said(phrase, text, "level")
        if is_share or is_percent:
            return _said(phrase, text, "share" if is_share else "percentage")
        if _is_a_code(phrase) and self._rows and self._rows not in TIME_NOUNS:
            return _said(phrase, text.upper())  # over time it may be a share's ticker instead
        if column in self._names or (len(phrase.words) == 1 and last in _PEOPLE):
            return _said(phrase, "figure for", text)
        is_thing = is_noun(last) and PREPOSITIONS.isdisjoint(phrase.words)
        is_clear = phrase.is_clear and (is_thing or phrase.words[0] in PREPOSITIONS)
        return _said(phrase, text if is_thing or not phrase.is_clear else f'"{text}"', "figure", is_clear=is_clear)


def _said(phrase: Phrase, *parts: str, is_clear: bool | None = None) -> Phrase:
    is_clear = phrase.is_clear if is_clear is None else is_clear
    return replace(phrase, spoken=tuple(" ".join(parts).split()), is_clear=is_clear)


def _is_a_code(phrase: Phrase) -> bool:
    """Such as "PDI" or "idv", which its readers know as a quantity's name."""
    word = "".join(phrase.spoken)
    is_short = len(phrase.spoken) == 1 and word.isalpha() and 2 < len(word) <= _LONGEST_CODE
    return is_short and (word.isupper() or (word.islower() and not phrase.is_clear))


def _is_a_sum(phrase: Phrase) -> bool:
    return phrase.words[:1] == ("total",) or phrase.words == ("count",)


def _is_bare_value(phrase: Phrase) -> bool:
    return is_generic(phrase) and "amount" not in phrase.words


def _names_its_quantity(column: Evidence) -> bool:
    phrase, head = column.phrase, column.phrase.head
    if phrase.question or not phrase.words or not column.is_number or is_rank(column) or is_headcount(column):
        return True
    if phrase.unit == "%" or any({word, singular(word)} & _QUANTITIES or is_unit(word) for word in phrase.words):
        return phrase.words not in (("high",), ("low",))
    unit = unit_of(column)
    is_abstract = bool(_ABSTRACT.fullmatch(head)) and is_noun(head)
    is_physical = unit not in ("", "%") and not is_money(unit)
    is_counted = phrase.grammar.sense is Sense.COUNT and is_common_word(head)
    return not _is_name(phrase) and (
        is_physical or is_abstract or is_counted or (is_plural(head) and is_common_word(head))
    )


def _names_among(columns: Collection[Evidence]) -> dict[Evidence, str]:
    """The headers that are places, people or acronyms. Beside Auckland, Wellington is not a boot."""
    names = {column: " ".join(column.phrase.spoken) for column in columns if _is_name(column.phrase)}
    if len(names) > len(columns) / 2:
        names |= {c: c.header for c in columns if c.header.istitle() and all(map(is_proper_name, c.header.split()))}
    return names


def _is_name(phrase: Phrase) -> bool:
    """Whether it is a place, a person or an acronym."""
    lettered = [word for word in phrase.spoken if word[0].isalpha()]
    return bool(lettered) and all(word[0].isupper() and word.isalpha() for word in lettered)


def _whole_of(columns: Collection[Evidence]) -> int:
    """1 or 100 if the columns are parts of that in every row; else 0."""
    if len(columns) < 2 or not all(column.is_number and column.least >= 0 for column in columns):
        return 0
    sums = [sum(row) for row in zip(*(column.values[:50] for column in columns), strict=True) if None not in row]
    return next((whole for whole in (1, 100) if len(sums) > 2 and all(abs(s - whole) * 50 <= whole for s in sums)), 0)


def _indicator(groups: Sequence[Evidence]) -> Phrase | None:
    """What is measured, where a column such as "Indicator" says the same in every row."""
    for group in groups:
        if group.distinct == 1 and says_what_is_measured(group) and group.phrase.head not in ("unit", "units", "code"):
            phrase = phrase_of(group.spellings[0].partition(",")[0], True)
            if phrase.is_clear and any(map(str.islower, phrase.spoken)):
                return phrase
    return None


def _subject(words: Sequence[str]) -> Phrase | None:
    """The one quantity that a caption or a file's name mentions. With "per" or "rate", the word alone would mislead."""
    if compound := _COMPOUND.search(" ".join(words)):
        phrase = phrase_of(compound[0])
        is_alone = ({*words} - {*phrase.words}).isdisjoint(AMOUNTS - _NO_SUBJECTS | {"per"})
        if is_alone and phrase.is_clear and phrase.words[0] not in PREPOSITIONS | {"and", "the"}:
            return phrase
    found = {
        singular(word) if singular(word) in ("price", "temperature", "score", "rating") else word
        for word in words
        if (word in AMOUNTS or singular(word) in AMOUNTS) and (word == "per" or word not in _NO_SUBJECTS)
    }
    is_vague = not found.isdisjoint(
        word_set("per rate rates ratio share percent percentage change growth average mean median")
    )
    return Phrase(tuple(found)) if len(found) == 1 and not is_vague else None
