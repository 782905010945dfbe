"""Edits of an operator and of its word. Each yields candidates, of which the checker has the last word."""

import re
from collections.abc import Callable, Iterator, Mapping
from random import Random

from tablelogic.counterfactual.pairs import Pair
from tablelogic.counterfactual.stock import Stock
from tablelogic.english.words import ORDINALS
from tablelogic.language.forms import Node
from tablelogic.language.operators import OPERATORS, Family, Kind, Relation, family_of, opposite_of
from tablelogic.language.type_check import rank_of

_SUPERLATIVES = (
    "highest lowest, most least, largest smallest, biggest smallest, best worst, latest earliest, last first, "
    "longest shortest, oldest youngest, slowest fastest, maximum minimum, tallest shortest, heaviest lightest"
)
_COMPARATIVES = (
    "more less, more fewer, higher lower, larger smaller, bigger smaller, better worse, later earlier, after before, "
    "longer shorter, older younger, slower faster, over under, above below, taller shorter, heavier lighter"
)


def _opposites(pairs: str) -> dict[str, str]:
    """Both ways. Of a word's several opposites, the first holds."""
    both_ways = [words for pair in pairs.split(", ") for words in (pair.split(), pair.split()[::-1])]
    return dict(reversed(both_ways))


_OPPOSITE_ENDS = {"most recent": "earliest", "greatest": "lowest", "fewest": "most"} | _opposites(_SUPERLATIVES)
_OPPOSITE_WAYS = {"at least": "at most", "at most": "at least", "greater": "lower"} | _opposites(_COMPARATIVES)
_MAJORITY = "(a|the) majority of( the)?|majority of( the)?|most of( the)?|most"
# Patterns in an operator's name, what takes their place, and the same for its words.
_QUANTIFIERS = (
    ("^most_", "all_", {_MAJORITY: "all of the"}),
    ("^all_", "most_", {"all of the|all the|all": "most of the"}),
    ("_greater$", "_greater_eq", {"more than|greater than|over": "at least"}),
    ("_greater_eq$", "_greater", {"at least": "more than"}),
    ("_less$", "_less_eq", {"less than|fewer than|under": "at most"}),
    ("^avg$", "sum", {"average|mean": "total"}),
    ("^sum$", "avg", {"total(?! number)": "average"}),
)
_TESTS = (Family.FILTER, Family.MOST)
_MAX_RANK = 6


def direction(pair: Pair, stock: Stock, rng: Random) -> Iterator[Pair]:
    for node in _shuffled(pair, lambda node: OPERATORS[node.text].direction, rng):
        if family_of(node) is Family.COMPARE and node != pair.form.root:
            continue  # the figures beside it would contradict it
        flipped = _renamed(pair, node, ".+", lambda name: opposite_of(name[0]))
        yield from _reworded(flipped, _OPPOSITE_ENDS if _is_extreme(node) else _OPPOSITE_WAYS)


def quantifier(pair: Pair, stock: Stock, rng: Random) -> Iterator[Pair]:
    """Most and all, more than and at least, average and total."""
    for node in _shuffled(pair, bool, rng):
        for name, other, words in rng.sample(_QUANTIFIERS, len(_QUANTIFIERS)):
            if re.search(name, node.text) and "not_eq" not in node.text:
                yield from _reworded(_renamed(pair, node, name, other), words)


def ordinal(pair: Pair, stock: Stock, rng: Random) -> Iterator[Pair]:
    for node in _shuffled(pair, _is_extreme, rng):
        rank = rng.choice([rank for rank in (1, 2, *range(1, _MAX_RANK + 1)) if rank != rank_of(node)])

        def ranked(other: Node, node: Node = node, rank: int = rank) -> Node | None:
            if not _is_twin(other, node):
                return None
            name = other.text.removeprefix("nth_")
            return Node(f"nth_{name}", (*other.args[:2], Node(str(rank)))) if rank > 1 else Node(name, other.args[:2])

        edited = pair.with_nodes(ranked)
        before = "|".join(ORDINALS[2:11])
        for match in pair.free_matches(rf"(?<=the )(?:(?:{before})[ -]+)?({'|'.join(_OPPOSITE_ENDS)})"):
            if match[1] != "first":
                yield edited.with_text({match.span(): f"{ORDINALS[rank]} " * (rank > 1) + match[1]})


def negation(pair: Pair, stock: Stock, rng: Random) -> Iterator[Pair]:
    """Only where "not" or "other than" can stand right by the value, so that its scope is plain."""
    for node in _shuffled(pair, lambda node: family_of(node) in _TESTS and not node.args[2].args, rng):
        relation, spans = OPERATORS[node.text].relation, pair.value_spans(node.args[2].text)
        if len(spans) != 1 or _names_a_side(pair, node):
            continue
        before, column = pair.sentence[: spans[0][0]], re.escape(node.args[1].text)
        if relation is Relation.NOT_EQ:
            if match := re.search(r"\b(?:was|were|is|are)( not)\b", before):
                yield _renamed(pair, node, "not_", "").with_text({match.span(1): ""})
        elif relation is Relation.EQ:
            negated = _renamed(pair, node, "eq$", "not_eq")
            place = r"(?:(?:\w+ed|held|written|built) )?(?:(?:in|at|on|from|by|against|for) )?(?:the |an? )?"
            if match := re.search(rf"(?<!there )\b(?:was|were|is|are)( ){place}$", before):
                yield negated.with_text({match.span(1): " not "})
            if match := re.search(rf"\ban? {column} (of) $", before):
                yield negated.with_text({match.span(1): "other than"})


def _is_extreme(node: Node) -> bool:
    return family_of(node) in (Family.EXTREME, Family.EXTREME_ROW)


def _is_twin(node: Node, other: Node) -> bool:
    """`max` and `argmax` over the same rows and column are said by one word."""
    same_end = _is_extreme(node) and _is_extreme(other) and node.text[-3:] == other.text[-3:]
    return node == other or (same_end and node.args == other.args)


def _names_a_side(pair: Pair, test: Node) -> bool:
    compared = pair.nodes(lambda node: OPERATORS[node.text].parameters == (Kind.VALUE, Kind.VALUE))
    return any(all(side.args for side in node.args) and str(test) in str(node) for node in compared)


def _shuffled(pair: Pair, wanted: Callable[[Node], object], rng: Random) -> list[Node]:
    nodes = pair.nodes(wanted)
    return rng.sample(nodes, len(nodes))


def _renamed(pair: Pair, node: Node, pattern: str, text: str | Callable[[re.Match[str]], str]) -> Pair:
    return pair.with_nodes(
        lambda other: Node(re.sub(pattern, text, other.text), other.args) if _is_twin(other, node) else None
    )


def _reworded(pair: Pair, words: Mapping[str, str]) -> Iterator[Pair]:
    """Each way to change one of these words."""
    for pattern, text in words.items():
        for match in pair.free_matches(pattern):
            if not (
                match[0] in ("most", "least") and re.match(r" \w+(ed|ent|ous|ive)\b", pair.sentence[match.end() :])
            ):
                yield pair.with_text({match.span(): text})
