"""A strict check also asks where a figure or a name stands: "9 more wins" and "had 9 wins" have the same words."""

from collections import Counter
from collections.abc import Iterator

from tablelogic.claims.finding import is_figure
from tablelogic.claims.tools.inspector import Inspector, own_column
from tablelogic.claims.tools.verdict import Fault
from tablelogic.english.degrees import COMPARATIVES, DIRECT_COMPARATIVES, SUPERLATIVES
from tablelogic.english.tagging.lexicon import FUNCTION_WORDS
from tablelogic.english.tagging.reading import Reading
from tablelogic.english.tagging.tokens import Span
from tablelogic.english.words import PREPOSITIONS, is_plural, word_set
from tablelogic.glossary.headers import Sense
from tablelogic.language.forms import Node, counts_groups, leaves_of
from tablelogic.language.operators import Family, Kind
from tablelogic.tables.dates import YEAR
from tablelogic.tables.numbers import SCALES

_AMOUNTS = (Family.HOP, Family.EXTREME, Family.SUM, Family.AVG, Family.MEDIAN)
_GAPS = word_set("change margin difference gain growth increase decrease improvement lead")
_COUNTING = word_set("number count total there tally")
_PERIODS = word_set("year quarter month week day")


def report_misplaced_figures(inspector: Inspector) -> None:
    for claim, span in inspector.figure_at.items():
        if span and is_figure(claim) and inspector.reading.is_number(span):
            for role in _other_roles(claim, span[0], inspector):
                inspector.report(Fault.VALUE, claim, f"{claim.right.text!r} is said as {role}")
    _report_repeated_names(inspector)
    _report_names_of_other_columns(inspector)


def _other_roles(claim: Node, at: int, inspector: Inspector) -> Iterator[str]:
    reading, family = inspector.reading, claim.left.family
    end = at + 1
    while end < at + 3 and (reading.text(end) in ("%", *SCALES) or reading.key(end) in reading.unit_keys):
        end += 1
    before, after, words = reading.lead_in(at), reading.text(end), reading.words(own_column(claim))
    if family in _AMOUNTS and words.sense is not Sense.DATE and end not in reading.quoted:
        is_ahead = after in COMPARATIVES and after not in DIRECT_COMPARATIVES and not reading.is_borrowed(end)
        is_margin = before == "by" and reading.text(at - 2) != "followed" and not counts_groups(claim)
        if (is_ahead or is_margin) and _GAPS.isdisjoint(words.words):
            yield "a difference"
        if before == "in" and YEAR.fullmatch(reading.text(at - 2)) and not after.isalpha():
            yield "a time"
        is_plain = not reading.tokens[at].is_ordinal and not counts_groups(claim) and not reading.is_borrowed(end)
        counts_rows = is_plural(after) and reading.key(end) in reading.noun_keys and end not in reading.in_column
        if is_plain and (counts_rows or after in SUPERLATIVES) and words.sense is not Sense.SEQUENCE:
            yield "a number of rows"
    is_equated = before in ("was", "is") or (before == "of" and at - 2 in reading.in_column and end - 1 == at)
    if family is Family.COUNT and is_equated and not after.isalpha() and not reading.where(*_COUNTING):
        yield "a value, not as a count"
    if family in (Family.CHANGE, Family.RATIO) and after in ("per", "a", "each") and reading.text(end + 1) in _PERIODS:
        yield "a change in each period"


def _report_repeated_names(inspector: Inspector) -> None:
    """A name that is said once too often narrows something else: "100 males, of 156 male passengers"."""
    reading, root = inspector.reading, inspector.root
    uses = Counter(text for text, _ in {(leaf.text, root.at(path[:-1])) for path, leaf in leaves_of(root, Kind.VALUE)})
    for text, spans in reading.mentions.items():
        own = [span for span in spans if _is_name(reading, span)]
        if len(own) > uses[text] and any(_narrows(reading, span) for span in own if span not in inspector.claimed):
            inspector.report(Fault.FILTER, root, f"{text!r} is said more often than the form has it")


def _is_name(reading: Reading, span: Span) -> bool:
    """Not a number, nor words that the sentence may have for another reason."""
    shared = reading.caption_keys | reading.column_keys | reading.noun_keys | FUNCTION_WORDS
    return all(reading.number(at) is None for at in span) and not shared.issuperset(map(reading.key, span))


def _narrows(reading: Reading, span: Span) -> bool:
    """Whether it follows a figure closely."""
    return any(reading.number(at) is not None for at in range(span[0] - 6, span[0]))


def _report_names_of_other_columns(inspector: Inspector) -> None:
    """ "The Leeds region", where Leeds is the club and the form has a region too."""
    reading = inspector.reading
    cells = {node: span for node, span in inspector.figure_at.items() if span and _is_name(reading, span)}
    columns = {column for node in cells if (column := own_column(node))}
    for node, span in cells.items():
        after, own = span[-1] + 1, own_column(node)
        is_attribute = reading.text(span[0] - 1) == "the" and reading.text(span[0] - 2) in PREPOSITIONS
        is_free = after in reading.in_column and reading.key(after) not in reading.noun_keys | reading.caption_keys
        named = {column for column in columns if after in reading.columns[column]}
        if is_attribute and is_free and named and own not in named:
            inspector.report(Fault.COLUMN, node, f"a cell of {own!r} is said of {min(named)!r}")
