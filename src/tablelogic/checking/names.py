"""A strict check asks where a name stands: "Leeds had the most wins" and "wins had the most Leeds" share all words."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from tablelogic.checking.inspector import Inspector, own_column
from tablelogic.checking.tagging.cues import REACH
from tablelogic.checking.tagging.lexicon import AUXILIARIES, FUNCTION_WORDS
from tablelogic.checking.tagging.reading import MEASURE_WORDS, Reading
from tablelogic.checking.tagging.tokens import Span
from tablelogic.checking.verdict import Fault
from tablelogic.claims.finding import is_figure
from tablelogic.english.words import PREPOSITIONS, is_plural, word_set
from tablelogic.language.forms import Node, compares_values, leaves_of
from tablelogic.language.operators import Family, Kind
from tablelogic.wording.degrees import COMPARATIVES, SUPERLATIVES

_BEFORE_A_NOUN = word_set("any other per average median total common frequent most fewest") | {
    word for word in SUPERLATIVES if word.endswith("est")
}
_MODIFIERS = MEASURE_WORDS | word_set("a an the of about than") | {*SUPERLATIVES, *COMPARATIVES}
_ADVERBS = word_set("away abroad online overseas indoors outdoors")
_HAVING = word_set("had has have with made")


def report_misplaced_names(inspector: Inspector) -> None:
    reading = inspector.reading
    names = {node: span for node, span in inspector.figure_at.items() if span and _is_name(reading, span)}
    for text in _repeated(inspector):
        inspector.report(Fault.FILTER, inspector.root, f"{text!r} is said more often than the form has it")
    for node, message in (
        *_of_other_columns(inspector, names),
        *_in_one_phrase(inspector, names),
        *_for_nouns(inspector, names),
        *_as_rivals(inspector, names),
        *_said_of_themselves(inspector),
    ):
        inspector.report(Fault.COLUMN, node, message)


def _is_name(reading: Reading, span: Span) -> bool:
    """Not a number, nor words that the sentence may have for another reason."""
    shared = reading.caption_keys | reading.column_keys | reading.noun_keys | FUNCTION_WORDS
    return all(reading.number(at) is None for at in span) and not shared.issuperset(map(reading.key, span))


def _is_reported(node: Node) -> bool:
    return is_figure(node) and node.left.family is Family.HOP


def _repeated(inspector: Inspector) -> Iterator[str]:
    """A name that is said once too often, soon after a figure, narrows that: "100 males, of 156 male passengers"."""
    reading, root = inspector.reading, inspector.root
    uses = Counter(text for text, _ in {(leaf.text, root.at(path[:-1])) for path, leaf in leaves_of(root, Kind.VALUE)})
    for text, spans in reading.mentions.items():
        own = [span for span in spans if _is_name(reading, span)]
        before = (at for span in own if span not in inspector.claimed for at in range(span[0] - REACH, span[0]))
        stutters = any(
            second[0] - first[-1] <= 3 and reading.text(first[-1] + 1) != "," for first, second in pairwise(own)
        )
        if len(own) > uses[text] and (stutters or any(reading.number(at) is not None for at in before)):
            yield text


def _of_other_columns(inspector: Inspector, names: dict[Node, Span]) -> Iterator[tuple[Node, str]]:
    """ "In the Leeds region" or "the region was Leeds", where Leeds is the club and the form has a region too."""
    reading, text = inspector.reading, inspector.reading.text
    columns = {column for node in names if (column := own_column(node))}
    categories = {column for column in columns - inspector.numeric if reading.namings[column].is_category}
    for node, span in names.items():
        after, before = span[-1] + 1, span[0] - 1 - (text(span[0] - 1) in ("was", "is"))
        named: set[str] = set()
        if text(span[0] - 1) == "the" and text(span[0] - 2) in PREPOSITIONS and after in reading.in_column:
            is_shared = reading.key(after) in reading.noun_keys | reading.caption_keys
            named = {column for column in columns if after in reading.columns[column] and not is_shared}
        elif "the" in (text(before - 1), text(before - 2)) and reading.in_value.isdisjoint((before - 1, before - 2)):
            is_shared = reading.key(before) in reading.noun_keys
            named = {column for column in categories if before in reading.columns[column] and not is_shared}
        if named and own_column(node) not in named:
            yield node, f"a cell of {own_column(node)!r} is said of {min(named)!r}"


def _in_one_phrase(inspector: Inspector, names: dict[Node, Span]) -> Iterator[tuple[Node, str]]:
    """Two places in a ranking are not "Leeds (9) at York (4)"."""
    reading = inspector.reading
    for first, second in pairwise(sorted(filter(_is_reported, names), key=names.__getitem__)):
        between = (at for at in range(names[first][-1] + 1, names[second][0]) if reading.number(at) is None)
        words = [word for word in map(reading.text, between) if word not in ("(", ")")]
        if own_column(first) == own_column(second) and words in (["at"], ["in"], ["of"], ["for"]):
            yield second, "one row is said to belong to another"


def _as_rivals(inspector: Inspector, names: dict[Node, Span]) -> Iterator[tuple[Node, str]]:
    """The one cell that picks all the rows is not something that they are "compared with"."""
    reading = inspector.reading
    for node, span in names.items():
        is_rival = "compared" in (reading.text(span[0] - 2), reading.text(span[0] - 3))
        if is_rival and node.family is Family.FILTER and len(inspector.values_of[node.column]) == 1:
            tests = {test.relation for test in inspector.root.calls(Family.FILTER) if test.column == node.column}
            if len(tests) == 1 and not any(
                compares_values(one)
                for one in inspector.paths
                if one.family is Family.COMPARE and node not in one.left.calls()
            ):
                yield node, "a filter is said as the other side of a comparison"


def _for_nouns(inspector: Inspector, names: dict[Node, Span]) -> Iterator[tuple[Node, str]]:
    """A name that ends a phrase which needs a common noun: "than any other Leeds", "21 Leeds in 2019"."""
    reading = inspector.reading
    amounts = {
        span[-1]: reading.words(column)
        for claim, span in inspector.figure_at.items()
        if is_figure(claim) and reading.is_number(span) and (column := own_column(claim))
        if reading.namings[column].is_measure
    }
    for node, span in names.items():
        before, last, after = span[0] - 1, reading.text(span[-1]), reading.text(span[-1] + 1)
        ends_phrase = not after.isalpha() or after in FUNCTION_WORDS | AUXILIARIES | {"than"}
        is_headless = _is_reported(node) and reading.text(before) in _BEFORE_A_NOUN and before not in reading.quoted
        is_counted = before in amounts and not (is_plural(last) and amounts[before].counted) and last not in _ADVERBS
        if ends_phrase and (is_headless or is_counted):
            yield node, f"{' '.join(map(reading.text, span))!r} stands in a noun's place"


def _said_of_themselves(inspector: Inspector) -> Iterator[tuple[Node, str]]:
    """ "Most prices had a price above 20" has the column in the place of the rows."""
    reading = inspector.reading
    for column, spots in reading.columns.items():
        own = spots - reading.quoted - reading.in_caption if reading.namings[column].is_measure else set()
        for at in (at for at in own if reading.text(at + 1) in _HAVING and reading.key(at) not in reading.noun_keys):
            following = (one for one in range(at + 2, at + REACH + 2) if not _is_modifier(reading, one, own))
            end = next(following, at + REACH + 2)
            is_ranking = "by" in map(reading.text, range(at - 3, at))  # "the largest by sales had sales of"
            if not is_ranking and any(reading.key(one) == reading.key(at) for one in range(at + 2, end)):
                yield inspector.root, f"{column!r} is said of itself"


def _is_modifier(reading: Reading, at: int, own: set[int]) -> bool:
    return at in own or reading.text(at) in _MODIFIERS or reading.number(at) is not None
