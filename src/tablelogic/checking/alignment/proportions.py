"""Aligns shares, ratios and relative changes."""

import re

from tablelogic import lexicon
from tablelogic.checking.alignment.aligner import Aligner
from tablelogic.checking.alignment.literals import LiteralAligner, Objection, align_bare_sides
from tablelogic.checking.alignment.result import Positions
from tablelogic.checking.tagging.attachment import distance
from tablelogic.checking.tagging.cues import Cue, CueKind
from tablelogic.checking.tagging.sentence import TaggedSentence
from tablelogic.checking.tagging.tokens import TokenSpan
from tablelogic.checking.tagging.word_lists import AUXILIARIES
from tablelogic.checking.verdict import ProblemKind
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family

_CUES = {
    Family.SHARE: (CueKind.SHARE,),
    Family.RATIO: (CueKind.RATIO,),
    Family.CHANGE: (CueKind.CHANGE, CueKind.RISE, CueKind.FALL, CueKind.COMPARATIVE),
}
_MULTIPLES, _FRACTIONS = lexicon.mapping("checker.multiples"), lexicon.mapping("checker.fractions")
_OPENS_A_BASE = lexicon.words("checker.opens_a_base")


def align_proportion(node: Node, aligner: Aligner) -> Positions:
    """Align the two sides of a share, a ratio or a change, and require them in the right order."""
    sentence = aligner.sentence
    if node.family is Family.SHARE and node.left.family is node.right.family is Family.SUM:
        # "61% of all votes" needs no "total".
        wholes = {at + step for at in sentence.positions("%") if sentence.text(at + 1) == "of" for step in (2, 3)}
        aligner.implied.update(node.args if wholes & sentence.columns[node.right.column] else ())
    said, left_at, right_at = aligner.visit_sides(node)
    # "B was 5% higher than A" and "B was up 5% from A" say the change from A to B.
    starts = sorted(at for at in (left_at, right_at) if at is not None)
    is_from_base = sentence.positions("up", "down") and any(
        starts[0] < at < starts[-1] for at in sentence.positions("from") if starts
    )
    ends_at_base = node.family is Family.CHANGE and (sentence.positions("than", "compared") or is_from_base)
    is_reversed = left_at is not None and right_at is not None and (left_at > right_at) != bool(ends_at_base)
    opens_with_base = node.family is Family.SHARE and is_in_base(sentence, right_at or 0)
    if is_reversed and not opens_with_base and node not in aligner.implied:
        aligner.report(ProblemKind.SIDES, node, "the two sides are exchanged", said)
    cues = sentence.cues(*_CUES[node.operator.family])
    aligner.repeatable_cues.add(_CUES[node.operator.family][0])
    if not cues and not (node.family is Family.SHARE and sentence.positions("half", "quarter")):
        aligner.match_cue(node, cues)
    return said | align_bare_sides(node, aligner)


def align_proportion_figure(claim: Node, aligner: Aligner) -> Positions:
    """Align a percentage or a multiple, which words such as "half" and "doubled" can also say."""
    sentence, family, text = aligner.sentence, claim.left.family, claim.right.text
    # Among a finding's other figures, only its unit tells it apart.
    needs_unit = claim.left in aligner.implied or (family is Family.CHANGE and not sentence.cues(CueKind.CHANGE))
    if family is Family.RATIO:

        def is_multiple(span: TokenSpan) -> Objection | None:
            is_near = any(abs(cue.at - span[0]) <= 3 for cue in sentence.cues(CueKind.RATIO))
            return None if is_near or not needs_unit else (ProblemKind.VALUE, f"{text!r} is not said as a multiple")

        words = [(at,) for at in sentence.positions(*_MULTIPLES.get(text.removesuffix(".0"), "").split())]
        return LiteralAligner(
            aligner, claim, claim.relation, text, "times", extra_mentions=words, objection=is_multiple
        ).align()
    is_negative, size = text.startswith(("-", "−")), text.lstrip("-−+")
    fractions = _FRACTIONS.get(text, "").split() if family is Family.SHARE else []
    words = [(at,) for at in sentence.positions(*fractions) if at not in aligner.used]

    def objection(span: TokenSpan) -> Objection | None:
        if needs_unit and span not in words and sentence.text(span[-1] + 1) not in ("%", "percent", "per"):
            return ProblemKind.VALUE, f"{text!r} is not said as a percentage"
        way = _direction_cue(sentence, span)
        is_said_to_fall = way is not None and way.direction < 0
        if family is Family.CHANGE and is_said_to_fall != is_negative and re.search("[1-9]", text):
            return ProblemKind.DIRECTION, f"the change of {text!r} points the other way"
        return None

    unsigned = sentence.find(size) if is_negative and family is Family.CHANGE else []
    said = LiteralAligner(
        aligner, claim, claim.relation, text, "%", extra_mentions=unsigned + words, objection=objection
    ).align()
    if said and family is Family.CHANGE and (way := _direction_cue(sentence, (min(said),))):
        aligner.mark_used(way.words)
    return said


def _direction_cue(sentence: TaggedSentence, span: TokenSpan) -> Cue | None:
    """Return what says a change's direction: its minus sign, or the nearest word for a rise or a fall."""
    if sentence.text(span[0] - 1) in ("-", "minus") and span[0] in sentence.in_value:
        return Cue(CueKind.FALL, ())
    cues = sentence.free_cues(CueKind.RISE, CueKind.FALL, CueKind.COMPARATIVE)
    cues = [cue for cue in cues if cue.kind is not CueKind.COMPARATIVE or cue.at == span[0] + 2]
    return min(cues, key=lambda cue: distance(sentence, span, cue.words), default=None)


def is_in_base(sentence: TaggedSentence, at: int) -> bool:
    """Return whether a token stands in the phrase that a share is "of", with no main verb between."""
    for before in range(at - 1, max(-1, at - 30), -1):
        word = sentence.text(before)
        is_cells_own = (before, word) == (at - 1, "of") and before - 1 in sentence.in_column  # "a grade of B"
        if before in sentence.quoted or before in sentence.in_long_name or is_cells_own:
            continue
        if word in _OPENS_A_BASE:
            return True
        if word in (",", "%") or (word in AUXILIARIES and sentence.text(before - 1) not in ("that", "who", "which")):
            return False
    return False
