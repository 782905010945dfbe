"""Words that no node accounts for, and that claim something which the form does not."""

from tablelogic.claims.tools.inspector import Inspector
from tablelogic.claims.tools.verdict import Fault
from tablelogic.english.tagging.attachment import columns_after
from tablelogic.tables.dates import YEAR


def report_leftovers(inspector: Inspector, has_caption: bool) -> None:
    reading, root, is_sound = inspector.reading, inspector.root, not inspector.problems
    explained = reading.used | reading.quoted | reading.in_caption | reading.in_column_name
    for at in reading.negations():
        if at not in explained:
            inspector.report(Fault.NEGATION, root, f"{reading.text(at)!r} adds a negation")
    # Unless the rest is sound, a spare superlative has already been reported as a misplaced one.
    for cue in reading.superlatives() if is_sound else ():
        for column in columns_after(reading, cue) if cue.at not in explained and cue.degree.scale != "time" else ():
            message = f"{reading.text(cue.at)!r} is said of {column!r}, which the form does not rank"
            inspector.report(Fault.COLUMN, root, message)
    explained, known = explained | reading.in_value, reading.caption_keys | reading.column_keys
    for at, token in enumerate(reading.tokens):
        if token.number is None or at in explained or token.key in known or token.text in ("one", "first", "once"):
            continue
        is_year = YEAR.fullmatch(token.text) or (reading.text(at - 1) == "-" and YEAR.fullmatch(reading.text(at - 2)))
        if not _is_caption_year(token.text, reading.caption_keys) and (has_caption or not is_year):
            inspector.report(Fault.NUMBER, root, f"{token.text!r} is in neither the form nor the caption")


def _is_caption_year(digits: str, known: set[str]) -> bool:
    """The caption's "2003 - 04" may be written "03-04" or "2003-2004"."""
    return (len(digits) == 2 and any(YEAR.fullmatch(key) and key.endswith(digits) for key in known)) or (
        bool(YEAR.fullmatch(digits)) and str(int(digits) - 1) in known and str(int(digits[2:])) in known
    )
