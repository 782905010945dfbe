"""Alignment of the operators in `claims.proportion`."""

import re
from typing import NamedTuple

from tablelogic.checking.inspector import Inspector, Positions
from tablelogic.checking.literals import Literal, Objection, check_bare
from tablelogic.checking.tagging.attachment import distance
from tablelogic.checking.tagging.cues import Says
from tablelogic.checking.tagging.lexicon import AUXILIARIES
from tablelogic.checking.tagging.reading import Reading
from tablelogic.checking.tagging.tokens import Span
from tablelogic.checking.verdict import Fault
from tablelogic.english.words import word_set
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family

_CUES = {
    Family.SHARE: (Says.SHARE,),
    Family.RATIO: (Says.RATIO,),
    Family.CHANGE: (Says.CHANGE, Says.RISE, Says.FALL, Says.COMPARATIVE),
}

_MULTIPLES = {"2": ("double", "doubled", "doubling"), "3": ("triple", "tripled", "tripling"), "4": ("quadrupled",)}

_FRACTIONS = {"0%": ("none", "no"), "25%": ("quarter",), "50%": ("half",), "100%": ("all", "every")}

_OPENS_A_BASE = word_set("of among amongst for")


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
    opens_with_base = node.family is Family.SHARE and is_base(inspector.reading, right_at or 0)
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


def is_base(reading: Reading, at: int) -> bool:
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
