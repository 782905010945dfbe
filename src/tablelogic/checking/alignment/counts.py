"""Aligns counts of rows and of distinct values."""

from collections.abc import Set
from functools import partial

from tablelogic import lexicon
from tablelogic.checking.alignment.aligner import Aligner
from tablelogic.checking.alignment.literals import LiteralAligner, Objection
from tablelogic.checking.alignment.result import Positions
from tablelogic.checking.tagging.attachment import distance
from tablelogic.checking.tagging.cues import CueKind
from tablelogic.checking.tagging.sentence import TaggedSentence
from tablelogic.checking.tagging.tokens import TokenSpan
from tablelogic.checking.verdict import ProblemKind
from tablelogic.english.words import is_plural
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Relation
from tablelogic.tables.dates import YEAR

_COUNTS_AS_WORDS = {"1": ("single",), "2": ("both", "pair")}
_AFTER_A_COUNT = lexicon.words("checker.after_a_count")
_COUNTING_WORDS = lexicon.words("checker.counting_words")


def align_distinct(node: Node, aligner: Aligner) -> Positions:
    aligner.require_column(node, node.column)
    sentence = aligner.sentence
    # "46 cities" needs no "different", but "30 wins" are not 30 numbers of wins.
    are_many = sentence.columns[node.column] and sentence.has_plural
    is_counted = sentence.positions("number") or aligner.literals[None]
    if are_many and is_counted and not sentence.words(node.column).counted:
        aligner.implied.add(node)
    return aligner.visit(node.rows) | aligner.require_cue(node, CueKind.DISTINCT)


def require_count_word(count: Node, aligner: Aligner) -> None:
    """Require a word for counting, where no figure shows that rows are counted."""
    if not aligner.sentence.positions("number", "count", "many", "total"):
        aligner.report(ProblemKind.OPERATOR, count, "nothing says 'count'")


def align_count_figure(claim: Node, aligner: Aligner) -> Positions:
    """Align the number that a count is set against."""
    text = claim.right.text
    if not any(map(str.isalnum, text)):
        require_count_word(claim.left, aligner)
    synonyms = _COUNTS_AS_WORDS.get(text, ()) if claim.relation is Relation.EQ else ()
    words = [(at,) for at in aligner.sentence.positions(*synonyms)]
    objection = partial(_objection, claim.left, text, aligner)
    return LiteralAligner(aligner, claim, claim.relation, text, extra_mentions=words, objection=objection).align()


def _objection(count: Node, text: str, aligner: Aligner, span: TokenSpan) -> Objection | None:
    """Return why these tokens cannot say a number of rows, if they cannot."""
    sentence, at = aligner.sentence, span[-1]
    is_year = (
        YEAR.fullmatch(sentence.text(at)) and not is_plural(sentence.text(at + 1)) and sentence.text(at - 1) == "in"
    )
    is_ordinal = sentence.tokens[at].is_ordinal and not sentence.is_in_caption_or_header(at)
    if is_year or is_ordinal or not text.replace(",", "").isdigit():
        return ProblemKind.VALUE, f"{text!r} is not said as a count"
    if count.family is Family.DISTINCT and count not in aligner.operator_spans:
        is_named = not sentence.columns[count.column].isdisjoint(range(at + 1, at + 5))
        if not is_named and not sentence.positions("number"):
            return ProblemKind.COLUMN, f"{text!r} is not said as a number of different {count.column!r} values"
    for test in count.calls(Family.FILTER):
        value = aligner.literal_spans.get(test)
        if not value or test.direction or YEAR.fullmatch(test.value.text):
            continue
        named = sentence.columns[test.column] & sentence.in_column_name or sentence.columns[test.column]
        if (sentence.is_number(value) or test.value.text == "0") and _are_exchanged(sentence, span, value, named):
            return ProblemKind.SIDES, f"{text!r} is said of {test.column!r}, not as the count"
    is_equated = sentence.text(at + 1) in ("is", "was") and not sentence.positions("number", "count", "total")
    has_things = (
        sentence.has_plural
        or sentence.text(at + 1) in _AFTER_A_COUNT
        or sentence.positions(*_COUNTING_WORDS, *sentence.noun_keys)
    )
    lacks_a_noun = text not in ("0", "1") and (is_equated or not has_things)
    return (ProblemKind.OPERATOR, f"nothing says what {text!r} counts") if lacks_a_noun else None


def _are_exchanged(sentence: TaggedSentence, count: TokenSpan, value: TokenSpan, named: Set[int]) -> bool:
    """Return whether the count and a filter's number have changed places, as in "9 teams won exactly 2"."""
    noun = value[-1] + 1
    is_thing = is_plural(sentence.text(noun)) or sentence.key(noun) in sentence.noun_keys
    counts_things = is_thing and noun not in sentence.in_column and any(noun < at < count[0] <= at + 3 for at in named)
    return counts_things or distance(sentence, count, named) + 0.5 < distance(sentence, value, named)
