"""Walks the form and finds the words that say each node."""

import re
from itertools import combinations

from tablelogic.checking import lexicon
from tablelogic.checking.attachment import is_about
from tablelogic.checking.bounds import bound_on
from tablelogic.checking.findings import Positions
from tablelogic.checking.lexicon import Degree
from tablelogic.checking.literals import NO_COLUMN, LiteralChecker, words_for
from tablelogic.checking.reading import Cue, Reading
from tablelogic.checking.verdict import Fault, Problem
from tablelogic.glossary.headers import Sense, column_words
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Relation, family_of, literal_last, operator_of
from tablelogic.language.type_check import rank_of

_SAME = frozenset({"same", "equal", "equally", "identical", "both", "tied", "shared", "share", "many", "much"})
_DIFFERENT = frozenset({"different", "differ", "differed", "differs", "unequal"})


def _column_of(node: Node) -> str | None:
    """The column that a value comes from."""
    if family_of(node) is Family.DIFF:
        return _column_of(node.args[0])
    return node.args[1].text if len(node.args) > 1 else None


class Checker(LiteralChecker):
    def __init__(self, root: Node, reading: Reading) -> None:
        super().__init__(root, reading)
        self._said_at: dict[Node, Positions] = {}

    def run(self) -> list[Problem]:
        self._visit(self._root)
        self._check_pairing()
        return self.problems

    def _check_pairing(self) -> None:
        """Rows and their values in one column must come in the same order: "Leeds had 9 and York 4"."""
        facts = [
            (node, row := self._said_at.get(hop, frozenset()), said - row)
            for node, said in self._said_at.items()
            if family_of(node) is Family.COMPARE
            and family_of(hop := node.args[0]) is Family.HOP
            and not node.args[1].args
        ]
        for (node, row, value), (other, other_row, other_value) in combinations(facts, 2):
            parts = (row - other_row, other_row - row, value - other_value, other_value - value)
            if node.args[0].args[1] == other.args[0].args[1] and all(parts):
                first_row, second_row, first_value, second_value = map(min, parts)
                if (first_row < second_row) != (first_value < second_value):
                    self._report(Fault.SIDES, node, "two rows' values are exchanged")

    def _visit(self, node: Node) -> Positions:
        """The tokens that say this node. A repeated subtree needs saying once."""
        if node.args and node not in self._said_at:
            self._said_at[node] = self._check(node)
        return self._said_at.get(node, frozenset())

    def _check(self, node: Node) -> Positions:
        family = family_of(node)
        if family is Family.COMPARE:
            return self._comparison(node)
        if family is Family.DIFF:
            return self._difference(node)
        said = self._visit(node.args[0])
        match family:
            case Family.AND:
                said |= self._visit(node.args[1])
            case Family.FILTER:
                said |= self._condition(node)
            case Family.ALL | Family.MOST:
                said |= self._keyword(node, family) | self._condition(node)
            case Family.ONLY | Family.SUM | Family.AVG:
                said |= self._keyword(node, family)
            case Family.EXTREME | Family.EXTREME_ROW:
                said |= self._extreme(node)
        return said

    def _keyword(self, node: Node, family: Family) -> Positions:
        reading = self._reading
        found = reading.free(lexicon.FAMILY_WORDS[family])
        if family is Family.MOST:
            found = [at for at in found if reading.text(at) != "most" or reading.text(at - 1) not in ("the", "at")]
            found += [
                at - 2
                for at in reading.free({"half"})
                if (reading.text(at - 2), reading.text(at - 1)) == ("more", "than")
            ]
            found += [at - 1 for at in reading.free({"half"}) if reading.text(at - 1) == "over"]
        elif family is Family.ALL:
            found = [
                at
                for at in found
                if not {reading.text(at - 1), reading.text(at - 2)} & {"most", "majority", "almost", "nearly"}
            ]
        elif family is Family.ONLY:  # "only three", "more than one"
            found = [at for at in found if self._is_only_one(at)]
        elif family is Family.SUM and (averages := reading.free(lexicon.FAMILY_WORDS[Family.AVG])):
            found = [at for at in found if at - 1 not in averages]
        if not found:
            return self._report(Fault.OPERATOR, node, f"nothing says {family.value!r}")
        if family in (Family.SUM, Family.AVG):
            column = node.args[1].text
            found = [at for at in found if is_about(reading, Cue(at, Degree(0, "")), column)]
            if not found:
                return self._report(Fault.COLUMN, node, f"the {family.value} is not said of {column!r}")
        # The "no" of "no club had" is left for the condition, which it negates.
        return self._use(found if family is Family.ONLY else [at for at in found[:1] if at not in reading.negations()])

    def _is_only_one(self, at: int) -> bool:
        reading = self._reading
        if reading.tokens[at].number is not None:
            return at not in reading.in_value and not bound_on(reading, (at,), NO_COLUMN)
        after = reading.tokens[at + 1] if at + 1 < len(reading.tokens) else None
        return (
            after is None
            or after.number in (None, 1)
            or at + 1 in reading.in_value | reading.in_caption
            or after.number > 1000
        )

    def _extreme(self, node: Node) -> Positions:
        reading, column = self._reading, node.args[1].text
        cues = list(reading.superlatives())
        if not cues:
            return self._report(Fault.OPERATOR, node, "the sentence has no superlative")
        words = column_words(column)
        cues = [cue for cue in cues if is_about(reading, cue, column)]
        if not cues:
            return self._report(Fault.COLUMN, node, f"no superlative is said of {column!r}")
        cues = [cue for cue in cues if lexicon.direction_on(cue.degree, words) == operator_of(node).direction]
        if not cues:
            return self._report(Fault.DIRECTION, node, "the superlative points the other way")
        cues = [cue for cue in cues if cue.rank == rank_of(node)]
        if not cues:
            return self._report(Fault.VALUE, node, f"the superlative's ordinal is not {rank_of(node)}")
        return self._use(min(cues, key=lambda cue: (cue.at in reading.used, cue.at in reading.in_caption)).words)

    def _condition(self, node: Node) -> Positions:
        """A filter's or quantifier's test of a column."""
        relation, column, value = operator_of(node).relation or Relation.EQ, node.args[1].text, node.args[2]
        if not value.args:
            return self._literal(node, relation, value.text, column)
        said = self._visit(value)
        return said | (self._relation_before(node, relation, min(said), column) if said else frozenset())

    def _comparison(self, node: Node) -> Positions:
        claim = literal_last(node)
        left, right = claim.args
        relation = operator_of(claim).relation or Relation.EQ
        if right.args:
            return self._two_sides(node, left, right, relation)
        if not left.args:
            return self._literal(node, Relation.EQ, left.text, None) | self._literal(node, relation, right.text, None)
        if family_of(left) is Family.DIFF and relation in (Relation.EQ, Relation.ROUND_EQ) and not self._subtracts():
            gap = right.text.lstrip("-−+ ")
            sign = Relation.LESS if right.text.startswith(("-", "−")) else Relation.GREATER
            said = self._two_sides(node, left.args[0], left.args[1], sign if re.search("[1-9]", gap) else Relation.EQ)
            self._reading.mentions.setdefault(gap, self._reading.find(gap))
            return said | (
                self._literal(node, relation, gap, _column_of(left), is_gap=True) if re.search("[1-9]", gap) else said
            )
        return self._visit(left) | self._literal(node, relation, right.text, _column_of(left))

    def _subtracts(self) -> bool:
        """Whether a difference is said as such, with its sign, and not as "three more than"."""
        reading = self._reading
        compares_rows = any(not reading.text(at + 1)[:1].isdigit() for at in reading.free({"than"}))
        names_it = reading.free({"between"}) and reading.free({"difference", "gap"})
        return bool(reading.free({"minus"}) or (names_it and not compares_rows))

    def _is_unsaid(self, column: str) -> bool:
        """A date goes without saying."""
        return not self._reading.columns[column] and column_words(column).sense is not Sense.DATE

    def _sides(self, left: Node, right: Node) -> tuple[Positions, int | None, int | None]:
        """The tokens of both sides, and where each begins to differ from the other."""
        first, second = self._visit(left), self._visit(right)
        return first | second, min(first - second, default=None), min(second - first, default=None)

    def _two_sides(self, node: Node, left: Node, right: Node, relation: Relation) -> Positions:
        reading = self._reading
        said, left_at, right_at = self._sides(left, right)
        column = _column_of(left)
        if left == right and relation.direction and all(len(spans) < 2 for spans in reading.mentions.values()):
            return self._report(Fault.VALUE, node, "both sides are the same, and the sentence says them once")
        if not relation.direction:
            negation = next(
                (at for at in reading.negations() if at not in reading.used and reading.text(at) not in _DIFFERENT),
                None,
            )
            same, different = reading.free(_SAME), reading.free(_DIFFERENT)
            if not same and not different:
                return self._report(Fault.OPERATOR, node, "nothing says whether the two sides are the same")
            if (bool(different) != (negation is not None)) != (relation is Relation.NOT_EQ):
                return self._report(
                    Fault.NEGATION, node, "the sentence and the form disagree on whether the sides are the same"
                )
            if column is not None and self._is_unsaid(column):
                return self._report(Fault.COLUMN, node, f"the comparison is not said of {column!r}")
            return said | self._use((*(different or same)[:1], *([] if negation is None else [negation])))

        cues = [
            cue for cue in reading.comparatives() if cue.at not in reading.used and self._standard_of(cue) is not None
        ]
        if not cues:
            return self._report(Fault.OPERATOR, node, "the sentence has no comparison")
        if column is not None and family_of(left) is Family.HOP:
            cues = [cue for cue in cues if is_about(reading, cue, column)]
            if not cues:
                return self._report(Fault.COLUMN, node, f"no comparison is said of {column!r}")

        def order(cue: Cue) -> int:
            """1 if the left side is the subject, -1 if it is what follows "than"."""
            if left_at is None or right_at is None:
                known, standard = left_at if right_at is None else right_at, self._standard_of(cue)
                return 1 if known is None or standard is None or (known < standard) == (right_at is None) else -1
            # In "compared with York, Leeds had more", the standard comes first.
            is_fronted = (self._standard_of(cue) or 0) < min(left_at, right_at) and max(left_at, right_at) < cue.at
            return 1 if (left_at < right_at) != is_fronted else -1

        def is_between(cue: Cue) -> bool:
            return (
                left_at is not None
                and right_at is not None
                and min(left_at, right_at) < cue.at < max(left_at, right_at)
            )

        cue = min(cues, key=lambda cue: (cue.at in reading.in_caption | reading.in_column_name, not is_between(cue)))
        said |= self._use(cue.words)
        if lexicon.direction_on(cue.degree, words_for(column)) * order(cue) == relation.direction:
            return said
        if order(cue) < 0:
            return self._report(Fault.SIDES, node, "the two sides are exchanged")
        return self._report(Fault.DIRECTION, node, "the comparison points the other way")

    def _standard_of(self, cue: Cue) -> int | None:
        """Where a comparative turns to what it compares with."""
        reading = self._reading
        if reading.text(cue.at) in lexicon.DIRECT_COMPARATIVES:
            return cue.at
        marks = reading.free({"than", "then", "compared", "comparison", "versus", "vs"})
        return next((at for at in marks if at > cue.at), next(iter(marks), None))

    def _difference(self, node: Node) -> Positions:
        said, left_at, right_at = self._sides(*node.args)
        words = self._reading.free({"minus", "difference", "gap"})
        if not words:
            return self._report(Fault.OPERATOR, node, "nothing says a difference")
        if left_at is not None and right_at is not None and left_at > right_at:
            return self._report(Fault.SIDES, node, "the two sides are exchanged")
        if (column := _column_of(node)) is not None and self._is_unsaid(column):
            return self._report(Fault.COLUMN, node, f"the difference is not said of {column!r}")
        for side in node.args:
            if not side.args:
                said |= self._literal(node, Relation.EQ, side.text, None, is_gap=True)
        return said | self._use(words)

    def _relation_before(self, node: Node, relation: Relation, position: int, column: str) -> Positions:
        """For a test against a computed value, the last relation that is said before that value."""
        reading = self._reading
        if relation is Relation.EQ:
            return frozenset()
        if relation is Relation.NOT_EQ:
            return self._negation_for(node, position)
        cues = [cue for cue in reading.comparatives() if cue.at < position and cue.at not in reading.used]
        if not cues or lexicon.direction_on(cues[-1].degree, column_words(column)) != relation.direction:
            return self._report(Fault.DIRECTION, node, "the comparison is missing or points the other way")
        return self._use(cues[-1].words)
