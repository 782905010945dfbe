"""Aligns findings, whose wording implies some operators and tells their figures apart by order."""

from collections.abc import Iterable
from itertools import pairwise
from typing import assert_never

from tablelogic import lexicon
from tablelogic.checking.alignment.aligner import Aligner
from tablelogic.checking.alignment.changes import align_change_of_sides
from tablelogic.checking.alignment.proportions import is_in_base
from tablelogic.checking.alignment.result import literal_column
from tablelogic.checking.alignment.trends import DIRECTION_CUES
from tablelogic.checking.tagging.attachment import distance
from tablelogic.checking.tagging.cues import Cue, CueKind
from tablelogic.checking.tagging.tokens import TokenSpan
from tablelogic.checking.verdict import ProblemKind
from tablelogic.claims import AnyFinding
from tablelogic.claims.breakdown import Breadth, Contribution, Split
from tablelogic.claims.change import PeriodChange, Turnover
from tablelogic.claims.correlation import Correlation
from tablelogic.claims.finding import Finding, is_figure, subject_of
from tablelogic.claims.grouping import Extremes, Gap
from tablelogic.claims.overview import Overview
from tablelogic.claims.proportion import Rate
from tablelogic.claims.ranking import PLACES, Ranking
from tablelogic.claims.spread import Peak, Spread, Typical
from tablelogic.claims.trend import EXTENTS, ChangeAcross, ChangeOverTime, Movement, Shift, Trend
from tablelogic.language.forms import WHOLE_TABLE, Node, extreme_row
from tablelogic.language.operators import Family, Relation
from tablelogic.tables.numbers import SCALES

_BEFORE_A_TIME = lexicon.words("checker.before_a_time")
_BEFORE_AN_END = lexicon.words("checker.before_an_end")
_BEFORE_AN_EXTENT = lexicon.words("checker.before_an_extent")
_OUT_OF = lexicon.words("checker.out_of")


def align_finding(finding: AnyFinding, aligner: Aligner) -> None:
    """Align a finding's figures, and report those that stand in each other's places."""
    match finding:
        case Overview():
            ends = _range_ends(aligner, WHOLE_TABLE, str(finding.time)) if finding.has("first") else ()
            _align_figures(finding, aligner, implied=ends)
            _require_range(finding, aligner, "first", "last")
        case Extremes():
            _align_spread(finding, aligner, finding.groups, finding.groups.column)
        case Spread():
            _align_spread(finding, aligner, finding.rows, finding.column)
        case Peak():
            _align_figures(finding, aligner, implied=_row_labels(finding))
        case Rate():
            _align_rate(finding, aligner)
        case ChangeOverTime():
            _align_change(finding, aligner)
        case Shift():
            _align_movement(finding, aligner)
        case ChangeAcross():
            _align_change_across(finding, aligner)
        case Ranking():
            _align_ranking(finding, aligner)
        case PeriodChange() | Turnover() | Contribution() | Split() | Breadth():
            align_change_of_sides(finding, aligner)
        case Gap() | Trend() | Typical() | Correlation():
            _align_figures(finding, aligner)
        case _:
            assert_never(finding)


def _align_figures(finding: Finding, aligner: Aligner, implied: Iterable[Node] = ()) -> None:
    """Align the figures one by one. The `implied` nodes need no operator word in this finding's wording."""
    aligner.implied.update(implied)
    for part in finding.parts():
        aligner.visit(part)
    if finding.has("empty"):  # "leaving out" negates nothing
        words = [at for cue in aligner.negations()[:1] for at in cue.words]
        aligner.mark_used([at for at in words if aligner.sentence.text(at) != "not"])
    for name in filter(finding.has, ("median", "average", "empty")):
        value = finding.values()[name]
        _require_nearest(finding, aligner, name, value.rows if name == "empty" else value)


def _row_labels(finding: Finding) -> list[Node]:
    """Return the cells that say which row or group each figure belongs to."""
    return [value for value in finding.values().values() if value.family is Family.HOP]


def _range_ends(aligner: Aligner, rows: Node, column: str) -> list[Node]:
    """Return the lowest and the highest row if the sentence says a range, which needs no superlatives."""
    ends = [extreme_row(rows, column, direction) for direction in (-1, 1)]
    return ends if aligner.sentence.cues(CueKind.RANGE) else []


def _align_spread(finding: Extremes | Spread, aligner: Aligner, rows: Node, column: str) -> None:
    _align_figures(finding, aligner, implied=[*_range_ends(aligner, rows, column), *_row_labels(finding)])
    aligner.require_column(finding.figures["low"], column)
    _require_range(finding, aligner, "low", "high")


def _align_rate(finding: Rate, aligner: Aligner) -> None:
    sentence, rate = aligner.sentence, finding.figures["rate"]
    shares = [finding.values()[name] for name in ("rate", "others") if finding.has(name)]
    filled = [share.right.rows for share in shares if finding.among != finding.test.rows]
    if finding.has("others"):  # the test is said once for both shares
        aligner.implied_filters.add(shares[1].left.rows)
    _align_figures(finding, aligner, implied=shares + filled)
    if finding.has("part"):
        _require_part_of_whole(finding, aligner, "part", "whole")
    figure, test, group = (aligner.literal_spans.get(node) for node in (rate, finding.test, finding.test.rows))
    if figure and test and group and is_in_base(sentence, test[0]):
        # "Late deliveries made up 55% of Lark orders" is right, and "55% of late orders were from Lark" is not.
        is_group_the_base = is_in_base(sentence, group[0]) and (group < test or test < figure < group)
        if not is_group_the_base:
            _report_misplaced(aligner, rate, "the share is said of other rows")
    other = _span_of(finding, aligner, "others")
    if figure and other and group and not sentence.positions("respectively"):
        is_excluded = any(0 < group[0] - cue.at <= 2 for cue in sentence.cues(CueKind.NEGATION))
        is_flag = aligner.terms.flag_wordings(finding.test.rows.column, finding.test.rows.value.text)
        if figure < other and (other < group or (is_excluded and not is_flag)):
            _report_misplaced(aligner, rate, "the group is said with the others' share")


def _align_movement(finding: Movement, aligner: Aligner) -> None:
    """Align "rose from 5 to 8, up 60%"."""
    sentence, values, way = aligner.sentence, finding.values(), 1 if finding.has("rose") else -1
    _align_figures(finding, aligner, [*_row_labels(finding), *(values[name] for name in ("rose", "fell", *EXTENTS))])
    aligner.require_column(finding.figures["start"], literal_column(finding.figures["start"]))
    aligner.repeatable_cues.update((DIRECTION_CUES[way], CueKind.CHANGE))
    start, end = (_span_of(finding, aligner, name) for name in ("start", "end"))
    if start is None or end is None:
        return
    first, last = start[0], end[0]
    if sentence.word_before_figure(first) == "to" or sentence.word_before_figure(last) == "from":
        claim = finding.figures["rose" if way > 0 else "fell"]
        aligner.report(ProblemKind.SIDES, claim, "its start and its end are exchanged", (first, last))
    for name in filter(finding.has, ("start", "end", *EXTENTS)):
        before = sentence.word_before_figure((_span_of(finding, aligner, name) or (0,))[0])
        if before in _BEFORE_A_TIME | (_BEFORE_AN_END if name in EXTENTS else _BEFORE_AN_EXTENT):
            _report_misplaced(
                aligner, finding.figures[name], f"{finding.cell(name)!r} stands in another figure's place"
            )
    for cue in aligner.unused_cues(CueKind.COMPARATIVE):  # "the start was below the end"
        is_between = cue.at < max(first, last) and not sentence.is_in_caption_or_header(cue.at)
        if is_between and cue.degree.scale != "time" and (cue.direction == way) == (last < first):
            aligner.mark_used(cue.words)


def _align_change(finding: ChangeOverTime, aligner: Aligner) -> None:
    """Align a change along a time column. Its first and last times are said, so the filters for those need not be."""
    ends = {(Relation.GREATER_EQ, finding.cell("first")), (Relation.LESS_EQ, finding.cell("last"))}
    rows = finding.rows
    while rows.family is Family.FILTER and rows.column == finding.time and (rows.relation, rows.value.text) in ends:
        aligner.implied_filters.add(rows)
        rows = rows.rows
    aligner.implied.update(subject_of(finding.figures[end]) for end in ("first", "last"))
    _align_movement(finding, aligner)


def _align_change_across(finding: ChangeAcross, aligner: Aligner) -> None:
    _align_movement(finding, aligner)
    aligner.require_column(finding.end, finding.end.column)
    names = [aligner.sentence.columns[side.column] for side in (finding.start, finding.end)]
    own, other = names[0] - names[1], names[1] - names[0]
    start, end = (_span_of(finding, aligner, name) for name in ("start", "end"))
    if start and end and own and other and (min(own) < min(other)) != (start < end):
        _report_misplaced(aligner, finding.figures["start"], "the two columns' figures are exchanged")


def _align_ranking(finding: Ranking, aligner: Aligner) -> None:
    sentence, values = aligner.sentence, finding.values()
    is_range = finding.has("last") and not finding.has("second")
    share, joint = values["share"], values["joint_share"]
    implied = [*_row_labels(finding), share, share.right, joint, joint.left, joint.left.rows, values["times"]]
    implied += [subject_of(finding.figures[place]) for place in ("second", "third") if finding.has(place)]
    implied += _range_ends(aligner, finding.rows, finding.column) if is_range else []
    _align_figures(finding, aligner, implied)
    _require_order_if_unlabelled(finding, aligner, "first_name", "second_name", "third_name")
    _require_order_if_unlabelled(finding, aligner, "first", "second", "third")
    _require_order(finding, aligner, "share", "second_name")
    if finding.has("second"):
        aligner.repeatable_cues.add(CueKind.NEXT)
        _require_runner_up(finding, aligner)
        aligner.mark_used(sentence.positions("3" if finding.has("third") else "2"))  # "the top three"
    if finding.has("total"):
        _require_part_of_whole(finding, aligner, "first", "total")
    if finding.has("joint_share"):
        _require_joint_share(finding, aligner)
    if is_range:
        aligner.require_column(finding.figures["first"], finding.column)
        _require_range(finding, aligner, *("last", "first")[:: finding.direction])
    multiple, median = _span_of(finding, aligner, "times"), aligner.operator_spans.get(values["times"].right)
    if multiple and median and multiple > median:
        _report_misplaced(aligner, finding.figures["times"], "the median is said as the multiple")
    for name in filter(finding.has, PLACES):
        end = (_span_of(finding, aligner, name) or (0,))[-1]
        end += sentence.text(end + 1) in SCALES
        following = sentence.texts(end + 1, end + 4)
        if following == ("of", "the", "total") and not finding.has("total"):
            _report_misplaced(aligner, finding.figures[name], f"{finding.cell(name)!r} is said as the share")


def _require_joint_share(finding: Ranking, aligner: Aligner) -> None:
    """Require the top three's share to stand before or after them, with a word that takes them together."""
    sentence, claim = aligner.sentence, finding.figures["joint_share"]
    threes = [Cue(CueKind.TOTAL, (at,)) for at in sentence.positions("three") if at not in sentence.in_value]
    aligner.repeatable_cues.add(CueKind.TOTAL)
    aligner.match_cue(claim, [*sentence.cues(CueKind.TOTAL), *threes], "nothing says that the share is a joint one")
    first, share, third = (_span_of(finding, aligner, name) for name in ("first_name", "joint_share", "third_name"))
    if first and share and third and first < share < third:
        _report_misplaced(aligner, claim, "the joint share is said of one alone")


def _require_runner_up(finding: Ranking, aligner: Aligner) -> None:
    """Require the second name to come second: "ahead of Dallas" says so, and "behind Dallas" does not."""
    sentence, claim = aligner.sentence, finding.figures["second_name"]
    name = aligner.literal_spans.get(claim, (0,))
    leader = aligner.operator_spans.get(subject_of(finding.figures["first"]), name)
    later = [cue for cue in sentence.cues(CueKind.SUPERLATIVE) if leader < name < cue.words and cue.rank == 1]
    # The leader's superlative comes again with no noun, unlike in "the top three" or the last one's "the fewest".
    is_first_too = any(
        sentence.text(cue.at + 1) in ("", ",", "(") and sentence.text(cue.at) == sentence.text(leader[-1])
        for cue in later
    )
    if is_first_too or sentence.text(name[0] - 1) in ("including", "which", "to"):
        _report_misplaced(aligner, claim, "the runner-up is not said to come second")
    for cue in aligner.unused_cues(CueKind.COMPARATIVE):
        is_before = 0 < name[0] - cue.at <= 3 and sentence.text(cue.at + 1) not in (",", "came", "were", "was")
        if is_before and sentence.text(cue.at) == "behind":
            aligner.report(ProblemKind.DIRECTION, claim, "the leader is said to be behind", cue.words)
        elif cue.degree.scale == "merit":
            aligner.mark_used(cue.words)


def _require_order(finding: Finding, aligner: Aligner, *names: str) -> None:
    """Require the named figures to come in this order."""
    claims = [finding.figures[name] for name in names if _span_of(finding, aligner, name) is not None]
    for claim, later in pairwise(claims):
        if aligner.literal_spans[claim] > aligner.literal_spans[later] and claim.right != later.right:
            _report_misplaced(aligner, claim, f"{claim.right.text!r} and {later.right.text!r} are exchanged")


def _require_order_if_unlabelled(finding: Finding, aligner: Aligner, *names: str) -> None:
    """Require the order of the named figures, unless each has an operator word that tells it from the others."""
    if any(subject_of(finding.figures[name]) not in aligner.operator_spans for name in filter(finding.has, names)):
        _require_order(finding, aligner, *names)


def _require_nearest(finding: Finding, aligner: Aligner, name: str, operator: Node) -> None:
    """Require that no other figure is nearer than the named one to the operator's word."""
    sentence, claim, spans = aligner.sentence, finding.figures[name], aligner.literal_spans
    if claim in spans and (word := aligner.operator_spans.get(operator)):
        rivals = [spans[one][0] for one in finding.parts() if one in spans and one.right != claim.right]
        numbers = [at for at in rivals if sentence.number(at) is not None]
        own = distance(sentence, word, spans[claim], skipped=sentence.in_long_name | sentence.quoted)
        if own > distance(sentence, word, numbers):
            _report_misplaced(aligner, claim, f"{claim.right.text!r} has changed places with another figure")


def _require_range(finding: Finding, aligner: Aligner, low: str, high: str) -> None:
    """Require "from 13 to 54" to have its ends in order, with no other amount between them."""
    _require_order_if_unlabelled(finding, aligner, low, high)
    first, last = _span_of(finding, aligner, low), _span_of(finding, aligner, high)
    if first and last and subject_of(finding.figures[low]) not in aligner.operator_spans:
        if _has_amount_between(finding, aligner, first, last):
            _report_misplaced(aligner, finding.figures[low], "another figure stands between the range's ends")
        if aligner.sentence.word_before_figure(last[0]) == "from":
            _report_misplaced(aligner, finding.figures[high], "the range is said to start at its end")


def _require_part_of_whole(finding: Finding, aligner: Aligner, part: str, whole: str) -> None:
    """Require the figure `whole` to be what `part` is out of, as in "180 of 1,027"."""
    sentence, first, second = aligner.sentence, _span_of(finding, aligner, part), _span_of(finding, aligner, whole)
    if not first or not second or finding.cell(part) == finding.cell(whole):
        return
    is_base = not _OUT_OF.isdisjoint(map(sentence.text, (second[0] - 1, second[0] - 2)))
    is_anothers = sentence.number(second[0] - 2) is not None and first[-1] != second[0] - 2
    is_reversed = second[-1] + 2 == first[0] and sentence.text(first[0] - 1) == "of"
    start = first if first < second else (0,)
    if not is_base or is_anothers or is_reversed or _has_amount_between(finding, aligner, start, second):
        message = f"nothing says that {finding.cell(part)!r} is out of {finding.cell(whole)!r}"
        _report_misplaced(aligner, finding.figures[whole], message)


def _has_amount_between(finding: Finding, aligner: Aligner, first: TokenSpan, last: TokenSpan) -> bool:
    amounts = [one for one in finding.parts() if is_figure(one) and one.left.family is not Family.HOP]
    ends = [aligner.sentence.key(span[0]) for span in (first, last)]
    spans = [aligner.literal_spans.get(one, first) for one in amounts]
    return any(first < span < last and aligner.sentence.key(span[0]) not in ends for span in spans)


def _span_of(finding: Finding, aligner: Aligner, name: str) -> TokenSpan | None:
    """Return where the sentence says the named figure, if the finding has it and the sentence says it."""
    return aligner.literal_spans.get(finding.figures[name]) if finding.has(name) else None


def _report_misplaced(aligner: Aligner, claim: Node, message: str) -> None:
    aligner.report(ProblemKind.SIDES, claim, message, aligner.literal_spans.get(claim, ()))
