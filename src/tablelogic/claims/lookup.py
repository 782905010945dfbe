"""What one row holds: "Leeds had nine wins". Other claims about one row build on this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from tablelogic.claims.base import Claim, states
from tablelogic.glossary.headers import Sense
from tablelogic.language.forms import Node, call
from tablelogic.language.operators import Family, Relation
from tablelogic.search.composer import Composer
from tablelogic.search.drafter import DRAFTS_OF_A_KIND, Draft, Drafter
from tablelogic.search.profile import Profile
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.predicates import verb_phrase
from tablelogic.wording.row_nouns import DEFAULT_NOUN

_CALLED = {"name": "named", "title": "titled"}


@dataclass(frozen=True)
class Lookup(Claim):
    row: Node
    facts: tuple[Node, ...]
    """Its cells, each set against a literal."""
    figures: tuple[Node, ...] = ()
    """The extreme values that make it the row."""
    is_only: ClassVar[bool] = False

    @classmethod
    def recognise(cls, head: Node, rest: Sequence[Node]) -> Self | None:
        if (row := _subject(head)) is None:
            return None
        related = [head, *(other for other in rest if _subject(other) == row)]
        facts, figures = (tuple(one for one in related if states(one, of)) for of in (Family.HOP, Family.EXTREME))
        claim = cls(row, facts, figures)
        return claim if claim.fits(related) else None

    def fits(self, related: Sequence[Node]) -> bool:
        return bool(self.facts)

    def parts(self) -> list[Node]:
        return [*self.figures, *self.facts]

    def say(self, builder: PhraseBuilder) -> str:
        """Say everything that is claimed of the row, naming the row once."""
        names = {fact: builder.cell_as_name(fact.left, fact.right.text) for fact in self.facts}
        naming = next((fact for fact in self.facts if fact.relation is Relation.EQ and names[fact]), None)
        name = names[naming] if naming and (self.is_only or not builder.name(self.row)) else ""
        lead = self.lead(builder, name, "".join(f" ({builder.figure(figure)})" for figure in self.figures))
        told = [fact for fact in self.facts if not name or fact is not naming]
        rest = verb_phrase([builder.condition(fact.left, fact.relation, fact.right) for fact in told])
        if not rest:
            return lead if name else f"there was {lead.removeprefix('the ').replace('only', 'only one', 1)}"
        if not name:
            return f"{lead} {rest}"
        return f"{lead}, which {rest}" if lead.endswith(f" was {name}") else f"{lead}, and {rest}"

    def lead(self, builder: PhraseBuilder, name: str, figure: str) -> str:
        """Return the row as a subject or, given its name, a clause that names it."""
        return builder.one(self.row) + (f" was {name}" if name else "")

    def paraphrase(self, builder: PhraseBuilder) -> str | None:
        if len(self.facts) != 1 or self.figures or self.row == builder.last_rows:
            return None
        (fact,) = self.facts
        column, value = builder.column(fact), fact.right.text

        def row() -> str:
            return f"the only {builder.group(self.row, many=False)}" if self.is_only else builder.one(self.row)

        identifies = fact.relation is Relation.EQ and not column.is_plural and not builder.has_table
        if builder.has_table and builder.cell_as_name(fact.left, value):
            return None
        if identifies and (self.is_only or not builder.name(self.row)):
            if column.noun in _CALLED:
                return f"{row()} was {_CALLED[column.noun]} {value}"
            can_be_noun = column.is_category or column.sense in (Sense.DATE, Sense.SEQUENCE)
            if column.entity or (can_be_noun and builder.noun == DEFAULT_NOUN):
                builder.noun = column.noun.removesuffix(" number")
                name, said = f"{builder.noun} {value}" if column.sense is Sense.SEQUENCE else value, row()
                return builder.choose(f"{name} was {said}", f"{name} was {said}", f"{said} was {name}")
        if builder.is_label(fact, fact.right):
            return builder.label_clause(fact, f" {builder.choose('for', 'of')} {row()}")
        return None


def _subject(claim: Node) -> Node | None:
    """Return the one row that a claim is about, if it is about one."""
    if claim.family is Family.ONLY:
        return claim.rows
    if states(claim, Family.EXTREME) and claim.relation in (Relation.EQ, Relation.ROUND_EQ):
        return claim.left.changed(Family.EXTREME_ROW)
    return claim.left.rows if states(claim, Family.HOP) else None


def phrase(node: Node, builder: PhraseBuilder) -> str:
    column, row = builder.column(node), builder.one(node.rows)
    if row.startswith(f"the {column.noun} ") and column.noun == builder.noun_of(node.rows):
        return row  # not "the species of the species with…"
    return f"the {column.noun} {'for' if column.counted else 'of'} {row}"


def drafts(drafter: Drafter, profile: Profile) -> Iterator[Draft]:
    for row, value in enumerate(profile.column.values[:DRAFTS_OF_A_KIND]):
        named = value is not None and profile.stats.variety > 1 and drafter.by_name(row, profile)
        if named and (fact := drafter.stated(call("hop", named, profile.name))):
            yield Draft(fact, ((profile.name, row), fact.left))


def compose(composer: Composer) -> Node:
    return composer.fact(composer.filter(composer.scope(most_filters=1), at_least=1, at_most=1))
