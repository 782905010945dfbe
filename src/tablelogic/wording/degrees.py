"""Superlatives and comparatives: which way each points, which suits a column, and its opposite."""

from typing import NamedTuple

from tablelogic import lexicon
from tablelogic.english.words import ordinal
from tablelogic.glossary.headers import ColumnWords, Sense


class Degree(NamedTuple):
    """A superlative or comparative. `direction` holds unless the column turns it round."""

    direction: int
    scale: str

    def direction_on(self, column: ColumnWords) -> int:
        """Return the direction in the column's values: the oldest has the largest age, but the smallest birth year."""
        return -self.direction if column.reverses(self.scale) else self.direction


def _degrees(name: str) -> dict[str, Degree]:
    return {
        word: Degree(direction, scale)
        for way, direction in (("up", 1), ("down", -1))
        for scale, words in lexicon.mapping(f"english.{name}_{way}").items()
        for word in words.split()
    }


SUPERLATIVES, COMPARATIVES = _degrees("superlatives"), _degrees("comparatives")
# Comparatives that take their standard directly, without "than".
DIRECT_COMPARATIVES = lexicon.words("english.direct_comparatives")

# What the rules write: a comparative and a superlative towards larger values, then the same towards smaller ones.
_WRITTEN = {
    Sense.COUNT: "more most fewer fewest",
    Sense.DATE: "later latest earlier earliest",
    Sense.DURATION: "longer longest shorter shortest",
    Sense.RANK: "worse worst better best",
}
_BY_HEAD = {"distance": _WRITTEN[Sense.DURATION]} | dict.fromkeys(
    ("length", "width", "depth", "height", "gap"), "greater greatest smaller smallest"
)


def _opposites(name: str) -> dict[str, str]:
    """Map each word of a list of pairs to its opposite. If a word has several, the first holds."""
    pairs = lexicon.mapping("english.opposites")[name]
    both_ways = [words for pair in pairs.split(", ") for words in (pair.split(), pair.split()[::-1])]
    return dict(reversed(both_ways))


OPPOSITE_ENDS = {"most recent": "earliest", "greatest": "lowest", "fewest": "most"} | _opposites("superlatives")
OPPOSITE_WAYS = {"at least": "at most", "at most": "at least", "greater": "lower"} | _opposites("comparatives")


def _written(column: ColumnWords, direction: int, of_noun: bool) -> list[str]:
    plain = "larger largest smaller smallest" if column.is_size else "higher highest lower lowest"
    plain = _BY_HEAD.get(column.head, plain)
    words = (plain if of_noun and column.sense is Sense.COUNT else _WRITTEN.get(column.sense, plain)).split()
    return words[2:] if direction < 0 else words[:2]


def comparative(column: ColumnWords, direction: int, of_noun: bool = False) -> str:
    """Return the comparative that suits a column. `of_noun` picks the one for "number of wins", not "wins"."""
    return _written(column, direction, of_noun)[0]


def superlative(column: ColumnWords, direction: int, rank: int = 1, of_noun: bool = False) -> str:
    """Return the superlative that suits a column, such as "most", "earliest" or "second highest"."""
    word = _written(column, direction, of_noun)[1]
    return word if rank == 1 else f"{ordinal(rank)} {word}"
