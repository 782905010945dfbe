"""Infers what a sentence calls a column. A header that is not plain English is quoted as it is written."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tablelogic import lexicon
from tablelogic.english.words import PREPOSITIONS, is_plural, singular, word_set
from tablelogic.glossary.amounts import QUANTITIES, is_generic, is_rank, names_variables
from tablelogic.glossary.dictionary import is_noun
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.meanings import Role
from tablelogic.glossary.phrasing import YEARS, Phrase, phrase_of
from tablelogic.glossary.units import TIME_UNITS

AGE_BAND = re.compile(r"(?i)\d+ ?(-|–|to) ?\d+|\d+ ?\+|(under|over|[<>]) ?\d+")
_MAX_CLEAR_WORDS = 12
_STATISTICS = word_set("average mean median minimum maximum actual")
_RATIOS = word_set("rate share ratio margin change growth percentage probability return yield discount")
_MEASURED_IN = dict.fromkeys(TIME_UNITS, "time") | {"mpg": "mileage", "mph": "speed", "km/h": "speed"}
_TRADING = lexicon.mapping("headers.trading")
_PARTICIPLE = re.compile(r"\w{2,}[^e]ed|won|lost|drawn|sold|made|built|born|known")
_ABSTRACT_NOUN = re.compile(r"[a-z]{3,}(ity|ness|tion|sion|ment|ance|ence|ancy|ency|ure|ship|ism|tude)")
_UNNAMED = {Role.LABEL: "name", Role.IDENTIFIER: "number", Role.TIME: "date", Role.CATEGORY: "group"}


class Name(NamedTuple):
    text: str
    is_clear: bool


def name_of(column: Evidence, role: Role, counted: str = "") -> Name:
    """Return the name that fits "the average ___" or "by ___"."""
    phrase = column.phrase
    if phrase.question:
        return Name(f'answer to "{phrase.question}"', len(phrase.spoken) <= 2 * _MAX_CLEAR_WORDS)
    if not any(character.isalnum() for character in column.header):
        return Name(_UNNAMED.get(role, "value"), False)
    words = list(phrase.spoken)
    is_numbered = any(word.isdigit() and not YEARS.fullmatch(word) for word in words[-1:])  # "column 3", "dates 2"
    if counted:
        return Name(f"number of {counted}", phrase.is_clear)
    if not phrase.is_clear or (is_numbered and len(words) < 3):
        text = ""
    elif role is Role.MEASURE:
        text = _measure_name(column, words)
    elif role is Role.TIME:
        text = _time_name(column, words)
    else:
        text = _attribute_name(column, words, role)
    if not text:
        return Name(as_written(column.header), False)
    text = text.replace(" / ", "/") + scope_of(phrase) + (f" ({phrase.remark})" if phrase.remark else "")
    return Name(text, len(words) <= _MAX_CLEAR_WORDS)


def as_written(header: str) -> str:
    """Return the header in quotation marks, unless it is an acronym."""
    is_acronym = header.isupper() and header.isalpha() and len(header) > 1
    return header if is_acronym or '"' in header else f'"{header}"'


def implied_header(column: Evidence, others: Sequence[Evidence], is_period: bool) -> Phrase | None:
    """Return what the other columns show a header such as "Value", "2019" or "Close" to measure."""
    headers = {other.phrase.words for other in others}
    if {("open",), ("close",)} <= headers and (name := _TRADING.get(" ".join(column.phrase.words))):
        return phrase_of(name)
    if is_period or is_generic(column.phrase):
        for other in others:
            if other.is_text and other.distinct == 1 and names_variables(other.phrase):
                phrase = phrase_of(other.spellings[0].partition(",")[0], True)
                if phrase.is_clear and other.phrase.head not in ("unit", "units", "code"):
                    return phrase
    return None


def scope_of(phrase: Phrase) -> str:
    return f" for {phrase.scope}" if phrase.scope else ""


def with_year_last(words: list[str]) -> list[str]:
    """Turn "2015 murders" and "murders 2015" into "murders in 2015"."""
    if len(words) > 1 and YEARS.fullmatch(words[0]) and PREPOSITIONS.isdisjoint(words):
        return [*words[1:], "in", words[0]]
    if len(words) > 1 and YEARS.fullmatch(words[-1]) and words[-2] not in PREPOSITIONS and not words[-2].istitle():
        return [*words[:-1], "in", words[-1]]
    return words


def names_a_quantity(word: str) -> bool:
    is_abstract = bool(_ABSTRACT_NOUN.fullmatch(word)) and is_noun(word)
    return not QUANTITIES.isdisjoint((word, singular(word))) or is_abstract


def _measure_name(column: Evidence, words: list[str]) -> str:
    """Return "" where the words make no noun phrase, as "gross world" and "violent" do not."""
    phrase = column.phrase
    if len(words) > 1 and words[-1] in _STATISTICS and names_a_quantity(words[-2].lower()):
        words.insert(0, words.pop())
    words = ["percentage" if word in ("%", "percent") else "number" if word == "#" else word for word in words]
    if words[0] == "percentage" and len(words) > 1 and is_plural(words[-1]) and PREPOSITIONS.isdisjoint(words):
        words.insert(1, "of")
    elif phrase.unit == "%" and not column.header.endswith((")", "]")) and _RATIOS.isdisjoint(words):
        words.insert(0 if _PARTICIPLE.fullmatch(words[-1]) else len(words), "percentage")
    if column.is_number and words[0] in TIME_UNITS:
        return f"number of {' '.join(words)}"
    words = with_year_last(words)
    text, head = " ".join(words), phrase_of(" ".join(words)).head
    has_unit = bool(phrase.unit or column.column.sample or not column.is_number)
    if head == "age" and any(word[0].isdigit() for word in words[1:]):
        return ""  # "age 18 to 24" names the people who are counted
    if (
        names_a_quantity(head)
        or (is_plural(head) and has_unit)
        or words[0] in ("number", "percentage")
        or is_rank(column)
    ):
        return text
    if all(word[0].isupper() for word in words):
        return f"figure for {text}"
    if (
        is_noun(singular(head))
        and not phrase.grammar.is_category
        and not any(map(names_a_quantity, words))
        and not _PARTICIPLE.fullmatch(words[-1])
    ):
        if phrase.unit in _MEASURED_IN:
            return f"{text} {_MEASURED_IN[phrase.unit]}"
        return text if has_unit else f"figure for {text}"
    return ""


def _time_name(column: Evidence, words: list[str]) -> str:
    words = [word for word in words if word != "ID"] or ["date"]
    if len(words) > 1 and words[-1] in ("at", "on"):
        words.pop()
    text = re.sub(r"^(?:day|date) of (month|year)$", r"day of the \1", " ".join(words))
    if _PARTICIPLE.fullmatch(words[-1]) and {"year", "date", "time"}.isdisjoint(words):
        return f"{'year' if column.is_number else 'date'} {text}"
    return text


def _attribute_name(column: Evidence, words: list[str], role: Role) -> str:
    """Return "" for a category whose header is no noun, such as "marital" or "embarked"."""
    phrase = column.phrase
    if words[-1] == "by":
        return phrase.grammar.noun
    if role is Role.FLAG:
        words = words[1:] if len(words) > 1 and words[0] in ("is", "was") else words
        return " ".join(words[:-1] if len(words) > 1 and words[-1] == "flag" else words)
    if words[-1] == "#" or (words[-1] == "no" and role is Role.IDENTIFIER):
        words[-1] = "number"
    is_naming = words[-1] == "name" and phrase.grammar.entity
    if len(words) > 1 and (is_naming or (words[-1] == "ID" and role is Role.CATEGORY)):
        words.pop()
    if words == ["age"] and column.share(AGE_BAND.fullmatch) > 0.6:
        return "age group"
    text = " ".join(words).replace("day of week", "day of the week")
    head = phrase_of(text).head
    is_a_noun = is_noun(head) or is_noun(singular(head)) or not words[-1].islower()
    return text if role is not Role.CATEGORY or (is_a_noun and words[-1] not in PREPOSITIONS) else ""
