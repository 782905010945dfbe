"""That all rows, or most, pass a test: "most clubs had an attendance above 5,000"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from tablelogic.claims.base import Claim
from tablelogic.language.forms import Node, build
from tablelogic.language.operators import Family, Relation
from tablelogic.search.composer import Composer
from tablelogic.search.drafter import Draft, Drafter
from tablelogic.search.profile import MAX_CELL_CHARACTERS, Profile
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.predicates import verb_phrase

_LIMITS = [(Relation.GREATER, 0.1, 0.35), (Relation.LESS, 0.65, 0.9)]


@dataclass(frozen=True)
class Quantified(Claim):
    test: Node
    """As a filter."""
    of_all: bool

    @classmethod
    def recognise(cls, head: Node, rest: Sequence[Node]) -> Self | None:
        is_quantified = head.family in (Family.ALL, Family.MOST)
        return cls(head.changed(Family.FILTER), head.family is Family.ALL) if is_quantified else None

    def parts(self) -> list[Node]:
        return [self.test.changed(Family.ALL if self.of_all else Family.MOST)]

    def say(self, builder: PhraseBuilder) -> str:
        test = self.test
        if self.of_all and test.relation is Relation.NOT_EQ and test.value.text != "0":
            return f"{builder.some('no', test.rows, many=False)} {verb_phrase([builder.condition(test, Relation.EQ)])}"
        word = builder.choose("all", "every") if self.of_all else builder.choose_length("most", "the majority of")
        many = word != "every"
        return f"{builder.some(word, test.rows, many)} {verb_phrase([builder.condition(test)], many)}"

    def paraphrase(self, builder: PhraseBuilder) -> str | None:
        if clause := builder.measure_clause(self.test):
            return f"{clause} for {builder.some('all' if self.of_all else 'most', self.test.rows)}"
        if self.test.relation is not Relation.EQ or not builder.is_label(self.test, self.test.value):
            return None
        word = "all of the" if self.of_all else builder.choose_length("most of the", "the majority of")
        return f"{builder.label_clause(self.test)} for {word} {builder.group(self.test.rows)}"


def drafts(drafter: Drafter, profile: Profile, scope: Node) -> Iterator[Draft]:
    size, stats = len(drafter.rows(scope)), drafter.stats(profile, scope)
    if size < 3 or profile.is_layout or stats.filled < size:  # "most" must hold whatever an empty cell would have said
        return
    (value, count), tests = stats.commonest(1)[0], []
    if (
        2 * count > size
        and (profile.groups_rows or value == 0)
        and len(text := profile.spelling(value)) <= MAX_CELL_CHARACTERS
    ):
        # If the whole table has one value, saying it of a part would mislead.
        tests = [(Relation.EQ, text)] if scope == drafter.whole or profile.stats.variety > 1 else []
    elif profile.ranks_rows:
        tests = [profile.limit(*limit) for limit in drafter.rng_for("majority", profile, scope).sample(_LIMITS, 2)]
    for relation, text in tests:
        test = build(Family.FILTER, relation, rows=scope, column=profile.name, value=text)
        if 2 * (matches := len(drafter.rows(test))) > size:
            yield Draft(
                Quantified(test, matches == size).build(), (test, test.changed(value=profile.meaning.yes or text))
            )


def compose(composer: Composer) -> Node:
    rows = composer.scope()
    size = len(composer.evaluator.rows(rows))
    test = composer.filter(rows, at_least=size // 2 + 1, may_keep_all=True)
    return Quantified(test, len(composer.evaluator.rows(test)) == size).build()
