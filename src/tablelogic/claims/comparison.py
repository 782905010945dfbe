"""Comparisons and differences: "Leeds had three more wins than York"."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from tablelogic.claims.base import Claim, all_of, states
from tablelogic.glossary.headers import Sense
from tablelogic.language.forms import WHOLE_TABLE, Node, build, call
from tablelogic.language.operators import Family, Relation
from tablelogic.search.composer import Composer, DeadEndError
from tablelogic.search.drafter import DRAFTS_OF_A_KIND, Draft, Drafter
from tablelogic.search.profile import Profile
from tablelogic.tables.numbers import read_number
from tablelogic.wording import predicates
from tablelogic.wording.degrees import comparative
from tablelogic.wording.phrase_builder import PhraseBuilder


@dataclass(frozen=True)
class Contrast(Claim):
    """Two rows compared on one column."""

    claim: Node
    """Their comparison, or their difference set against a literal."""
    cells: tuple[Node | None, Node | None] = (None, None)
    """Each side set against its cell, where the form gives that."""

    @classmethod
    def recognise(cls, head: Node, rest: Sequence[Node]) -> Self | None:
        if head.family is not Family.COMPARE:
            return None
        pair, relation, _ = as_comparison(head)
        is_parallel = pair.left.family is pair.right.family is Family.HOP and pair.left.column == pair.right.column
        is_parallel = is_parallel and _derivation(pair.left.rows) == _derivation(pair.right.rows)
        if not is_parallel or relation is Relation.ROUND_EQ or (pair is not head and not relation.direction):
            return None
        facts = [
            one
            for one in rest
            if states(one, Family.HOP) and one.relation in (Relation.EQ, Relation.ROUND_EQ) and one.right.text
        ]
        mine = next((fact for fact in facts if fact.left == pair.left), None)
        return cls(head, (mine, next((fact for fact in facts if fact.left == pair.right and fact != mine), None)))

    def parts(self) -> list[Node]:
        return [self.claim, *filter(None, self.cells)]

    def say(self, builder: PhraseBuilder) -> str:
        (pair, relation, gap), column = as_comparison(self.claim), builder.column(self.claim)
        first, second = (builder.name(side.rows, contrasted=True) or builder.one(side.rows) for side in pair.args)
        mine, theirs = (f" ({builder.figure(cell)})" if cell else "" for cell in self.cells)
        gap = gap and builder.literal(pair, gap)
        if relation is Relation.EQ:
            verb = "were" if column.entity == builder.noun else "had"
            return f"{first} and {second} {verb} the same {column.noun}{mine}{theirs if theirs != mine else ''}"
        if relation is Relation.NOT_EQ:
            return f"{first} had {predicates.indefinite(column, 'different')}{mine} from {second}{theirs}"
        word = comparative(column, relation.direction)
        roughly = "about " if self.claim.relation is Relation.ROUND_EQ else ""
        if column.counted and (not gap or predicates.is_bare_number(gap)):
            amount = predicates.counted(column, gap, word) if gap else f"{word} {column.counted}"
            return f"{first} had {roughly}{amount}{mine} than {second}{theirs}"
        word = comparative(column, relation.direction, of_noun=True)
        if column.sense is Sense.DATE and "year" in column.words and (years := read_number(gap)) and not years.unit:
            gap += " year" if years.amount == 1 else " years"
        if column.sense is Sense.DATE and column.participle:
            return f"{first} was {column.participle} {roughly}{f'{gap} {word}'.strip()}{mine} than {second}{theirs}"
        by = f", by {roughly}{gap}" if gap else ""
        return f"{first} had {predicates.indefinite(column, word)}{mine} than {second}{theirs}{by}"

    def paraphrase(self, builder: PhraseBuilder) -> str | None:
        if not self.claim.direction or any(self.cells) or not builder.is_last_clause or builder.has_table:
            return None
        first, second = self.claim.left.rows, self.claim.right.rows
        if not (builder.is_by_cell(first) and builder.is_by_cell(second) and first.column == second.column):
            return None
        column, label = builder.column(self.claim), builder.column(first)
        mine, theirs, word = first.value.text, second.value.text, comparative(column, self.claim.direction, True)
        if label.names_rows:
            return f"the {label.noun} {mine} had {predicates.indefinite(column, word)} than {theirs}"
        if column.sense is Sense.DATE:
            return None
        lead = f"the {column.noun} {'were' if column.is_plural else 'was'} {word}"
        if label.sense is Sense.SEQUENCE and len(label.words) == 1:
            return f"{lead} in {label.words[0]} {mine} than in {label.words[0]} {theirs}"
        return f"{lead} when {builder.label_clause(first)} than when it was {theirs}"


def _derivation(rows: Node) -> list[tuple[str, str]]:
    """Return the groupings and periods behind these rows, since a total and an average are not one column."""
    if not rows.args:
        return []
    own = [(rows.text, rows.column)] if rows.family in (Family.GROUP, Family.PERIOD) else []
    return own + _derivation(rows.rows)


def as_comparison(claim: Node) -> tuple[Node, Relation, str]:
    """Return the node with the two sides, their relation, and their gap. A difference of -3 is "three less"."""
    if not states(claim, Family.DIFF) or claim.relation not in (Relation.EQ, Relation.ROUND_EQ):
        return claim, claim.relation, ""
    if not re.search("[1-9]", gap := claim.right.text.lstrip("-−+ ")):
        return claim.left, Relation.EQ, ""
    return claim.left, Relation.LESS if claim.right.text.startswith(("-", "−")) else Relation.GREATER, gap


def phrase(node: Node, builder: PhraseBuilder) -> str:
    left, right = builder.value(node.left), builder.value(node.right)
    return f"{left} minus {f'({right})' if node.right.family is Family.DIFF else right}"


def drafts(drafter: Drafter, profile: Profile, scope: Node) -> Iterator[Draft]:
    if not profile.is_amount or scope != drafter.whole:
        return
    values, rng = profile.column.values, drafter.rng_for("compare", profile)
    drawn = rng.sample(drafter.rows(scope), min(len(drafter.rows(scope)), DRAFTS_OF_A_KIND))
    for rows in itertools.pairwise(row for row in drawn if values[row] is not None):
        named = filter(None, (drafter.by_name(row, profile) for row in rows))
        facts = list(filter(None, (drafter.stated(call("hop", row, profile.name)) for row in named)))
        if len(facts) == 2 and facts[0].right != facts[1].right:
            mine, theirs = facts if values[rows[0]] > values[rows[1]] else facts[::-1]
            gap = (
                profile.meaning.counted and rng.random() < 0.4 and drafter.stated(call("diff", mine.left, theirs.left))
            )
            claim = Contrast(gap) if gap else Contrast(call("greater", mine.left, theirs.left), (mine, theirs))
            yield Draft(claim.build(), ((profile.name, frozenset(rows)),))


def compose_rows(composer: Composer) -> Node:
    rng = composer.rng
    column = composer.column("ranks_rows" if rng.random() < 0.85 else "stats")
    scope, label = composer.scope(most_filters=rng.random() < 0.15), composer.column()
    rows = (composer.named(label, scope) if rng.random() < 0.85 else composer.extreme_row(scope) for _ in range(2))
    sides = [call("hop", row, column.name) for row in rows]
    if column.is_amount and rng.random() < 0.25 and sides[0] != sides[1]:
        return composer.stated(call("diff", *sides), exactly=True)
    claim = _compared(composer, sides[0], sides[1], ordered=column.ranks_rows)
    (stated,) = rng.choices([[], sides, sides[:1], sides[1:]], [12, 6, 1, 1])
    return all_of([claim, *(composer.stated(side, exactly=True) for side in stated)])


def compose_groups(composer: Composer) -> Node:
    label, operator = composer.column("groups_rows"), composer.rng.choice(("count", "avg", "sum", "max", "min"))
    column = [] if operator == "count" else [composer.column("is_amount").name]
    left, right = (call(operator, composer.named(label, WHOLE_TABLE), *column) for _ in range(2))
    return _compared(composer, left, right, ordered=True)


def _compared(composer: Composer, left: Node, right: Node, ordered: bool) -> Node:
    relations = (Relation.GREATER, Relation.LESS, Relation.EQ) if ordered else (Relation.EQ, Relation.NOT_EQ)
    claims = [build(Family.COMPARE, relation, left=left, right=right) for relation in relations]
    if left != right and (holding := list(filter(composer.evaluator.evaluate, claims))):
        return holding[0]
    raise DeadEndError
