"""Tags that no node accounts for, and that claim something which the form does not."""

from collections import Counter

from tablelogic.checking.inspector import Inspector
from tablelogic.checking.tagging.attachment import is_about
from tablelogic.checking.tagging.cues import REACH, Cue, Says
from tablelogic.checking.tagging.lexicon import FUNCTION_WORDS
from tablelogic.checking.tagging.mentions import runs
from tablelogic.checking.tagging.reading import MEASURE_WORDS, Reading
from tablelogic.checking.tagging.tokens import words_in
from tablelogic.checking.verdict import Fault
from tablelogic.english.words import PREPOSITIONS, word_set
from tablelogic.glossary.meanings import Glossary
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Relation
from tablelogic.tables.dates import YEAR
from tablelogic.tables.numbers import SCALES

_ALWAYS = {Says.NEGATION: Fault.NEGATION, Says.RISE: Fault.DIRECTION, Says.FALL: Fault.DIRECTION} | dict.fromkeys(
    (Says.AVERAGE, Says.MEDIAN, Says.HEDGE, Says.ALTERNATIVE, Says.CHANGE, Says.DISTINCT), Fault.OPERATOR
)
# People use these loosely, so they count only among a finding's many figures, or under `strict`.
_IN_FINDINGS = {Says.SUPERLATIVE: Fault.DIRECTION, Says.COMPARATIVE: Fault.DIRECTION, Says.TOTAL: Fault.OPERATOR}
_WHEN_STRICT = dict.fromkeys((Says.ALL, Says.MOST, Says.ONLY, Says.CORRELATION), Fault.OPERATOR)
_STRETCHES = ("the", "all", "time", "that", "this", "their")
_BEFORE_A_WHOLE = PREPOSITIONS | word_set("across among than led leads tops topped taking")
_AFTER_FALLING = word_set("in into on under within between outside before after above below short")
_THE_REST = word_set("other others rest elsewhere")
_IDLE_NUMBERS = ("one", "first", "once")
_IDIOMS = {("date", "from"), ("dates", "from"), ("times", "as")}
_MOST_REPORTED = 20


def report_leftovers(inspector: Inspector, has_findings: bool, has_caption: bool) -> None:
    reading, root, is_sound = inspector.reading, inspector.root, not inspector.problems
    strict = reading.strict
    faults = _ALWAYS | (_IN_FINDINGS if has_findings or strict else {}) | (_WHEN_STRICT if strict else {})
    ranked = {node.column for node in root.calls(Family.EXTREME, Family.EXTREME_ROW, Family.TOP)}
    # Two extremes that took one word may have one each: "the lowest in Leeds was above the lowest in York".
    takers = Counter(words for node, words in inspector.word_at.items() if node.family is Family.EXTREME_ROW)
    shared = {(cue.degree, cue.rank) for cue in reading.cues(Says.SUPERLATIVE) if takers[cue.words] > 1}
    found: dict[tuple[Fault, str], None] = {}
    for cue in reading.all_cues:
        if cue.at in reading.used or cue.says in inspector.repeatable or _is_idle(reading, cue):
            continue
        if cue.says is Says.SUPERLATIVE and (cue.degree, cue.rank) in shared:
            continue
        words = " ".join(map(reading.text, cue.words))
        # Unless the rest is sound, a spare superlative has already been reported as a misplaced one.
        if cue.says is Says.SUPERLATIVE and is_sound and (column := _column_after(reading, cue, ranked)):
            found[Fault.COLUMN, f"{words!r} is said of {column!r}, which the form does not rank"] = None
        elif cue.says is Says.SUPERLATIVE and is_sound and _is_other_end(inspector, cue):
            found[Fault.DIRECTION, f"{words!r} names an end that the form does not"] = None
        elif words in _THE_REST and (has_findings or strict) and is_sound and not _sets_rows_apart(root):
            found[Fault.FILTER, f"{words!r} adds a choice of rows"] = None
        elif cue.says in faults and (is_sound or cue.says is Says.NEGATION):
            found[faults[cue.says], f"{words!r} adds {'a negation' if cue.says is Says.NEGATION else 'a claim'}"] = None
    for at, token in enumerate(reading.tokens):
        if token.number is not None and not _is_explained(reading, at):
            is_year = YEAR.fullmatch(token.text) or (
                reading.text(at - 1) == "-" and YEAR.fullmatch(reading.text(at - 2))
            )
            if has_caption or strict or not is_year:
                found[Fault.NUMBER, f"{token.text!r} is in neither the form nor the caption"] = None
    for kind, message in list(found)[:_MOST_REPORTED]:
        inspector.report(kind, root, message)


def report_other_columns(inspector: Inspector, glossary: Glossary) -> None:
    """A column of the table that the form lacks. The label and the time only say what the rows are."""
    reading = inspector.reading
    own = {glossary[name] for name, naming in reading.namings.items() if naming.names} | {glossary.label, glossary.time}
    wordings = " ".join(f"{one.unit} {one.phrase} {one.holds} {one.fails}" for one in own if one)
    known = reading.column_words | reading.noun_keys | reading.caption_keys | {one.key for one in words_in(wordings)}

    def is_spare(at: int) -> bool:
        word = reading.text(at)
        if (word, reading.text(at + 1)) in _IDIOMS:
            return False
        is_small = word in FUNCTION_WORDS or (word in MEASURE_WORDS and reading.text(at + 1) not in ("was", "is", "("))
        return not (is_small or at in reading.used or at in reading.quoted or reading.key(at) in known)

    for meaning in glossary.columns:
        spans = () if meaning in own else runs(words_in(meaning.counted or meaning.name), reading)
        if any(is_spare(at) for span in spans for at in span):
            inspector.report(Fault.COLUMN, inspector.root, f"it names {meaning.header!r}, which the form does not")


def _is_idle(reading: Reading, cue: Cue) -> bool:
    """A word of the caption or of a column's name, or one that only joins: "across all clubs", "over the years"."""
    text, at = reading.text, cue.at
    if reading.is_borrowed(at) or at in reading.in_column or reading.key(at) in reading.noun_keys:
        return True
    if reading.key(at) in reading.column_words and cue.says not in (Says.NEGATION, Says.AVERAGE, Says.MEDIAN):
        return True
    if text(at) in ("led", "top", "leading") and "high" in reading.column_keys:  # a game's "high rebounds"
        return True
    if cue.says is Says.NEGATION:
        return reading.is_numbering(at)
    if cue.says is Says.ALL:
        is_paired = text(at) == "both" and "and" in map(text, range(at, at + 2 * REACH))
        is_everywhere = text(at - 1) == "in" and text(at) in ("each", "every")
        return (
            (text(at - 1) in _BEFORE_A_WHOLE and not is_everywhere) or reading.number(at + 1) is not None or is_paired
        )
    if cue.says is Says.ALTERNATIVE:  # "hometown or school" is one column
        joins_nouns = not reading.strict and reading.in_value.isdisjoint(range(at - 1, at + 4))  # "cities or towns"
        return (
            joins_nouns
            or {at - 1, at + 1} <= reading.in_column
            or any(span[0] < at < span[-1] for spans in reading.mentions.values() for span in spans[:_MOST_REPORTED])
        )
    if text(at) == "first" and cue.words == (at,):  # "first aired" is the original air date
        return reading.key(at + 1) in ("air", "broadcast") and "origin" in reading.column_keys
    if cue.says is Says.COMPARATIVE:
        noun = at + 1 + (text(at + 1) in ("the", "a", "an"))
        is_named = reading.number(noun) is None and (
            reading.is_borrowed(noun) or reading.key(noun) in reading.noun_keys
        )
        is_crowd = text(at) == "before" and text(noun) in ("crowd", "attendance")
        is_stretch = text(at) == "over" and (text(at + 1) in _STRETCHES or reading.is_borrowed(at + 1))
        return text(at) == "short" or is_crowd or is_stretch or (text(at) in ("over", "under") and is_named)
    if cue.says is Says.FALL:  # "most days fall in March"
        return reading.key(at) in ("fall", "fell") and text(at + 1) in _AFTER_FALLING
    if cue.says is Says.TOTAL:  # "a total of 30 wins", but not "total sales"
        return at + 1 not in reading.in_column
    return text(at) == "single" or (cue.says is Says.DISTINCT and text(at) != "distinct")


def _is_other_end(inspector: Inspector, cue: Cue) -> bool:
    """The "lowest" of "the highest and the lowest score", where the form has the highest twice."""
    reading, root = inspector.reading, inspector.root
    is_majority = reading.text(cue.at) == "most" and reading.text(cue.words[0] - 1) != "the"
    ends = [node for node in root.calls(Family.EXTREME, Family.EXTREME_ROW) if node.rank == cue.rank]
    is_paired = "and" in map(reading.text, range(cue.at - 2, cue.at + 3))
    ends = [node for node in ends if is_paired or is_about(reading, cue, node.column)]
    is_opposite = all(cue.degree.direction_on(reading.words(node.column)) != node.direction for node in ends)
    return bool(ends) and is_opposite and not is_majority and cue.degree.scale != "time"


def _sets_rows_apart(root: Node) -> bool:
    """Whether the form gives "the others" a meaning."""
    picks = (Family.HOP, Family.EXTREME, Family.ONLY, Family.TOP, Family.FILTER_EMPTY)
    return any(node.family in picks or node.operator.relation is Relation.NOT_EQ for node in root.calls())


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
    is_scaled = reading.text(at + 1) in ("%", *SCALES) and not reading.is_borrowed(at + 1)
    if (
        at not in reading.used
        and is_scaled
        and at not in reading.quoted
        and reading.text(at + 1) not in reading.value_keys | reading.column_keys
    ):
        return False
    is_unit = (reading.text(at - 1), token.text) == ("per", "second")
    if at in reading.used or at in reading.in_value or token.text in _IDLE_NUMBERS or is_unit:
        return True
    if {token.key, reading.key(at - 1)} <= reading.unit_keys:  # km²
        return True
    if token.key in known or token.key in reading.column_keys or token.key in reading.value_keys:
        return True
    # The caption's "2003 - 04" may be written "03-04" or "2003-2004".
    if len(digits := token.text) == 2:
        return not known.isdisjoint(century + digits for century in ("18", "19", "20"))
    return bool(YEAR.fullmatch(digits)) and str(int(digits) - 1) in known and str(int(digits[2:])) in known
