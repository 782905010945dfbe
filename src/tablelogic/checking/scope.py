"""A strict check tells what picks the rows from what is claimed of them, though the words are the same."""

from collections.abc import Iterator

from tablelogic.checking.inspector import Inspector
from tablelogic.checking.tagging.lexicon import AUXILIARIES
from tablelogic.checking.tagging.reading import Reading
from tablelogic.checking.tagging.tokens import Span
from tablelogic.checking.verdict import Fault
from tablelogic.claims.finding import is_figure
from tablelogic.english.words import word_set
from tablelogic.language.forms import Node, compares_values
from tablelogic.language.operators import Family, Relation

_DETERMINERS = word_set("of the all % its their")
_SUBJECTS = word_set("the it they its their")
_RELATIVES = word_set("that who which where when whose with")


def report_scopes(inspector: Inspector) -> None:
    for node in (*_tests_in_the_base(inspector), *_cells_as_scopes(inspector)):
        inspector.report(Fault.SIDES, node, "what the form claims is said as a choice of rows")
    for node in (*_filters_as_predicates(inspector), *_filters_as_clauses(inspector), *_filters_as_asides(inspector)):
        inspector.report(Fault.FILTER, node, "a filter is said as a claim")


def _tests_in_the_base(inspector: Inspector) -> Iterator[Node]:
    """ "Most late orders" and "17% of late orders" count among the late ones, and do not say how many were late."""
    bases = [
        (node, word)
        for node, word in inspector.word_at.items()
        if node.family in (Family.MOST, Family.ALL) and node.relation is not Relation.NOT_EQ
    ]
    for claim, span in inspector.figure_at.items():
        share = claim.left if is_figure(claim) else claim
        if share.family is Family.SHARE and share.left.family is Family.COUNT and share.left.rows.args:
            test = share.left.rows
            if test not in share.right.calls():
                wholes = [at for one, at in inspector.figure_at.items() if is_figure(one) and one.left == share.right]
                bases += [(test, at) for at in wholes + [span] * (inspector.reading.text(span[-1] + 2) == "of")]
    for test, opener in bases:
        if test in inspector.figure_at and _opens_with(inspector.reading, opener[-1], inspector.figure_at[test]):
            yield test


def _opens_with(reading: Reading, opener: int, said: Span) -> bool:
    """Whether these words, or the same ones again, come next and are followed by the rows' noun."""
    start = next(at for at in range(opener + 1, opener + 6) if reading.text(at) not in _DETERMINERS or at > opener + 4)
    end = start + len(said)
    is_same = list(map(reading.key, range(start, end))) == list(map(reading.key, said))
    return is_same and reading.key(end) in reading.noun_keys and reading.number(start) is None


def _cells_as_scopes(inspector: Inspector) -> Iterator[Node]:
    """ "Leeds's highest score" and "among Leeds games" do not say that the highest of all was Leeds's."""
    reading = inspector.reading
    for claim, span in inspector.figure_at.items():
        if is_figure(claim) and claim.left.family is Family.HOP and (word := inspector.word_at.get(claim.left.rows)):
            is_adjective = reading.text(word[-1]).endswith(("st", "mum")) and reading.text(word[-1] + 1).isalpha()
            owns = word[0] == span[-1] + 1 and is_adjective and word[-1] + 1 in reading.in_column
            is_opening = span[0] == 1 and reading.text(0) == "among" and span < word
            if owns or is_opening:
                yield claim


def _filters_as_predicates(inspector: Inspector) -> Iterator[Node]:
    """ "Every club was in the south and had five wins" says more than that every southern club had them."""
    reading = inspector.reading
    for node, word in inspector.word_at.items():
        if node.family in (Family.MOST, Family.ALL) and (test := inspector.figure_at.get(node)):
            for one in node.rows.calls(Family.FILTER):
                first, last = sorted((inspector.figure_at.get(one, test)[0], test[0]))
                subject = set(map(reading.text, range(word[-1] + 1, first)))
                is_predicate = subject & AUXILIARIES and subject.isdisjoint(_RELATIVES)
                if is_predicate and any(_is_joint(reading, at) for at in range(first + 1, last)):
                    yield one


def _is_joint(reading: Reading, at: int) -> bool:
    if at in reading.quoted or at in reading.in_long_name:
        return False
    is_range = reading.number(at - 1) is not None and reading.number(at + 1) is not None
    return (reading.text(at) == "and" and not is_range) or (reading.text(at - 1), reading.text(at)) == (",", "as")


def _filters_as_clauses(inspector: Inspector) -> Iterator[Node]:
    """A last clause that has nothing but a filter: "…, and the distance was above 10 km", "…, which is in Kent"."""
    reading, text = inspector.reading, inspector.reading.text
    joints = [
        at
        for at in reading.where("and")
        if text(at + 1) in AUXILIARIES or (text(at - 1) == "," and text(at + 1) in _SUBJECTS)
    ]
    # In "the only club that had 5 wins and was in Kent", the clause is one more filter.
    joints = [at for at in joints[-1:] if (_RELATIVES - {"with"}).isdisjoint(map(text, range(at)))]
    joints += [at for at in reading.where("which", "who") if text(at - 1) == "," and text(at + 1) in AUXILIARIES]
    joint = max((at for at in joints if at not in reading.quoted), default=len(reading.tokens))
    said = [node for node, span in (*inspector.figure_at.items(), *inspector.word_at.items()) if span[0] > joint]
    has_verb = not AUXILIARIES.isdisjoint(map(text, range(joint, len(reading.tokens))))
    is_of_one = inspector.root.calls(Family.HOP, Family.EXTREME, Family.AVG, Family.SUM, Family.MEDIAN)
    is_plain = is_of_one and has_verb and not any(map(compares_values, inspector.paths))
    if is_plain and all(node.family is Family.FILTER for node in said):
        yield from said


def _filters_as_asides(inspector: Inspector) -> Iterator[Node]:
    """ "Leeds, in the north, had the most wins" does not limit the ranking to the north."""
    reading = inspector.reading
    for claim, name in inspector.figure_at.items():
        if is_figure(claim) and claim.left.family is Family.HOP and reading.text(name[-1] + 1) == ",":
            word = inspector.word_at.get(claim.left.rows, name)
            for test in claim.left.calls(Family.FILTER):
                span = inspector.figure_at.get(test, name)
                is_closed = "," in map(reading.text, range(span[-1] + 1, span[-1] + 3))
                if name[0] == 0 and name < span < word and span[0] - name[-1] <= 4 and is_closed:
                    yield test
