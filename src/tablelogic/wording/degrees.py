"""Superlatives and comparatives: which way each points, which suits a column, and its opposite."""

from collections.abc import Iterator
from typing import NamedTuple

from tablelogic.english.words import ordinal, word_set
from tablelogic.glossary.headers import ColumnWords, Sense


class Degree(NamedTuple):
    """A superlative or comparative. `direction` holds unless the column turns it round."""

    direction: int
    scale: str

    def direction_on(self, column: ColumnWords) -> int:
        """The oldest has the largest age, but the smallest year of birth."""
        return -self.direction if column.reverses(self.scale) else self.direction


def _degrees(table: dict[str, tuple[str, str]]) -> Iterator[tuple[str, Degree]]:
    for scale, (up, down) in table.items():
        yield from ((word, Degree(1, scale)) for word in up.split())
        yield from ((word, Degree(-1, scale)) for word in down.split())


SUPERLATIVES = dict(
    _degrees(
        {
            "amount": ("most maximum max greatest commonest busiest", "least fewest minimum min"),
            "level": ("highest top tops topped peak peaks peaked peaking", "lowest bottom bottoms bottomed"),
            "size": ("largest biggest", "smallest"),
            "time": ("latest last newest final", "earliest"),
            "age": ("oldest eldest", "youngest"),
            "merit": ("best leading led leads leader strongest", "worst weakest poorest"),
            "speed": ("fastest quickest", "slowest"),
            "extent": ("longest tallest farthest furthest deepest widest", "shortest closest nearest narrowest"),
            "weight": ("heaviest", "lightest"),
            "heat": ("warmest hottest", "coldest coolest"),
            "rain": ("wettest rainiest", "driest"),
            "price": ("priciest costliest richest", "cheapest"),
        }
    )
)
COMPARATIVES = dict(
    _degrees(
        {
            "amount": (
                "more greater over exceeding exceeded exceeds exceed excess surpassed surpasses beyond "
                "tops topped topping >",
                "less fewer lesser under short trails trailed <",
            ),
            "level": ("higher above", "lower below"),
            "size": ("larger bigger", "smaller"),
            "time": (
                "later after newer following postdate postdates",
                "earlier before prior sooner preceded precedes precede predate predates predated",
            ),
            "age": ("older", "younger"),
            "merit": ("better ahead stronger", "worse behind weaker"),
            "speed": ("faster quicker", "slower"),
            "extent": ("longer taller farther further deeper wider", "shorter closer narrower"),
            "weight": ("heavier", "lighter"),
            "heat": ("warmer hotter", "colder cooler"),
            "rain": ("wetter rainier", "drier"),
            "price": ("pricier", "cheaper"),
        }
    )
)
# Comparatives that take their standard directly, without "than".
DIRECT_COMPARATIVES = word_set(
    "over exceeding exceeded exceeds exceed excess surpassed beyond > under < above below after before prior "
    "short ahead behind preceded precedes precede following surpasses tops topped topping trails trailed "
    "predate predates predated postdate postdates"
)

# What the rules write: a comparative and a superlative towards larger values, then the same towards smaller ones.
_WRITTEN = {
    Sense.COUNT: "more most fewer fewest",
    Sense.DATE: "later latest earlier earliest",
    Sense.DURATION: "longer longest shorter shortest",
    Sense.RANK: "worse worst better best",
}
_OPPOSED_SUPERLATIVES = (
    "highest lowest, most least, largest smallest, biggest smallest, best worst, latest earliest, last first, "
    "longest shortest, oldest youngest, slowest fastest, maximum minimum, tallest shortest, heaviest lightest"
)
_OPPOSED_COMPARATIVES = (
    "more less, more fewer, higher lower, larger smaller, bigger smaller, better worse, later earlier, after before, "
    "longer shorter, older younger, slower faster, over under, above below, taller shorter, heavier lighter"
)


def _opposites(pairs: str) -> dict[str, str]:
    """Both ways. Of a word's several opposites, the first holds."""
    both_ways = [words for pair in pairs.split(", ") for words in (pair.split(), pair.split()[::-1])]
    return dict(reversed(both_ways))


OPPOSITE_ENDS = {"most recent": "earliest", "greatest": "lowest", "fewest": "most"} | _opposites(_OPPOSED_SUPERLATIVES)
OPPOSITE_WAYS = {"at least": "at most", "at most": "at least", "greater": "lower"} | _opposites(_OPPOSED_COMPARATIVES)


def _written(column: ColumnWords, direction: int, of_noun: bool) -> list[str]:
    plain = "larger largest smaller smallest" if column.is_size else "higher highest lower lowest"
    words = (plain if of_noun and column.sense is Sense.COUNT else _WRITTEN.get(column.sense, plain)).split()
    return words[2:] if direction < 0 else words[:2]


def comparative(column: ColumnWords, direction: int, of_noun: bool = False) -> str:
    """`of_noun` picks the word for "number of wins" instead of "wins"."""
    return _written(column, direction, of_noun)[0]


def superlative(column: ColumnWords, direction: int, rank: int = 1, of_noun: bool = False) -> str:
    word = _written(column, direction, of_noun)[1]
    return word if rank == 1 else f"{ordinal(rank)} {word}"
