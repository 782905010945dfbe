"""The grammar of a column's name: its head noun, and whether it is a date, a count, a rank and so on."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from tablelogic import lexicon
from tablelogic.english.words import PREPOSITIONS, close_up, is_plural, singular, word_set
from tablelogic.glossary.dictionary import is_common_word
from tablelogic.tables.columns import ColumnType
from tablelogic.tables.numbers import SCALES


class Sense(Enum):
    PLAIN = auto()  # text, or an amount such as attendance
    COUNT = auto()  # wins, goals against
    DATE = auto()  # years too
    DURATION = auto()
    RANK = auto()  # smaller is better
    SEQUENCE = auto()  # week, round, episode
    IDENTIFIER = auto()


_ENTITIES = lexicon.words("headers.entities")
_CATEGORIES = lexicon.words("headers.categories")
_NAMES = word_set("name title")
_DATES = lexicon.words("headers.dates")
_PASSIVE_EVENTS = lexicon.words("headers.passive_events")
_OTHER_EVENTS = lexicon.words("headers.active_events")
_DURATIONS = lexicon.words("headers.durations")
_RANKS = lexicon.words("headers.ranks")
_NOT_RANKS = lexicon.words("headers.not_ranks")
_TIMES_OF_DAY = lexicon.words("headers.times_of_day")
_SEQUENCES = lexicon.words("headers.sequences")
_IDENTIFIERS = word_set(
    "id code zip zipcode postcode phone telephone isbn sku no number num # index key lane bib ssn ref account card iban"
)
_MASS_PLURALS = lexicon.words("headers.mass_plurals")
_MEDALS = word_set("gold silver bronze")
_RESULTS = word_set("won lost drawn tied played")
_RATES = word_set("average avg mean median per % percent percentage pct rate ratio share")
_AFTER_THE_HEAD = PREPOSITIONS | word_set("this last next prior previous aged")
_SMALL_WORDS = PREPOSITIONS | word_set("a an the and or")  # which a title leaves in lower case
_AGENTS = {"directed by": "director", "written by": "writer", "produced by": "producer", "built by": "builder"}
_MASS_NOUNS = lexicon.words("headers.mass_nouns")
_SIZES = lexicon.words("headers.sizes")
_SMALLER_IS_BETTER = word_set("par losses errors time")
# "Leeds had more points" would credit the opponent with the other side's points.
_NOT_SUBJECTS = word_set("opponent opponents opposition opposing visitor against result outcome status by")
_PREPOSITIONS = dict.fromkeys(("venue", "stadium", "site", "game site", "arena"), "at") | {"opponent": "against"}
_IMPLIED = lexicon.mapping("headers.implied_by_scale")
_UNIT = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")


@dataclass(frozen=True)
class ColumnWords:
    sense: Sense
    noun: str
    """Fits "the ___ of Leeds": "attendance", "number of wins"."""
    words: tuple[str, ...]
    """The name's words, in lower case and without a unit in brackets."""
    counted: str = ""
    """For a count, fits "9 ___" and "the most ___"."""
    scale: str = ""
    """For a count in millions, say."""
    participle: str = ""
    """Fits "was ___ in 1900" for a date, "was ___ Ann Lee" otherwise."""

    @property
    def is_plural(self) -> bool:
        return not self.counted and is_plural(_head(_UNIT.sub("", self.noun).split()))

    @property
    def entity(self) -> str:
        """What a row is, if this column names it: "club", or "ship" for "ship name"."""
        words = [word for word in self.words if word not in _NAMES and word not in ("of", "the")]
        return (
            " ".join(words)
            if words and words[-1] in _ENTITIES and all(map(str.isalpha, words)) and len(words) < 3
            else ""
        )

    @property
    def names_rows(self) -> bool:
        return bool(self.entity) or (len(self.words) < 4 and not _NAMES.isdisjoint(self.words))

    @property
    def head(self) -> str:
        return _head(self.words)

    @property
    def is_category(self) -> bool:
        """Whether the name says that the cells are names or labels, which have no order."""
        return (
            self.sense is Sense.PLAIN
            and (self.head in _ENTITIES | _CATEGORIES | _NAMES)
            and self.head not in ("peak", "channel")
        )

    @property
    def is_rate(self) -> bool:
        return not _RATES.isdisjoint(self.words)

    @property
    def is_mass(self) -> bool:
        """Whether it is likely to take no article, as "precipitation" and "life expectancy" do."""
        endings = ("tion", "ment", "ance", "ence", "ancy", "ency", "ity", "ship", "ness", "power")
        return self.head in _MASS_NOUNS or (self.head.endswith(endings) and self.sense is not Sense.DURATION)

    @property
    def is_size(self) -> bool:
        return len(self.words) == 1 and self.words[0] in _SIZES

    @property
    def can_be_subject(self) -> bool:
        return self.sense is Sense.PLAIN and _NOT_SUBJECTS.isdisjoint(self.words)

    @property
    def preposition(self) -> str:
        """One that says the column better than its name does."""
        return _PREPOSITIONS.get(self.noun, "")

    def reverses(self, scale: str) -> bool:
        """Return whether more on this scale means a smaller value."""
        if scale == "merit":
            is_ordered = self.sense in (Sense.RANK, Sense.DURATION, Sense.SEQUENCE)
            return is_ordered or not _SMALLER_IS_BETTER.isdisjoint(self.words)
        return self.sense is Sense.RANK if scale == "level" else scale in ("age", "speed") and scale not in self.words

    def is_implied_by(self, scale: str) -> bool:
        """Return whether a word of this scale says the column without naming it."""
        if scale in ("time", "age") and self.sense is Sense.DATE:
            return True
        if scale == "time":
            return self.sense is Sense.SEQUENCE or self.words in (("overall",), ("rank",), ("place",), ("no",))
        is_rank = scale in ("merit", "level") and self.words in (("rank",), ("place",))
        return is_rank or not word_set(_IMPLIED.get(scale, "")).isdisjoint(self.words)


NO_COLUMN = ColumnWords(Sense.PLAIN, "value", ())


@lru_cache(maxsize=4096)
def column_words(name: str | None, column_type: ColumnType | None = None) -> ColumnWords:
    """Parse a header for the rules' wording. `column_type` is what the cells hold, where the table is known."""
    if name is None:
        return NO_COLUMN
    phrase = close_up(in_running_text(name))
    bare = " ".join(_UNIT.sub("", phrase).split()) or phrase
    words = tuple(re.findall(r"[^\W_]+(?:'s)?|[%#]", bare.lower()))
    if not words:
        return ColumnWords(Sense.PLAIN, f'"{name}" value' if name else "label", words)
    if words[-1] == "by":
        return ColumnWords(Sense.PLAIN, _AGENTS.get(bare, f'"{phrase}" credit'), words, participle=phrase)

    sense = _sense(words, column_type)
    if sense is Sense.DATE:
        event = [word for word in words if word not in ("year", "date")]
        if event and event[-1] in _PASSIVE_EVENTS | _OTHER_EVENTS:
            passive = event[-1] in _PASSIVE_EVENTS and event[:-1] in ([], ["first"], ["last"])
            noun = phrase if len(event) < len(words) else f"{phrase} date"
            return ColumnWords(sense, noun, words, participle=" ".join(event) if passive else "")
    if sense is Sense.COUNT:
        counted = (
            f"games {bare}"
            if bare.lower() in _RESULTS
            else re.sub(r"(?i)^(number|no\.?|num|#|count)? ?of |^num ", "", bare)
        )
        unit = _UNIT.search(phrase)
        scale = next((word for word in map(singular, unit[1].lower().split()) if word in SCALES), "") if unit else ""
        if unit and not scale:
            counted += unit[0]
        noun = f"{counted} count" if words[-1] in _MEDALS else f"number of {counted}"
        return ColumnWords(sense, noun, words, counted, scale)
    if words in (("no",), ("#",)):
        return ColumnWords(sense, "number", words)
    is_noun = words[0] not in PREPOSITIONS and words[-1] not in PREPOSITIONS and not words[-1].endswith(("ed", "?"))
    if words[-1] in ("speed", "seed", "breed", "feed", "bed") or (
        is_noun and re.search("[a-z]", bare.lower()) and not bare.endswith("?")
    ):
        return ColumnWords(sense, f"{phrase} number" if sense is Sense.SEQUENCE and len(words) == 1 else phrase, words)
    return ColumnWords(sense, f'"{phrase}" value' if not bare.isdigit() else f"{phrase} figure", words)


def _head(words: list[str] | tuple[str, ...]) -> str:
    """Return the noun that a name is about: "goals" in "goals against", "date" in "date of birth"."""
    before = next(
        (words[:index] for index, word in enumerate(words) if index and word.lower() in _AFTER_THE_HEAD), words
    )
    nouns = [
        word
        for word in before
        if not re.fullmatch(
            r"\d+|\w{3,}[^e]ed|won|lost|drawn|made|sold|held|built|born|led|[km]hz|k[gmw]|ft|m|w|usd|square",
            word.lower(),
        )
    ]
    return (nouns or before or [""])[-1]


def _sense(words: tuple[str, ...], column_type: ColumnType | None) -> Sense:
    if column_type is ColumnType.DATE:
        return Sense.DATE
    if column_type is ColumnType.DURATION:
        return Sense.DURATION if _TIMES_OF_DAY.isdisjoint(words) else Sense.DATE
    head = _head(words)
    counts_something = words[0] in ("number", "no", "num", "#", "count", "of") and is_plural(words[-1])
    is_event = (
        words[-1] in _PASSIVE_EVENTS | _OTHER_EVENTS
        and not is_plural(head)
        and head not in _IDENTIFIERS
        and head != "quantity"
    )
    is_tenure = words[0] == "years" and words[1:2] in (("for",), ("in",), ("as",), ("with",)) and column_type is None
    if not counts_something and (head in _DATES or is_tenure or words[0] in ("date", "year") or is_event):
        return Sense.DATE
    if column_type is ColumnType.TEXT:
        return Sense.PLAIN
    if head in _RANKS and _NOT_RANKS.isdisjoint(words):
        return Sense.RANK
    if head in _DURATIONS and (head != "length" or "track" in words):
        return Sense.DURATION
    if head in _SEQUENCES or (
        head in ("no", "number", "num", "#")
        and not counts_something
        and not {*_SEQUENCES, "series", "season"}.isdisjoint(words)
    ):
        return Sense.SEQUENCE
    if not _RATES.isdisjoint(words):
        return Sense.PLAIN
    if (
        counts_something
        or (is_plural(head) and head not in _MASS_PLURALS)
        or words[-1] in _MEDALS
        or " ".join(words) in _RESULTS
    ):
        return Sense.COUNT
    return (
        Sense.IDENTIFIER
        if head in _IDENTIFIERS and len(words) < 4 and words[-1] not in _PASSIVE_EVENTS
        else Sense.PLAIN
    )


def in_running_text(name: str) -> str:
    """Write a header as it stands in a sentence: "Home_Team" as "home team". "MSRP" keeps its capitals."""
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)", " ", re.sub(r"_| ?\( ?s ?\)", " ", name)).split()
    lettered = [word for word in words if word.isalpha()]
    headline = all(word[0].isupper() or word in _SMALL_WORDS for word in lettered)
    shouted = name.isupper() and any(len(word) > 3 and is_common_word(word) for word in lettered)

    def lowered(index: int, word: str) -> str:
        is_capitalised = word.istitle() and len(word) > 1 and word[0].isalpha()
        return word.lower() if (shouted and word.isalpha()) or (is_capitalised and (headline or index == 0)) else word

    return " ".join(lowered(index, word) for index, word in enumerate(words))
