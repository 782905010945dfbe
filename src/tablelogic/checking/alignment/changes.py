"""Aligns the findings of `compare`, which say a metric once for many figures.

Only their order tells which period or group each figure belongs to. So each kind lists what must be said, in order,
and the sentence is read once from left to right.
"""

from collections.abc import Iterator
from typing import assert_never

from tablelogic import lexicon
from tablelogic.checking.alignment.aligner import Aligner
from tablelogic.checking.alignment.counts import require_count_word
from tablelogic.checking.alignment.literals import LiteralAligner, Objection
from tablelogic.checking.alignment.result import NO_TOKENS, literal_column
from tablelogic.checking.tagging.cues import CueKind
from tablelogic.checking.tagging.tokens import TokenSpan
from tablelogic.checking.verdict import ProblemKind
from tablelogic.claims.breakdown import Breadth, Breakdown, Contribution, Split, is_nonzero
from tablelogic.claims.change import PeriodChange, Turnover
from tablelogic.claims.metric import Metric
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Relation

Compared = PeriodChange | Turnover | Contribution | Split | Breadth
Step = Node | CueKind | str
"""A figure or a filter, an operator word, or the name of a list of words in `checker.change_words`."""

_WAYS = {1: CueKind.RISE, -1: CueKind.FALL}
_WRONG_OPENERS = {"start": "to", "end": "from"}
_WORDS = {name: words.split() for name, words in lexicon.mapping("checker.change_words").items()}


def align_change_of_sides(finding: Compared, aligner: Aligner) -> None:
    """Align the metric, then each period, group, figure and direction in its turn."""
    rows = finding.sides.before.rows
    aligner.visit(rows)
    if not isinstance(finding, Turnover):
        _align_metric(finding.metric, rows, aligner)
    reader = _Reader(aligner, finding.parts()[0])
    for step in _steps(finding, aligner):
        reader.read(step)
    for name, claim in finding.figures.items():
        span, wrong = aligner.literal_spans.get(claim), _WRONG_OPENERS.get(name.rpartition("_")[2])
        if span and aligner.sentence.word_before_figure(span[0]) == wrong:
            aligner.report(ProblemKind.SIDES, claim, "its start and its end are exchanged", span)
    aligner.node_tokens.update(dict.fromkeys(finding.parts(), NO_TOKENS))
    aligner.repeatable_cues.add(CueKind.CHANGE)


def _align_metric(metric: Metric, rows: Node, aligner: Aligner) -> None:
    value = metric.of(rows)
    if metric.divisor:  # "the ratio of clicks to visits"
        aligner.implied.update(value.args)
        starts = [min(aligner.sentence.columns[side.column], default=0) for side in value.args]
        if starts[0] > starts[1] > 0:
            aligner.report(ProblemKind.SIDES, value, "the two sides are exchanged")
        for side in value.args:
            aligner.require_column(value, side.column)
    elif metric.family is Family.COUNT:
        require_count_word(value, aligner)
    elif metric.family is Family.SUM and aligner.sentence.words(metric.column).words == ("total",):
        aligner.implied.add(value)  # one word says both
        aligner.require_column(value, metric.column)
    aligner.visit(value)


def _steps(finding: Compared, aligner: Aligner) -> Iterator[Step]:
    match finding:
        case PeriodChange():
            return _headline(finding, aligner)
        case Turnover():
            aligner.require_column(finding.figures["start"], finding.by)
            return _turnover(finding)
        case Contribution():
            return _contribution(finding, aligner)
        case Split():
            return _split(finding)
        case Breadth():
            return _breadth(finding)
        case _:
            assert_never(finding)


def _headline(finding: PeriodChange, aligner: Aligner) -> Iterator[Step]:
    """Each figure comes before its period. The later one may come first, as in "to 9 in May from 7 in April"."""
    figures, way = finding.figures, _WAYS[1 if finding.has("rose") else -1]
    ends = list(zip(finding.needs, finding.sides, strict=True))
    ends.sort(key=lambda end: aligner.sentence.mentions[end[1].value.text][:1])
    yield from [way] if finding.has("rose") or finding.has("fell") else ()
    for name, side in ends:
        yield from [side] if finding.has("same") else (figures[name], side)
        if length := finding.length(name):
            yield figures[length]
    if finding.has("same"):
        aligner.require_cue(figures["same"], CueKind.SAME)
        yield figures["end"]
    if finding.has("change"):
        yield from (way, figures["change"])
    if finding.has("times"):
        yield from (figures["times"], way)
    if finding.has("small_rise"):
        yield from ("within", figures["small_rise"])


def _turnover(finding: Turnover) -> Iterator[Step]:
    yield from finding.sides
    yield from {finding.cell(name): finding.figures[name] for name in finding.needs}.values()
    for way in filter(finding.members, ("new", "gone")):
        yield from (finding.sides.within(finding.by, [cell]).before for cell in finding.members(way))
        yield way


def _contribution(finding: Contribution, aligner: Aligner) -> Iterator[Step]:
    *parts, rest = (finding.figures[name] for name in finding.amounts())
    total, way = finding.figures["total"], _WAYS[finding.direction]
    absence = "new" if finding.direction > 0 else "gone"
    groups = [[one, absence] if finding.has(f"absent{at}") else [one] for at, one in enumerate(_groups(finding))]
    yield from finding.sides
    if finding.is_offset:
        yield way
        for part, group in zip(parts, groups, strict=True):
            yield from (part, *group)
        yield from (_WAYS[-finding.direction], rest, CueKind.OTHERS)
        yield from (_WAYS[finding.net], total) if finding.net else [CueKind.NEGATION]
        return
    has_rest = is_nonzero(rest.right.text)
    yield from (*groups[0], parts[0] if has_rest or parts[1:] else CueKind.ALL)
    # "The $600 fall" or "the fall of 600".
    is_noun_first = any(aligner.sentence.text(cue.at + 1) == "of" for cue in aligner.sentence.cues(way))
    yield from (way, total) if is_noun_first else (total, way)
    for group, part in zip(groups[1:], parts[1:], strict=True):
        yield from (*group, part)
    yield from (CueKind.OTHERS, rest) if has_rest else ()


def _split(finding: Split) -> Iterator[Step]:
    yield from (*finding.sides, _WAYS[finding.direction])
    yield from ["mix"] if finding.is_mix else ()
    yield from (*_ends(finding, "group"), *_groups(finding), *_ends(finding, "rest"), CueKind.OTHERS)
    yield from (*_groups(finding), *_ends(finding, "share")) if finding.has("share_start") else ()


def _breadth(finding: Breadth) -> Iterator[Step]:
    way = _WAYS[finding.direction]
    yield from (*finding.sides, way)
    for name, group in zip(finding.parts_named(), [*_groups(finding), CueKind.OTHERS], strict=True):
        if finding.has(f"{name}_moved"):
            has_change = finding.has(f"{name}_change")
            yield from (way, finding.figures[f"{name}_change"]) if has_change else _ends(finding, name)
            yield group


def _groups(finding: Breakdown) -> list[Step]:
    return [finding.sides.within(finding.by, [cell]).before for cell in finding.cells]


def _ends(finding: Breakdown, prefix: str) -> list[Step]:
    names = [f"{prefix}_end"] if finding.is_level(prefix) else [f"{prefix}_start", f"{prefix}_end"]
    return [finding.figures[name] for name in names if finding.has(name)]


class _Reader:
    """Takes each step's words from the part of the sentence that earlier steps have not passed."""

    def __init__(self, aligner: Aligner, head: Node) -> None:
        self._aligner, self._sentence, self._head, self._at = aligner, aligner.sentence, head, -1

    def read(self, step: Step) -> None:
        said = self._literal(step) if isinstance(step, Node) else self._word(step)
        self._at = max([self._at, *self._aligner.mark_used(said)])

    def _literal(self, node: Node) -> TokenSpan:
        text = node.args[-1].text
        is_sized = node.family is Family.COMPARE and node.left.family in (Family.DIFF, Family.CHANGE)
        size = text.removeprefix("-") if is_sized else text  # a word gives the direction
        spelt = self._aligner.terms.literal(column, size) if (column := literal_column(node)) else size

        def objection(span: TokenSpan) -> Objection | None:
            return (ProblemKind.SIDES, f"{text!r} stands in another's place") if span[0] <= self._at else None

        relation = Relation.ROUND_EQ if node.relation is Relation.ROUND_EQ else Relation.EQ
        unit = "times" if node.family is Family.COMPARE and node.left.family is Family.RATIO else ""
        found = self._sentence.find(spelt)
        return tuple(LiteralAligner(self._aligner, node, relation, size, unit, True, found, objection).align())

    def _word(self, step: CueKind | str) -> TokenSpan:
        sentence = self._sentence
        if isinstance(step, CueKind):
            cues = [cue for cue in self._aligner.unused_cues(step) if cue.at not in sentence.in_column_name]
            spans = [cue.words for cue in cues]
        else:
            spans = [(at,) for at in sentence.positions(*_WORDS[step]) if at not in sentence.quoted]
        span = next((span for span in spans if span[0] > self._at), ())
        if not span and step in _WAYS.values():
            wrong = self._aligner.first_unused([cue for cue in sentence.cues(*_WAYS.values()) if cue.at > self._at])
            self._aligner.report(ProblemKind.DIRECTION, self._head, f"a {step} is missing or turned round", wrong)
        elif not span:
            self._aligner.report(ProblemKind.OPERATOR, self._head, f"nothing says '{step}' in its place")
        return span
