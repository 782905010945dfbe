"""Walks the form, finds the words that say each node, and then looks at the words that are left."""

import math
import re

from tablelogic.checking import lexicon
from tablelogic.checking.lexicon import Degree
from tablelogic.checking.mentions import Span
from tablelogic.checking.reading import Bound, Cue, Reading
from tablelogic.checking.verdict import Fault, Problem
from tablelogic.english.columns import ColumnWords, Role, column_words
from tablelogic.english.words import is_plural
from tablelogic.errors import FormError
from tablelogic.execution.type_check import rank_of, type_check
from tablelogic.forms import Node
from tablelogic.operators import Family, Relation, family_of, literal_last, operator_of
from tablelogic.tables.numbers import read_number

Positions = frozenset[int]

_YEAR = re.compile(r"(1[5-9]|20)\d\d")
_NEAR = 6
_NO_COLUMN = ColumnWords(Role.PLAIN, "", ())
_SAME = frozenset({"same", "equal", "equally", "identical", "both", "tied", "shared", "share", "many", "much"})
_DIFFERENT = frozenset({"different", "differ", "differed", "differs", "unequal"})


def _column_of(node: Node) -> str | None:
    """The column that a value comes from."""
    if family_of(node) is Family.DIFF:
        return _column_of(node.args[0])
    return node.args[1].text if len(node.args) > 1 else None


def _words_of(column: str | None) -> ColumnWords:
    return _NO_COLUMN if column is None else column_words(column)


class Checker:
    def __init__(self, root: Node, sentence: str, caption: str | None) -> None:
        self._root, self._sentence, self._caption = root, sentence, caption
        self._problems: list[Problem] = []
        self._said_at: dict[Node, Positions] = {}
        self._claimed: dict[Span, str | None] = {}

    def run(self) -> list[Problem]:
        try:
            type_check(self._root)
        except FormError as error:
            return [Problem(Fault.OPERATOR, f"no sentence can say an ill-typed form: {error}", self._root, ())]
        self._reading = Reading(self._root, self._sentence, self._caption or "")
        self._visit(self._root)
        self._check_leftovers()
        return self._problems

    def _report(self, kind: Fault, node: Node, message: str) -> Positions:
        path = next(path for path, other in self._root.walk() if other == node)
        self._problems.append(Problem(kind, message, node, path))
        return frozenset()

    def _use(self, positions: Span | Positions) -> Positions:
        self._reading.used.update(positions)
        return frozenset(positions)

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
            found += [at - 2 for at in reading.free({"half"}) if (reading.text(at - 2), reading.text(at - 1)) == ("more", "than")]
            found += [at - 1 for at in reading.free({"half"}) if reading.text(at - 1) == "over"]
        elif family is Family.ALL:
            found = [at for at in found if not {reading.text(at - 1), reading.text(at - 2)} & {"most", "majority", "almost", "nearly"}]
        elif family is Family.ONLY:  # "only three", "more than one"
            found = [at for at in found if self._is_only_one(at)]
        elif family is Family.SUM and (averages := reading.free(lexicon.FAMILY_WORDS[Family.AVG])):
            found = [at for at in found if at - 1 not in averages]
        if not found:
            return self._report(Fault.OPERATOR, node, f"nothing says {family.value!r}")
        if family in (Family.SUM, Family.AVG):
            column = node.args[1].text
            found = [at for at in found if reading.is_about(Cue(at, Degree(0, "")), column)]
            if not found:
                return self._report(Fault.COLUMN, node, f"the {family.value} is not said of {column!r}")
        return self._use(found if family is Family.ONLY else found[:1])

    def _is_only_one(self, at: int) -> bool:
        reading = self._reading
        if reading.tokens[at].number is not None:
            return at not in reading.in_value and not reading.bound_on((at,), _NO_COLUMN)
        after = reading.tokens[at + 1] if at + 1 < len(reading.tokens) else None
        return after is None or after.number in (None, 1) or at + 1 in reading.in_value | reading.in_caption or after.number > 1000

    def _extreme(self, node: Node) -> Positions:
        reading, column = self._reading, node.args[1].text
        cues = list(reading.superlatives())
        if not cues:
            return self._report(Fault.OPERATOR, node, "the sentence has no superlative")
        words = column_words(column)
        cues = [cue for cue in cues if reading.is_about(cue, column)]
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
        if family_of(left) is Family.DIFF and relation in (Relation.EQ, Relation.ROUND_EQ) and not self._reading.free({"minus"}):
            gap = right.text.lstrip("-−+ ")
            sign = Relation.LESS if right.text.startswith(("-", "−")) else Relation.GREATER
            said = self._two_sides(node, left.args[0], left.args[1], sign if re.search("[1-9]", gap) else Relation.EQ)
            self._reading.mentions.setdefault(gap, self._reading.find(gap))
            return said | (self._literal(node, relation, gap, _column_of(left), is_gap=True) if re.search("[1-9]", gap) else said)
        return self._visit(left) | self._literal(node, relation, right.text, _column_of(left))

    def _literal(self, node: Node, relation: Relation, value: str, column: str | None, is_gap: bool = False) -> Positions:
        """Finds the mention of a literal that has the fewest faults, and reports those."""
        reading = self._reading
        spans = reading.find(value, approximate=True) if relation is Relation.ROUND_EQ else reading.mentions[value]
        number = read_number(value)
        if number and number.amount == 0 and relation is Relation.EQ:
            spans = spans + [(at,) for at in reading.negations() if at not in reading.used]
        if number and column is None and relation is Relation.EQ:
            spans = spans + [(at,) for at in reading.free({1: {"single"}, 2: {"both", "pair"}}.get(int(number.amount), ()))]
        # One mention cannot be both the count and a column's value, or the value of two columns.
        spans = [span for span in spans if is_gap or self._claimed.get(span, column) == column]
        if not spans:
            if not any(character.isalnum() for character in value):
                return self._negation_for(node, len(reading.tokens)) if relation is Relation.NOT_EQ else frozenset()
            is_filter = family_of(node) is Family.FILTER
            return self._report(Fault.FILTER if is_filter else Fault.VALUE, node, f"the sentence lacks {value!r}")

        def faults(span: Span) -> list[tuple[Fault, str]]:
            return [] if is_gap else self._faults_of(span, node, relation, value, column)[0]

        # Of mentions that echo the caption, the first is usually the caption itself.
        spans.sort(key=lambda span: -span[0] + len(reading.tokens) if reading.in_caption.intersection(span) else 0)
        span = min(spans, key=lambda span: (len(faults(span)), span in self._claimed))
        self._claimed.setdefault(span, column)
        if is_gap:
            return self._use(span)
        found, words = self._faults_of(span, node, relation, value, column)
        for kind, message in found:
            self._report(kind, node, message)
        self._use(words)
        return self._use(span)

    def _faults_of(self, span: Span, node: Node, relation: Relation, value: str, column: str | None) -> tuple[list[tuple[Fault, str]], Span]:
        """What is wrong with the words around a mention, and which words say the relation."""
        reading = self._reading
        is_amount = (number := read_number(value)) is not None and number.unit in ("", "th")
        bound = reading.bound_on(span, _words_of(column)) if relation.direction or any(map(str.isdigit, value)) else None
        negation = self._negation_before(span[0], crossing_values=family_of(node) is Family.ALL)
        if bound and bound.words[0] == negation:
            negation = None
        faults: list[tuple[Fault, str]] = []
        words: Span = bound.words if bound else ()
        if relation.direction:
            bound = bound or self._range_end(span, relation)
            if bound and negation is not None and bound.direction != relation.direction:
                bound, words = Bound(-bound.direction, not bound.inclusive, ()), (*words, negation)
            faults += self._bound_faults(bound, relation, value)
        elif bound and not (relation is Relation.ROUND_EQ and reading.text(bound.words[0] - 1) in lexicon.APPROXIMATIONS):
            if self._is_real_bound(bound, span):
                faults.append((Fault.DIRECTION, f"{value!r} is said as a limit, not as the value"))
            else:
                words = ()
        if relation is Relation.NOT_EQ:
            if negation is None:
                faults.append((Fault.NEGATION, f"the negation of {value!r} is lost"))
            else:
                words = (*words, negation)
        if column is not None and (is_amount or relation.direction) and not self._is_of_column(span, node, value, column, bound):
            faults.append((Fault.COLUMN, f"{value!r} is not said of {column!r}"))
        return faults, words

    def _is_real_bound(self, bound: Bound, span: Span) -> bool:
        """ "Over 3 seasons" and "the first 5" may just be turns of phrase, and "later than 1995" compares two rows."""
        compares_rows = any(
            family_of(node) in (Family.COMPARE, Family.DIFF) and all(side.args for side in node.args) for _, node in self._root.walk()
        )
        return not compares_rows and self._reading.text(bound.words[-1]) not in ("first", "top", "following", "of", "within", "through")

    def _range_end(self, span: Span, relation: Relation) -> Bound | None:
        """ "Between 5 and 9" and "from 5 to 9" limit both numbers."""
        text = self._reading.text
        inclusive = relation in (Relation.GREATER_EQ, Relation.LESS_EQ)
        if text(span[0] - 1) in ("between", "from") and text(span[-1] + 1) in ("and", "to", "-"):
            return Bound(1, inclusive, ())
        if text(span[0] - 1) in ("and", "to", "-") and {"between", "from"} & {text(span[0] - back) for back in range(3, 7)}:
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
        reading = self._reading
        negation = max((at for at in reading.negations() if at < position and at not in reading.used), default=None)
        if negation is None or crossing_values:
            return negation
        between = set(range(negation + 1, position))
        return None if between & (reading.in_value - reading.in_caption) else negation

    def _negation_for(self, node: Node, position: int) -> Positions:
        negation = self._negation_before(position, crossing_values=True)
        return self._report(Fault.NEGATION, node, "the negation is lost") if negation is None else self._use((negation,))

    def _is_of_column(self, span: Span, node: Node, value: str, column: str, bound: Bound | None) -> bool:
        """A number says little alone, so its column must be named, and no other column of numbers be nearer."""
        reading, words = self._reading, column_words(column)
        if family_of(node) is Family.COMPARE and family_of(literal_last(node).args[0]) is not Family.HOP:
            return True  # the superlative or aggregate has named it
        if family_of(node) is Family.COMPARE and reading.text(span[0] - 1) == "(":
            return True
        own = reading.columns[column]
        degrees = [lexicon.COMPARATIVES.get(reading.text(at)) for at in (bound.words if bound else ())]
        is_evident = (
            (words.role is Role.DATE and read_number(value) is None)
            or (bool(_YEAR.fullmatch(value)) and (words.role is Role.DATE or not (bound or words.counted)))
            or (words.role in (Role.RANK, Role.SEQUENCE) and reading.tokens[span[0]].is_ordinal)
            or any(degree and lexicon.implies(degree, words) and (degree.scale != "time" or words.role is Role.DATE) for degree in degrees)
            or ("%" in value and words.is_rate)
        )
        if not own or (bound and words.is_category and not any(0 < span[0] - at < 5 and reading.text(at - 1) in ("a", "an") for at in own)):
            return is_evident
        rivals = {
            at
            for _, other in self._root.walk()
            if len(other.args) > 1 and (name := other.args[1].text) != column and self._takes_numbers(other)
            for at in reading.columns.get(name, ())
        } - own
        if is_evident:
            return True
        after = span[-1] + 1
        if bound and is_plural(reading.text(after)) and after not in own | reading.in_caption:
            # "More than 30 points" is not about laps, unless it follows "laps of" or "laps was".
            return any(0 < bound.words[0] - at <= 2 and reading.tokens[at].key in reading.column_keys for at in own if bound.words) or after + 1 in own

        def distance(at: int) -> float:
            start, end = (at, min(span[0], *bound.words[:1]) if bound and bound.words else span[0]) if at < span[0] else (span[-1], at)
            breaks = sum(reading.text(between) in (",", "and", "with", "had", "among") or between in reading.in_value for between in range(start + 1, end))
            return max(end - start, 1) + 4 * breaks - 0.5 * (at > span[0])

        return min(map(distance, own)) <= min(map(distance, rivals), default=_NEAR if bound else math.inf) + 1

    def _takes_numbers(self, node: Node) -> bool:
        operator = operator_of(node)
        if operator.relation and len(node.args) == 3:
            return bool(operator.direction) or read_number(node.args[2].text) is not None
        return operator.family in (Family.EXTREME, Family.EXTREME_ROW, Family.SUM, Family.AVG, Family.HOP)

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
            negation = next((at for at in reading.negations() if at not in reading.used and reading.text(at) not in _DIFFERENT), None)
            same, different = reading.free(_SAME), reading.free(_DIFFERENT)
            if not same and not different:
                return self._report(Fault.OPERATOR, node, "nothing says whether the two sides are the same")
            if (bool(different) != (negation is not None)) != (relation is Relation.NOT_EQ):
                return self._report(Fault.NEGATION, node, "the sentence and the form disagree on whether the sides are the same")
            if column is not None and not reading.columns[column] and column_words(column).role is not Role.DATE:
                return self._report(Fault.COLUMN, node, f"the comparison is not said of {column!r}")
            return said | self._use((*(different or same)[:1], *([] if negation is None else [negation])))

        cues = [cue for cue in reading.comparatives() if cue.at not in reading.used and self._standard_of(cue) is not None]
        if not cues:
            return self._report(Fault.OPERATOR, node, "the sentence has no comparison")
        if column is not None and family_of(left) is Family.HOP:
            cues = [cue for cue in cues if reading.is_about(cue, column)]
            if not cues:
                return self._report(Fault.COLUMN, node, f"no comparison is said of {column!r}")

        def order(cue: Cue) -> int:
            """1 if the left side is the subject, -1 if it is what follows "than"."""
            if left_at is None or right_at is None:
                known, standard = left_at if right_at is None else right_at, self._standard_of(cue)
                return 1 if known is None or standard is None or (known < standard) == (right_at is None) else -1
            return 1 if left_at < right_at else -1

        for cue in cues:
            if lexicon.direction_on(cue.degree, _words_of(column)) * order(cue) == relation.direction:
                return said | self._use(cue.words)
        self._use(cues[0].words)
        if order(cues[0]) < 0:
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

    def _check_leftovers(self) -> None:
        """Words that claim something which the form does not."""
        reading = self._reading
        explained = reading.used | reading.quoted | reading.in_caption | reading.in_column_name
        for at in reading.negations():
            if at not in explained:
                self._report(Fault.NEGATION, self._root, f"{reading.text(at)!r} adds a negation")
        for at, token in enumerate(reading.tokens):
            if token.number is None or at in explained | reading.in_value or token.key in reading.caption_keys | reading.column_keys:
                continue
            if self._is_caption_year(token.text):
                continue
            is_year = _YEAR.fullmatch(token.text) or (reading.text(at - 1) == "-" and _YEAR.fullmatch(reading.text(at - 2)))
            if token.text not in ("one", "first", "once") and not (is_year and self._caption is None):
                self._report(Fault.NUMBER, self._root, f"{token.text!r} is in neither the form nor the caption")

    def _is_caption_year(self, digits: str) -> bool:
        """The caption's "2003 - 04" may be written "03-04" or "2003-2004"."""
        known = self._reading.caption_keys
        return (len(digits) == 2 and any(_YEAR.fullmatch(key) and key.endswith(digits) for key in known)) or (
            bool(_YEAR.fullmatch(digits)) and str(int(digits) - 1) in known and str(int(digits[2:])) in known
        )
