"""Nouns that a row can be."""

from itertools import takewhile

from tablelogic.english.words import PREPOSITIONS, singular, word_set
from tablelogic.glossary.amounts import names_an_amount
from tablelogic.glossary.dictionary import is_countable
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.phrasing import phrase_of
from tablelogic.glossary.roles import NUMBERING

NAMING = NUMBERING | word_set("name names title full short official english original common the")
# Words for data, and for its parts, rather than for what it is about.
_NO_THINGS = word_set(
    "row record entry line data dataset table sheet file list column field value figure number statistic stat "
    "result total detail note text label description summary metric measure indicator variable trend average rate "
    "price time level score rating ranking standing sale earning estimate projection prediction forecast count "
    "sample example test export report object unique first last final all other finance chart"
)
# These take part in what a row is: a race has a winner.
_PARTS = word_set("winner loser champion opponent partner host successor owner director writer")


def thing_named(column: Evidence) -> str:
    """What a column names or numbers: "order" for "order_id". Empty if that is no thing."""
    phrase = column.phrase
    words = [word for word in takewhile(lambda word: word != "/", phrase.spoken) if word.lower() not in NAMING]
    words = words[1:] if words[:1] == ["of"] else words  # "name of ship"
    if phrase.question or not 0 < len(words) < 3 or not PREPOSITIONS.isdisjoint(words) or not phrase.is_clear:
        return ""
    noun = noun if is_thing(noun := singular(words[-1])) else words[-1]
    name, is_amount = " ".join([*words[:-1], noun]), column.is_text and names_an_amount(phrase_of(noun))
    return name if is_thing(noun) and not takes_part(name) and not is_amount else ""


def takes_part(name: str) -> bool:
    words = name.split()
    return words[-1] in _PARTS or words[0] == "winning"


def is_thing(noun: str) -> bool:
    return noun not in _NO_THINGS and is_countable(noun)
