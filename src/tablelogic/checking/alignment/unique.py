"""Alignment of the operators in `claims.unique`."""

from tablelogic.checking.inspector import Inspector, Positions
from tablelogic.checking.tagging.bounds import bound_on
from tablelogic.checking.tagging.cues import Cue, Says
from tablelogic.checking.tagging.reading import Reading
from tablelogic.glossary.headers import NO_COLUMN
from tablelogic.language.forms import Node


def check(node: Node, inspector: Inspector) -> Positions:
    said, reading = inspector.visit(node.rows), inspector.reading
    # Not "more than one" or "only three", though "only 1998" may name the row.
    ones = [
        at
        for at in reading.where("1")
        if at not in reading.used and at not in reading.quoted and not reading.tokens[at].is_ordinal
    ]
    words = [at for at in ones if not bound_on(reading, (at,), NO_COLUMN) and not _is_one_of_them(reading, at)]
    words += [at for at in reading.where("only") if at + 1 in reading.in_value or at + 1 in reading.in_caption]
    if reading.where("but", "except", "other") and reading.where("no", "nobody", "none"):  # "no club but Hull"
        words += [
            at
            for cue in reading.negations()
            if reading.text(cue.words[0]) in ("no", "nobody", "except", "other")
            for at in cue.words
        ]
    inspector.repeatable.add(Says.ONLY)
    said |= inspector.take(node, [*reading.cues(Says.ONLY), *(Cue(Says.ONLY, (at,)) for at in words)])
    inspector.use(words)
    return said


def _is_one_of_them(reading: Reading, at: int) -> bool:
    """ "Hull was one club that did", unlike "there was one club that did"."""
    return reading.text(at - 1) in ("was", "is") and reading.text(at - 2) != "there"
