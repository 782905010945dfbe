"""Tags that no node accounts for, and that claim something which the form does not."""

from tablelogic.claims.tools.inspector import Inspector
from tablelogic.claims.tools.verdict import Fault
from tablelogic.english.tagging.cues import Cue, Says
from tablelogic.english.tagging.reading import MEASURE_WORDS, Reading
from tablelogic.english.words import PREPOSITIONS
from tablelogic.language.operators import Family
from tablelogic.tables.dates import YEAR

_ALWAYS = {Says.NEGATION: Fault.NEGATION, Says.RISE: Fault.DIRECTION, Says.FALL: Fault.DIRECTION} | dict.fromkeys(
    (Says.AVERAGE, Says.MEDIAN, Says.HEDGE, Says.ALTERNATIVE, Says.CHANGE, Says.DISTINCT), Fault.OPERATOR
)
# People use these loosely, so they count only in a finding or under `strict`.
_WHEN_CLOSED = dict.fromkeys((Says.SUPERLATIVE, Says.COMPARATIVE), Fault.DIRECTION) | dict.fromkeys(
    (Says.ALL, Says.MOST, Says.ONLY, Says.CORRELATION), Fault.OPERATOR
)
_IDLE_NUMBERS = ("one", "first", "once")
_MOST_REPORTED = 20


def report_leftovers(inspector: Inspector, is_closed: bool, lets_years_through: bool) -> None:
    reading, root, is_sound = inspector.reading, inspector.root, not inspector.problems
    faults = _ALWAYS | _WHEN_CLOSED if is_closed else _ALWAYS
    ranked = {node.column for node in root.calls(Family.EXTREME, Family.EXTREME_ROW, Family.TOP)}
    found: dict[tuple[Fault, str], None] = {}
    for cue in reading.all_cues:
        if cue.at in reading.used or cue.says in inspector.repeatable or _is_idle(reading, cue):
            continue
        words = " ".join(map(reading.text, cue.words))
        # Unless the rest is sound, a spare superlative has already been reported as a misplaced one.
        if cue.says is Says.SUPERLATIVE and is_sound and (column := _column_after(reading, cue, ranked)):
            found[Fault.COLUMN, f"{words!r} is said of {column!r}, which the form does not rank"] = None
        elif cue.says in faults and (is_sound or cue.says is Says.NEGATION):
            found[faults[cue.says], f"{words!r} adds {'a negation' if cue.says is Says.NEGATION else 'a claim'}"] = None
    for at, token in enumerate(reading.tokens):
        if token.number is not None and not _is_explained(reading, at):
            is_year = YEAR.fullmatch(token.text) or (
                reading.text(at - 1) == "-" and YEAR.fullmatch(reading.text(at - 2))
            )
            if not (is_year and lets_years_through):
                found[Fault.NUMBER, f"{token.text!r} is in neither the form nor the caption"] = None
    for kind, message in list(found)[:_MOST_REPORTED]:
        inspector.report(kind, root, message)


def _is_idle(reading: Reading, cue: Cue) -> bool:
    """A word of the caption or of a column's name, or one that only joins: "across all clubs", "over the years"."""
    text, at = reading.text, cue.at
    if reading.is_borrowed(at) or at in reading.in_column or reading.key(at) in reading.noun_keys:
        return True
    if cue.says is Says.ALL:
        return text(at - 1) in PREPOSITIONS | {"across", "among", "than"} or reading.number(at + 1) is not None
    if cue.says is Says.COMPARATIVE:
        return text(at) == "over" and text(at + 1) in ("the", "all", "time", "that", "this")
    return text(at) == "single" or (cue.says is Says.DISTINCT and text(at) != "distinct")


def _column_after(reading: Reading, cue: Cue, ranked: set[str]) -> str | None:
    """A column that a superlative stands directly before, and that the form does not rank."""
    is_majority = reading.text(cue.at) == "most" and reading.text(cue.at - 1) != "the"
    noun = next((at for at in reading.phrase_after(cue.at) if reading.text(at) not in MEASURE_WORDS), None)
    if is_majority or cue.degree.scale == "time" or noun not in reading.in_column:
        return None
    named = [name for name, spots in reading.columns.items() if noun in spots and not reading.words(name).is_category]
    return named[0] if named and ranked.isdisjoint(named) else None


def _is_explained(reading: Reading, at: int) -> bool:
    token, known = reading.tokens[at], reading.caption_keys
    if at in reading.used or at in reading.in_value or token.text in _IDLE_NUMBERS:
        return True
    if token.key in known or token.key in reading.column_keys:
        return True
    # The caption's "2003 - 04" may be written "03-04" or "2003-2004".
    if len(digits := token.text) == 2:
        return not known.isdisjoint(century + digits for century in ("18", "19", "20"))
    return bool(YEAR.fullmatch(digits)) and str(int(digits) - 1) in known and str(int(digits[2:])) in known
