"""Tests of a column, by which a claim narrows its rows."""

from collections.abc import Iterator

from tablelogic.claims.tools.drafter import DRAFTS_OF_A_KIND, Drafter
from tablelogic.claims.tools.inspector import Inspector, Positions
from tablelogic.claims.tools.profile import MAX_CELL_CHARACTERS, Profile
from tablelogic.claims.tools.verdict import Fault
from tablelogic.glossary.headers import column_words
from tablelogic.language.forms import Node, build
from tablelogic.language.operators import Family, Relation

_LIMITS = [(Relation.GREATER, 0.5, 0.75), (Relation.LESS, 0.25, 0.5), (Relation.GREATER_EQ, 0.6, 0.85)]


def check(node: Node, inspector: Inspector) -> Positions:
    said = inspector.visit(node.rows)
    if node.family is Family.FILTER_IN:
        members = (
            inspector.visit(one) if one.args else inspector.literal(node, Relation.EQ, one.text, node.column)
            for one in node.values
        )
        return said.union(*members)
    if node.family is Family.FILTER_EMPTY:
        return said | inspector.keyword(node, ("no", "missing", "empty", "blank", "without"))
    return said | check_test(node, inspector) if node.family is Family.FILTER else said


def check_test(node: Node, inspector: Inspector) -> Positions:
    if not node.value.args:
        return inspector.literal(node, node.relation, node.value.text, node.column)
    said = inspector.visit(node.value)
    if not said or node.relation is Relation.EQ:
        return said
    if node.relation is Relation.NOT_EQ:
        return said | inspector.negation_for(node, min(said))
    # The relation to a computed value is the last one that is said before it.
    reading = inspector.reading
    cues = [cue for cue in reading.comparatives() if cue.at < min(said) and cue.at not in reading.used]
    if not cues or cues[-1].degree.direction_on(column_words(node.column)) != node.direction:
        return said | inspector.report(Fault.DIRECTION, node, "the comparison is missing or points the other way")
    return said | inspector.use(cues[-1].words)


def filters(drafter: Drafter, profile: Profile, scope: Node | None = None) -> Iterator[Node]:
    """Tests of a column that some rows in scope pass, and some do not."""
    tests, scope = [], scope or drafter.whole
    if profile.groups_rows:
        common = drafter.counts(profile, scope).most_common(DRAFTS_OF_A_KIND)
        tests += [(Relation.EQ, profile.spelling(value)) for value, count in common if count > 1]
    if profile.ranks_rows:
        limits = [profile.limit(*limit) for limit in drafter.dice("filter", profile, scope).sample(_LIMITS, 3)]
        tests = limits + tests if profile.is_amount else tests + limits
    for relation, value in tests:
        node = build(Family.FILTER, relation, rows=scope, column=profile.name, value=value)
        if len(value) <= MAX_CELL_CHARACTERS and 1 < len(drafter.rows(node)) < len(drafter.rows(scope)):
            yield node
