"""Alignment of the operators in `claims.quantified`."""

from tablelogic.checking.alignment.conditions import check_test
from tablelogic.checking.inspector import Inspector, Positions
from tablelogic.checking.tagging.cues import Says
from tablelogic.checking.verdict import Fault
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Relation

_HEDGES = {"most", "majority", "almost", "nearly"}


def check(node: Node, inspector: Inspector) -> Positions:
    said, reading = inspector.visit(node.rows), inspector.reading
    if node.family is Family.MOST:
        said |= inspector.require(node, Says.MOST) | check_test(node, inspector)
        _require_test_as_predicate(node, inspector)
        return said
    cues = [cue for cue in reading.cues(Says.ALL) if _HEDGES.isdisjoint(map(reading.text, (cue.at - 1, cue.at - 2)))]
    said |= check_test(node, inspector)  # first, as the "no" of "no club had" also negates the test
    inspector.repeatable.add(Says.ALL)
    negations = {cue.at for cue in reading.negations()}
    said |= inspector.take(node, [cue for cue in cues if cue.at not in negations])
    if node.relation is not Relation.NOT_EQ:  # "no late order was Lark's" is as true the other way round
        _require_test_as_predicate(node, inspector)
    return said


def _require_test_as_predicate(node: Node, inspector: Inspector) -> None:
    """ "Most late orders were Lark's" does not say that most of Lark's orders were late."""
    reading, word, test = inspector.reading, inspector.word_at.get(node), inspector.figure_at.get(node)
    if word and test and word < test:
        verb = reading.main_verb_after(word[-1])
        if verb is not None and verb > test[-1]:
            inspector.report(Fault.SIDES, node, f"{node.value.text!r} is said of the rows, not claimed of them")
