"""A column's spoken name."""

import re
from dataclasses import replace
from typing import NamedTuple

from tablelogic.english.words import ORDINALS, PREPOSITIONS, is_plural, plural, word_set
from tablelogic.glossary.amounts import is_headcount
from tablelogic.glossary.dictionary import is_common_word, is_noun
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.meanings import Role
from tablelogic.glossary.phrasing import ACRONYMS, YEARS, Phrase, phrase_of
from tablelogic.glossary.units import TIME_UNITS
from tablelogic.lexicon import CURRENCY_SIGNS

_LONGEST_CLEAR_NAME = 12
_STATISTICS = word_set("average mean median minimum maximum total")
_PERCENTAGES = word_set("% percent percentage")
_RATIOS = word_set("rate share ratio margin change growth percentage probability return yield discount")
AGE_BAND = re.compile(r"(?i)\d+ ?(-|–|to) ?\d+|\d+ ?\+|(under|over|[<>]) ?\d+")
_NO_NOUN = re.compile(r"\w{2,}[^e]ed|\w{3,}(able|ible|ous)|won|lost|drawn|sold|made|built|born")
_AMOUNT_IN = dict.fromkeys(CURRENCY_SIGNS, "amount") | {"%": "percentage"}


class Name(NamedTuple):
    text: str
    is_clear: bool


def name_of(column: Evidence, role: Role, counted: str) -> Name:
    phrase = column.phrase
    if phrase.question:
        return Name(f'answer to "{phrase.question}"', len(phrase.spoken) <= 2 * _LONGEST_CLEAR_NAME)
    if not any(character.isalnum() for word in phrase.spoken for character in word):
        fallback = {Role.LABEL: "name", Role.IDENTIFIER: "number", Role.TIME: "date", Role.CATEGORY: "group"}
        return Name(_AMOUNT_IN.get(column.header) or fallback.get(role, "value"), False)
    if counted:
        text, phrase = f"number of {counted}", replace(phrase, scope="")
    elif role is Role.MEASURE:
        text = _measure(column)
    elif role is Role.TIME:
        text = _time(column)
    else:
        text = _attribute(phrase, role)
    text = text.replace(" / ", "/") + scope_of(phrase)
    if role is Role.CATEGORY and text == "location" and phrase_of(phrase.remark).grammar.entity:
        text = phrase.remark  # "census region"
    elif phrase.remark:
        text += f" ({phrase.remark})"
    if role in (Role.CATEGORY, Role.LABEL) and text == "age" and column.share(AGE_BAND.fullmatch) > 0.6:
        text = "age group"
    text = re.sub(r"^(?:day|date) of (week|month|year)$", r"day of the \1", text)
    is_numbered = re.fullmatch(r"\S*[A-Za-z]_?\d+", column.header) and column.header.lower() not in ACRONYMS
    is_one_of_many = role is Role.MEASURE and is_numbered and not any(map(YEARS.fullmatch, phrase.words))
    is_clear = phrase.is_clear and not is_one_of_many and not _is_placeholder(phrase)
    return Name(text, is_clear and len(phrase.spoken) <= _LONGEST_CLEAR_NAME)


def scope_of(phrase: Phrase) -> str:
    return f" for {phrase.scope}" if phrase.scope else ""


def with_year_last(words: list[str]) -> list[str]:
    """ "2015 murders" and "murders 2015" give "murders in 2015"."""
    if len(words) > 1 and YEARS.fullmatch(words[0]) and PREPOSITIONS.isdisjoint(words):
        return [*words[1:], "in", words[0]]
    if len(words) > 1 and YEARS.fullmatch(words[-1]) and _ends_a_name(words[-2]):
        return [*words[:-1], "in", words[-1]]
    if len(words) > 1 and re.fullmatch(r"\d\d–\d\d", words[-1]) and is_plural(words[-2]):
        return [*words[:-1], f"({words[-1]})"]
    return words


def _ends_a_name(word: str) -> bool:
    """As "sales" and "GDP" do, but not "in", "FY" or "March"."""
    return word not in PREPOSITIONS if word.islower() else word.isupper() and len(word) > 2


def things_counted(phrase: Phrase) -> str:
    """ "customers" for "customer count"."""
    *things, last = phrase.spoken or ("",)
    is_thing = things and things[-1].islower() and is_common_word(things[-1]) and not _NO_NOUN.fullmatch(things[-1])
    return plural(" ".join(things)) if last == "count" and is_thing and _STATISTICS.isdisjoint(things) else ""


def _measure(column: Evidence) -> str:
    phrase = column.phrase
    words = list(phrase.spoken)
    says_percent = not column.header.endswith((")", "]"))  # "win %", but not "turnout (%)"
    is_idiom = words[-1] == "total" or column.header.lower().endswith(("average", "batting avg"))
    if len(words) > 1 and words[-1] in _STATISTICS and PREPOSITIONS.isdisjoint(words) and not is_idiom:
        words.insert(0, words.pop())
    words = ["percentage" if word in _PERCENTAGES else word for word in words]
    if words[0] in ("no", "#") and len(words) > 1:
        words[0] = "number"
    if words[0] == "percentage" and len(words) > 1 and words[1] not in PREPOSITIONS | {"who"}:
        if is_plural(words[-1]) and words[-1] != "points":
            words.insert(1, "of")
        elif not _NO_NOUN.fullmatch(words[-1]) and words[1] != "change" and len(words) < 4:
            words.append(words.pop(0))
    elif phrase.unit == "%" and (says_percent or is_plural(words[-1])) and _RATIOS.isdisjoint(words):
        words.insert(0 if _NO_NOUN.fullmatch(words[-1]) else len(words), "percentage")
    if column.is_number and words[0] in TIME_UNITS:
        return f"number of {' '.join(words)}"
    if is_headcount(column):
        return f"number {words[0]}"
    return " ".join(with_year_last(words))


def _time(column: Evidence) -> str:
    words = [word for word in column.phrase.spoken if word != "ID"] or ["date"]
    if len(words) > 1 and words[-1] in ("at", "on"):
        words.pop()
    if len(words) == 2 and words[0] in ("year", "date") and is_noun(words[1]):
        words.reverse()  # "year_release"
    text = " ".join(words)
    if _NO_NOUN.fullmatch(words[-1]) and {"year", "date", "time"}.isdisjoint(words):
        return f"{'year' if column.is_number else 'date'} {text}"
    return text


def _attribute(phrase: Phrase, role: Role) -> str:
    words = list(phrase.spoken)
    if words[-1] == "by":
        return phrase.grammar.noun
    if words[-1] in ("no", "#"):
        words[-1] = "number"
    if role is Role.FLAG and len(words) > 1:
        words = words[words[0] in ("is", "was", "flag") : len(words) - (words[-1] == "flag")] or words
    elif role is Role.CATEGORY and len(words) == 2 and words[-1] == "ID":
        words.pop()
    elif len(words) > 1 and words[-1] == "name" and words[-2] not in ("first", "last", "full", "given", "family"):
        words = words[:-1] if phrase.grammar.entity else words
    elif role is Role.CATEGORY and len(words) == 2 and words[1] in ("1", "2", "3") and is_noun(words[0]):
        words = [ORDINALS[int(words[1])], words[0]]
    elif role is Role.CATEGORY and len(words) < 3 and (_NO_NOUN.fullmatch(words[-1]) or words[-1] == "known"):
        return f'"{" ".join(words)}" value'
    return " ".join(words)


def _is_placeholder(phrase: Phrase) -> bool:
    """ "Column 3" and "var 7" are words, and still say nothing."""
    return phrase.words[0] in ("column", "col", "var", "unnamed", "field", "feature") and phrase.words[-1].isdigit()
