"""Is a literal said, with its relation and of its column?"""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection

from tablelogic.claims.tools.verdict import Fault, Problem
from tablelogic.english.degrees import COMPARATIVES
from tablelogic.english.tagging import lexicon
from tablelogic.english.tagging.bounds import Bound, bound_on
from tablelogic.english.tagging.mentions import Span
from tablelogic.english.tagging.reading import Reading
from tablelogic.english.tagging.tokens import tokenize
from tablelogic.english.words import is_plural
from tablelogic.glossary.headers import Sense, column_words
from tablelogic.language.forms import Node, compares_values, literal_last
from tablelogic.language.operators import Family, Relation
from tablelogic.tables.dates import MONTH_NAMES, YEAR
from tablelogic.tables.numbers import read_number

_NEAR = 3
_CLAUSE_BREAKS = (",", "and", "with", "had", "among", "whose", "when", "where", "which", "that")

Positions = frozenset[int]


class Inspector(ABC):
    """Reads one sentence against one form, and collects the problems."""

    def __init__(self, root: Node, reading: Reading) -> None:
        self.root, self.reading = root, reading
        self.problems: list[Problem] = []
        self._claimed: dict[Span, str | None] = {}

    @abstractmethod
    def visit(self, node: Node) -> Positions:
        """The tokens that say this node."""

    def report(self, kind: Fault, node: Node, message: str) -> Positions:
        """Returns the tokens that say the node: none."""
        path = next(path for path, other in self.root.walk() if other == node)
        self.problems.append(Problem(kind, message, node, path))
        return frozenset()

    def report_unsaid(self, node: Node) -> Positions:
        return self.report(Fault.OPERATOR, node, f"nothing says '{node.family}'")

    def keyword(self, node: Node, words: Collection[str]) -> Positions:
        found = self.reading.free(words)
        return self.use(found[:1]) if found else self.report_unsaid(node)

    def use(self, positions: Collection[int]) -> Positions:
        """Marks tokens as accounted for by the form."""
        self.reading.used.update(positions)
        return frozenset(positions)

    def sides(self, pair: Node) -> tuple[Positions, int | None, int | None]:
        """The tokens of both sides, and where each begins to differ from the other."""
        first, second = self.visit(pair.left), self.visit(pair.right)
        return first | second, min(first - second, default=None), min(second - first, default=None)

    def literal(
        self, node: Node, relation: Relation, value: str, column: str | None = None, is_gap: bool = False
    ) -> Positions:
        """Finds the mention of a literal that has the fewest faults, and reports those."""
        reading = self.reading
        spans = reading.find(value, approximate=True) if relation is Relation.ROUND_EQ else reading.mentions[value]
        number = read_number(value)
        if number and number.amount == 0 and relation is Relation.EQ:
            spans = spans + [(at,) for at in reading.negations() if at not in reading.used]
        if number and column is None and relation is Relation.EQ:
            spans = spans + [
                (at,) for at in reading.free({1: {"single"}, 2: {"both", "pair"}}.get(int(number.amount), ()))
            ]
        # One mention cannot be both the count and a column's value, or the value of two columns.
        spans = [span for span in spans if is_gap or self._claimed.get(span, column) == column]
        spans = [span for span in spans if not self._is_scaled_up(span[-1], value)]
        if not spans:
            if not any(character.isalnum() for character in value):
                return self.negation_for(node, len(reading.tokens)) if relation is Relation.NOT_EQ else frozenset()
            is_filter = node.family is Family.FILTER
            return self.report(Fault.FILTER if is_filter else Fault.VALUE, node, f"the sentence lacks {value!r}")

        def faults(span: Span) -> list[tuple[Fault, str]]:
            return [] if is_gap else self._faults_of(span, node, relation, value, column)[0]

        # Of mentions that echo the caption, the first is usually the caption itself.
        spans.sort(key=lambda span: -span[0] + len(reading.tokens) if reading.in_caption.intersection(span) else 0)
        span = min(spans, key=lambda span: (len(faults(span)), span in self._claimed))
        self._claimed.setdefault(span, column)
        if is_gap:
            return self.use(span)
        found, words = self._faults_of(span, node, relation, value, column)
        for kind, message in found:
            self.report(kind, node, message)
        self.use(words)
        return self.use(span)

    def _is_scaled_up(self, at: int, value: str) -> bool:
        """ "5 billion" and "5 times more" do not say 5, unless the column counts in billions."""
        reading, number = self.reading, read_number(value)
        token = reading.tokens[at]
        if number is None or token.number != abs(number.amount):
            return False
        is_ratio = reading.text(at + 1) == "times" and reading.text(at + 2) in ("more", "as", "higher", "greater")
        return is_ratio or (
            token.scaled is not None and not number.unit and reading.tokens[at + 1].key not in reading.column_keys
        )

    def _faults_of(
        self, span: Span, node: Node, relation: Relation, value: str, column: str | None
    ) -> tuple[list[tuple[Fault, str]], Span]:
        """What is wrong with the words around a mention, and which words say the relation."""
        reading = self.reading
        is_amount = (number := read_number(value)) is not None and number.unit in ("", "th")
        bound = (
            bound_on(reading, span, column_words(column))
            if relation.direction or any(map(str.isdigit, value))
            else None
        )
        if bound and not relation.direction and (word := reading.text(bound.words[-1])) and word in value.lower():
            bound = None  # the "<" of the cell "<5", or the "+" of "65+"
        negation = self._negation_before(span[0], crossing_values=node.family is Family.ALL)
        if bound and bound.words[0] == negation:
            negation = None
        faults: list[tuple[Fault, str]] = []
        words: Span = bound.words if bound else ()
        if relation.direction:
            bound = bound or self._range_end(span, relation)
            if bound and negation is not None and bound.direction != relation.direction:
                bound, words = Bound(-bound.direction, not bound.inclusive, ()), (*words, negation)
            faults += self._bound_faults(bound, relation, value)
        elif bound and not (
            relation is Relation.ROUND_EQ and reading.text(bound.words[0] - 1) in lexicon.APPROXIMATIONS
        ):
            if self._is_real_bound(bound):
                faults.append((Fault.DIRECTION, f"{value!r} is said as a limit, not as the value"))
            else:
                words = ()
        if relation is Relation.NOT_EQ:
            if negation is None:
                faults.append((Fault.NEGATION, f"the negation of {value!r} is lost"))
            else:
                words = (*words, negation)
        if (
            column is not None
            and (is_amount or relation.direction)
            and not self._is_of_column(span, node, value, column, bound)
        ) or (column is not None and self._is_out_of_place(span, value, column)):
            faults.append((Fault.COLUMN, f"{value!r} is not said of {column!r}"))
        return faults, words

    def _is_out_of_place(self, span: Span, value: str, column: str) -> bool:
        """A name in a column of dates, or a date in a column of weeks, must be said right beside that column."""
        sense = column_words(column).sense
        is_date = any(token.key in MONTH_NAMES for token in tokenize(value))
        is_name = not is_date and not any(map(str.isdigit, value))
        misfits = (is_name and sense is Sense.DATE) or (
            is_date and any(map(str.isdigit, value)) and sense in (Sense.SEQUENCE, Sense.COUNT)
        )
        return misfits and not any(
            span[0] - 2 <= at <= span[-1] + 5 and (at < span[0] or self.reading.text(span[-1] + 1) == "as")
            for at in self.reading.columns[column]
        )

    def _is_real_bound(self, bound: Bound) -> bool:
        """ "Over 3 seasons" and "the first 5" may just be turns of phrase, and "later than 1995" compares two rows."""
        is_idiom = self.reading.text(bound.words[-1]) in ("first", "top", "following", "of", "within", "through")
        return not is_idiom and not any(map(compares_values, self.root.calls()))

    def _range_end(self, span: Span, relation: Relation) -> Bound | None:
        """ "Between 5 and 9" and "from 5 to 9" limit both numbers."""
        text = self.reading.text
        inclusive = relation in (Relation.GREATER_EQ, Relation.LESS_EQ)
        if text(span[0] - 1) in ("between", "from") and text(span[-1] + 1) in ("and", "to", "-"):
            return Bound(1, inclusive, ())
        if text(span[0] - 1) in ("and", "to", "-") and {"between", "from"} & {
            text(span[0] - back) for back in range(3, 7)
        }:
            return Bound(-1, inclusive, ())
        return None

    def _bound_faults(self, bound: Bound | None, relation: Relation, value: str) -> list[tuple[Fault, str]]:
        if bound is None:
            return [(Fault.DIRECTION, f"{value!r} is not said as a limit")]
        if bound.direction != relation.direction:
            return [(Fault.DIRECTION, f"the comparison with {value!r} points the other way")]
        if bound.inclusive != (relation in (Relation.GREATER_EQ, Relation.LESS_EQ)):
            return [(Fault.DIRECTION, f"the sentence {'includes' if bound.inclusive else 'excludes'} {value!r} itself")]
        return []

    def _negation_before(self, position: int, crossing_values: bool = False) -> int | None:
        """The negation that governs a position: the nearest before it, with no other value between."""
        reading = self.reading
        negation = max((at for at in reading.negations() if at < position and at not in reading.used), default=None)
        if negation is None or crossing_values:
            return negation
        between = set(range(negation + 1, position))
        return None if between & (reading.in_value - reading.in_caption) else negation

    def negation_for(self, node: Node, position: int) -> Positions:
        negation = self._negation_before(position, crossing_values=True)
        return self.report(Fault.NEGATION, node, "the negation is lost") if negation is None else self.use((negation,))

    def _is_of_column(self, span: Span, node: Node, value: str, column: str, bound: Bound | None) -> bool:
        """A number says little alone, so its column must be named, and no other column of numbers be nearer."""
        reading, words = self.reading, column_words(column)
        if node.family is Family.COMPARE and literal_last(node).left.family is not Family.HOP:
            return True  # the superlative or aggregate has named it
        if node.family is Family.COMPARE and reading.text(span[0] - 1) == "(":
            return True
        own = reading.columns[column]
        degrees = [COMPARATIVES.get(reading.text(at)) for at in (bound.words if bound else ())]
        is_evident = (
            (words.sense is Sense.DATE and read_number(value) is None)
            or (bool(YEAR.fullmatch(value)) and (words.sense is Sense.DATE or not (bound or words.counted)))
            or (words.sense in (Sense.RANK, Sense.SEQUENCE) and reading.tokens[span[0]].is_ordinal)
            or any(
                degree and words.is_implied_by(degree.scale) and (degree.scale != "time" or words.sense is Sense.DATE)
                for degree in degrees
            )
            or ("%" in value and words.is_rate)
        )
        if not own or (
            bound
            and words.is_category
            and not any(0 < span[0] - at < 5 and reading.text(at - 1) in ("a", "an") for at in own)
        ):
            return is_evident
        names = {other.column for other in self.root.calls() if _takes_numbers(other)} - {column}
        rivals = {at for name in names for at in reading.columns[name]} - own
        if is_evident:
            return True
        after = span[-1] + 1
        if (
            bound
            and is_plural(reading.text(after))
            and reading.text(after) != "times"
            and after not in own | reading.in_caption
        ):
            # "More than 30 points" is not about laps, unless it follows "laps of" or "laps was".
            named = [at for at in own if reading.tokens[at].key in reading.column_keys]
            return any(0 < start - at <= 2 for at in named for start in bound.words[:1]) or after + 1 in own

        own_keys = {token.key for token in tokenize(column)}

        def distance(at: int) -> float:
            start, end = (at, min((span[0], *(bound.words[:1] if bound else ())))) if at < span[0] else (span[-1], at)
            breaks = sum(
                reading.text(between) in _CLAUSE_BREAKS or between in reading.in_value
                for between in range(start + 1, end)
            )
            unit = sum(reading.tokens[between].key in own_keys for between in range(start + 1, end))
            return max(end - start - unit, 1) + 4 * breaks - 0.5 * (at > span[0])

        return min(map(distance, own)) <= min(map(distance, rivals), default=_NEAR if bound else math.inf) + 1


def _takes_numbers(node: Node) -> bool:
    if "value" in node.fields:
        return bool(node.direction) or read_number(node.value.text) is not None
    return "column" in node.fields and node.family is not Family.FILTER_ALL
