"""That just one row passes a test: "Hull was the only club founded before 1900"."""

from collections.abc import Iterator, Sequence
from typing import Any

from tablelogic.claims.count import how_many
from tablelogic.claims.lookup import Lookup
from tablelogic.glossary.meanings import Role
from tablelogic.language.forms import Node, call
from tablelogic.language.operators import Family
from tablelogic.search.composer import Composer
from tablelogic.search.drafter import DRAFTS_OF_A_KIND, Draft, Drafter
from tablelogic.search.profile import MAX_CELL_CHARACTERS, Profile
from tablelogic.wording.phrase_builder import PhraseBuilder


class Unique(Lookup):
    is_only = True

    def fits(self, related: Sequence[Node]) -> bool:
        return any(claim.family is Family.ONLY for claim in related)

    def parts(self) -> list[Node]:
        return [call("only", self.row), *super().parts()]

    def say(self, builder: PhraseBuilder) -> str:
        if self.facts or self.figures:
            return super().say(builder)
        return how_many(builder, f"{builder.choose('only', 'just', 'exactly')} one", self.row, many=False)

    def lead(self, builder: PhraseBuilder, name: str, figure: str) -> str:
        only = f"the only {builder.group(self.row, many=False)}{figure}"
        return builder.choose(f"{name} was {only}", f"{only} was {name}") if name else only


def drafts(drafter: Drafter, profile: Profile, scope: Node) -> Iterator[Draft]:
    if not profile.groups_rows:
        return
    number, singles = (stats := drafter.stats(profile, scope)).singles
    # Being the only one is news only where most rows share their value with another.
    if stats.filled >= 3 and 2 * number <= stats.filled:
        yield from _drafts_of(drafter, profile, scope, singles)


def plain_drafts(drafter: Drafter, profile: Profile) -> Iterator[Draft]:
    """Yield what sets single rows apart, for a table that has little else to tell."""
    if len(profile.column.cells) > 1 and profile.meaning.role in (Role.CATEGORY, Role.FLAG):
        _, singles = drafter.stats(profile, drafter.whole).singles
        drawn = drafter.rng_for("facts", profile).sample(singles, min(len(singles), DRAFTS_OF_A_KIND))
        yield from _drafts_of(drafter, profile, drafter.whole, drawn)


def _drafts_of(drafter: Drafter, profile: Profile, scope: Node, singles: Sequence[Any]) -> Iterator[Draft]:
    for value in singles[:DRAFTS_OF_A_KIND]:
        row = drafter.row_with(profile, value, scope)
        if len(profile.column.cells[row]) <= MAX_CELL_CHARACTERS:
            only = call("filter_eq", scope, profile.name, profile.column.cells[row])
            yield Draft(Unique(only, drafter.naming(only)).build(), ((profile.name, row),))


def compose(composer: Composer) -> Node:
    row = composer.filter(composer.scope(most_filters=2), at_least=1, at_most=1)
    return Unique(row, composer.facts(row, (0, 1, 1, 1, 2))).build()
