"""Alignment of the operators in `claims.ranking`."""

from tablelogic.checking.alignment.extreme import check_superlative
from tablelogic.checking.inspector import Inspector, Positions
from tablelogic.checking.tagging.cues import Cue, Says
from tablelogic.checking.verdict import Fault
from tablelogic.language.forms import Node


def check(node: Node, inspector: Inspector) -> Positions:
    """ "The top three"."""
    reading = inspector.reading
    sizes = [at for at in reading.where(str(node.rank)) if at not in reading.in_value or at not in reading.used]
    cues = [Cue(Says.SUPERLATIVE, (at,)) for at in sizes if not reading.tokens[at].is_ordinal]
    said = inspector.visit(node.rows) | check_superlative(node, 1, inspector)
    return said | inspector.take(node, cues, f"the sentence lacks {node.rank}", Fault.VALUE) if node.rank > 1 else said
