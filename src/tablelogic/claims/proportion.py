"""Shares, ratios and relative changes, and rates: "55% of Lark orders were late, against 6% of the others"."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from tablelogic.checking.inspector import Inspector, Positions
from tablelogic.checking.literals import Literal, Objection, check_bare
from tablelogic.checking.tagging.attachment import distance
from tablelogic.checking.tagging.cues import Says
from tablelogic.checking.tagging.lexicon import AUXILIARIES
from tablelogic.checking.tagging.reading import Reading
from tablelogic.checking.tagging.tokens import Span
from tablelogic.checking.verdict import Fault
from tablelogic.claims.finding import Candidate, Finding, values_in
from tablelogic.english.words import word_set
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.language.forms import Node, call, grouping_of
from tablelogic.language.operators import Family, Relation
from tablelogic.search import significance
from tablelogic.search.aggregates import TableAggregates
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.predicates import verb_phrase
from tablelogic.wording.terms import UNKNOWN_NOUN

_PHRASES = {
    Family.SHARE: "{} as a percentage of {}",
    Family.RATIO: "the ratio of {} to {}",
    Family.CHANGE: "the relative change from {} to {}",
}
_CUES = {
    Family.SHARE: (Says.SHARE,),
    Family.RATIO: (Says.RATIO,),
    Family.CHANGE: (Says.CHANGE, Says.RISE, Says.FALL, Says.COMPARATIVE),
}
_MULTIPLES = {"2": ("double", "doubled", "doubling"), "3": ("triple", "tripled", "tripling"), "4": ("quadrupled",)}
_FRACTIONS = {"0%": ("none", "no"), "25%": ("quarter",), "50%": ("half",), "100%": ("all", "every")}
_OPENS_A_BASE = word_set("of among amongst for")
_SMALLEST_GROUP = 5
_SMALLEST_GAP = 0.05
_IMPLIED = 0.95
_BY_DEFINITION = 25  # rows that all pass a test, or none of which does, seldom do so as a matter of fact


@dataclass(frozen=True)
class Rate(Finding):
    """How many of some rows pass a test, perhaps beside the rest."""

    test: Node
    among: Node
    """The rows that it is a share of: those that the test filters, or those of them with a filled cell."""
    needs = ("rate",)

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        for share in values_in([head], Family.SHARE):
            if share.left.family is share.right.family is Family.COUNT and share.left.rows.family is Family.FILTER:
                test, among = share.left.rows, share.right.rows
                if among in (test.rows, call("filter_filled", test.rows, test.column)) and not grouping_of(among):
                    yield cls(test, among)

    def values(self) -> dict[str, Node]:
        part, whole = call("count", self.test), call("count", self.among)
        values = {"rate": call("share", part, whole)}
        if (group := self.test.rows).text == "filter_eq" and group.args:
            others = group.changed(way=Relation.NOT_EQ)
            among = others if self.among == group else self.among.changed(rows=others)
            values["others"] = call("share", call("count", self.test.changed(rows=others)), call("count", among))
        return values | {"part": part, "whole": whole}

    def is_whole(self) -> bool:
        return super().is_whole() and self.has("part") == self.has("whole")

    def topics(self) -> tuple[Node, ...]:
        return (*super().topics(), self.test)

    def say(self, builder: PhraseBuilder) -> str:
        rows, rate = self.test.rows, self.said(builder, "rate")
        if builder.noun != UNKNOWN_NOUN or (rows.args and not builder.is_by_cell(rows)):
            text, rest = f"{rate} of {builder.members(rows)}", "of the others"
        else:
            text, rest = f"{builder.opening(rows) if rows.args else 'overall'}, {rate}", "of the rest"
        text += f" {verb_phrase([builder.condition(self.test)], plural=True)}"
        if self.among != rows and not builder.terms.is_question(self.test.column):
            text += ", where that is recorded"
        if self.has("part"):
            text += f" ({self.said(builder, 'part')} of {self.said(builder, 'whole')})"
        return f"{text}, against {self.said(builder, 'others')} {rest}" if self.has("others") else text

    def tacit(self, inspector: Inspector) -> Iterable[Node]:
        shares = [self.values()[name] for name in ("rate", "others") if self.has(name)]
        return [*shares, *(share.right.rows for share in shares if self.among != self.test.rows)]

    def check(self, inspector: Inspector) -> None:
        if self.has("others"):  # their test is said once for both
            inspector.same_as[self.values()["others"].left.rows] = self.test
        super().check(inspector)
        if self.has("part"):
            self.require_whole(inspector, "part", "whole")
        rate = self.figures["rate"]
        figure, test, group = (inspector.figure_at.get(node) for node in (rate, self.test, self.test.rows))
        if figure and test and group and _is_base(inspector.reading, test[0]):
            # "Late deliveries made up 55% of Lark orders" is right, and "55% of late orders were from Lark" is not.
            is_group_the_base = _is_base(inspector.reading, group[0]) and (group < test or test < figure < group)
            if not is_group_the_base:
                inspector.report(Fault.SIDES, rate, "the share is said of other rows")
        other = inspector.figure_at.get(self.figures["others"]) if self.has("others") else None
        if figure and other and group and not inspector.reading.where("respectively"):
            is_excluded = any(0 < group[0] - cue.at <= 2 for cue in inspector.reading.cues(Says.NEGATION))
            is_flag = inspector.terms.flag_wordings(self.test.rows.column, self.test.rows.value.text)
            if figure < other and (other < group or (is_excluded and not is_flag)):
                inspector.report(Fault.SIDES, rate, "the group is said with the others' share")


def phrase(node: Node, builder: PhraseBuilder) -> str:
    return _PHRASES[node.operator.family].format(builder.value(node.left), builder.value(node.right))


def check(node: Node, inspector: Inspector) -> Positions:
    reading = inspector.reading
    if node.family is Family.SHARE and node.left.family is node.right.family is Family.SUM:
        # "61% of all votes" needs no "total".
        wholes = {at + step for at in reading.where("%") if reading.text(at + 1) == "of" for step in (2, 3)}
        inspector.tacit.update(node.args if wholes & reading.columns[node.right.column] else ())
    said, left_at, right_at = inspector.sides(node)
    # "B was 5% higher than A" and "B was up 5% from A" say the change from A to B.
    starts = sorted(at for at in (left_at, right_at) if at is not None)
    is_from_base = reading.where("up", "down") and any(
        starts[0] < at < starts[-1] for at in reading.where("from") if starts
    )
    ends_at_base = node.family is Family.CHANGE and (reading.where("than", "compared") or is_from_base)
    is_reversed = left_at is not None and right_at is not None and (left_at > right_at) != bool(ends_at_base)
    opens_with_base = node.family is Family.SHARE and _is_base(inspector.reading, right_at or 0)
    if is_reversed and not opens_with_base and node not in inspector.tacit:
        inspector.report(Fault.SIDES, node, "the two sides are exchanged")
    cues = inspector.reading.cues(*_CUES[node.operator.family])
    inspector.repeatable.add(_CUES[node.operator.family][0])
    if not cues and not (node.family is Family.SHARE and inspector.reading.where("half", "quarter")):
        inspector.take(node, cues)
    return said | check_bare(node, inspector)


def check_figure(claim: Node, inspector: Inspector) -> Positions:
    reading, family, text = inspector.reading, claim.left.family, claim.right.text
    # Among a finding's other figures, only its unit tells it apart.
    is_marked = claim.left in inspector.tacit or (family is Family.CHANGE and not reading.cues(Says.CHANGE))
    if family is Family.RATIO:

        def is_multiple(span: Span) -> Objection | None:
            is_near = any(abs(cue.at - span[0]) <= 3 for cue in reading.cues(Says.RATIO))
            return None if is_near or not is_marked else (Fault.VALUE, f"{text!r} is not said as a multiple")

        words = [(at,) for at in reading.where(*_MULTIPLES.get(text.removesuffix(".0"), ()))]
        return Literal(inspector, claim, claim.relation, text, "times", stand_ins=words, objection=is_multiple).check()
    is_negative, size = text.startswith(("-", "−")), text.lstrip("-−+")

    words = [
        (at,) for at in reading.where(*_FRACTIONS.get(text, ())) if at not in reading.used and family is Family.SHARE
    ]

    def objection(span: Span) -> Objection | None:
        if is_marked and span not in words and reading.text(span[-1] + 1) not in ("%", "percent", "per"):
            return Fault.VALUE, f"{text!r} is not said as a percentage"
        way = _way_of(reading, span)
        if (
            family is Family.CHANGE
            and (way.direction < 0 if way else False) != is_negative
            and re.search("[1-9]", text)
        ):
            return Fault.DIRECTION, f"the change of {text!r} points the other way"
        return None

    unsigned = reading.find(size) if is_negative and family is Family.CHANGE else []
    said = Literal(inspector, claim, claim.relation, text, "%", stand_ins=unsigned + words, objection=objection).check()
    if said and family is Family.CHANGE and (way := _way_of(reading, (min(said),))):
        inspector.use(way.words)
    return said


class _Way(NamedTuple):
    direction: int
    words: Span


def _way_of(reading: Reading, span: Span) -> _Way | None:
    """Which way a change is said to go: by its minus sign, or by the nearest word for a rise or a fall."""
    if reading.text(span[0] - 1) in ("-", "minus") and span[0] in reading.in_value:
        return _Way(-1, ())
    cues = [cue for cue in reading.cues(Says.RISE, Says.FALL, Says.COMPARATIVE) if not reading.is_borrowed(cue.at)]
    cues = [cue for cue in cues if cue.says is not Says.COMPARATIVE or cue.at == span[0] + 2]
    cue = min(cues, key=lambda cue: distance(reading, span, cue.words), default=None)
    return cue and _Way(cue.direction, cue.words)


def _is_base(reading: Reading, at: int) -> bool:
    """Whether a word stands in the phrase that a share is "of", with no main verb between."""
    for before in range(at - 1, max(-1, at - 30), -1):
        word = reading.text(before)
        is_cells_own = (before, word) == (at - 1, "of") and before - 1 in reading.in_column  # "a grade of B"
        if before in reading.quoted or before in reading.in_long_name or is_cells_own:
            continue
        if word in _OPENS_A_BASE:
            return True
        if word in (",", "%") or (word in AUXILIARIES and reading.text(before - 1) not in ("that", "who", "which")):
            return False
    return False


def candidates(aggregates: TableAggregates) -> Iterator[Candidate]:
    for flag in aggregates.flags:
        summary = aggregates.summary(aggregates.whole, flag)
        if 0 < summary.plain.total < summary.plain.filled:
            rate = summary.plain.total / summary.plain.filled
            worth = 0.45 + 0.6 * rate * (1 - rate) + 0.1 * aggregates.counts_matter
            if is_flag := aggregates.glossary[flag.header].role is Role.FLAG:  # of a category, the leader tells it
                yield Candidate("rate", _rate(aggregates, flag, aggregates.whole.rows), ["part whole"], worth, (flag,))
            for by in aggregates.groupings if is_flag else aggregates.categories:
                if aggregates.can_group(aggregates.whole, by, flag) and not (
                    aggregates.is_layout(flag) and aggregates.is_layout(by)
                ):
                    yield from _by_group(aggregates, flag, by)
    for measure in aggregates.measures:
        yield from _against_zero(aggregates, measure)


def _against_zero(aggregates: TableAggregates, measure: Meaning) -> Iterator[Candidate]:
    """Zero is the one threshold that nobody chose: it parts gains from losses, and some from none."""
    summary, rows = aggregates.summary(aggregates.whole, measure), aggregates.whole.rows
    is_parted = summary.high > 0 and (summary.low < 0 or summary.median == 0)
    if is_parted and measure.aggregate is not Aggregate.NONE and summary.plain.filled > _BY_DEFINITION:
        among = call("filter_filled", rows, measure.header) if summary.plain.filled < aggregates.size else rows
        finding = Rate(call("filter_greater", rows, measure.header, "0"), among)
        yield Candidate("rate", finding, ["part whole"], 0.45, (measure,))


def _rate(aggregates: TableAggregates, flag: Meaning, rows: Node) -> Rate:
    has_gaps = (
        aggregates.distinct(flag) > 1
        and aggregates.summary(aggregates.whole, flag).plain.filled < aggregates.whole.size
    )
    return Rate(
        call("filter_eq", rows, flag.header, flag.yes), call("filter_filled", rows, flag.header) if has_gaps else rows
    )


def _by_group(aggregates: TableAggregates, flag: Meaning, by: Meaning) -> Iterator[Candidate]:
    groups = {group.cell: group.plain[flag.header] for group in aggregates.groups(aggregates.whole, by)}
    hits, size = sum(one.total for one in groups.values()), sum(one.filled for one in groups.values())
    sound = {cell: one for cell, one in groups.items() if _SMALLEST_GROUP <= one.filled <= size - _SMALLEST_GROUP}
    if aggregates.glossary[by.header].role is Role.FLAG:  # "of those that were not…, against the others" is a riddle
        read = aggregates.table.column(by.header).read
        sound = {cell: one for cell, one in sound.items() if read(cell) == read(by.yes)}
    if not sound:
        return
    chances = {cell: significance.of_rates(one.total, one.filled, hits, size) for cell, one in sound.items()}
    # A rate that is higher than the rest's makes the plainer sentence, where it is nearly as surprising.
    surprises = {
        cell: -math.log(chances[cell] + 1e-300) * (1 + (one.mean > hits / size)) for cell, one in sound.items()
    }
    cell = max(sound, key=surprises.__getitem__)
    group, chance = sound[cell], aggregates.chance("equal rates", chances[cell] * (len(groups) - (len(groups) == 2)))
    others = (hits - group.total) / (size - group.filled)
    if (gap := abs(group.mean - others)) < _SMALLEST_GAP:
        return
    finding = _rate(aggregates, flag, call("filter_eq", aggregates.whole.rows, by.header, cell))
    worth = 0.6 + 0.5 * min(1.0, 2 * gap) * min(1.0, 8 * group.filled / size) - 0.15 * (by.role is Role.FLAG)
    is_flag = aggregates.glossary[flag.header].role is Role.FLAG
    extremes = (not 0 < group.mean < 1) + (not 0 < others < 1)
    if extremes == 2 or (extremes and (group.filled > _BY_DEFINITION or not is_flag)):
        return
    # The one flag is then likely a kind of the other, or its opposite.
    worth -= 0.5 * (by.role is Role.FLAG and not 1 - _IMPLIED < group.mean < _IMPLIED)
    worth -= 0.2 * (not is_flag) + 0.6 * (by.is_question and flag.is_question)  # two questions overload a sentence
    yield Candidate("rate", finding, ["others"], worth, (flag, by), chance)
