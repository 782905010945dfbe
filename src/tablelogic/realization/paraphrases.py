"""Wordings that people prefer to the plain ones, for training data. They name each column, and need no table."""

from tablelogic.glossary.headers import Sense
from tablelogic.glossary.row_names import DEFAULT_NOUN
from tablelogic.language.forms import Node
from tablelogic.language.operators import OPERATORS, Family, Relation, family_of
from tablelogic.realization import predicates
from tablelogic.realization.clauses import ClauseWriter
from tablelogic.realization.phrases import is_equality

_CALLED = {"name": "named", "title": "titled"}


class Paraphraser(ClauseWriter):
    """Says "where the result was won" and "1997 was the year with…", not "with won as the result" and "the entry"."""

    def group(self, rows: Node, many: bool = True) -> str:
        base, filters = self._peeled(rows, Family.FILTER)
        labels = [node for node in filters if self._is_label(node, node.args[2])]
        if not labels or family_of(base) is Family.EXTREME_ROW:
            return super().group(rows, many)
        for node in filters:
            base = base if node in labels else Node(node.text, (base, *node.args[1:]))
        phrase = super().group(base, many)
        self._last_rows = rows
        return f"{phrase} where {' and '.join(self._label_clause(node, node, node.args[2]) for node in labels)}"

    def _about(self, rows: Node, claims: list[Node]) -> str:
        facts = [claim for claim in claims if family_of(claim.args[0]) is Family.HOP and len(claim.args) == 2]
        is_only = any(family_of(claim) is Family.ONLY for claim in claims)
        if len(facts) != 1 or len(claims) != 1 + is_only or rows == self._last_rows:
            return super()._about(rows, claims)
        (fact,) = facts
        hop, value = fact.args
        column = self.column(hop)
        identifies = is_equality(fact) and not column.is_plural and (is_only or not self.name(rows))
        if identifies and column.noun in _CALLED:
            return f"{self._row(rows, is_only)} was {_CALLED[column.noun]} {value.text}"
        can_be_noun = column.is_category or column.sense in (Sense.DATE, Sense.SEQUENCE)
        if identifies and (column.entity or (can_be_noun and self.noun == DEFAULT_NOUN)):
            self.noun = noun = column.noun.removesuffix(" number")
            name = f"{noun} {value.text}" if column.sense is Sense.SEQUENCE else value.text
            row = self._row(rows, is_only)
            return self.choose(f"{name} was {row}", f"{name} was {row}", f"{row} was {name}")
        if not self._is_label(hop, value) or OPERATORS[fact.text].relation not in (Relation.EQ, Relation.NOT_EQ):
            return super()._about(rows, claims)
        return self._label_clause(hop, fact, value, f" {self.choose('for', 'of')} {self._row(rows, is_only)}")

    def _row(self, rows: Node, is_only: bool) -> str:
        return f"the only {self.group(rows, many=False)}" if is_only else self.one(rows)

    def _how_many(self, amount: str, rows: Node, many: bool) -> str:
        if family_of(rows) is not Family.FILTER or not self._is_label(rows, rows.args[2]):
            return super()._how_many(amount, rows, many)
        if self.noun == DEFAULT_NOUN and not rows.args[0].args and is_equality(rows) and many and amount != "no":
            return f"{self._label_clause(rows, rows, rows.args[2])} {amount} times"
        return f"there {'were' if many else 'was'} {amount} {self.group(rows, many)}"

    def _quantified(self, claim: Node) -> str:
        operator = OPERATORS[claim.text]
        if operator.relation is not Relation.EQ or not self._is_label(claim, claim.args[2]):
            return super()._quantified(claim)
        word = "all of the" if operator.family is Family.ALL else self.choose("most of the", "the majority of")
        return f"{self._label_clause(claim, claim, claim.args[2])} for {word} {self.group(claim.args[0])}"

    def _contrast(self, left: Node, right: Node, relation: Relation, gap: str = "", about: bool = False) -> str:
        first, second = left.args[0], right.args[0]
        are_named = all(family_of(rows) is Family.FILTER and is_equality(rows) for rows in (first, second))
        is_plain = are_named and first.args[:2] == second.args[:2] and not first.args[0].args and not self._unsaid
        if gap or not relation.direction or not is_plain or first.args[2].args or second.args[2].args:
            return super()._contrast(left, right, relation, gap, about)
        column, label = self.column(left), self.column(first)
        mine, theirs = first.args[2].text, second.args[2].text
        word = predicates.comparative(column, relation.direction, of_noun=True)
        if label.names_rows:
            return f"the {label.noun} {mine} had {predicates.indefinite(column, word)} than {theirs}"
        if column.sense is Sense.DATE:
            return super()._contrast(left, right, relation)
        lead = f"the {column.noun} {'were' if column.is_plural else 'was'} {word}"
        if label.sense is Sense.SEQUENCE and len(label.words) == 1:
            return f"{lead} in {label.words[0]} {mine} than in {label.words[0]} {theirs}"
        return f"{lead} when {self._label_clause(first, first, first.args[2])} than when it was {theirs}"

    def _is_label(self, node: Node, value: Node) -> bool:
        """Whether the plain wording would be "had won as the result", or would leave the column unnamed."""
        relation = OPERATORS[node.text].relation or Relation.EQ
        if value.args or not value.text or relation not in (Relation.EQ, Relation.NOT_EQ):
            return False
        column = self.column(node)
        plain = predicates.condition(column, Relation.EQ, value.text, True, self.choose).complement
        is_unnamed = not column.counted and len(column.words) == 1 and column.words[0] not in plain
        return is_unnamed or plain.startswith(f"{value.text} as the ")

    def _label_clause(self, node: Node, test: Node, value: Node, owner: str = "") -> str:
        """That the column of `node` is or, if `test` denies it, is not the value."""
        column, denial = self.column(node), "" if is_equality(test) else " not"
        verb = "were" if column.is_plural or column.counted else "was"
        return f"the {column.counted or column.noun}{owner} {verb}{denial} {value.text}"
