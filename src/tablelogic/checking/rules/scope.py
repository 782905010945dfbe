"""A strict rule that tells what selects the rows from what is claimed of them, though the words are the same."""

from collections.abc import Iterator

from tablelogic import lexicon
from tablelogic.checking.alignment.result import Alignment
from tablelogic.checking.tagging.sentence import TaggedSentence
from tablelogic.checking.tagging.tokens import TokenSpan
from tablelogic.checking.tagging.word_lists import AUXILIARIES
from tablelogic.checking.verdict import Problem, ProblemKind
from tablelogic.claims.finding import is_figure
from tablelogic.language.forms import Node, compares_values
from tablelogic.language.operators import Family, Relation

_BEFORE_A_BASE = lexicon.words("checker.before_a_base")
_CLAUSE_OPENERS = lexicon.words("checker.clause_openers")
_RELATIVE_WORDS = lexicon.words("checker.relative_words")


def wrong_scopes(alignment: Alignment) -> Iterator[Problem]:
    """Yield claims that are said as filters, and filters that are said as claims."""
    spans = alignment.literal_spans
    for node in (*_tests_in_the_base(alignment), *_cells_as_scopes(alignment)):
        message = "what the form claims is said as a choice of rows"
        yield alignment.problem(ProblemKind.SIDES, node, message, spans.get(node, ()))
    for node in (*_filters_as_predicates(alignment), *_filters_as_clauses(alignment), *_filters_as_asides(alignment)):
        yield alignment.problem(ProblemKind.FILTER, node, "a filter is said as a claim", spans.get(node, ()))


def _tests_in_the_base(alignment: Alignment) -> Iterator[Node]:
    """Yield tests that are said of the base: "17% of late orders" does not say how many were late."""
    bases = [
        (node, word)
        for node, word in alignment.operator_spans.items()
        if node.family in (Family.MOST, Family.ALL) and node.relation is not Relation.NOT_EQ
    ]
    for claim, span in alignment.literal_spans.items():
        share = claim.left if is_figure(claim) else claim
        if share.family is Family.SHARE and share.left.family is Family.COUNT and share.left.rows.args:
            test = share.left.rows
            if test not in share.right.calls():
                wholes = [at for one, at in alignment.figure_spans().items() if one.left == share.right]
                if alignment.sentence.text(span[-1] + 2) == "of":
                    wholes.append(span)
                bases += [(test, at) for at in wholes]
    for test, opener in bases:
        if (said := alignment.literal_spans.get(test)) and _opens_with(alignment.sentence, opener[-1], said):
            yield test


def _opens_with(sentence: TaggedSentence, opener: int, said: TokenSpan) -> bool:
    """Return whether the words at `said`, or the same ones again, follow `opener` and precede the rows' noun."""
    start = next(
        at for at in range(opener + 1, opener + 6) if sentence.text(at) not in _BEFORE_A_BASE or at > opener + 4
    )
    end = start + len(said)
    is_same = list(map(sentence.key, range(start, end))) == list(map(sentence.key, said))
    return is_same and sentence.key(end) in sentence.noun_keys and sentence.number(start) is None


def _cells_as_scopes(alignment: Alignment) -> Iterator[Node]:
    """Yield names that narrow a superlative: "Leeds's highest score" is not the highest score of all."""
    sentence = alignment.sentence
    for claim, span in alignment.figure_spans(Family.HOP).items():
        if word := alignment.operator_spans.get(claim.left.rows):
            is_adjective = sentence.text(word[-1]).endswith(("st", "mum")) and sentence.text(word[-1] + 1).isalpha()
            owns = word[0] == span[-1] + 1 and is_adjective and word[-1] + 1 in sentence.in_column
            is_opening = span[0] == 1 and sentence.text(0) == "among" and span < word
            if owns or is_opening:
                yield claim


def _filters_as_predicates(alignment: Alignment) -> Iterator[Node]:
    """Yield filters that are joined to a quantifier's test: "every club was in the south and had five wins"."""
    sentence = alignment.sentence
    for node, word in alignment.operator_spans.items():
        if node.family in (Family.MOST, Family.ALL) and (test := alignment.literal_spans.get(node)):
            for one in node.rows.calls(Family.FILTER):
                first, last = sorted((alignment.literal_spans.get(one, test)[0], test[0]))
                subject = set(sentence.texts(word[-1] + 1, first))
                is_predicate = subject & AUXILIARIES and subject.isdisjoint(_RELATIVE_WORDS)
                if is_predicate and any(_joins_clauses(sentence, at) for at in range(first + 1, last)):
                    yield one


def _joins_clauses(sentence: TaggedSentence, at: int) -> bool:
    if at in sentence.quoted or at in sentence.in_long_name:
        return False
    is_range = sentence.number(at - 1) is not None and sentence.number(at + 1) is not None
    return (sentence.text(at) == "and" and not is_range) or (sentence.text(at - 1), sentence.text(at)) == (",", "as")


def _filters_as_clauses(alignment: Alignment) -> Iterator[Node]:
    """Yield filters that make up a last clause of their own: "…, and the distance was above 10 km"."""
    sentence, text = alignment.sentence, alignment.sentence.text
    joints = [
        at
        for at in sentence.positions("and")
        if text(at + 1) in AUXILIARIES or (text(at - 1) == "," and text(at + 1) in _CLAUSE_OPENERS)
    ]
    # In "the only club that had 5 wins and was in Kent", the clause is one more filter.
    joints = [at for at in joints[-1:] if (_RELATIVE_WORDS - {"with"}).isdisjoint(map(text, range(at)))]
    joints += [at for at in sentence.positions("which", "who") if text(at - 1) == "," and text(at + 1) in AUXILIARIES]
    joint = max((at for at in joints if at not in sentence.quoted), default=len(sentence.tokens))
    said = [
        node for node, span in (*alignment.literal_spans.items(), *alignment.operator_spans.items()) if span[0] > joint
    ]
    has_verb = not AUXILIARIES.isdisjoint(sentence.texts(joint, len(sentence.tokens)))
    is_of_one = alignment.root.calls(Family.HOP, Family.EXTREME, Family.AVG, Family.SUM, Family.MEDIAN)
    is_plain = is_of_one and has_verb and not any(map(compares_values, alignment.paths))
    if is_plain and all(node.family is Family.FILTER for node in said):
        yield from said


def _filters_as_asides(alignment: Alignment) -> Iterator[Node]:
    """Yield filters that are set off by commas: "Leeds, in the north, had the most wins" ranks all clubs."""
    sentence = alignment.sentence
    for claim, name in alignment.figure_spans(Family.HOP).items():
        if sentence.text(name[-1] + 1) == ",":
            word = alignment.operator_spans.get(claim.left.rows, name)
            for test in claim.left.calls(Family.FILTER):
                span = alignment.literal_spans.get(test, name)
                is_closed = "," in sentence.texts(span[-1] + 1, span[-1] + 3)
                if name[0] == 0 and name < span < word and span[0] - name[-1] <= 4 and is_closed:
                    yield test
