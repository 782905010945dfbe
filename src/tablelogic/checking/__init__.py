"""Does a sentence say its form? No reference sentence is needed."""

from itertools import combinations

from tablelogic.checking.leftovers import report_leftovers
from tablelogic.claims import home_of
from tablelogic.claims.base import states
from tablelogic.claims.tools.inspector import Inspector, Positions
from tablelogic.claims.tools.verdict import Fault, Problem, Verdict
from tablelogic.english.tagging.reading import Reading
from tablelogic.errors import FormError, InputError
from tablelogic.language.forms import Form, Node
from tablelogic.language.operators import Family
from tablelogic.language.parser import MAX_CHARACTERS, as_form
from tablelogic.language.type_check import type_check

MAX_SENTENCE_CHARACTERS = 2 * MAX_CHARACTERS


def check(form: Form | str, sentence: str, caption: str | None = None) -> Verdict:
    """Read an English sentence against a form. The result has `.ok` and `.problems`, each of which names its node.

    A number that is in neither the form nor the `caption` is a problem. If no caption is given, years are let
    through, since most captions have one. docs/checker.md says what the checker cannot see.
    """
    if not isinstance(sentence, str):
        raise InputError(f"the sentence must be text, not {type(sentence).__name__}")
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        raise InputError(f"the sentence has {len(sentence):,} characters, and the limit is {MAX_SENTENCE_CHARACTERS:,}")
    root = as_form(form).root
    try:
        type_check(root)
    except FormError as error:
        return Verdict((Problem(Fault.OPERATOR, f"no sentence can say an ill-typed form ({error})", root, ()),))
    quoted = (caption or "") + "".join(node.text for _, node in root.walk())
    if "{" in sentence and "{" not in quoted:
        return Verdict((Problem(Fault.OPERATOR, "the text copies the form's syntax instead of saying it", root, ()),))
    checker = _Checker(root, Reading(root, sentence, caption or ""))
    checker.visit(root)
    checker.check_pairing()
    report_leftovers(checker, has_caption=caption is not None)
    return Verdict(tuple(checker.problems))


class _Checker(Inspector):
    def __init__(self, root: Node, reading: Reading) -> None:
        super().__init__(root, reading)
        self._said_at: dict[Node, Positions] = {}

    def visit(self, node: Node) -> Positions:
        if node.args and node not in self._said_at:  # a repeated subtree needs saying once
            self._said_at[node] = home_of(node.operator.family).check(node, self)
        return self._said_at.get(node, frozenset())

    def check_pairing(self) -> None:
        """Rows and their values in one column must come in the same order: "Leeds had 9 and York 4"."""
        facts = [
            (node, row := self._said_at[node.left], said - row)
            for node, said in self._said_at.items()
            if states(node, Family.HOP)
        ]
        for (node, row, value), (other, other_row, other_value) in combinations(facts, 2):
            parts = (row - other_row, other_row - row, value - other_value, other_value - value)
            if node.left.column == other.left.column and all(parts):
                first_row, second_row, first_value, second_value = map(min, parts)
                if (first_row < second_row) != (first_value < second_value):
                    self.report(Fault.SIDES, node, "two rows' values are exchanged")
