"""Rules for words and numbers that say no node, and so claim something that the form does not."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from tablelogic import lexicon
from tablelogic.checking.alignment.result import MAX_REPORTED, Alignment
from tablelogic.checking.rules.pairing import mispaired_figures
from tablelogic.checking.tagging.attachment import is_about
from tablelogic.checking.tagging.cues import REACH, Cue, CueKind
from tablelogic.checking.tagging.mentions import runs
from tablelogic.checking.tagging.sentence import MEASURE_WORDS, TaggedSentence
from tablelogic.checking.tagging.tokens import TokenSpan, words_in
from tablelogic.checking.tagging.word_lists import FUNCTION_WORDS
from tablelogic.checking.verdict import Problem, ProblemKind
from tablelogic.english.words import PREPOSITIONS
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Relation
from tablelogic.tables.dates import YEAR
from tablelogic.tables.numbers import SCALES

_ALWAYS_WRONG = {
    CueKind.NEGATION: ProblemKind.NEGATION,
    CueKind.RISE: ProblemKind.DIRECTION,
    CueKind.FALL: ProblemKind.DIRECTION,
} | dict.fromkeys(
    (CueKind.AVERAGE, CueKind.MEDIAN, CueKind.HEDGE, CueKind.ALTERNATIVE, CueKind.CHANGE, CueKind.DISTINCT),
    ProblemKind.OPERATOR,
)
# People use these loosely, so they count only among a finding's many figures, or under `strict`.
_WRONG_IN_FINDINGS = {
    CueKind.SUPERLATIVE: ProblemKind.DIRECTION,
    CueKind.COMPARATIVE: ProblemKind.DIRECTION,
    CueKind.TOTAL: ProblemKind.OPERATOR,
}
_WRONG_IF_STRICT = dict.fromkeys((CueKind.ALL, CueKind.MOST, CueKind.ONLY, CueKind.CORRELATION), ProblemKind.OPERATOR)
_AFTER_OVER_AS_A_PERIOD = lexicon.words("checker.after_over_as_a_period")
_BEFORE_A_WHOLE = PREPOSITIONS | lexicon.words("checker.before_a_whole")
_AFTER_FALLING = lexicon.words("checker.after_falling")
_THE_REST = lexicon.words("checker.the_rest")
_IDIOMATIC_NUMBERS = lexicon.words("checker.idiomatic_numbers")
_IDIOMS = {("date", "from"), ("dates", "from"), ("times", "as")}


def unused_cues(alignment: Alignment) -> Iterator[Problem]:
    """Yield operator words that say no node, and so add a claim."""
    sentence, root = alignment.sentence, alignment.root
    is_exacting = alignment.has_findings or sentence.strict
    kinds = _ALWAYS_WRONG | (_WRONG_IN_FINDINGS if is_exacting else {}) | (_WRONG_IF_STRICT if sentence.strict else {})
    ranked = {node.column for node in root.calls(Family.EXTREME, Family.EXTREME_ROW, Family.TOP)}
    # Two extremes that took one word may have one each: "the lowest in Leeds was above the lowest in York".
    takers = Counter(words for node, words in alignment.operator_spans.items() if node.family is Family.EXTREME_ROW)
    shared = {(cue.degree, cue.rank) for cue in sentence.cues(CueKind.SUPERLATIVE) if takers[cue.words] > 1}
    # A node that is said wrongly leaves its word unused, which would only repeat that problem.
    is_aligned = not alignment.mismatches and not any(mispaired_figures(alignment))
    found: dict[tuple[ProblemKind, str], TokenSpan] = {}
    for cue in sentence.all_cues:
        is_superlative, words = cue.kind is CueKind.SUPERLATIVE, " ".join(map(sentence.text, cue.words))
        if cue.at in alignment.used or cue.kind in alignment.repeatable_cues or _claims_nothing(sentence, cue):
            continue
        if (is_superlative and (cue.degree, cue.rank) in shared) or not (is_aligned or cue.kind is CueKind.NEGATION):
            continue
        if is_superlative and (column := _unranked_column_after(sentence, cue, ranked)):
            error = ProblemKind.COLUMN, f"{words!r} is said of {column!r}, which the form does not rank"
        elif is_superlative and _is_opposite_extreme(alignment, cue):
            error = ProblemKind.DIRECTION, f"{words!r} names an end that the form does not"
        elif words in _THE_REST and is_exacting and not _sets_rows_apart(root):
            error = ProblemKind.FILTER, f"{words!r} adds a choice of rows"
        elif cue.kind in kinds:
            error = kinds[cue.kind], f"{words!r} adds {'a negation' if cue.kind is CueKind.NEGATION else 'a claim'}"
        else:
            continue
        found.setdefault(error, cue.words)
    for (kind, message), span in islice(found.items(), MAX_REPORTED):
        yield alignment.problem(kind, root, message, span)


def unused_numbers(alignment: Alignment) -> Iterator[Problem]:
    """Yield numbers that are in neither the form nor the caption. Without a caption, years are let through."""
    sentence, found = alignment.sentence, []
    for at, token in enumerate(sentence.tokens):
        if token.number is not None and not _is_known_number(alignment, at):
            ends_a_season = sentence.text(at - 1) == "-" and YEAR.fullmatch(sentence.text(at - 2))
            if alignment.has_caption or sentence.strict or not (YEAR.fullmatch(token.text) or ends_a_season):
                found.append(at)
    yield from alignment.stray_words(ProblemKind.NUMBER, found, "is in neither the form nor the caption")


def other_columns(alignment: Alignment) -> Iterator[Problem]:
    """Yield the table's columns that the sentence names and the form lacks, but for its label and its time."""
    if alignment.table is None:
        return
    sentence, glossary = alignment.sentence, alignment.table.glossary
    own = {glossary.label, glossary.time, *(glossary[name] for name, one in sentence.namings.items() if one.names)}
    wordings = " ".join(f"{one.unit} {one.phrase} {one.holds} {one.fails}" for one in own if one)
    known = sentence.column_stems | sentence.noun_keys | sentence.caption_keys | {one.key for one in words_in(wordings)}

    def is_unused(at: int) -> bool:
        word = sentence.text(at)
        if (word, sentence.text(at + 1)) in _IDIOMS:
            return False
        is_small = word in FUNCTION_WORDS or (word in MEASURE_WORDS and sentence.text(at + 1) not in ("was", "is", "("))
        return not (is_small or at in alignment.used or at in sentence.quoted or sentence.key(at) in known)

    for meaning in glossary.columns:
        spans = () if meaning in own else runs(words_in(meaning.counted or meaning.name), sentence)
        if span := next((span for span in spans if any(map(is_unused, span))), None):
            message = f"it names {meaning.header!r}, which the form does not"
            yield alignment.problem(ProblemKind.COLUMN, alignment.root, message, span)


def _claims_nothing(sentence: TaggedSentence, cue: Cue) -> bool:
    """Return whether a cue belongs to the caption or a column's name, or is idiomatic: "over the years"."""
    text, at = sentence.text, cue.at
    if sentence.is_in_caption_or_header(at) or at in sentence.in_column or sentence.key(at) in sentence.noun_keys:
        return True
    always_claims = cue.kind in (CueKind.NEGATION, CueKind.AVERAGE, CueKind.MEDIAN)
    if sentence.key(at) in sentence.column_stems and not always_claims:
        return True
    if text(at) in ("led", "top", "leading") and "high" in sentence.column_keys:  # a game's "high rebounds"
        return True
    if cue.kind is CueKind.NEGATION:
        return sentence.is_numbering(at)
    if cue.kind is CueKind.ALL:
        is_paired = text(at) == "both" and "and" in sentence.texts(at, at + 2 * REACH)
        is_everywhere = text(at - 1) == "in" and text(at) in ("each", "every")
        return (
            (text(at - 1) in _BEFORE_A_WHOLE and not is_everywhere) or sentence.number(at + 1) is not None or is_paired
        )
    if cue.kind is CueKind.ALTERNATIVE:  # "hometown or school" is one column
        joins_nouns = not sentence.strict and sentence.in_value.isdisjoint(range(at - 1, at + 4))  # "cities or towns"
        return (
            joins_nouns
            or {at - 1, at + 1} <= sentence.in_column
            or any(span[0] < at < span[-1] for spans in sentence.mentions.values() for span in spans[:MAX_REPORTED])
        )
    if text(at) == "first" and cue.words == (at,):  # "first aired" is the original air date
        return sentence.key(at + 1) in ("air", "broadcast") and "origin" in sentence.column_keys
    if cue.kind is CueKind.COMPARATIVE:
        noun = at + 1 + (text(at + 1) in ("the", "a", "an"))
        is_named = sentence.number(noun) is None and (
            sentence.is_in_caption_or_header(noun) or sentence.key(noun) in sentence.noun_keys
        )
        is_crowd = text(at) == "before" and text(noun) in ("crowd", "attendance")
        is_stretch = text(at) == "over" and (
            text(at + 1) in _AFTER_OVER_AS_A_PERIOD or sentence.is_in_caption_or_header(at + 1)
        )
        return text(at) == "short" or is_crowd or is_stretch or (text(at) in ("over", "under") and is_named)
    if cue.kind is CueKind.FALL:  # "most days fall in March"
        return sentence.key(at) in ("fall", "fell") and text(at + 1) in _AFTER_FALLING
    if cue.kind is CueKind.TOTAL:  # "a total of 30 wins", but not "total sales"
        return at + 1 not in sentence.in_column
    return text(at) == "single" or (cue.kind is CueKind.DISTINCT and text(at) != "distinct")


def _is_opposite_extreme(alignment: Alignment, cue: Cue) -> bool:
    """Return whether a cue names the other end, as in "the highest and lowest" for the highest twice."""
    sentence, root = alignment.sentence, alignment.root
    is_majority = sentence.text(cue.at) == "most" and sentence.text(cue.words[0] - 1) != "the"
    ends = [node for node in root.calls(Family.EXTREME, Family.EXTREME_ROW) if node.rank == cue.rank]
    is_paired = "and" in sentence.texts(cue.at - 2, cue.at + 3)
    ends = [node for node in ends if is_paired or is_about(sentence, cue, node.column)]
    is_opposite = all(cue.degree.direction_on(sentence.words(node.column)) != node.direction for node in ends)
    return bool(ends) and is_opposite and not is_majority and cue.degree.scale != "time"


def _sets_rows_apart(root: Node) -> bool:
    """Return whether the form picks out rows, and so gives "the others" a meaning."""
    picks = (Family.HOP, Family.EXTREME, Family.ONLY, Family.TOP, Family.FILTER_EMPTY)
    return any(node.family in picks or node.operator.relation is Relation.NOT_EQ for node in root.calls())


def _unranked_column_after(sentence: TaggedSentence, cue: Cue, ranked: set[str]) -> str | None:
    """Return a column that directly follows a superlative, and that the form does not rank."""
    is_majority = sentence.text(cue.at) == "most" and sentence.text(cue.at - 1) != "the"
    noun = next((at for at in sentence.phrase_after(cue.at) if sentence.text(at) not in MEASURE_WORDS), None)
    if is_majority or cue.degree.scale == "time" or noun not in sentence.in_column:
        return None
    named = [name for name, spots in sentence.columns.items() if noun in spots and not sentence.words(name).is_category]
    return named[0] if named and ranked.isdisjoint(named) else None


def _is_known_number(alignment: Alignment, at: int) -> bool:
    sentence = alignment.sentence
    token, known = sentence.tokens[at], sentence.caption_keys
    is_scaled = sentence.text(at + 1) in ("%", *SCALES) and not sentence.is_in_caption_or_header(at + 1)
    is_scale_given = sentence.text(at + 1) in sentence.value_keys | sentence.column_keys
    if is_scaled and not is_scale_given and at not in alignment.used and at not in sentence.quoted:
        return False
    is_unit = (sentence.text(at - 1), token.text) == ("per", "second")
    if at in alignment.used or at in sentence.in_value or token.text in _IDIOMATIC_NUMBERS or is_unit:
        return True
    if {token.key, sentence.key(at - 1)} <= sentence.unit_keys:  # km²
        return True
    if token.key in known or token.key in sentence.column_keys or token.key in sentence.value_keys:
        return True
    # The caption's "2003 - 04" may be written "03-04" or "2003-2004".
    if len(digits := token.text) == 2:
        return not known.isdisjoint(century + digits for century in ("18", "19", "20"))
    return bool(YEAR.fullmatch(digits)) and str(int(digits) - 1) in known and str(int(digits[2:])) in known
