"""A strict rule for the role of a name: "Leeds had the most wins" and "wins had the most Leeds" share all words."""

from collections import Counter
from collections.abc import Iterator, Set
from itertools import pairwise

from tablelogic import lexicon
from tablelogic.checking.alignment.result import Alignment, literal_column
from tablelogic.checking.tagging.cues import REACH
from tablelogic.checking.tagging.mentions import ends_a_name
from tablelogic.checking.tagging.sentence import MEASURE_WORDS, TaggedSentence
from tablelogic.checking.tagging.tokens import TokenSpan
from tablelogic.checking.tagging.word_lists import FUNCTION_WORDS
from tablelogic.checking.verdict import Problem, ProblemKind
from tablelogic.claims.finding import is_figure
from tablelogic.english.words import PREPOSITIONS, is_plural
from tablelogic.language.forms import Node, compares_values, leaves_of
from tablelogic.language.operators import Family, Kind
from tablelogic.wording.degrees import COMPARATIVES, SUPERLATIVES

_BEFORE_A_NOUN = lexicon.words("checker.before_a_noun") | {word for word in SUPERLATIVES if word.endswith("est")}
_MODIFIERS = MEASURE_WORDS | lexicon.words("checker.modifiers") | {*SUPERLATIVES, *COMPARATIVES}
_PLACE_ADVERBS = lexicon.words("checker.place_adverbs")
_HAVING_VERBS = lexicon.words("checker.having_verbs")


def misplaced_names(alignment: Alignment) -> Iterator[Problem]:
    """Yield names that are repeated, or that stand where the form does not put them."""
    names = {
        node: span for node, span in alignment.literal_spans.items() if span and _is_name(alignment.sentence, span)
    }
    yield from _repeated_names(alignment)
    for find in (_said_of_other_columns, _joined_in_one_phrase, _used_as_nouns, _filters_as_rivals):
        for node, message in find(alignment, names):
            yield alignment.problem(ProblemKind.COLUMN, node, message, names[node])
    yield from _columns_as_subjects(alignment)


def _is_name(sentence: TaggedSentence, span: TokenSpan) -> bool:
    """Return whether a mention is a name: not a number, nor words that the sentence may have for another reason."""
    shared = sentence.caption_keys | sentence.column_keys | sentence.noun_keys | FUNCTION_WORDS
    return all(sentence.number(at) is None for at in span) and not shared.issuperset(map(sentence.key, span))


def _is_reported(node: Node) -> bool:
    return is_figure(node) and node.left.family is Family.HOP


def _repeated_names(alignment: Alignment) -> Iterator[Problem]:
    """Yield names whose extra mention narrows a figure: "100 males, of 156 male passengers"."""
    sentence, root = alignment.sentence, alignment.root
    uses = Counter(text for text, _ in {(leaf.text, root.at(path[:-1])) for path, leaf in leaves_of(root, Kind.VALUE)})
    for text, spans in sentence.mentions.items():
        own = [span for span in spans if _is_name(sentence, span)]
        before = (at for span in own if span not in alignment.mention_columns for at in range(span[0] - REACH, span[0]))
        stutters = any(
            second[0] - first[-1] <= 3 and sentence.text(first[-1] + 1) != "," for first, second in pairwise(own)
        )
        if len(own) > uses[text] and (stutters or any(sentence.number(at) is not None for at in before)):
            yield alignment.problem(
                ProblemKind.FILTER, root, f"{text!r} is said more often than the form has it", own[-1]
            )


def _said_of_other_columns(alignment: Alignment, names: dict[Node, TokenSpan]) -> Iterator[tuple[Node, str]]:
    """Yield names that are given to another column: "in the Leeds region", where Leeds is the club."""
    sentence, text = alignment.sentence, alignment.sentence.text
    columns = {column for node in names if (column := literal_column(node))}
    categories = {column for column in columns - alignment.numeric_columns if sentence.namings[column].is_category}
    for node, span in names.items():
        after, before = span[-1] + 1, span[0] - 1 - (text(span[0] - 1) in ("was", "is"))
        named: set[str] = set()
        if text(span[0] - 1) == "the" and text(span[0] - 2) in PREPOSITIONS and after in sentence.in_column:
            is_shared = sentence.key(after) in sentence.noun_keys | sentence.caption_keys
            named = {column for column in columns if after in sentence.columns[column] and not is_shared}
        elif "the" in (text(before - 1), text(before - 2)) and sentence.in_value.isdisjoint((before - 1, before - 2)):
            is_shared = sentence.key(before) in sentence.noun_keys
            named = {column for column in categories if before in sentence.columns[column] and not is_shared}
        if named and literal_column(node) not in named:
            yield node, f"a cell of {literal_column(node)!r} is said of {min(named)!r}"


def _joined_in_one_phrase(alignment: Alignment, names: dict[Node, TokenSpan]) -> Iterator[tuple[Node, str]]:
    """Yield rows of a ranking that a preposition ties to the row before: "Leeds (9) at York (4)"."""
    sentence = alignment.sentence
    for first, second in pairwise(sorted(filter(_is_reported, names), key=names.__getitem__)):
        between = (at for at in range(names[first][-1] + 1, names[second][0]) if sentence.number(at) is None)
        words = [word for word in map(sentence.text, between) if word not in ("(", ")")]
        if literal_column(first) == literal_column(second) and words in (["at"], ["in"], ["of"], ["for"]):
            yield second, "one row is said to belong to another"


def _filters_as_rivals(alignment: Alignment, names: dict[Node, TokenSpan]) -> Iterator[tuple[Node, str]]:
    """Yield cells that select all the rows, but that those rows are "compared with"."""
    sentence = alignment.sentence
    for node, span in names.items():
        is_rival = "compared" in (sentence.text(span[0] - 2), sentence.text(span[0] - 3))
        if is_rival and node.family is Family.FILTER and len(alignment.literals[node.column]) == 1:
            tests = {test.relation for test in alignment.root.calls(Family.FILTER) if test.column == node.column}
            if len(tests) == 1 and not any(
                compares_values(one)
                for one in alignment.paths
                if one.family is Family.COMPARE and node not in one.left.calls()
            ):
                yield node, "a filter is said as the other side of a comparison"


def _used_as_nouns(alignment: Alignment, names: dict[Node, TokenSpan]) -> Iterator[tuple[Node, str]]:
    """Yield names that end a phrase which needs a common noun: "than any other Leeds", "21 Leeds in 2019"."""
    sentence = alignment.sentence
    amounts = {
        span[-1]: sentence.words(column)
        for claim, span in alignment.figure_spans().items()
        if sentence.is_number(span) and (column := literal_column(claim)) and sentence.namings[column].is_measure
    }
    for node, span in names.items():
        before, last = span[0] - 1, sentence.text(span[-1])
        is_headless = _is_reported(node) and sentence.text(before) in _BEFORE_A_NOUN and before not in sentence.quoted
        is_counted = (
            before in amounts and not (is_plural(last) and amounts[before].counted) and last not in _PLACE_ADVERBS
        )
        if ends_a_name(sentence, span[-1] + 1) and (is_headless or is_counted):
            yield node, f"{' '.join(map(sentence.text, span))!r} stands in a noun's place"


def _columns_as_subjects(alignment: Alignment) -> Iterator[Problem]:
    """Yield columns that stand in the place of the rows: "most prices had a price above 20"."""
    sentence = alignment.sentence
    for column, spots in sentence.columns.items():
        own = spots - sentence.quoted - sentence.in_caption if sentence.namings[column].is_measure else frozenset()
        for at in own:
            if sentence.text(at + 1) not in _HAVING_VERBS or sentence.key(at) in sentence.noun_keys:
                continue
            following = (one for one in range(at + 2, at + REACH + 2) if not _is_modifier(sentence, one, own))
            end = next(following, at + REACH + 2)
            is_ranking = "by" in sentence.texts(at - 3, at)  # "the largest by sales had sales of"
            if not is_ranking and any(sentence.key(one) == sentence.key(at) for one in range(at + 2, end)):
                yield alignment.problem(ProblemKind.COLUMN, alignment.root, f"{column!r} is said of itself", (at,))


def _is_modifier(sentence: TaggedSentence, at: int, own: Set[int]) -> bool:
    return at in own or sentence.text(at) in _MODIFIERS or sentence.number(at) is not None
