"""Alignment of findings: which words go without saying, and the order of the figures."""

from collections.abc import Iterable
from typing import assert_never

from tablelogic.checking.alignment.proportion import is_base
from tablelogic.checking.alignment.trend import WAYS
from tablelogic.checking.inspector import Inspector, own_column
from tablelogic.checking.tagging.cues import Cue, Says
from tablelogic.checking.tagging.tokens import Span
from tablelogic.checking.verdict import Fault
from tablelogic.claims import AnyFinding
from tablelogic.claims.correlation import Correlation
from tablelogic.claims.finding import Finding, is_figure, subject_of
from tablelogic.claims.grouping import Extremes, Gap
from tablelogic.claims.overview import Overview
from tablelogic.claims.proportion import Rate
from tablelogic.claims.ranking import PLACES, Ranking
from tablelogic.claims.spread import Peak, Spread, Typical
from tablelogic.claims.trend import EXTENTS, Change, ChangeAcross, Movement, Shift, Trend
from tablelogic.english.words import word_set
from tablelogic.language.forms import WHOLE_TABLE, Node, extreme_row
from tablelogic.language.operators import Family, Relation
from tablelogic.tables.numbers import SCALES

# What stands before a time, before an end's figure, and before the size of a change.
_OF_TIMES, _OF_ENDS, _OF_EXTENTS = {"in", "on", "during", "before"}, {"from", "to"}, {"up", "down", "by"}
_OUT_OF = word_set("of among in across")


def align_finding(finding: AnyFinding, inspector: Inspector) -> None:
    match finding:
        case Overview():
            inspector.tacit.update(_tacit_overview(finding, inspector))
            _check_overview(finding, inspector)
        case Extremes():
            inspector.tacit.update(_tacit_extremes(finding, inspector))
            _check_extremes(finding, inspector)
        case Rate():
            inspector.tacit.update(_tacit_rate(finding, inspector))
            _check_rate(finding, inspector)
        case Change():
            inspector.tacit.update(_tacit_change(finding, inspector))
            _check_movement(finding, inspector)
        case Shift():
            inspector.tacit.update(_tacit_movement(finding, inspector))
            _check_movement(finding, inspector)
        case ChangeAcross():
            inspector.tacit.update(_tacit_movement(finding, inspector))
            _check_change_across(finding, inspector)
        case Ranking():
            inspector.tacit.update(_tacit_ranking(finding, inspector))
            _check_ranking(finding, inspector)
        case Spread():
            inspector.tacit.update(_tacit_spread(finding, inspector))
            _check_spread(finding, inspector)
        case Peak():
            inspector.tacit.update(_tacit_peak(finding, inspector))
            _check_finding(finding, inspector)
        case Gap() | Trend() | Typical() | Correlation():
            _check_finding(finding, inspector)
        case _:
            assert_never(finding)


def ends_of_range(inspector: Inspector, rows: Node, column: str) -> list[Node]:
    """The lowest and the highest row, if the sentence says a range, which needs no superlatives."""
    ends = [extreme_row(rows, column, direction) for direction in (-1, 1)]
    return ends if inspector.reading.cues(Says.RANGE) else []


def _tacit_extremes(finding: Extremes, inspector: Inspector) -> Iterable[Node]:
    names = [finding.values()[name] for name in ("low_name", "high_name")]
    return [*ends_of_range(inspector, finding.groups, finding.groups.column), *names]


def _check_extremes(finding: Extremes, inspector: Inspector) -> None:
    _check_finding(finding, inspector)
    inspector.require_column(finding.figures["low"], finding.groups.column)
    _require_range(finding, inspector, "low", "high")


def _tacit_rate(finding: Rate, inspector: Inspector) -> Iterable[Node]:
    shares = [finding.values()[name] for name in ("rate", "others") if finding.has(name)]
    return [*shares, *(share.right.rows for share in shares if finding.among != finding.test.rows)]


def _check_rate(finding: Rate, inspector: Inspector) -> None:
    if finding.has("others"):  # their test is said once for both
        inspector.same_as[finding.values()["others"].left.rows] = finding.test
    _check_finding(finding, inspector)
    if finding.has("part"):
        _require_whole(finding, inspector, "part", "whole")
    rate = finding.figures["rate"]
    figure, test, group = (inspector.figure_at.get(node) for node in (rate, finding.test, finding.test.rows))
    if figure and test and group and is_base(inspector.reading, test[0]):
        # "Late deliveries made up 55% of Lark orders" is right, and "55% of late orders were from Lark" is not.
        is_group_the_base = is_base(inspector.reading, group[0]) and (group < test or test < figure < group)
        if not is_group_the_base:
            inspector.report(Fault.SIDES, rate, "the share is said of other rows")
    other = inspector.figure_at.get(finding.figures["others"]) if finding.has("others") else None
    if figure and other and group and not inspector.reading.where("respectively"):
        is_excluded = any(0 < group[0] - cue.at <= 2 for cue in inspector.reading.cues(Says.NEGATION))
        is_flag = inspector.terms.flag_wordings(finding.test.rows.column, finding.test.rows.value.text)
        if figure < other and (other < group or (is_excluded and not is_flag)):
            inspector.report(Fault.SIDES, rate, "the group is said with the others' share")


def _tacit_ranking(finding: Ranking, inspector: Inspector) -> Iterable[Node]:
    values = finding.values()
    yield from (values[f"{place}_name"] for place in (*PLACES, "last"))
    yield from (subject_of(finding.figures[place]) for place in ("second", "third") if finding.has(place))
    if finding.has("last") and not finding.has("second"):
        yield from ends_of_range(inspector, finding.rows, finding.column)
    yield from (values["share"], values["share"].right, values["joint_share"], values["times"])
    yield from (values["joint_share"].left, values["joint_share"].left.rows)


def _check_ranking(finding: Ranking, inspector: Inspector) -> None:
    _check_finding(finding, inspector)
    _require_order(finding, inspector, "first_name", "second_name", "third_name")
    _require_order(finding, inspector, "first", "second", "third")
    inspector.require_order([finding.figures[name] for name in ("share", "second_name") if finding.has(name)])
    if finding.has("second"):
        inspector.repeatable.add(Says.NEXT)
        _require_ladder(finding, inspector)
        inspector.use(inspector.reading.where("3" if finding.has("third") else "2"))  # "the top three"
    if finding.has("total"):
        _require_whole(finding, inspector, "first", "total")
    if finding.has("joint_share"):
        _require_all_three(finding, inspector)
    if finding.has("last") and not finding.has("second"):
        inspector.require_column(finding.figures["first"], finding.column)
        _require_range(finding, inspector, *("last", "first")[:: finding.direction])
    if finding.has("times"):
        multiple, median = finding.figures["times"], finding.values()["times"].right
        if inspector.figure_at.get(multiple, (0,)) > inspector.word_at.get(median, (len(inspector.reading.tokens),)):
            inspector.report(Fault.SIDES, multiple, "the median is said as the multiple")
    for name in filter(finding.has, PLACES):
        end = inspector.figure_at.get(finding.figures[name], (0,))[-1]
        end += inspector.reading.text(end + 1) in SCALES
        if tuple(map(inspector.reading.text, range(end + 1, end + 4))) == ("of", "the", "total") and not finding.has(
            "total"
        ):
            inspector.report(Fault.SIDES, finding.figures[name], f"{finding.cell(name)!r} is said as the share")


def _require_all_three(finding: Ranking, inspector: Inspector) -> None:
    """Their joint share stands before or after the three, with a word that takes them together."""
    reading, claim = inspector.reading, finding.figures["joint_share"]
    threes = [Cue(Says.TOTAL, (at,)) for at in reading.where("three") if at not in reading.in_value]
    inspector.repeatable.add(Says.TOTAL)
    inspector.take(claim, [*reading.cues(Says.TOTAL), *threes], "nothing says that the share is a joint one")
    first, share, third = (
        inspector.figure_at.get(finding.figures[name]) for name in ("first_name", "joint_share", "third_name")
    )
    if first and share and third and first < share < third:
        inspector.report(Fault.SIDES, claim, "the joint share is said of one alone")


def _require_ladder(finding: Ranking, inspector: Inspector) -> None:
    """ "Ahead of Dallas" says its place as well as "followed by" does, but "behind Dallas" does not."""
    reading, name = inspector.reading, inspector.figure_at.get(finding.figures["second_name"], (0,))
    leader = inspector.word_at.get(subject_of(finding.figures["first"]), name)
    later = [cue for cue in reading.cues(Says.SUPERLATIVE) if leader < name < cue.words and cue.rank == 1]
    # Unlike "the top three", or the last one's "the fewest".
    is_first_too = any(
        reading.text(cue.at + 1) in ("", ",", "(") and reading.text(cue.at) == reading.text(leader[-1]) for cue in later
    )
    if is_first_too or reading.text(name[0] - 1) in ("including", "which", "to"):
        inspector.report(Fault.SIDES, finding.figures["second_name"], "the runner-up is not said to come second")
    for cue in reading.spare(Says.COMPARATIVE):
        is_before = 0 < name[0] - cue.at <= 3 and reading.text(cue.at + 1) not in (",", "came", "were", "was")
        if is_before and reading.text(cue.at) == "behind":
            inspector.report(Fault.DIRECTION, finding.figures["second_name"], "the leader is said to be behind")
        elif cue.degree.scale == "merit":
            inspector.use(cue.words)


def _tacit_movement(finding: Movement, inspector: Inspector) -> Iterable[Node]:
    cells = [value for name in ("start", "end") if (value := finding.values()[name]).family is Family.HOP]
    return [*cells, *(finding.values()[name] for name in ("rose", "fell", *EXTENTS))]


def _check_movement(finding: Movement, inspector: Inspector) -> None:
    _check_finding(finding, inspector)
    reading, way = inspector.reading, 1 if finding.has("rose") else -1
    claim, start, end = finding.figures["rose" if way > 0 else "fell"], finding.figures["start"], finding.figures["end"]
    inspector.require_column(start, own_column(start))
    inspector.repeatable.update((WAYS[way], Says.CHANGE))
    if not all(figure in inspector.figure_at for figure in (start, end)):
        return
    first, last = (inspector.figure_at[figure][0] for figure in (start, end))
    if reading.lead_in(first) == "to" or reading.lead_in(last) == "from":
        inspector.report(Fault.SIDES, claim, "its start and its end are exchanged")
    for name in filter(finding.has, ("start", "end", *EXTENTS)):
        at = inspector.figure_at.get(finding.figures[name], (0,))[0]
        if reading.lead_in(at) in (_OF_TIMES | _OF_ENDS if name in EXTENTS else _OF_TIMES | _OF_EXTENTS):
            inspector.report(
                Fault.SIDES, finding.figures[name], f"{finding.cell(name)!r} stands in another figure's place"
            )
    for cue in reading.spare(Says.COMPARATIVE):  # "the start was below the end"
        is_between = cue.at < max(first, last) and not reading.is_borrowed(cue.at)
        if is_between and cue.degree.scale != "time" and (cue.direction == way) == (last < first):
            inspector.use(cue.words)


def _tacit_change(finding: Change, inspector: Inspector) -> Iterable[Node]:
    """Filters that only mark its ends go without saying, as the ends are said."""
    ends, rows = {(Relation.GREATER_EQ, finding.cell("first")), (Relation.LESS_EQ, finding.cell("last"))}, finding.rows
    while rows.family is Family.FILTER and rows.column == finding.time and (rows.relation, rows.value.text) in ends:
        inspector.same_as[rows], rows = rows, rows.rows
    return [*_tacit_movement(finding, inspector), *(subject_of(finding.figures[end]) for end in ("first", "last"))]


def _check_change_across(finding: ChangeAcross, inspector: Inspector) -> None:
    _check_movement(finding, inspector)
    spots = [inspector.reading.columns[side.column] for side in (finding.start, finding.end)]
    figures = [inspector.figure_at.get(finding.figures[side]) for side in ("start", "end")]
    inspector.require_column(finding.end, finding.end.column)
    own, other = spots[0] - spots[1], spots[1] - spots[0]
    if figures[0] and figures[1] and own and other and (min(own) < min(other)) != (figures[0] < figures[1]):
        inspector.report(Fault.SIDES, finding.figures["start"], "the two columns' figures are exchanged")


def _check_finding(finding: Finding, inspector: Inspector) -> None:
    """Its figures are checked one by one. What is left to it is which words go without saying, and the order."""
    values = finding.values()
    for part in finding.parts():
        inspector.visit(part)
    if finding.has("empty"):  # "leaving out"
        inspector.use(
            [at for cue in inspector.reading.negations()[:1] for at in cue.words if inspector.reading.text(at) != "not"]
        )
    for name in filter(finding.has, ("median", "average", "empty")):
        inspector.require_beside(
            finding.figures[name], values[name].rows if name == "empty" else values[name], finding.parts()
        )


def _require_order(finding: Finding, inspector: Inspector, *names: str) -> None:
    """Where no operator word tells these figures apart, their order does."""
    claims = [finding.figures[name] for name in filter(finding.has, names)]
    if not all(subject_of(claim) in inspector.word_at for claim in claims):
        inspector.require_order(claims)


def _require_range(finding: Finding, inspector: Inspector, low: str, high: str) -> None:
    """ "From 13 to 54", with no other amount between its ends."""
    _require_order(finding, inspector, low, high)
    ends = [inspector.figure_at.get(finding.figures[name]) for name in (low, high) if finding.has(name)]
    is_bare = bool(ends) and subject_of(finding.figures[low]) not in inspector.word_at
    if is_bare and ends[0] and ends[1] and _amounts_between(finding, inspector, ends[0], ends[1]):
        inspector.report(Fault.SIDES, finding.figures[low], "another figure stands between the range's ends")
    if is_bare and ends[0] and ends[1] and inspector.reading.lead_in(ends[1][0]) == "from":
        inspector.report(Fault.SIDES, finding.figures[high], "the range is said to start at its end")


def _amounts_between(finding: Finding, inspector: Inspector, first: Span, last: Span) -> bool:
    amounts = [one for one in finding.parts() if is_figure(one) and one.left.family is not Family.HOP]
    texts = [inspector.reading.key(span[0]) for span in (first, last)]
    spans = [inspector.figure_at.get(one, first) for one in amounts]
    return any(first < span < last and inspector.reading.key(span[0]) not in texts for span in spans)


def _require_whole(finding: Finding, inspector: Inspector, part: str, whole: str) -> None:
    """The second figure is what the first is out of: "180 of 1,027"."""
    first, second = (inspector.figure_at.get(finding.figures[name]) for name in (part, whole))
    if not first or not second or finding.cell(part) == finding.cell(whole):
        return
    is_base = not _OUT_OF.isdisjoint(map(inspector.reading.text, (second[0] - 1, second[0] - 2)))
    is_anothers = inspector.reading.number(second[0] - 2) is not None and first[-1] != second[0] - 2
    is_anothers = is_anothers or (second[-1] + 2 == first[0] and inspector.reading.text(first[0] - 1) == "of")
    if not is_base or is_anothers or _amounts_between(finding, inspector, first if first < second else (0,), second):
        message = f"nothing says that {finding.cell(part)!r} is out of {finding.cell(whole)!r}"
        inspector.report(Fault.SIDES, finding.figures[whole], message)


def _tacit_overview(finding: Overview, inspector: Inspector) -> Iterable[Node]:
    return ends_of_range(inspector, WHOLE_TABLE, str(finding.time)) if finding.has("first") else ()


def _check_overview(finding: Overview, inspector: Inspector) -> None:
    _check_finding(finding, inspector)
    _require_range(finding, inspector, "first", "last")


def _tacit_spread(finding: Spread, inspector: Inspector) -> Iterable[Node]:
    places = [finding.values()[name] for name in ("low_place", "high_place") if finding.has(name)]
    return [*ends_of_range(inspector, finding.rows, finding.column), *places]


def _check_spread(finding: Spread, inspector: Inspector) -> None:
    _check_finding(finding, inspector)
    inspector.require_column(finding.figures["low"], finding.column)
    _require_range(finding, inspector, "low", "high")


def _tacit_peak(finding: Peak, inspector: Inspector) -> Iterable[Node]:
    return [value for name, value in finding.values().items() if name.startswith("place")]
