"""Superlatives and ordinals: "Leeds had the most points", "the second lowest score was 4"."""

from collections.abc import Iterator, Sequence

from tablelogic.claims.base import all_of, states
from tablelogic.claims.lookup import Lookup
from tablelogic.glossary.meanings import Role
from tablelogic.language.forms import Node, extreme_row
from tablelogic.language.operators import Family
from tablelogic.search.composer import Composer
from tablelogic.search.drafter import Draft, Drafter
from tablelogic.search.profile import Profile
from tablelogic.wording.degrees import superlative
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.predicates import modified, verb_phrase
from tablelogic.wording.row_nouns import DEFAULT_NOUN


class RankedRow(Lookup):
    def fits(self, related: Sequence[Node]) -> bool:
        return bool(self.facts) and self.row.family is Family.EXTREME_ROW

    def lead(self, builder: PhraseBuilder, name: str, figure: str) -> str:
        row, scope = self.row, self.row.rows
        if name:
            top = [builder.extreme(row, figure)]
            claim = f"{name} {verb_phrase(top)}"
            if (noun := builder.noun_of(row)) != DEFAULT_NOUN:
                claim = builder.choose_length(claim, f"{name} was the {modified(noun, top, False)}")
            among = builder.among(scope)
            return builder.choose(claim + among, f"{among.strip()}, {claim}") if among else claim
        if figure:
            return f"the {modified(builder.noun_of(row), [builder.extreme(row, figure)], False)}{builder.among(scope)}"
        # Before another clause, an opening scope would seem to hold over that too.
        can_open = row != builder.last_rows and not builder.is_whole_table(scope) and builder.is_last_clause
        if can_open and builder.choose_length("", "scope", "scope"):
            one = modified("one", [builder.extreme(row)], False)
            return f"{builder.choose('among', 'of the')} {builder.group(scope)}, the {one}"
        return builder.one(row)


def plainest(claim: Node) -> Node:
    """Rewrite "the top row's score" as "the top score"."""
    if states(claim, Family.HOP) and (row := claim.left.rows).family is Family.EXTREME_ROW:
        return claim.changed(left=row.changed(Family.EXTREME)) if row.column == claim.left.column else claim
    return claim


def phrase(node: Node, builder: PhraseBuilder) -> str:
    column = builder.column(node)
    return f"the {superlative(column, node.direction, node.rank, of_noun=True)} {column.noun}{builder.among(node.rows)}"


def drafts(drafter: Drafter, profile: Profile, scope: Node, ranks: Sequence[int] = (1,)) -> Iterator[Draft]:
    stats = drafter.stats(profile, scope)
    first = -1 if profile.meaning.lower_is_better or profile.meaning.role is Role.TIME else 1  # what people ask first
    for direction in (first, -first) if profile.ranks_rows and not profile.is_layout else ():
        for rank in ranks:
            top = dict(stats.ends(direction, rank))
            # Nothing may hang on a tie, at this place or above it; and the second of three is no news.
            if stats.filled < 2 * rank or len(top) < rank or max(top.values()) > 1:
                continue
            *_, value = top
            row, ranked = drafter.row_with(profile, value, scope), extreme_row(scope, profile.name, direction, rank)
            if (figure := drafter.stated(ranked.changed(Family.EXTREME))) is None:
                continue
            naming = drafter.naming(ranked)
            states_rank = naming and profile.meaning.lower_is_better and value == rank
            yield Draft(all_of(naming if states_rank else [figure, *naming]), ((profile.name, row), figure.left))


def compose_row(composer: Composer) -> Node:
    row = composer.extreme_row(composer.scope())
    facts = composer.facts(row, (1, 1, 1, 1, 2))
    figures = (composer.stated(row.changed(Family.EXTREME), exactly=True),) if composer.rng.random() < 0.2 else ()
    return RankedRow(row, facts, figures).build()


def compose_value(composer: Composer) -> Node:
    return composer.stated(composer.extreme_row(composer.scope()).changed(Family.EXTREME))
