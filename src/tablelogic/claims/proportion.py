"""Shares, ratios and relative changes, and rates: "55% of Lark orders were late, against 6% of the others"."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from tablelogic.claims.finding import Finding, Lead, values_in
from tablelogic.claims.tools import surprise
from tablelogic.claims.tools.inspector import Inspector, Positions
from tablelogic.claims.tools.predicates import verb_phrase
from tablelogic.claims.tools.survey import Survey
from tablelogic.claims.tools.terms import UNKNOWN_NOUN
from tablelogic.claims.tools.voice import Voice
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.language.forms import Node, call, grouping_of
from tablelogic.language.operators import Family, Relation

_PHRASES = {
    Family.SHARE: "{} as a percentage of {}",
    Family.RATIO: "the ratio of {} to {}",
    Family.CHANGE: "the relative change from {} to {}",
}
_WORDS = {
    Family.SHARE: ("%", "percent", "percentage", "share"),
    Family.RATIO: ("ratio", "times", "fold"),
    Family.CHANGE: ("change", "up", "down", "increase", "decrease", "rise", "fall"),
}
_SMALLEST_GROUP = 5
_SMALLEST_GAP = 0.05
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

    def say(self, voice: Voice) -> str:
        rows, rate = self.test.rows, self.said(voice, "rate")
        if voice.noun != UNKNOWN_NOUN or (rows.args and not voice.is_by_cell(rows)):
            text, rest = f"{rate} of {voice.members(rows)}", "of the others"
        else:
            text, rest = f"{voice.opening(rows) if rows.args else 'overall'}, {rate}", "of the rest"
        text += f" {verb_phrase([voice.condition(self.test)], plural=True)}"
        if self.among != rows and not voice.terms.is_question(self.test.column):
            text += ", where that is recorded"
        if self.has("part"):
            text += f" ({self.said(voice, 'part')} of {self.said(voice, 'whole')})"
        return f"{text}, against {self.said(voice, 'others')} {rest}" if self.has("others") else text


def phrase(node: Node, voice: Voice) -> str:
    return _PHRASES[node.operator.family].format(voice.value(node.left), voice.value(node.right))


def check(node: Node, inspector: Inspector) -> Positions:
    literals = [inspector.literal(node, Relation.EQ, side.text, is_gap=True) for side in node.args if not side.args]
    return inspector.sides(node)[0].union(*literals) | inspector.keyword(node, _WORDS[node.operator.family])


def leads(survey: Survey) -> Iterator[Lead]:
    for flag in survey.flags:
        summary = survey.summary(survey.whole, flag)
        if 0 < summary.plain.total < summary.plain.filled:
            rate = summary.plain.total / summary.plain.filled
            worth = 0.45 + 0.6 * rate * (1 - rate) + 0.1 * survey.counts_matter
            if is_flag := survey.glossary[flag.header].role is Role.FLAG:  # of a category, the leader tells it
                yield Lead("rate", _rate(survey, flag, survey.whole.rows), ["part whole"], worth, (flag,))
            for by in survey.groupings if is_flag else survey.categories:
                if survey.can_group(survey.whole, by, flag) and not (survey.is_layout(flag) and survey.is_layout(by)):
                    yield from _by_group(survey, flag, by)


def _rate(survey: Survey, flag: Meaning, rows: Node) -> Rate:
    has_gaps = survey.distinct(flag) > 1 and survey.summary(survey.whole, flag).plain.filled < survey.whole.size
    return Rate(
        call("filter_eq", rows, flag.header, flag.yes), call("filter_filled", rows, flag.header) if has_gaps else rows
    )


def _by_group(survey: Survey, flag: Meaning, by: Meaning) -> Iterator[Lead]:
    groups = {group.cell: group.plain[flag.header] for group in survey.groups(survey.whole, by)}
    hits, size = sum(one.total for one in groups.values()), sum(one.filled for one in groups.values())
    sound = {cell: one for cell, one in groups.items() if _SMALLEST_GROUP <= one.filled <= size - _SMALLEST_GROUP}
    if not sound:
        return
    chances = {cell: surprise.of_rates(one.total, one.filled, hits, size) for cell, one in sound.items()}
    # A rate that is higher than the rest's makes the plainer sentence, where it is nearly as surprising.
    surprises = {
        cell: -math.log(chances[cell] + 1e-300) * (1 + (one.mean > hits / size)) for cell, one in sound.items()
    }
    cell = max(sound, key=surprises.__getitem__)
    group, chance = sound[cell], survey.chance("equal rates", chances[cell] * (len(groups) - (len(groups) == 2)))
    others = (hits - group.total) / (size - group.filled)
    if (gap := abs(group.mean - others)) < _SMALLEST_GAP:
        return
    finding = _rate(survey, flag, call("filter_eq", survey.whole.rows, by.header, cell))
    worth = 0.6 + 0.5 * min(1.0, 2 * gap) * min(1.0, 8 * group.filled / size) - 0.15 * (by.role is Role.FLAG)
    is_flag = survey.glossary[flag.header].role is Role.FLAG
    extremes = (not 0 < group.mean < 1) + (not 0 < others < 1)
    if extremes == 2 or (extremes and (group.filled > _BY_DEFINITION or not is_flag)):
        return
    worth -= 0.2 * (not is_flag) + 0.6 * (by.is_question and flag.is_question)  # two questions overload a sentence
    yield Lead("rate", finding, ["others"], worth, (flag, by), chance)
