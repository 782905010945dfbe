"""How many rows there are: "three clubs had more than 20 wins"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from tablelogic.claims.base import Claim, states
from tablelogic.claims.conditions import filters
from tablelogic.english.words import cardinal, plural
from tablelogic.language.forms import Node, build, call
from tablelogic.language.operators import Family, Relation
from tablelogic.search.composer import Composer
from tablelogic.search.drafter import Draft, Drafter
from tablelogic.search.profile import Profile
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.predicates import verb_phrase
from tablelogic.wording.row_nouns import DEFAULT_NOUN

_BOUNDS = {Relation.EQ: "", Relation.ROUND_EQ: "about ", Relation.GREATER: "more than ", Relation.LESS: "fewer than "}


@dataclass(frozen=True)
class Count(Claim):
    rows: Node
    number: int
    relation: Relation = Relation.EQ

    @classmethod
    def recognise(cls, head: Node, rest: Sequence[Node]) -> Self | None:
        if states(head, Family.COUNT) and re.fullmatch("[0-9]{1,15}", head.right.text) and head.relation in _BOUNDS:
            return cls(head.left.rows, int(head.right.text), head.relation)
        return None

    def parts(self) -> list[Node]:
        return [build(Family.COMPARE, self.relation, left=call("count", self.rows), right=str(self.number))]

    def say(self, builder: PhraseBuilder) -> str:
        amount = _BOUNDS[self.relation] + builder.terms.number(cardinal(self.number))
        if builder.has_table and not self.rows.args and self.number:
            return f"the table covers {amount} {builder.nouns(self.number != 1)}"
        return how_many(builder, "no" if amount == "zero" else amount, self.rows, many=self.number != 1)


def how_many(builder: PhraseBuilder, amount: str, rows: Node, many: bool) -> str:
    """Return a clause such as "three clubs had …" or "there were 12 clubs with …"."""
    is_filter = rows.family is Family.FILTER
    if is_filter and amount != "no" and (clause := builder.measure_clause(rows)):
        return f"{clause} for {builder.some(amount, rows.rows, many)}"
    if is_filter and builder.paraphrases and builder.is_label(rows, rows.value):
        if builder.noun == DEFAULT_NOUN and builder.is_by_cell(rows) and many and amount != "no":
            return f"{builder.label_clause(rows)} {amount} times"
        if builder.has_table and builder.is_by_cell(rows) and amount != "no":
            return f"{builder.label_clause(rows)} for {amount} {builder.nouns(many)}"
    elif (
        is_filter
        and rows != builder.last_rows
        and (builder.has_table or (not amount[0].isdigit() and builder.choose("first", "first", "")))
    ):
        clause = f"{builder.some(amount, rows.rows, many)} {verb_phrase([builder.condition(rows)], many)}"
        builder.last_rows = rows
        return clause
    return f"there {'were' if many else 'was'} {builder.some(amount, rows, many)}"


def phrase(node: Node, builder: PhraseBuilder) -> str:
    if node.family is Family.DISTINCT:
        return f"the number of distinct {plural(builder.words(node.rows, node.column).noun)}{builder.among(node.rows)}"
    return f"the number of {builder.group(node.rows)}"


def drafts(drafter: Drafter, profile: Profile, scope: Node) -> Iterator[Draft]:
    for rows in () if profile.is_layout else filters(drafter, profile, scope):
        size = len(drafter.rows(rows))
        yield Draft(
            Count(rows, size).build(),
            (rows, rows.changed(value=profile.meaning.yes or rows.value), (profile.name, scope, size)),
        )


def compose(composer: Composer) -> Node:
    rows = composer.scope(at_least=1)
    if not rows.args:
        rows = composer.rng.choice([call("filter_all", rows, composer.column().name), composer.filter(rows, 1), rows])
    return composer.stated(call("count", rows))
