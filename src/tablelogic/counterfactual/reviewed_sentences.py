"""Sentences that a reader has passed, such as the natural corpus's, as material for edits.

They are learnt from as they are: the checker would throw out the freest, which teach the most.
"""

from collections.abc import Mapping
from typing import Any

from tablelogic.counterfactual.pairs import Pair
from tablelogic.io.records import form_of
from tablelogic.language.forms import column_of, leaves_of, texts_of
from tablelogic.language.operators import Family, Kind

# These put one text in the place of another in form and sentence alike, so they need no checker.
SUBSTITUTIONS = ("header", "value", "noun", "style")
_CHECKED_EDITS = ("direction", "quantifier", "ordinal", "negation", "delete_caption")
REVIEWED_EDITS = ("none", *SUBSTITUTIONS, *_CHECKED_EDITS)

# A sentence says these with words that follow from the figures ("fell", "twice"), or with no word of their own.
_DERIVED = (Family.DIFF, Family.SHARE, Family.RATIO, Family.CHANGE, Family.CORRELATION, Family.TREND)


def reviewed_pair(record: Mapping[str, Any]) -> Pair:
    """Make a pair whose table is one row of what the form shows, which is enough to find like columns and cells."""
    form = form_of(record)
    named = {node.column for node in form.root.calls(Family.HOP, Family.DISTINCT)}
    named |= {node.by for node in form.root.calls(Family.GROUP)}
    cells = {name: "" if name in named else "0" for name in texts_of(form.root, Kind.COLUMN)}
    for path, node in leaves_of(form.root, Kind.VALUE):
        if (column := column_of(form.root.at(path[:-1]))) in cells:
            cells[column] = node.text
    source = {**record, "table_header": list(cells), "table_cont": [list(cells.values())]}
    return Pair(form, record["sent"], record.get("topic") or "", source)


def allows_edit(name: str, pair: Pair) -> bool:
    """Return whether a checked edit suits a pair. No operator can change alone in a ranking, a range or a change."""
    if name == "delete_caption":
        return True
    root = pair.form.root
    extremes = {(node.direction, node.args) for node in root.calls(Family.EXTREME, Family.EXTREME_ROW, Family.TOP)}
    return len(root.calls(Family.AND)) <= 1 and len(extremes) <= 1 and not root.calls(*_DERIVED)
