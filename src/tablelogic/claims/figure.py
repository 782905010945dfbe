"""A value set against a literal or another value: "the highest score was 44"."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from tablelogic.claims.base import Claim
from tablelogic.claims.proportion import named_totals
from tablelogic.english.words import is_plural
from tablelogic.language.forms import Node, build
from tablelogic.language.operators import Family, Relation
from tablelogic.wording import predicates
from tablelogic.wording.phrase_builder import PhraseBuilder


@dataclass(frozen=True)
class Figure(Claim):
    left: Node
    relation: Relation
    right: Node

    @classmethod
    def recognise(cls, head: Node, rest: Sequence[Node]) -> Self | None:
        return cls(head.left, head.relation, head.right) if head.family is Family.COMPARE else None

    def parts(self) -> list[Node]:
        return [build(Family.COMPARE, self.relation, left=self.left, right=self.right)]

    def say(self, builder: PhraseBuilder) -> str:
        is_stated = self.relation in (Relation.EQ, Relation.ROUND_EQ) and not self.right.args
        if is_stated and self.left.family is Family.SHARE and (totals := named_totals(self.left, builder)):
            share, verb = (
                builder.literal(self.left, self.right.text),
                "were" if is_plural(totals[0].split()[-1]) else "was",
            )
            return f"{builder.setting(self.left.left.rows)}{totals[0]} {verb} {share} of {totals[1]}"
        column, subject, value = builder.column(self.left), builder.value(self.left), builder.value(self.right)
        value = value if self.right.args or not self.right.text else builder.literal(self.left, value)
        verb = "were" if column.is_plural and self.left.family is not Family.DIFF else "was"
        if column.scale and not self.right.args and predicates.is_bare_number(value) and column.scale not in value:
            value += f" {column.scale}"
        # A reader of a table takes a figure to be rounded to the digits that it shows.
        relation = (
            Relation.EQ
            if builder.has_table and self.relation is Relation.ROUND_EQ and not self.right.args
            else self.relation
        )
        return f"{subject} {verb} {predicates.comparison(column, relation, value, bool(self.right.args))}"
