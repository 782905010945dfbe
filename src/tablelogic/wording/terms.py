"""What rows, columns and cells are called: by a table's glossary or, without a table, by the headers alone."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from tablelogic import lexicon
from tablelogic.english.figures import written
from tablelogic.english.words import PREPOSITIONS, WORD, plural, singular, word_set
from tablelogic.glossary.dictionary import is_common_word, is_noun, is_proper_name
from tablelogic.glossary.headers import ColumnWords, Sense, column_words, in_running_text
from tablelogic.glossary.meanings import Aggregate, Role
from tablelogic.language.operators import Relation
from tablelogic.table import Table
from tablelogic.tables.columns import ColumnType
from tablelogic.tables.dates import MONTH_NAMES, YEAR, weekday_named
from tablelogic.tables.periods import header_period
from tablelogic.tables.time_values import Date, Grain
from tablelogic.wording.predicates import Predicate, indefinite, is_bare_number

UNKNOWN_NOUN = "row"
_PREPOSITIONS = {Grain.DAY: "on", Grain.MOMENT: "on", Grain.TIME_OF_DAY: "at"}
_PERIODS = {"year", "fiscal year", "quarter", "month", "week", "period", "date", "timestamp"}
SEX_COLUMNS = ("sex", "gender")
_SEXES = {"m": "male", "male": "male", "f": "female", "female": "female"}
_OUTCOMES = lexicon.words("headers.outcomes")
_OPENERS = PREPOSITIONS | word_set("no not never")
_LONGEST_NAME = 5
_CELLS_READ = 500
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_EXTENTS = ("distance", " time", "duration", "wait", "delay")  # which are longer, not higher
_SORTS = ("species", "type", "kind", "class", "status", "color", "colour")
# These say nothing without their column: "risk level High".
_VAGUE = word_set(
    "high low medium mid other others none unknown good bad poor fair average normal all yes no true false won lost "
    "win loss"
)
_TAKES_THE = re.compile(
    r"United (States( of America)?|Kingdom|Arab Emirates)|USA|Netherlands|Philippines|District of Columbia"
    r"|\w+ Republic"
)


def describes_rows(words: ColumnWords) -> bool:
    """Return whether a header names something that a row has and not the row itself: its owner, its finish town."""
    return " " in words.entity or words.entity in lexicon.words("writing.relational_nouns")


class Naming(NamedTuple):
    """What a column is, and all that it may be called."""

    words: ColumnWords
    names: Sequence[str]
    unit: str = ""
    is_measure: bool = False

    @property
    def is_category(self) -> bool:
        return self.words.is_category and not self.is_measure


class Terms:
    """By the headers alone. Cells stand as the form has them."""

    def __init__(self, noun: str = "", units: Mapping[str, str] | None = None) -> None:
        """A record may state its rows' noun, in the singular, and its columns' units."""
        self.noun, self._units = noun, units or {}

    def words(self, column: str) -> ColumnWords:
        return column_words(column)

    def naming(self, column: str) -> Naming:
        return Naming(self.words(column), [in_running_text(column) or column], self._units.get(column, ""))

    def flag_wordings(self, column: str, cell: str) -> dict[str, bool]:
        """Map words that can stand for a flag's cell to whether they do so unnegated. "" is the column's name."""
        is_answer = cell.lower() in _ANSWERS and (cell.isalpha() or self.words(column).sense is Sense.PLAIN)
        return {"": _ANSWERS[cell.lower()]} if is_answer else {}

    def literal(self, column: str, text: str) -> str:
        return text

    def number(self, text: str) -> str:
        """Write a figure that has no column."""
        return text

    def row_name(self, column: str, cell: str) -> str:
        """Return "Leeds" or "order 1041" if the cell can stand for its row, and else ""."""
        words = self.words(column)
        return cell if words.names_rows and not describes_rows(words) and not is_bare_number(cell) else ""

    def predicate(self, column: str, cell: str) -> Predicate | None:
        """Return a wording of the column's own for "has this cell", or None if its meaning gives none."""
        return None

    def dated(self, column: str, relation: Relation, cell: str) -> Predicate | None:
        """Return "in March" or "before Q3 2003" for a column of times whose name adds nothing, and else None."""
        return None

    def needs_clause(self, column: str, cell: str) -> bool:
        """Return whether a cell is best said as "the priority was High"."""
        return False

    def placed(self, column: str, cell: str) -> str:
        """Return the cell with a preposition, to follow a noun: "in Texas", "for Gentoo", "for class 2"."""
        if self.words(column).sense is Sense.DATE:
            return f"in {cell}"
        return f"for {self.member(column, cell)}"

    def member(self, column: str, cell: str) -> str:
        """Return the name of the group that has this cell."""
        text, noun = self.literal(column, cell), self.words(column).noun
        if self.is_question(column):
            return self.quoted(column, cell)
        is_vague = len(text) < 3 or text.lower() in _VAGUE or not re.search(r"[^\W\d_]\.?[^\W\d_]", text)
        return f"{noun} {text}" if is_vague and not YEAR.fullmatch(text) else self.quoted(column, cell)

    def quoted(self, column: str, cell: str) -> str:
        """Return the cell, in quotation marks if it would not be taken for a name."""
        words = (text := self.literal(column, cell)).split()
        is_prose = len(words) > 2 and 2 * sum(word.islower() for word in words) > len(words)
        is_wordy = len(words) > 2 * _LONGEST_NAME or (is_prose and ", " in text) or self.holds_phrases(column)
        is_reply = self.is_question(column) and not text[:1].isdigit()
        if (is_wordy or is_reply or "_" in text) and '"' not in text:
            return f'"{text}"'
        return f"the {text}" if _TAKES_THE.fullmatch(text) else text

    def is_proper(self, column: str, cell: str) -> bool:
        """Return whether a group's name can open a sentence, as "Houston" can and "Male" cannot."""
        is_name = cell[:1].isupper() and self.member(column, cell).removeprefix("the ") == cell
        return is_name and self.words(column).entity not in ("", "party")  # "Republican" is an adjective

    def is_question(self, column: str) -> bool:
        return False

    def attribute(self, column: str, cell: str) -> str:
        """Return the cell if it can stand before the rows' noun, and else ""."""
        return ""

    def split_period(self, column: str) -> tuple[str, str]:
        """Split the name of a column that holds one period, as into "population" and "2019"."""
        return "", column if header_period(column) else ""

    def holds_phrases(self, column: str) -> bool:
        """Return whether its cells are such as "Referred to committee", which would garble a sentence."""
        return False

    def adds_up(self, column: str) -> bool:
        return False

    def is_trait(self, column: str) -> bool:
        """Return whether a row can be said to have more or less of it."""
        return False

    def is_flag(self, column: str) -> bool:
        return False

    def are_a_key(self, columns: Sequence[str]) -> bool:
        return self.words(columns[0]).names_rows or self.words(columns[0]).sense is Sense.DATE

    def is_total(self, column: str, cell: str) -> bool:
        return False

    def has_rival_dates(self, column: str) -> bool:
        """Return whether another column has dates that a reader could take for this one's."""
        return False


class GlossaryTerms(Terms):
    def __init__(self, table: Table) -> None:
        self._table, self._glossary = table, table.glossary
        super().__init__(self._glossary.rows or UNKNOWN_NOUN)
        self._these = plural(self.noun) if self._glossary.rows else "those"

    def words(self, column: str) -> ColumnWords:
        meaning, typed = self._glossary[column], self._table.column(column)
        guess = column_words(typed.name, typed.type)
        if meaning.counted:
            sense = Sense.COUNT
        elif meaning.role is Role.TIME:
            sense = Sense.DATE if typed.type is ColumnType.DATE or self._holds_years(column) else Sense.SEQUENCE
        elif typed.type is ColumnType.DURATION or (meaning.role is Role.MEASURE and meaning.name.endswith(_EXTENTS)):
            sense = Sense.DURATION
        else:
            sense = Sense.RANK if meaning.lower_is_better and guess.sense is Sense.RANK else Sense.PLAIN
        participle = guess.participle if sense is guess.sense else ""
        return ColumnWords(
            sense, meaning.name, tuple(WORD.findall(meaning.name.lower())), meaning.counted, "", participle
        )

    def naming(self, column: str) -> Naming:
        meaning = self._glossary[column]
        names = [in_running_text(column) or column, meaning.name, meaning.counted]
        if header_period(column):
            names.append(meaning.period)
        is_measure = meaning.role is Role.MEASURE
        return Naming(self.words(column), list(dict.fromkeys(filter(None, names))), meaning.unit, is_measure)

    def flag_wordings(self, column: str, cell: str) -> dict[str, bool]:
        meaning, typed = self._glossary[column], self._table.column(column)
        if meaning.role is not Role.FLAG:
            return super().flag_wordings(column, cell) if cell.isalpha() else {}
        holds = typed.read(cell) == typed.read(meaning.yes)
        wordings = {_as_predicate(meaning.holds, "").complement: holds, "": holds}
        is_antonym = _is_antonym(meaning.fails)
        return wordings | ({_as_predicate(meaning.fails, "").complement: not holds} if is_antonym else {})

    def literal(self, column: str, text: str) -> str:
        meaning, typed = self._glossary[column], self._table.column(column)
        value = typed.read(text)
        if isinstance(value, Date):
            return typed.write(value)
        if isinstance(value, Decimal) and typed.type is ColumnType.NUMBER and meaning.role is Role.MEASURE:
            is_ordinal = typed.sample is not None and typed.sample.suffix == "th"
            return text if is_ordinal else written(value, meaning.unit)
        if sex := self._sex(column, text):
            return sex
        if meaning.phrase == "on {}" and (day := weekday_named(text)):
            return day
        if self._holds_months(column) and value in range(1, 13):
            return MONTH_NAMES[int(value) - 1].title()
        text = " ".join(text.split()).removesuffix(".0" if isinstance(value, Decimal) else "")
        return re.sub(r"(?<=[a-z]{3})[*†‡]+$", "", text)  # a mark for a footnote that the sentence does not have

    def number(self, text: str) -> str:
        return re.sub(r"^-?\d{4,}", lambda digits: f"{int(digits[0]):,}", text)

    def row_name(self, column: str, cell: str) -> str:
        meaning, typed, glossary = self._glossary[column], self._table.column(column), self._glossary
        if not cell or typed.stats.count(typed.read(cell)) > 1:
            return ""
        if meaning.role is Role.LABEL and meaning == glossary.label:
            is_word = len(cell) > 1 and re.search(r"[^\W\d_]", cell)
            return self.quoted(column, cell) if is_word else self.member(column, cell)
        if meaning.role is Role.TIME and meaning.name in _PERIODS and glossary.key == (meaning.header,):
            return self.placed(column, cell).partition(" ")[2]
        is_number = meaning.role is Role.IDENTIFIER and glossary.key == (meaning.header,) and glossary.rows
        return f"{glossary.rows} {cell}" if is_number else ""

    def predicate(self, column: str, cell: str) -> Predicate | None:
        meaning, typed, words = self._glossary[column], self._table.column(column), self.words(column)
        if meaning.role is Role.FLAG:
            fails = typed.read(cell) != typed.read(meaning.yes)
            if fails and _is_antonym(meaning.fails) and typed.stats.count(typed.read(cell)):
                return _as_predicate(meaning.fails, meaning.holds)
            return replace(_as_predicate(meaning.holds, meaning.fails), negated=fails)
        if self.is_question(column):
            reply = f"{self.quoted(column, cell)} {meaning.name.removeprefix('answer ')}"
            return Predicate("", f"answered {reply}", denial=f"did not answer {reply}")
        if self._sex(column, cell) or self._is_state(column, cell):
            return Predicate("was", self.literal(column, cell).lower(), keeps_verb=True)
        if phrase := self._phrase(column, cell):
            return Predicate("had", phrase[5:]) if phrase.startswith("with ") else Predicate("was", phrase)
        if words.participle or (typed.read(cell) is not None and (words.counted or words.sense is Sense.DATE)):
            return None
        if meaning.role is Role.MEASURE:
            return Predicate("had", f"{indefinite(words)} of {self.literal(column, cell)}")
        text = self.literal(column, cell)
        return Predicate("had", f"{words.noun} {text}" if is_bare_number(text) else f'the {words.noun} "{text}"')

    def dated(self, column: str, relation: Relation, cell: str) -> Predicate | None:
        meaning = self._glossary[column]
        if (
            meaning.role is not Role.TIME
            or meaning.name not in _PERIODS
            or self._table.column(column).read(cell) is None
        ):
            return None
        when = (placed := self.placed(column, cell)).partition(" ")[2]
        phrases = {
            Relation.GREATER: f"after {when}",
            Relation.LESS: f"before {when}",
            Relation.GREATER_EQ: f"{placed} or later",
            Relation.LESS_EQ: f"{placed} or earlier",
        }
        return Predicate("was", phrases.get(relation, placed), negated=relation is Relation.NOT_EQ)

    def needs_clause(self, column: str, cell: str) -> bool:
        meaning = self._glossary[column]
        return meaning.role not in (Role.MEASURE, Role.TIME, Role.FLAG) and not (
            meaning.phrase or self.is_question(column) or self._is_state(column, cell)
        )

    def _is_state(self, column: str, cell: str) -> bool:
        """Return whether the cell can follow "were", as a status such as "Cancelled" can."""
        return self.words(column).head in _OUTCOMES and bool(re.fullmatch(r"(?i)[a-z]{3,}(ed|ing)|open|void", cell))

    def placed(self, column: str, cell: str) -> str:
        meaning, value = self._glossary[column], self._table.column(column).read(cell)
        if isinstance(value, Date):
            return f"{_PREPOSITIONS.get(value.grain, 'in')} {self.literal(column, cell)}"
        if meaning.role is Role.TIME:
            is_plain = self._holds_years(column) or self._holds_months(column)
            return f"in {'' if is_plain else f'{meaning.name} '}{self.literal(column, cell)}"
        if sex := self._sex(column, cell):
            return f"for {sex}s"
        phrase = self._phrase(column, cell)
        if meaning.role is Role.FLAG:
            typed = self._table.column(column)
            verb = meaning.holds if value == typed.read(meaning.yes) else meaning.fails
            return f"for {self._these} {'who' if self.is_question(column) else 'that'} {verb}"
        if phrase.startswith(("with ", "by ", "from ")):
            return f"for {self._these} {phrase}"
        return phrase or f"for {self.member(column, cell)}"

    def is_flag(self, column: str) -> bool:
        return self._glossary[column].role is Role.FLAG

    def holds_phrases(self, column: str) -> bool:
        typed = self._table.column(column)
        cells = [cell.split() for cell in dict.fromkeys(typed.cells[:_CELLS_READ]) if cell]
        meaning = self._glossary[column]
        is_plain_category = (
            meaning.role is Role.CATEGORY and not meaning.phrase and not meaning.name.endswith(SEX_COLUMNS)
        )
        phrases = sum(_is_prose(words) or (is_plain_category and _is_no_name(words)) for words in cells)
        return typed.type is ColumnType.TEXT and 4 * phrases > len(cells)

    def adds_up(self, column: str) -> bool:
        return self._glossary[column].aggregate in (Aggregate.SUM, Aggregate.STOCK)

    def is_question(self, column: str) -> bool:
        return self._glossary[column].is_question

    def is_trait(self, column: str) -> bool:
        meaning, glossary = self._glossary[column], self._glossary
        is_series = glossary.time is not None and glossary.key == (glossary.time.header,)
        words = meaning.name.split()  # "more points for" would read as unfinished
        return meaning.is_clear and not is_series and len(words) <= _LONGEST_NAME and words[-1] not in PREPOSITIONS

    def attribute(self, column: str, cell: str) -> str:
        meaning = self._glossary[column]
        if self._glossary.rows and (sex := self._sex(column, cell)):
            return sex
        is_name = re.fullmatch(r"[^\W\d_]{3,}([ -][^\W\d_]+)?", cell) and self.member(column, cell) == cell
        is_name = is_name and (cell[0].isupper() or meaning.name.endswith(_SORTS))  # not "standard" for a lunch
        is_name = is_name and not re.search(r" [a-z]+ed$", cell)  # "Fully denied" may be what they did
        return cell if is_name and meaning.role is Role.CATEGORY and self._glossary.rows and not meaning.phrase else ""

    def split_period(self, column: str) -> tuple[str, str]:
        meaning = self._glossary[column]
        stem = re.sub(rf"(in )?{re.escape(meaning.period)}( figure)?", "", meaning.name)
        return stem.strip(), meaning.period

    def are_a_key(self, columns: Sequence[str]) -> bool:
        glossary, meanings = self._glossary, [self._glossary[column] for column in columns]
        is_covered = bool(glossary.key) and {one.header for one in meanings}.issuperset(glossary.key)
        return (
            is_covered
            or meanings[0] == glossary.label
            or (meanings[0] == glossary.time and self._is_unique(columns[0]))
        )

    def is_total(self, column: str, cell: str) -> bool:
        return cell in self._glossary[column].totals

    def has_rival_dates(self, column: str) -> bool:
        times = [one.header for one in self._glossary.columns if one.role is Role.TIME and not one.derived_from]
        dates = [name for name in times if self._table.column(name).grain in (Grain.DAY, Grain.MOMENT)]
        return len(dates) > 1 and self._glossary[column].header in dates and self._glossary[column].name != "date"

    def _sex(self, column: str, cell: str) -> str:
        """Return "male" or "female" if the cell means that, and otherwise nothing."""
        return _SEXES.get(cell.lower(), "") if self._glossary[column].name.endswith(SEX_COLUMNS) else ""

    def _phrase(self, column: str, cell: str) -> str:
        phrase = self._glossary[column].phrase.replace("{}", text := self.quoted(column, cell))
        return singular(phrase) if text == "1" else phrase

    def _is_unique(self, column: str) -> bool:
        return (stats := self._table.column(column).stats).distinct + (stats.filled < stats.size) == stats.size

    def _holds_months(self, column: str) -> bool:
        """Return whether it numbers the calendar's months. With no year beside it, month 3 may be a trial's third."""
        times = [one.name for one in self._glossary.columns if one.role is Role.TIME]
        return self._glossary[column].name == "month" and {"year", "month"} <= {*times}

    def _holds_years(self, column: str) -> bool:
        first = self._table.column(column).first
        return (isinstance(first, Decimal) and abs(first) >= 1000) or "year" in self._glossary[column].name


def _is_prose(words: Sequence[str]) -> bool:
    return len(words) > 2 and all(map(str.islower, words[1:]))


def _is_no_name(words: Sequence[str]) -> bool:
    """Return whether a cell opens as no name does, as "In Progress", "Strongly agree" and "Declined" do."""
    first = words[0].lower()
    is_modifier = first.endswith(("ed", "ly")) and is_common_word(first) and not is_noun(first)
    return (is_modifier and not is_proper_name(first)) or (
        len(first) > 1 and words[0] != first.upper() and first in _OPENERS
    )


def _is_antonym(fails: str) -> bool:
    """Return whether a flag's `fails` has a word of its own, as "were on time" does and "were not late" does not."""
    return {"not", "no"}.isdisjoint(fails.split())


def _as_predicate(holds: str, fails: str) -> Predicate:
    verb, _, rest = holds.partition(" ")
    auxiliary = {"were": "was", "had": "had"}.get(verb)
    return (
        Predicate(auxiliary, rest, keeps_verb=auxiliary == "was") if auxiliary else Predicate("", holds, denial=fails)
    )
