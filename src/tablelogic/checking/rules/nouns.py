"""A strict rule that uses the table's glossary to tell which nouns cannot stand for its rows."""

from collections.abc import Iterator, Set
from itertools import count

from tablelogic import lexicon
from tablelogic.checking.alignment.result import Alignment
from tablelogic.checking.tagging.cues import REACH
from tablelogic.checking.tagging.sentence import MEASURE_WORDS, TaggedSentence
from tablelogic.checking.tagging.tokens import TokenSpan, words_in
from tablelogic.checking.tagging.word_lists import FUNCTION_WORDS, synonyms_of
from tablelogic.checking.verdict import Problem, ProblemKind
from tablelogic.english.words import PREPOSITIONS, is_plural
from tablelogic.glossary.meanings import Glossary, Meaning, Role
from tablelogic.language.forms import Node, counts_groups, grouping_of
from tablelogic.language.operators import Family, Relation

_BEFORE_A_HEAD_NOUN = lexicon.words("checker.before_a_head_noun")
_COLLECTIVES = lexicon.words("checker.collectives")
_SIZE_SUPERLATIVES = lexicon.words("checker.size_superlatives")
_GROUP_SIZE_SUPERLATIVES = lexicon.words("checker.group_size_superlatives")
_RANKING_VERBS = lexicon.words("checker.ranking_verbs")
_BEFORE_ROWS = lexicon.words("checker.before_rows")
_PER_ROW_HEADERS = lexicon.words("checker.per_row_headers")  # each row has its own, even where they are alike
_PLURAL_PERIODS = lexicon.words("checker.plural_periods")
_QUANTIFIERS = (Family.ALL, Family.MOST, Family.ONLY)

_WrongNoun = tuple[Node, str, int | None]
"""The node, the message and the position of the noun."""


def wrong_nouns(alignment: Alignment) -> Iterator[Problem]:
    """Yield nouns that mistake rows for groups, groups for rows, or one column for another."""
    if (table := alignment.table) is None:
        return
    glossary = table.glossary
    meanings = {name: glossary[name] for name, naming in alignment.sentence.namings.items() if naming.names}
    tests = [test for test in alignment.root.calls(Family.FILTER) if test.relation is Relation.EQ]
    fixed = {meanings[test.column].header for test in tests if test.column in meanings}
    # Among the rows of one year, a country is one row.
    groups = {
        name
        for name, meaning in meanings.items()
        if meaning.role not in (Role.MEASURE, Role.TIME, Role.FLAG)
        and meaning != glossary.label
        and meaning.name not in (glossary.rows, *_PER_ROW_HEADERS)
        and not (glossary.key and {meaning.header, *fixed}.issuperset(glossary.key))
        and len(set(cells := table.column(name).values)) < len(cells)
    }
    uncountable = {
        name
        for name, meaning in meanings.items()
        if meaning.counted or (meaning.role is Role.TIME and glossary.key != (meaning.header,))
    }
    for node, message, at in (
        *_wrong_row_nouns(alignment, groups, uncountable),
        *_wrong_counted_nouns(alignment, groups | uncountable - {name for name in meanings if meanings[name].counted}),
        *_wrong_group_nouns(alignment),
        *_rows_said_as_groups(alignment, groups),
        *_wrong_share_bases(alignment, groups),
        *_ambiguous_columns(alignment, meanings, glossary),
    ):
        yield alignment.problem(ProblemKind.COLUMN, node, message, () if at is None else (at,))


def _head_after(sentence: TaggedSentence, at: int) -> int | None:
    """Return the position of the next phrase's head noun: "orders" in "most of the late orders"."""
    start = next(
        one for one in range(at + 1, at + REACH) if sentence.text(one) not in _BEFORE_A_HEAD_NOUN or one > at + 3
    )
    head = None
    for one in range(start, start + REACH):
        word, is_noun = sentence.text(one), sentence.key(one) in sentence.noun_keys
        is_named = sentence.key(one) in sentence.column_keys
        if (one in sentence.quoted or sentence.number(one + 1) is not None) and not is_noun and not is_plural(word):
            head = None
        elif word in FUNCTION_WORDS or not (is_noun or one in sentence.in_column or is_named or word in _COLLECTIVES):
            return one if word in _PLURAL_PERIODS and head is None else head
        elif is_plural(word) or is_noun:
            return one
        elif not word.endswith("ed"):
            head = one
    return head


def _column_at(sentence: TaggedSentence, at: int | None, columns: set[str]) -> str | None:
    """Return the column that a noun names, unless that is also the rows' noun."""
    if at is None or sentence.key(at) in sentence.noun_keys | sentence.caption_keys:
        return None
    keys = {name: {word.key for word in words_in(" ".join(sentence.namings[name].names))} for name in sorted(columns)}
    return next((name for name in keys if at in sentence.columns[name] or sentence.key(at) in keys[name]), None)


def _counts_rows(value: Node) -> bool:
    return (value.family is Family.COUNT and not grouping_of(value.rows)) or counts_groups(value)


def _wrong_row_nouns(alignment: Alignment, groups: set[str], others: set[str]) -> Iterator[_WrongNoun]:
    """Yield wrong nouns for counted rows: "761 countries" for films, or "the only team" for its one game."""
    sentence = alignment.sentence
    places = {node: span for node, span in alignment.figure_spans().items() if _counts_rows(node.left)}
    places |= {
        node: span
        for node, span in alignment.operator_spans.items()
        if node.family in _QUANTIFIERS and not grouping_of(node.rows) and sentence.text(span[-1]) in _BEFORE_ROWS
    }
    for node, span in places.items():
        at, word = _head_after(sentence, span[-1]), sentence.text(span[-1])
        is_count = node.family is Family.COMPARE and sentence.text(span[-1] + 1) != "of"
        if is_count and _is_amount(sentence, span[-1] + 1):
            yield node, f"the rows are said to be {sentence.text(span[-1] + 1)!r}", span[-1] + 1
        if at is not None and (is_plural(sentence.text(at)) or not is_count):
            is_collective = sentence.text(at) in _COLLECTIVES and at not in sentence.in_column
            is_collective = is_collective and sentence.key(at) not in sentence.noun_keys | sentence.caption_keys
            is_period = is_count and sentence.text(at) in _PLURAL_PERIODS and sentence.key(at) not in sentence.noun_keys
            if is_collective or is_period or _column_at(sentence, at, groups | others if is_count else groups):
                yield node, f"the rows are said to be {sentence.text(at)!r}", at
        if node.family is Family.ONLY and word == "only":
            after = span[-1] + 1 + (sentence.text(span[-1] + 1) == "the")
            cells = {alignment.literal_spans.get(test, (0,))[0] for test in node.calls(Family.FILTER)}
            if sentence.text(after) in PREPOSITIONS or (span[0] == 0 and after in cells):
                yield node, "'only' is said of a value, not of the row", span[-1]


def _is_amount(sentence: TaggedSentence, at: int) -> bool:
    """Return whether a measure's name stands here as a whole noun, unlike in "45 tips of" or "3 sales calls"."""
    for name, naming in sentence.namings.items():
        if naming.is_measure and at in sentence.columns[name] and sentence.key(at) not in sentence.noun_keys:
            end = next(one for one in count(at) if one not in sentence.columns[name])
            is_verb = sentence.text(end - 1).endswith("ed") or not sentence.in_column_name >= {at, end - 1}
            return not is_verb and sentence.text(end) in ("", ",", "had", "has", "have")
    return False


def _wrong_counted_nouns(alignment: Alignment, columns: set[str]) -> Iterator[_WrongNoun]:
    """Yield each "number of orders" that has no count of rows, or "number of cities" none of distinct cities."""
    sentence, calls = alignment.sentence, alignment.root.calls()
    counts = any(Family.COUNT in (node.family, node.operator.variant) for node in calls)
    counts_values = any(node.family is Family.DISTINCT for node in calls)
    counts_a_column = counts_values or any(node.family is Family.COUNT and grouping_of(node.rows) for node in calls)
    for at in sentence.positions("number"):
        noun = at + 2
        if sentence.text(at + 1) != "of" or not is_plural(sentence.text(noun)) or sentence.is_in_caption_or_header(at):
            continue
        is_rows = sentence.key(noun) in sentence.noun_keys and noun not in sentence.in_column
        is_column = _column_at(sentence, noun, columns)
        if (is_rows and not counts and not counts_values) or (is_column and not counts_a_column):
            yield alignment.root, f"the form does not count {sentence.text(noun)!r}", noun


def _wrong_group_nouns(alignment: Alignment) -> Iterator[_WrongNoun]:
    """Yield groups that are said as rows, and group sizes that are said as something else: "the largest country"."""
    sentence = alignment.sentence
    for node, span in alignment.figure_spans(Family.DISTINCT).items():
        at = _head_after(sentence, span[-1])
        is_named = at is None or not sentence.columns[node.left.column].isdisjoint((at, at + 1))
        if at and not is_named and sentence.text(at) not in _COLLECTIVES:
            yield node, f"{node.right.text!r} is said to count {sentence.text(at)!r}", at
    for node, span in alignment.operator_spans.items():
        if node.family is Family.EXTREME_ROW and (grouping := grouping_of(node.rows)):
            at, named = span[-1], sentence.columns[grouping.by]
            is_of_group = not _COLLECTIVES.isdisjoint((sentence.text(at + 1), sentence.text(at + 2)))
            is_size = sentence.text(at) in _SIZE_SUPERLATIVES or (
                is_of_group and sentence.text(at) in _GROUP_SIZE_SUPERLATIVES
            )
            if counts_groups(node) and at + 1 in named and not is_size:
                yield node, f"the groups' sizes are said as their {grouping.by!r}", at + 1
            if counts_groups(node) and _is_about_rows(sentence, span, named):
                yield node, "the groups' sizes are said as something else about the rows", at
            noun = _noun_with(sentence, span[0]) or _noun_after_any(sentence, at)
            if noun is not None and sentence.key(noun) in sentence.noun_keys and noun not in named:
                is_period = any(sentence.text(noun) == one.operator.variant for one in node.calls(Family.PERIOD))
                if not is_period:
                    yield node, f"a group is said to be one {sentence.text(noun)!r}", noun


def _is_about_rows(sentence: TaggedSentence, word: TokenSpan, named: Set[int]) -> bool:
    """Return whether a superlative ranks rows and not groups: "the largest orders", "the most common order"."""
    at, text = word[-1], sentence.text
    noun = at + 1 + (text(at + 1) in ("common", "frequent"))
    is_rows = sentence.key(noun) in sentence.noun_keys and named.isdisjoint((noun, noun + 1))
    if text(at) not in ("most", "fewest", "least", "more", "fewer"):
        return is_rows and is_plural(text(noun))
    is_majority = text(at) == "most" and text(word[0] - 1) in ("", ",") and noun == at + 1
    return is_majority or (is_rows and noun > at + 1 and text(noun + 1) not in _COLLECTIVES)


def _noun_after_any(sentence: TaggedSentence, at: int) -> int | None:
    """Return the position of the noun in "the highest of any city" or "more than any other city"."""
    word = next((one for one in range(at, at + 2 * REACH) if sentence.text(one) == "any"), None)
    noun = word and word + 1 + (sentence.text(word + 1) == "other")
    return noun if noun and noun + 1 not in sentence.in_column else None


def _noun_with(sentence: TaggedSentence, at: int) -> int | None:
    """Return the position of the noun in "the city with the highest"."""
    return at - 3 if (sentence.text(at - 2), sentence.text(at - 1)) == ("with", "the") else None


def _rows_said_as_groups(alignment: Alignment, groups: set[str]) -> Iterator[_WrongNoun]:
    """Yield rows that are said as their group: the largest order was in Houston, but is not Houston's sales."""
    sentence = alignment.sentence
    for claim, span in alignment.figure_spans(Family.HOP).items():
        if claim.left.column in groups:
            row = claim.left.rows
            if grouping_of(row) or not (word := alignment.operator_spans.get(row)) or sentence.positions("single"):
                continue
            verb = sentence.text(span[-1] + 1)
            is_verb = verb.isalpha() and verb not in FUNCTION_WORDS and span[-1] + 1 not in sentence.in_column
            is_subject = span < word and (
                verb in _RANKING_VERBS or (is_verb and not sentence.positions(*sentence.noun_keys))
            )
            is_subject = is_subject and not any(sentence.key(at) in sentence.noun_keys for at in range(span[0]))
            is_subject = is_subject and sentence.text(span[0] - 1) not in PREPOSITIONS
            if is_subject:
                yield claim, f"one row is said as its {claim.left.column!r}", span[-1]
    for row, word in alignment.operator_spans.items():
        is_row = row.family is Family.EXTREME_ROW and not grouping_of(row.rows) and not sentence.positions("single")
        if is_row and (column := _column_at(sentence, _noun_with(sentence, word[0]), groups)):
            yield row, f"one row is said as its {column!r}", _noun_with(sentence, word[0])


def _wrong_share_bases(alignment: Alignment, groups: set[str]) -> Iterator[_WrongNoun]:
    """Yield shares of rows that are said of an amount, and shares of an amount that are said of rows."""
    sentence = alignment.sentence
    for claim, span in alignment.figure_spans(Family.SHARE).items():
        if sentence.text(span[-1] + 2) == "of":
            whole, at = claim.left.right, _head_after(sentence, span[-1] + 1)
            if _counts_rows(whole):
                measures = {name for name, naming in sentence.namings.items() if naming.is_measure}
                is_amount = sentence.text(span[-1] + 3 + (sentence.text(span[-1] + 3) == "the")) in ("amount", "value")
                if is_amount or (_column_at(sentence, at, measures) and not is_plural(sentence.text(at or 0))):
                    yield claim, "a share of the rows is said of an amount", at
                elif at is not None and is_plural(sentence.text(at)) and _column_at(sentence, at, groups):
                    yield claim, f"the rows are said to be {sentence.text(at)!r}", at
            elif at is not None and whole.family is Family.SUM:
                is_named = not sentence.columns[whole.column].isdisjoint(range(at, at + 3))
                if not is_named and "total" not in (sentence.text(at), sentence.text(at + 1)):
                    yield claim, f"a share of {whole.column!r} is said of {sentence.text(at)!r}", at


def _ambiguous_columns(alignment: Alignment, meanings: dict[str, Meaning], glossary: Glossary) -> Iterator[_WrongNoun]:
    """Yield names that fit two columns: "minimum temperature", where there is a record and an average one."""
    sentence = alignment.sentence

    def keys(meaning: Meaning) -> set[str]:
        small = FUNCTION_WORDS | MEASURE_WORDS - {"average", "mean", "median", "total"}
        return {token.key for token in words_in(meaning.counted or meaning.name) if token.text not in small}

    for name, meaning in meanings.items():
        own = keys(meaning) if meaning.role is Role.MEASURE and sentence.columns[name] else set()
        said = {key for key in own if sentence.positions(key, *synonyms_of(key))}
        is_by_header = all(sentence.positions(token.key) for token in words_in(sentence.namings[name].names[0]))
        if said and said != own and not is_by_header:
            alike = (one for one in glossary.columns if one.role is Role.MEASURE and one != meaning)
            if other := next((one for one in alike if said <= keys(one)), None):
                message = f"the words for {name!r} could as well mean {other.header!r}"
                yield alignment.root, message, min(sentence.columns[name])
