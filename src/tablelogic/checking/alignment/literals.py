"""Finds the mention that says a literal with its relation, in its unit and of its column."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tablelogic import lexicon
from tablelogic.checking.alignment.aligner import Aligner
from tablelogic.checking.alignment.result import NO_TOKENS, Positions, literal_column
from tablelogic.checking.tagging import word_lists
from tablelogic.checking.tagging.attachment import is_tied_to
from tablelogic.checking.tagging.bounds import Bound, bound_on, range_end
from tablelogic.checking.tagging.cues import Cue, CueKind
from tablelogic.checking.tagging.mentions import rounded_mentions
from tablelogic.checking.tagging.sentence import MEASURE_WORDS, TaggedSentence
from tablelogic.checking.tagging.tokens import TokenSpan, tokenize
from tablelogic.checking.verdict import ProblemKind
from tablelogic.glossary.headers import Sense
from tablelogic.glossary.units import scale_of
from tablelogic.language.forms import Node, compares_values, counts_groups, literal_last
from tablelogic.language.operators import Family, Relation
from tablelogic.tables.dates import MONTH_NAMES, YEAR
from tablelogic.tables.numbers import SCALES, read_number
from tablelogic.wording.degrees import COMPARATIVES

Objection = tuple[ProblemKind, str]

_MAX_MENTIONS = 20
_AVERAGE_WORDS = lexicon.words("checker.average_words")
_LETTERS = re.compile(r"[^\W\d]{2}")
# "Over 3 seasons" and "the first 5" may just be turns of phrase.
_LOOSE_BOUNDS = lexicon.words("checker.loose_bounds")
_AFTER_TIMES = lexicon.words("checker.after_times")


class _Match(NamedTuple):
    """One mention of a literal, with all that speaks against it."""

    span: TokenSpan
    words: TokenSpan
    """Those that say its relation and its unit."""
    objections: list[Objection]


@dataclass
class LiteralAligner:
    """Aligns a filter's value or a comparison's figure."""

    aligner: Aligner
    node: Node
    relation: Relation
    text: str
    unit: str = ""
    is_gap: bool = False
    """The 3 of "3 more than", whose relation and column the comparison has said."""
    extra_mentions: Sequence[TokenSpan] = ()
    """Other words that say it: "both" for a count of 2."""
    objection: Callable[[TokenSpan], Objection | None] = lambda _: None
    """What its kind of claim has against a mention."""

    @property
    def sentence(self) -> TaggedSentence:
        return self.aligner.sentence

    def __post_init__(self) -> None:
        self.column, self.quantity = literal_column(self.node), read_number(self.text)
        self._is_date = any(token.key in MONTH_NAMES for token in tokenize(self.text))

    def align(self) -> Positions:
        """Take the mention with the fewest objections, report those, and return its tokens."""
        aligner, sentence, claimed = self.aligner, self.sentence, self.aligner.mention_columns
        # One mention cannot be both the count and a column's value, or the value of two columns.
        is_shared = self.is_gap or bool(self.column and sentence.positions("both"))
        spans = [
            span
            for span in self._mentions()
            if claimed.get(span, self.column) == self.column or (is_shared and (self.is_gap or claimed[span]))
        ]
        # Of mentions that echo the caption, the first is usually the caption itself.
        spans.sort(
            key=lambda span: (span in claimed, len(sentence.tokens) - span[0] if span[0] in sentence.in_caption else 0)
        )
        literal, worded = [*map(self._judge_mention, spans[:_MAX_MENTIONS])], [*self._flag_matches()]
        worded += self._equivalent_bound_matches() if not literal else []
        is_code = self.quantity and worded and aligner.terms.is_flag(str(self.column))  # a 1 is then some figure
        is_code = is_code and self.relation is Relation.EQ
        if not (matches := worded + literal if is_code else literal + worded):
            if self._is_blank_said():
                is_denied = self.relation is Relation.NOT_EQ
                return require_negation(aligner, self.node, len(sentence.tokens)) if is_denied else NO_TOKENS
            kind = ProblemKind.FILTER if self.node.family is Family.FILTER else ProblemKind.VALUE
            return aligner.report(
                kind, self.node, f"the sentence lacks {repr(self.text) if self.text else 'the empty value'}"
            )
        span, words, objections = min(matches, key=lambda match: len(match.objections))
        for kind, message in objections:
            # A wrong limit or negation lies in the words before the value, and any other error in the value.
            is_in_words = words and kind in (ProblemKind.DIRECTION, ProblemKind.NEGATION)
            aligner.report(kind, self.node, message, words if is_in_words else span)
        claimed.setdefault(span, self.column)
        aligner.literal_spans[self.node] = span
        aligner.mark_used(words)
        return aligner.mark_used(span)

    def _is_blank_said(self) -> bool:
        """Return whether the literal is empty or only punctuation, and the sentence quotes it or says "empty"."""
        if any(map(str.isalnum, self.text)):
            return False
        sentence, marks = self.sentence, "".join(self.text.split())
        is_quoted = bool(marks) and marks in "".join(sentence.original.split())
        return is_quoted or bool(sentence.cues(CueKind.EMPTY) or sentence.positions("dash", "hyphen"))

    def _mentions(self) -> list[TokenSpan]:
        sentence = self.sentence
        spans = [*(sentence.mentions[self.text] if self.text in sentence.mentions else sentence.find(self.text))]
        if self.relation is Relation.ROUND_EQ:
            spans += [span for span in rounded_mentions(self.text, sentence) if span[0] not in sentence.quoted]
        is_blank = not any(map(str.isalnum, self.text)) or self.text.lower().replace(" ", "") in word_lists.BLANKS
        if (is_blank or (self.quantity and self.quantity.amount == 0)) and self.relation is Relation.EQ:
            nothing = [cue.words for cue in self.aligner.negations()]
            only_names_columns = all(sentence.key(span[0]) in sentence.column_keys for span in spans)
            spans = nothing + spans if only_names_columns else spans + nothing
        return [*spans, *self.extra_mentions]

    def _flag_wordings(self) -> dict[str, bool]:
        is_test = self.relation in (Relation.EQ, Relation.NOT_EQ) and self.column is not None
        return self.aligner.terms.flag_wordings(str(self.column), self.text) if is_test else {}

    def _flag_matches(self) -> Iterator[_Match]:
        """Yield the wordings of a yes-or-no cell: "did not smoke" says that `smoker` is no."""
        sentence, is_universal = self.sentence, self.node.family is Family.ALL
        for wording, agrees in self._flag_wordings().items():
            named = [(at,) for at in sorted(sentence.columns[str(self.column)])] if not wording else []
            for span in (sentence.find(wording) if wording else named)[:_MAX_MENTIONS]:
                negation = negation_before(self.aligner, span[0], is_universal, reach=40 if is_universal else 4)
                is_right = (agrees == (self.relation is Relation.EQ)) == (negation is None)
                objections = (
                    [] if is_right else [(ProblemKind.NEGATION, f"{self.column!r} is said the other way round")]
                )
                if span not in self.aligner.mention_columns:
                    objections += filter(None, [self.objection(span)])
                    yield _Match(span, negation.words if negation else (), objections)
        # "Those who did not", where the form has the flag's other cell too.
        is_denial = self._flag_wordings().get("") == (self.relation is Relation.NOT_EQ)
        if is_denial and len(self.aligner.literals[self.column]) > 1:
            yield from (_Match(cue.words, (), []) for cue in self.aligner.negations()[:_MAX_MENTIONS])

    def _equivalent_bound_matches(self) -> list[_Match]:
        """Find other ways to bound a count: "at least 31" is more than 30, and "had wins" more than 0."""
        sentence, words = self.sentence, self.sentence.words(self.column)
        if self.relation is not Relation.GREATER or not self.text.isdecimal() or not self.quantity or not words.counted:
            return []
        least = replace(self, relation=Relation.GREATER_EQ, text=str(int(self.text) + 1))
        if matches := [
            least._judge_mention(span)
            for span in sentence.find(least.text)[:_MAX_MENTIONS]
            if bound_on(sentence, span, words, self.aligner.used)
        ]:
            return matches
        return [_Match((at,), (), []) for at in sentence.columns[str(self.column)] if self.text == "0"]

    def _judge_mention(self, span: TokenSpan) -> _Match:
        unit_words, objections = self._unit(span)
        objections += filter(None, [self.objection(span)])
        if self.is_gap:
            return _Match(span, unit_words, objections)
        bound, words, against = self._relation(span)
        if self.node.family is Family.COMPARE and counts_groups(literal_last(self.node)) and not self.quantity:
            against.append((ProblemKind.COLUMN, f"{self.text!r} is no number of rows"))
        if self.column is not None and not self._is_of_column(span, bound, self.column):
            against.append((ProblemKind.COLUMN, f"{self.text!r} is not said of {self.column!r}"))
        return _Match(span, words + unit_words, [*objections, *against])

    def _unit(self, span: TokenSpan) -> tuple[TokenSpan, list[Objection]]:
        """Return the unit's tokens and any objections. A unit may be left out, but not changed or scaled."""
        sentence, at = self.sentence, span[0]
        if self.quantity is None or not sentence.is_number(span):
            return (), []
        naming = sentence.namings[self.column] if self.column else None
        stated = [token.text for token in tokenize(f"{self.text} {self.unit} {naming.unit if naming else ''}")]
        named = [token.text for token in tokenize(" ".join(naming.names))] if naming else []
        token, after = sentence.tokens[at], at + 1
        is_scaled = token.scaled is not None and (
            token.scaled == abs(self.quantity.amount) or sentence.text(after) in SCALES
        )
        own_scales = {*stated, *map(scale_of, stated + named)}
        is_own_scale = sentence.key(after) in sentence.column_keys or sentence.text(after) in own_scales
        if is_scaled and token.number == abs(self.quantity.amount) and not is_own_scale:
            return (), [(ProblemKind.VALUE, f"{self.text!r} is said on another scale")]
        after += is_scaled
        words = [at - 1] if sentence.text(at - 1) in word_lists.CURRENCIES else []
        if after not in sentence.in_value:
            words.append(after)
        said = word_lists.units_of(map(sentence.text, words))
        own = word_lists.units_of(stated) or word_lists.units_of(named)
        # A rate may be in percent, and any bare amount in dollars, but a strict check takes no guess.
        is_rate = naming is not None and naming.words.is_rate and not own and not sentence.strict
        is_rate = is_rate and _AVERAGE_WORDS.isdisjoint(named)
        unit_matters = own or word_lists.units_of("%") <= said or (sentence.strict and at - 1 in words)
        has_two_units = len(words) == 2 and sentence.text(after) == "%"  # "$700%"
        if has_two_units or (said and not said & (own | word_lists.units_of(named)) and unit_matters and not is_rate):
            return (), [(ProblemKind.VALUE, f"{self.text!r} is said in another unit")]
        is_multiple = sentence.text(after) == "times" and sentence.text(after + 1) in _AFTER_TIMES
        is_multiple = is_multiple and sentence.text(at - 2) != "there"  # "there were 4 times the region was"
        if (is_multiple or sentence.text(after) == "fold") and self.unit != "times":
            return (), [(ProblemKind.VALUE, f"{self.text!r} is said as a multiple")]
        return (*range(at + 1, after), *(one for one in words if word_lists.units_of([sentence.text(one)]) & own)), []

    def _relation(self, span: TokenSpan) -> tuple[Bound | None, TokenSpan, list[Objection]]:
        """Return the bound that is said, the tokens that say the relation, and any objections."""
        sentence, relation, text = self.sentence, self.relation, self.text
        can_be_limit = relation.direction or any(map(str.isdigit, text))
        bound = bound_on(sentence, span, sentence.words(self.column), self.aligner.used) if can_be_limit else None
        negation = negation_before(self.aligner, span[0], crosses_values=self.node.family is Family.ALL)
        if bound and negation and negation.at == bound.words[0]:
            negation = None
        if relation.direction:
            is_inclusive = relation in (Relation.GREATER_EQ, Relation.LESS_EQ)
            if not (bound := bound or range_end(sentence, span, is_inclusive)):
                return None, (), [(ProblemKind.DIRECTION, f"{text!r} is not said as a limit")]
            if negation and bound.direction != relation.direction:
                bound = Bound(-bound.direction, not bound.inclusive, (*bound.words, *negation.words))
            if bound.direction != relation.direction:
                message = f"the comparison with {text!r} points the other way"
                return bound, bound.words, [(ProblemKind.DIRECTION, message)]
            ends = f"the sentence {'includes' if bound.inclusive else 'excludes'} {text!r} itself"
            return bound, bound.words, [] if bound.inclusive == is_inclusive else [(ProblemKind.DIRECTION, ends)]
        if bound and self._is_limit(bound):
            return bound, bound.words, [(ProblemKind.DIRECTION, f"{text!r} is said as a limit, not as the value")]
        if relation is Relation.NOT_EQ and not self._continues_a_denied_list(span):
            # "Hull aside", "Hull was not the first".
            is_subject = sentence.text(span[-1] + 1) in word_lists.AUXILIARIES  # "Hull did not win gold"
            is_named = not sentence.columns.get(self.column or "", set()).isdisjoint(range(span[-1], span[-1] + 6))
            reach = 2 if self.node.family is Family.COMPARE or (is_subject and is_named) else 1
            following = (cue for cue in self.aligner.negations() if 0 < cue.at - span[-1] <= reach)
            negation = negation or next(following, None)
            lost = (ProblemKind.NEGATION, f"the negation of {text!r} is lost")
            return None, negation.words if negation else (), [] if negation else [lost]
        return None, (), []

    def _continues_a_denied_list(self, span: TokenSpan) -> bool:
        """Return whether the value shares an earlier one's negation, as in "leaving out Asia, Africa and Europe"."""
        last = span[0] - 1
        while self.sentence.text(last) in (",", "and"):
            last -= 1
        return last < span[0] - 1 and any(
            said[-1] == last and node.relation is Relation.NOT_EQ and literal_column(node) == self.column
            for node, said in self.aligner.literal_spans.items()
            if node.family is self.node.family is Family.FILTER
        )

    def _is_limit(self, bound: Bound) -> bool:
        """Return whether a bound's words really limit the value.

        They do not in the cell "<5", in "just over" for a rounded figure, or in "later than 1995" of two rows.
        """
        word, before = self.sentence.text(bound.words[-1]), self.sentence.text(bound.words[0] - 1)
        is_rounding = self.relation is Relation.ROUND_EQ and before in word_lists.APPROXIMATIONS
        if is_rounding:
            self.aligner.mark_used(bound.words)
        is_own = word in self.text.lower() or word in _LOOSE_BOUNDS or bound.words[-1] in self.aligner.used
        is_up_to = (self.sentence.text(bound.words[0]), word) == ("up", "to")
        ends_a_range = is_up_to and self.sentence.positions("from")
        is_own = is_own or (before, word) in (("spread", "over"), ("fall", "under"))
        return not (is_own or is_rounding or ends_a_range or any(map(compares_values, self.aligner.paths)))

    def _is_of_column(self, span: TokenSpan, bound: Bound | None, column: str) -> bool:
        """Return whether a mention is said of the column.

        A number says little alone, so its column must be named, and no other numeric column may be nearer.
        """
        sentence, aligner, words = self.sentence, self.aligner, self.sentence.words(column)
        before = sentence.text(span[0] - 1)
        is_amount = self.quantity is not None and self.quantity.unit in ("", "th")
        is_amount = is_amount and not (words.names_rows and _LETTERS.search(self.text))  # an engine named "9 AD"
        if is_amount and sentence.key(span[0]) in MONTH_NAMES:
            return True
        value = literal_last(self.node).left if self.node.family is Family.COMPARE else None
        if value and value not in aligner.implied and self.quantity and self._follows_a_label(span[0], value):
            return False
        if not is_amount and not self.relation.direction:
            return not (value and self._is_out_of_place(span, column))
        if value:
            if value.family is not Family.HOP or before == "(" or value in aligner.implied:
                return True  # the superlative, the statistic or the finding has named it
            if any(compares_values(node) and value in node.args for node in aligner.paths):
                return True
        degrees = [COMPARATIVES.get(sentence.text(at)) for at in (bound.words if bound else ())]
        scales = [one.scale for one in degrees if one and (one.scale != "time" or words.sense is Sense.DATE)]
        is_year = YEAR.fullmatch(f"{self.text}0" if sentence.text(span[-1]) == "s" else self.text)  # or a decade
        is_placing = words.sense in (Sense.RANK, Sense.SEQUENCE) or words.words == ("result",)
        if (
            (self.quantity is None and (words.sense is Sense.DATE or (self._is_date and sentence.columns[column])))
            or (is_year and (words.sense is Sense.DATE or not (bound or words.counted)))
            or (is_placing and sentence.tokens[span[0]].is_ordinal)
            or (words.sense is Sense.RANK and before == "top")
            or not words.words
            or (words.sense is Sense.IDENTIFIER and not bound and len(self.text) > 3)
            or any(map(words.is_implied_by, scales))
            or ("%" in self.text and words.is_rate)
        ):
            return True
        own_numbers = {at for value in aligner.literals[column] for other in sentence.mentions[value] for at in other}
        others = [other for other in aligner.numeric_columns if self.text not in aligner.literals[other]]
        spoken_for = {at for word in aligner.operator_spans.values() for at in sentence.phrase_after(word[-1])}
        rivals = {at for other in others for at in sentence.columns[other]} - spoken_for
        return is_tied_to(sentence, span, bound, column, own_numbers, rivals)

    def _follows_a_label(self, at: int, value: Node) -> bool:
        """Return whether a number is a label and no amount: "quality 8" names a group, and "order 1044" a row."""
        sentence = self.sentence
        at -= sentence.text(at - 1) in word_lists.CURRENCIES
        root = self.aligner.root
        columns = {column for column, cells in self.aligner.literals.items() if column and cells}
        columns |= {node.by for node in root.calls(Family.GROUP, Family.TREND)}
        labels = {column for column in columns if at - 1 in sentence.columns[column]}
        if labels and at - 1 not in sentence.quoted:
            return self.column not in labels
        return value.family is not Family.HOP and sentence.text(at - 1) == self.aligner.terms.noun != ""

    def _is_out_of_place(self, span: TokenSpan, column: str) -> bool:
        """Return whether a cell is unlike its unnamed column, or is said of another: "a height of 12 kg"."""
        sentence, sense = self.sentence, self.sentence.words(column).sense
        if self.quantity and not sentence.columns[column]:
            article, noun, joint = (sentence.text(span[0] - back) for back in (3, 2, 1))
            return article in ("a", "an") and joint == "of" and noun not in MEASURE_WORDS
        if any(map(str.isdigit, self.text)):
            misfits = self._is_date and sense in (Sense.SEQUENCE, Sense.COUNT) and "day" not in column.lower()
        else:
            misfits = not self._is_date and sense is Sense.DATE and "/" not in column
        misfits = misfits or (
            self.relation is Relation.EQ
            and any(_is_statistic(node) and node.column == column for node in self.aligner.root.calls())
            and not self.quantity
            and _LETTERS.search(self.text) is not None
        )
        return misfits and not any(
            span[0] - 2 <= at <= span[-1] + 5 and (at < span[0] or sentence.text(span[-1] + 1) == "as")
            for at in sentence.columns[column]
        )


def _is_statistic(node: Node) -> bool:
    return not {node.family, node.operator.variant}.isdisjoint((Family.SUM, Family.AVG, Family.MEDIAN))


def negation_before(aligner: Aligner, at: int, crosses_values: bool = False, reach: int = 40) -> Cue | None:
    """Return the negation that governs a position: the nearest before it, with no other value between."""
    negation = next((cue for cue in reversed(aligner.negations()) if 0 < at - cue.at <= reach), None)
    if negation is None or crosses_values:
        return negation
    sentence = aligner.sentence
    is_cut_off = any(one in sentence.in_value and one not in sentence.in_caption for one in range(negation.at + 1, at))
    return None if is_cut_off else negation


def require_negation(aligner: Aligner, node: Node, at: int) -> Positions:
    """Align a node with the nearest negation before a position, or report that there is none."""
    if negation := negation_before(aligner, at, crosses_values=True):
        return aligner.mark_used(negation.words)
    return aligner.report(ProblemKind.NEGATION, node, "the negation is lost")


def align_bare_sides(node: Node, aligner: Aligner) -> Positions:
    """Align the literals among the two sides of a difference, a share or a ratio."""
    sides = (side for side in node.args if not side.args)
    return NO_TOKENS.union(
        *(LiteralAligner(aligner, node, Relation.EQ, side.text, is_gap=True).align() for side in sides)
    )
