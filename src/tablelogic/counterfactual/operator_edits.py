"""Edits of an operator and of its word. Each yields candidates, which the checker accepts or rejects."""

import re
from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any

from tablelogic.counterfactual.pairs import Pair
from tablelogic.counterfactual.replacement_pool import ReplacementPool
from tablelogic.english.words import ORDINALS
from tablelogic.language.forms import Node, compares_values, extreme_row
from tablelogic.language.operators import Family, Relation
from tablelogic.wording.degrees import OPPOSITE_ENDS, OPPOSITE_WAYS

_MAJORITY = "(a|the) majority of( the)?|majority of( the)?|most of( the)?|most"
# An operator's family or relation, what takes its place, and the same for its words.
_QUANTIFIERS: tuple[tuple[Family | Relation, dict[str, Any], dict[str, str]], ...] = (
    (Family.MOST, {"family": Family.ALL}, {_MAJORITY: "all of the"}),
    (Family.ALL, {"family": Family.MOST}, {"all of the|all the|all(?! of)": "most of the"}),
    (Relation.GREATER, {"way": Relation.GREATER_EQ}, {"more than|greater than|over": "at least"}),
    (Relation.GREATER_EQ, {"way": Relation.GREATER}, {"at least": "more than"}),
    (Relation.LESS, {"way": Relation.LESS_EQ}, {"less than|fewer than|under": "at most"}),
    (Family.AVG, {"family": Family.SUM}, {"average|mean": "total"}),
    (Family.SUM, {"family": Family.AVG}, {"total(?! number)": "average"}),
)
_TESTS = (Family.FILTER, Family.MOST)
_MAX_RANK = 6


def direction(pair: Pair, pool: ReplacementPool, rng: Random) -> Iterator[Pair]:
    """Reverse a superlative or a comparison."""
    for node in _shuffled(pair, lambda node: node.direction, rng):
        if node.family is Family.COMPARE and node != pair.form.root:
            continue  # the figures beside it would contradict it
        flipped = _changed(pair, node, way=node.operator.opposite.relation or -node.direction)
        yield from _reworded(flipped, OPPOSITE_ENDS if _is_extreme(node) else OPPOSITE_WAYS)


def quantifier(pair: Pair, pool: ReplacementPool, rng: Random) -> Iterator[Pair]:
    """Exchange "most" and "all", "more than" and "at least", or "average" and "total"."""
    for node in _shuffled(pair, bool, rng):
        family, relation = node.family, node.operator.relation
        for trait, change, words in rng.sample(_QUANTIFIERS, len(_QUANTIFIERS)):
            if trait in (family, relation) and relation is not Relation.NOT_EQ and family is not Family.COMPARE:
                yield from _reworded(_changed(pair, node, **change), words)


def ordinal(pair: Pair, pool: ReplacementPool, rng: Random) -> Iterator[Pair]:
    """Change a superlative's rank, as from "highest" to "third highest"."""
    for node in _shuffled(pair, _is_extreme, rng):
        rank = rng.choice([rank for rank in (1, 2, *range(1, _MAX_RANK + 1)) if rank != node.rank])
        row = extreme_row(node.rows, node.column, node.direction, rank)
        edited = pair.with_nodes({twin: row.changed(twin.family) for twin in _sharing_a_word(pair, node)}.get)
        before = "|".join(ORDINALS[2:11])
        for match in pair.free_matches(rf"(?<=the )(?:(?:{before})[ -]+)?({'|'.join(OPPOSITE_ENDS)})"):
            if match[1] != "first":
                yield edited.with_text({match.span(): f"{ORDINALS[rank]} {match[1]}" if rank > 1 else match[1]})


def negation(pair: Pair, pool: ReplacementPool, rng: Random) -> Iterator[Pair]:
    """Add or remove a negation, where "not" or "other than" can stand by the value so that its scope is plain."""
    for node in _shuffled(pair, lambda node: node.family in _TESTS and not node.value.args, rng):
        relation, spans = node.relation, pair.value_spans(node.value.text)
        if len(spans) != 1 or _names_a_side(pair, node):
            continue
        before, column = pair.sentence[: spans[0][0]], re.escape(node.column)
        if relation is Relation.NOT_EQ:
            if match := re.search(r"\b(?:was|were|is|are)( not)\b", before):
                yield _changed(pair, node, way=Relation.EQ).with_text({match.span(1): ""})
        elif relation is Relation.EQ:
            negated = _changed(pair, node, way=Relation.NOT_EQ)
            place = r"(?:(?:\w+ed|held|written|built) )?(?:(?:in|at|on|from|by|against|for) )?(?:the |an? )?"
            if match := re.search(rf"(?<!there )\b(?:was|were|is|are)( ){place}$", before):
                yield negated.with_text({match.span(1): " not "})
            if match := re.search(rf"\ban? {column} (of) $", before):
                yield negated.with_text({match.span(1): "other than"})


def _is_extreme(node: Node) -> bool:
    return node.family in (Family.EXTREME, Family.EXTREME_ROW)


def _sharing_a_word(pair: Pair, node: Node) -> list[Node]:
    """Return the nodes that one word says together: `max` and `argmax` over the same rows and column."""
    if not _is_extreme(node):
        return [node]
    return pair.nodes(lambda other: _is_extreme(other) and (other.direction, other.args) == (node.direction, node.args))


def _names_a_side(pair: Pair, test: Node) -> bool:
    return any(test in node.calls() for node in pair.nodes(compares_values))


def _shuffled(pair: Pair, wanted: Callable[[Node], object], rng: Random) -> list[Node]:
    nodes = pair.nodes(wanted)
    return rng.sample(nodes, len(nodes))


def _changed(pair: Pair, node: Node, **change: Any) -> Pair:
    return pair.with_nodes({twin: twin.changed(**change) for twin in _sharing_a_word(pair, node)}.get)


def _reworded(pair: Pair, words: Mapping[str, str]) -> Iterator[Pair]:
    """Yield the pair once for each place where one of these words can be replaced."""
    for pattern, text in words.items():
        for match in pair.free_matches(pattern):
            precedes_an_adjective = re.match(r" \w+(ed|ent|ous|ive)\b", pair.sentence[match.end() :])
            if not (match[0] in ("most", "least") and precedes_an_adjective):
                yield pair.with_text({match.span(): text})
