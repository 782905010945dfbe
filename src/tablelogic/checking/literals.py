"""Is a literal said, with its relation, in its unit and of its column?"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tablelogic.checking.inspector import NOWHERE, Inspector, Positions, own_column
from tablelogic.checking.tagging import lexicon
from tablelogic.checking.tagging.attachment import is_tied_to
from tablelogic.checking.tagging.bounds import Bound, bound_on, range_end
from tablelogic.checking.tagging.cues import Cue
from tablelogic.checking.tagging.mentions import rounded_mentions
from tablelogic.checking.tagging.reading import MEASURE_WORDS, Reading
from tablelogic.checking.tagging.tokens import Span, tokenize
from tablelogic.checking.verdict import Fault
from tablelogic.english.words import word_set
from tablelogic.glossary.headers import Sense
from tablelogic.glossary.units import scale_of
from tablelogic.language.forms import Node, compares_values, counts_groups, literal_last
from tablelogic.language.operators import Family, Relation
from tablelogic.tables.dates import MONTH_NAMES, YEAR
from tablelogic.tables.numbers import SCALES, read_number
from tablelogic.wording.degrees import COMPARATIVES

Objection = tuple[Fault, str]

_MOST_MENTIONS = 20
_AVERAGES = word_set("average avg mean median")
_LETTERS = re.compile(r"[^\W\d]{2}")
# "Over 3 seasons" and "the first 5" may just be turns of phrase.
_LOOSE_BOUNDS = word_set("first top following of within through ahead behind")
_MULTIPLES = word_set("more as higher greater the larger")


class _Match(NamedTuple):
    span: Span
    words: Span
    """Those that say its relation and its unit."""
    objections: list[Objection]


@dataclass
class Literal:
    """What a sentence must say of a filter's value or a comparison's figure."""

    inspector: Inspector
    node: Node
    relation: Relation
    text: str
    unit: str = ""
    is_gap: bool = False
    """The 3 of "3 more than", whose relation and column the comparison has said."""
    stand_ins: Sequence[Span] = ()
    """Other words that say it: "both" for a count of 2."""
    objection: Callable[[Span], Objection | None] = lambda _: None
    """What its kind of claim has against a mention."""

    @property
    def reading(self) -> Reading:
        return self.inspector.reading

    def __post_init__(self) -> None:
        self.column, self.quantity = own_column(self.node), read_number(self.text)
        self._is_date = any(token.key in MONTH_NAMES for token in tokenize(self.text))

    def check(self) -> Positions:
        """Takes the mention with the fewest objections, and reports those."""
        inspector, reading, claimed = self.inspector, self.reading, self.inspector.claimed
        # One mention cannot be both the count and a column's value, or the value of two columns.
        is_shared = self.is_gap or bool(self.column and reading.where("both"))
        spans = [
            span
            for span in self._mentions()
            if claimed.get(span, self.column) == self.column or (is_shared and (self.is_gap or claimed[span]))
        ]
        # Of mentions that echo the caption, the first is usually the caption itself.
        spans.sort(
            key=lambda span: (span in claimed, len(reading.tokens) - span[0] if span[0] in reading.in_caption else 0)
        )
        literal, worded = [*map(self._match, spans[:_MOST_MENTIONS])], [*self._by_wording()]
        worded += self._by_neighbour() if not literal else []
        is_code = self.quantity and worded and inspector.terms.is_flag(str(self.column))  # a 1 is then some figure
        is_code = is_code and self.relation is Relation.EQ
        if not (matches := worded + literal if is_code else literal + worded):
            if not any(map(str.isalnum, self.text)):  # a dash or an empty cell has no one wording
                is_denied = self.relation is Relation.NOT_EQ
                return require_negation(inspector, self.node, len(reading.tokens)) if is_denied else NOWHERE
            kind = Fault.FILTER if self.node.family is Family.FILTER else Fault.VALUE
            return inspector.report(kind, self.node, f"the sentence lacks {self.text!r}")
        span, words, objections = min(matches, key=lambda match: len(match.objections))
        for kind, message in objections:
            inspector.report(kind, self.node, message)
        claimed.setdefault(span, self.column)
        inspector.figure_at[self.node] = span
        inspector.use(words)
        return inspector.use(span)

    def _mentions(self) -> list[Span]:
        reading = self.reading
        spans = [*(reading.mentions[self.text] if self.text in reading.mentions else reading.find(self.text))]
        if self.relation is Relation.ROUND_EQ:
            spans += [span for span in rounded_mentions(self.text, reading) if span[0] not in reading.quoted]
        is_blank = not any(map(str.isalnum, self.text)) or self.text.lower().replace(" ", "") in lexicon.BLANKS
        if (is_blank or (self.quantity and self.quantity.amount == 0)) and self.relation is Relation.EQ:
            nothing = [cue.words for cue in reading.negations()]
            spans = (
                nothing + spans
                if all(reading.key(span[0]) in reading.column_keys for span in spans)
                else spans + nothing
            )
        return [*spans, *self.stand_ins]

    def _wordings(self) -> dict[str, bool]:
        is_test = self.relation in (Relation.EQ, Relation.NOT_EQ) and self.column is not None
        return self.inspector.terms.flag_wordings(str(self.column), self.text) if is_test else {}

    def _by_wording(self) -> Iterator[_Match]:
        """ "Did not smoke" says that the flag `smoker` is no."""
        reading, is_universal = self.reading, self.node.family is Family.ALL
        for wording, agrees in self._wordings().items():
            named = [(at,) for at in sorted(reading.columns[str(self.column)])] if not wording else []
            for span in (reading.find(wording) if wording else named)[:_MOST_MENTIONS]:
                negation = negation_before(reading, span[0], is_universal, reach=40 if is_universal else 4)
                is_right = (agrees == (self.relation is Relation.EQ)) == (negation is None)
                objections = [(Fault.NEGATION, f"{self.column!r} is said the other way round")] * (not is_right)
                if span not in self.inspector.claimed:
                    yield _Match(span, negation.words if negation else (), objections)
        # "Those who did not", where the form has the flag's other cell too.
        is_denial = self._wordings().get("") == (self.relation is Relation.NOT_EQ)
        if is_denial and len(self.inspector.values_of[self.column]) > 1:
            yield from (_Match(cue.words, (), []) for cue in reading.negations()[:_MOST_MENTIONS])

    def _by_neighbour(self) -> list[_Match]:
        """Of things that are counted, "at least 31" says more than 30, and "had wins" more than 0."""
        reading, words = self.reading, self.reading.words(self.column)
        if self.relation is not Relation.GREATER or not self.text.isdecimal() or not self.quantity or not words.counted:
            return []
        least = replace(self, relation=Relation.GREATER_EQ, text=str(int(self.text) + 1))
        if matches := [
            least._match(span) for span in reading.find(least.text)[:_MOST_MENTIONS] if bound_on(reading, span, words)
        ]:
            return matches
        return [_Match((at,), (), []) for at in reading.columns[str(self.column)] if self.text == "0"]

    def _match(self, span: Span) -> _Match:
        unit_words, objections = self._unit(span)
        if self.is_gap:
            return _Match(span, unit_words, objections)
        bound, words, against = self._relation(span)
        if self.node.family is Family.COMPARE and counts_groups(literal_last(self.node)) and not self.quantity:
            against.append((Fault.COLUMN, f"{self.text!r} is no number of rows"))
        if self.column is not None and not self._is_of_column(span, bound, self.column):
            against.append((Fault.COLUMN, f"{self.text!r} is not said of {self.column!r}"))
        return _Match(span, words + unit_words, [*objections, *against, *filter(None, [self.objection(span)])])

    def _unit(self, span: Span) -> tuple[Span, list[Objection]]:
        """A number may leave its unit unsaid, but cannot have another, or a scale that is not its own."""
        reading, at = self.reading, span[0]
        if self.quantity is None or not reading.is_number(span):
            return (), []
        naming = reading.namings[self.column] if self.column else None
        stated = [token.text for token in tokenize(f"{self.text} {self.unit} {naming.unit if naming else ''}")]
        named = [token.text for token in tokenize(" ".join(naming.names))] if naming else []
        token, after = reading.tokens[at], at + 1
        is_scaled = token.scaled is not None and (
            token.scaled == abs(self.quantity.amount) or reading.text(after) in SCALES
        )
        is_own_scale = reading.key(after) in reading.column_keys or reading.text(after) in {
            *stated,
            *map(scale_of, stated + named),
        }
        if is_scaled and token.number == abs(self.quantity.amount) and not is_own_scale:
            return (), [(Fault.VALUE, f"{self.text!r} is said on another scale")]
        after += is_scaled
        words = [at - 1] * (reading.text(at - 1) in lexicon.CURRENCIES) + [after] * (after not in reading.in_value)
        said = lexicon.units_of(map(reading.text, words))
        own = lexicon.units_of(stated) or lexicon.units_of(named)
        # A rate may be in percent, and any bare amount in dollars, but a strict check takes no guess.
        is_rate = naming is not None and naming.words.is_rate and not own and not reading.strict
        is_rate = is_rate and _AVERAGES.isdisjoint(named)
        is_telling = own or lexicon.units_of("%") <= said or (reading.strict and at - 1 in words)
        is_twofold = len(words) == 2 and reading.text(after) == "%"  # "$700%"
        if is_twofold or (said and not said & (own | lexicon.units_of(named)) and is_telling and not is_rate):
            return (), [(Fault.VALUE, f"{self.text!r} is said in another unit")]
        is_multiple = reading.text(after) == "times" and reading.text(after + 1) in _MULTIPLES
        is_multiple = is_multiple and reading.text(at - 2) != "there"  # "there were 4 times the region was"
        if (is_multiple or reading.text(after) == "fold") and self.unit != "times":
            return (), [(Fault.VALUE, f"{self.text!r} is said as a multiple")]
        return (*range(at + 1, after), *(one for one in words if lexicon.units_of([reading.text(one)]) & own)), []

    def _relation(self, span: Span) -> tuple[Bound | None, Span, list[Objection]]:
        """The limit that is said, the words for the relation, and what is wrong with them."""
        reading, relation, text = self.reading, self.relation, self.text
        can_be_limit = relation.direction or any(map(str.isdigit, text))
        bound = bound_on(reading, span, reading.words(self.column)) if can_be_limit else None
        negation = negation_before(reading, span[0], crosses_values=self.node.family is Family.ALL)
        if bound and negation and negation.at == bound.words[0]:
            negation = None
        if relation.direction:
            is_inclusive = relation in (Relation.GREATER_EQ, Relation.LESS_EQ)
            if not (bound := bound or range_end(reading, span, is_inclusive)):
                return None, (), [(Fault.DIRECTION, f"{text!r} is not said as a limit")]
            if negation and bound.direction != relation.direction:
                bound = Bound(-bound.direction, not bound.inclusive, (*bound.words, *negation.words))
            if bound.direction != relation.direction:
                return bound, bound.words, [(Fault.DIRECTION, f"the comparison with {text!r} points the other way")]
            ends = f"the sentence {'includes' if bound.inclusive else 'excludes'} {text!r} itself"
            return bound, bound.words, [(Fault.DIRECTION, ends)] * (bound.inclusive != is_inclusive)
        if bound and self._is_limit(bound):
            return bound, bound.words, [(Fault.DIRECTION, f"{text!r} is said as a limit, not as the value")]
        if relation is Relation.NOT_EQ:
            # "Hull aside", "Hull was not the first".
            is_subject = reading.text(span[-1] + 1) in lexicon.AUXILIARIES  # "Hull did not win gold"
            is_named = not reading.columns.get(self.column or "", set()).isdisjoint(range(span[-1], span[-1] + 6))
            reach = 2 if self.node.family is Family.COMPARE or (is_subject and is_named) else 1
            negation = negation or next((cue for cue in reading.negations() if 0 < cue.at - span[-1] <= reach), None)
            lost = (Fault.NEGATION, f"the negation of {text!r} is lost")
            return None, negation.words if negation else (), [] if negation else [lost]
        return None, (), []

    def _is_limit(self, bound: Bound) -> bool:
        """Not the "<" of the cell "<5", nor "just over" for a rounded figure, nor "later than 1995" of two rows."""
        word, before = self.reading.text(bound.words[-1]), self.reading.text(bound.words[0] - 1)
        is_rounding = self.relation is Relation.ROUND_EQ and before in lexicon.APPROXIMATIONS
        if is_rounding:
            self.inspector.use(bound.words)
        is_own = word in self.text.lower() or word in _LOOSE_BOUNDS or bound.words[-1] in self.reading.used
        ends_a_range = (word, self.reading.text(bound.words[0])) == ("to", "up") and bool(self.reading.where("from"))
        is_own = is_own or (before, word) in (("spread", "over"), ("fall", "under"))
        return not (is_own or is_rounding or ends_a_range or any(map(compares_values, self.inspector.paths)))

    def _is_of_column(self, span: Span, bound: Bound | None, column: str) -> bool:
        """A number says little alone, so its column must be named, and no other column of numbers be nearer."""
        reading, inspector, words = self.reading, self.inspector, self.reading.words(column)
        before = reading.text(span[0] - 1)
        is_amount = self.quantity is not None and self.quantity.unit in ("", "th")
        is_amount = is_amount and not (words.names_rows and _LETTERS.search(self.text))  # an engine named "9 AD"
        if is_amount and reading.key(span[0]) in MONTH_NAMES:
            return True
        value = literal_last(self.node).left if self.node.family is Family.COMPARE else None
        if value and value not in inspector.tacit and self.quantity and self._follows_a_label(span[0], value):
            return False
        if not is_amount and not self.relation.direction:
            return not (value and self._is_out_of_place(span, column))
        if value:
            if value.family is not Family.HOP or before == "(" or value in inspector.tacit:
                return True  # the superlative, the statistic or the finding has named it
            if any(compares_values(node) and value in node.args for node in inspector.paths):
                return True
        degrees = [COMPARATIVES.get(reading.text(at)) for at in (bound.words if bound else ())]
        scales = [one.scale for one in degrees if one and (one.scale != "time" or words.sense is Sense.DATE)]
        is_year = YEAR.fullmatch(self.text + "0" * (reading.text(span[-1]) == "s"))  # or a decade
        is_placing = words.sense in (Sense.RANK, Sense.SEQUENCE) or words.words == ("result",)
        if (
            (self.quantity is None and (words.sense is Sense.DATE or (self._is_date and reading.columns[column])))
            or (is_year and (words.sense is Sense.DATE or not (bound or words.counted)))
            or (is_placing and reading.tokens[span[0]].is_ordinal)
            or (words.sense is Sense.RANK and before == "top")
            or not words.words
            or (words.sense is Sense.IDENTIFIER and not bound and len(self.text) > 3)
            or any(map(words.is_implied_by, scales))
            or ("%" in self.text and words.is_rate)
        ):
            return True
        fellows = {at for value in inspector.values_of[column] for other in reading.mentions[value] for at in other}
        rivals = {
            at
            for other in inspector.numeric
            if self.text not in inspector.values_of[other]
            for at in reading.columns[other]
        }
        rivals -= {at for word in inspector.word_at.values() for at in reading.phrase_after(word[-1])}  # spoken for
        return is_tied_to(reading, span, bound, column, fellows, rivals)

    def _follows_a_label(self, at: int, value: Node) -> bool:
        """ "Quality 8" names a group and "order 1044" a row, so neither number is an amount."""
        reading = self.reading
        at -= reading.text(at - 1) in lexicon.CURRENCIES
        labels = {column for column in self.inspector.values_of if column and at - 1 in reading.columns[column]}
        if labels and at - 1 not in reading.quoted:
            return self.column not in labels
        return value.family is not Family.HOP and reading.text(at - 1) == self.inspector.terms.noun != ""

    def _is_out_of_place(self, span: Span, column: str) -> bool:
        """A cell needs no column's name, unless it is unlike the column or another is named: "a height of 12 kg"."""
        reading, sense = self.reading, self.reading.words(column).sense
        if self.quantity and not reading.columns[column]:
            article, noun, joint = (reading.text(span[0] - back) for back in (3, 2, 1))
            return article in ("a", "an") and joint == "of" and noun not in MEASURE_WORDS
        is_date = self._is_date
        has_digits = any(map(str.isdigit, self.text))
        misfits = (
            (is_date and sense in (Sense.SEQUENCE, Sense.COUNT) and "day" not in column.lower())
            if has_digits
            else (not is_date and sense is Sense.DATE and "/" not in column)
        )
        misfits = misfits or (
            self.relation is Relation.EQ
            and column in self.inspector.amounts
            and not self.quantity
            and _LETTERS.search(self.text) is not None
        )
        return misfits and not any(
            span[0] - 2 <= at <= span[-1] + 5 and (at < span[0] or reading.text(span[-1] + 1) == "as")
            for at in reading.columns[column]
        )


def negation_before(reading: Reading, at: int, crosses_values: bool = False, reach: int = 40) -> Cue | None:
    """The negation that governs a position: the nearest before it, with no other value between."""
    negation = next((cue for cue in reversed(reading.negations()) if 0 < at - cue.at <= reach), None)
    if negation is None or crosses_values:
        return negation
    is_cut_off = any(one in reading.in_value and one not in reading.in_caption for one in range(negation.at + 1, at))
    return None if is_cut_off else negation


def require_negation(inspector: Inspector, node: Node, at: int) -> Positions:
    negation = negation_before(inspector.reading, at, crosses_values=True)
    return inspector.use(negation.words) if negation else inspector.report(Fault.NEGATION, node, "the negation is lost")


def check_bare(node: Node, inspector: Inspector) -> Positions:
    """The literals among the two sides of a difference, a share or a ratio."""
    sides = (side for side in node.args if not side.args)
    return NOWHERE.union(*(Literal(inspector, node, Relation.EQ, side.text, is_gap=True).check() for side in sides))
