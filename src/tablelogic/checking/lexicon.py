"""The words that say an operator, and the words that may stand for a column or a value."""

from collections.abc import Iterator
from typing import NamedTuple

from tablelogic.checking.tokens import stem
from tablelogic.english.words import PREPOSITIONS, word_set
from tablelogic.glossary.headers import ColumnWords, Sense
from tablelogic.language.operators import Family

FUNCTION_WORDS = PREPOSITIONS | word_set("the a an and or s de la el is was were are their its his her that")
NEGATIONS = word_set(
    "not n't no never none neither nor without non except excluding besides outside unlike cannot fail fails failed"
)
APPROXIMATIONS = word_set("about approximately around roughly nearly almost just slightly only exactly")

FAMILY_WORDS = {
    Family.ONLY: word_set("only sole solely lone unique single once one 1 alone"),
    Family.ALL: word_set("all every each always both everyone entirely exclusively consistently none never no"),
    Family.MOST: word_set("most majority mostly mainly usually predominantly primarily"),
    Family.AVG: word_set("average averaged averages averaging mean avg"),
    Family.SUM: word_set(
        "total totals totaled totalled totaling totalling sum combined altogether together cumulative aggregate"
    ),
}


class Degree(NamedTuple):
    """A superlative or comparative. `direction` holds unless the column turns it round."""

    direction: int
    scale: str


def _degrees(table: dict[str, tuple[str, str]]) -> Iterator[tuple[str, Degree]]:
    for scale, (up, down) in table.items():
        yield from ((word, Degree(1, scale)) for word in up.split())
        yield from ((word, Degree(-1, scale)) for word in down.split())


SUPERLATIVES = dict(
    _degrees(
        {
            "amount": ("most maximum max greatest", "least fewest minimum min"),
            "level": ("highest top peak", "lowest bottom"),
            "size": ("largest biggest", "smallest"),
            "time": ("latest last newest final", "earliest"),
            "age": ("oldest eldest", "youngest"),
            "merit": ("best leading led strongest", "worst weakest poorest"),
            "speed": ("fastest quickest", "slowest"),
            "extent": ("longest tallest farthest furthest deepest widest", "shortest closest nearest narrowest"),
            "weight": ("heaviest", "lightest"),
            "price": ("priciest costliest richest", "cheapest"),
        }
    )
)
COMPARATIVES = dict(
    _degrees(
        {
            "amount": (
                "more greater over exceeding exceeded exceeds exceed excess surpassed beyond >",
                "less fewer lesser under <",
            ),
            "level": ("higher above", "lower below"),
            "size": ("larger bigger", "smaller"),
            "time": ("later after newer following", "earlier before prior sooner preceded"),
            "age": ("older", "younger"),
            "merit": ("better ahead stronger", "worse behind weaker"),
            "speed": ("faster quicker", "slower"),
            "extent": ("longer taller farther further deeper wider", "shorter closer narrower"),
            "weight": ("heavier", "lighter"),
            "price": ("pricier", "cheaper"),
        }
    )
)
# Comparatives that take their standard directly, without "than".
DIRECT_COMPARATIVES = word_set(
    "over exceeding exceeded exceeds exceed excess surpassed beyond > under < above below after before prior "
    "ahead behind preceded following"
)

# "The tallest building" needs no word for its height.
_IMPLIED_COLUMNS = {
    "size": "area size capacity population enrollment enrolment crowd attendance",
    "age": "age born birth",
    "speed": "time speed qual lap react result mark",
    "extent": "height length distance elevation duration time depth width span metres mark result years",
    "level": "elevation height",
    "weight": "weight bodyweight mass",
    "price": "price cost fee",
}
_SMALLER_IS_BETTER = word_set("par losses errors time")
_SYNONYMS = (
    "attendance crowd people spectators fans audience attended attendees",
    "viewers viewership viewed watched audience people views viewing",
    "enrollment enrolment students enrolled roll",
    "population people inhabitants populous populated residents",
    "points pts score scored scoring",
    "goals scorer",
    "wins won win victories winning w",
    "losses lost loss defeats lose l",
    "draws drawn drew ties tied",
    "played games matches",
    "apps appearances caps games matches",
    "money earnings prize earned purse paid",
    "capacity seats seating hold",
    "height tall high elevation",
    "length long distance duration",
    "weight weigh heavy",
    "age old",
    "salary earn pay paid wage",
    "rank place position pos finish finished ranked placed",
    "pick drafted overall selected",
    "frequency mhz khz fm",
    "price cost expensive",
    "td tds touchdowns",
    "total medals",
    "total score",
    "pop population",
    "duration time",
    "area size",
    "founded established",
    "avg average",
    "% percent percentage pct",
    "floors stories storeys",
    "erp power watts",
    "against conceded allowed",
)
_COLUMN_SYNONYMS: dict[str, set[str]] = {}
for _group in _SYNONYMS:
    _stems = {stem(word) for word in _group.split()}
    for _stem in _stems:
        _COLUMN_SYNONYMS.setdefault(_stem, set()).update(_stems)

# Naming one of a set rules out the others: "home score" is not "away score".
_CONTRASTS = [
    [set(map(stem, member.split("/"))) for member in members.split()]
    for members in (
        "home away",
        "men women",
        "male female",
        "gold silver bronze total",
        "wins/won losses/lost draws/drawn played",
        "min max",
        "start end",
        "upper lower",
        "for against",
    )
]

VALUE_SYNONYMS = {
    "w": ("win", "won", "victory"),
    "win": ("won", "victory"),
    "won": ("win",),
    "winner": ("win", "won"),
    "l": ("loss", "lost", "lose", "defeat"),
    "loss": ("lost", "lose", "defeat"),
    "lost": ("loss", "lose"),
    "d": ("draw", "drew"),
    "h": ("home",),
    "a": ("away",),
    "nil": ("none", "no", "zero"),
    "ko": ("knockout",),
    "tko": ("technical knockout",),
    "ot": ("overtime",),
    "united states": ("us", "usa", "u s", "america", "american"),
    "usa": ("us", "united states", "american"),
    "united kingdom": ("uk", "british", "britain"),
    "france": ("french",),
    "spain": ("spanish",),
    "england": ("english",),
    "netherlands": ("dutch",),
}


def synonyms_of(key: str) -> set[str]:
    return _COLUMN_SYNONYMS.get(key, set())


def contrasts_of(keys: set[str]) -> tuple[set[str], set[str]]:
    """The words that tell a column from its like, and those that would make it another."""
    telling: set[str] = set()
    rivals: set[str] = set()
    for members in _CONTRASTS:
        if any(keys & member for member in members):
            for member in members:
                (telling if keys & member else rivals).update(member)
    return telling, rivals - {"for", "total"}  # these two are too common to rule anything out


def direction_on(degree: Degree, column: ColumnWords) -> int:
    """Which way a word points on a column: the oldest has the largest age, but the smallest year of birth."""
    words = set(column.words)
    reversed_by_column = {
        "age": "age" not in words,
        "merit": column.sense in (Sense.RANK, Sense.DURATION, Sense.SEQUENCE)
        or not _SMALLER_IS_BETTER.isdisjoint(words),
        "speed": "speed" not in words,
        "level": column.sense is Sense.RANK,
    }
    return -degree.direction if reversed_by_column.get(degree.scale) else degree.direction


def implies(degree: Degree, column: ColumnWords) -> bool:
    """Whether the word says its column without naming it."""
    if degree.scale in ("time", "age") and column.sense is Sense.DATE:
        return True
    if degree.scale == "time":
        return column.sense is Sense.SEQUENCE or column.words in (("overall",), ("rank",), ("place",), ("no",))
    if degree.scale in ("merit", "level") and column.words in (("rank",), ("place",)):
        return True
    return not set(_IMPLIED_COLUMNS.get(degree.scale, "").split()).isdisjoint(column.words)
