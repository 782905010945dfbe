"""Tests of a column, by which a claim narrows its rows."""

from collections.abc import Iterator

from tablelogic.language.forms import Node, build
from tablelogic.language.operators import Family, Relation
from tablelogic.search.drafter import DRAFTS_OF_A_KIND, Drafter
from tablelogic.search.profile import MAX_CELL_CHARACTERS, Profile

_LIMITS = [(Relation.GREATER, 0.5, 0.75), (Relation.LESS, 0.25, 0.5), (Relation.GREATER_EQ, 0.6, 0.85)]


def filters(drafter: Drafter, profile: Profile, scope: Node | None = None) -> Iterator[Node]:
    """Yield filters on a column that some rows in scope pass, and some do not."""
    tests, scope = [], scope or drafter.whole
    if profile.groups_rows:
        common = drafter.stats(profile, scope).commonest(DRAFTS_OF_A_KIND)
        tests += [(Relation.EQ, profile.spelling(value)) for value, count in common if count > 1]
    if profile.ranks_rows:
        limits = [profile.limit(*limit) for limit in drafter.rng_for("filter", profile, scope).sample(_LIMITS, 3)]
        tests = limits + tests if profile.is_amount else tests + limits
    for relation, value in tests:
        node = build(Family.FILTER, relation, rows=scope, column=profile.name, value=value)
        if len(value) <= MAX_CELL_CHARACTERS and 1 < len(drafter.rows(node)) < len(drafter.rows(scope)):
            yield node
