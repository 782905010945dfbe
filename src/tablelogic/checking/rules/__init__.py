"""The checker's rules. Each is a function from an alignment to problems.

An alignment is immutable, so no rule can affect another, and their order decides only the order of the problems.
A rule that needs the table yields nothing without one.
"""

from collections.abc import Callable, Iterable

from tablelogic.checking.alignment.result import Alignment
from tablelogic.checking.rules.figures import misplaced_figures
from tablelogic.checking.rules.function_words import unsupported_function_words
from tablelogic.checking.rules.leftovers import other_columns, unused_cues, unused_numbers
from tablelogic.checking.rules.names import misplaced_names
from tablelogic.checking.rules.nouns import wrong_nouns
from tablelogic.checking.rules.pairing import mispaired_figures
from tablelogic.checking.rules.scope import wrong_scopes
from tablelogic.checking.rules.vocabulary import foreign_words
from tablelogic.checking.verdict import Problem

Rule = Callable[[Alignment], Iterable[Problem]]


def unaligned_nodes(alignment: Alignment) -> Iterable[Problem]:
    """Return the parts of the form that the sentence lacks or says wrongly."""
    return alignment.mismatches


RULES: tuple[Rule, ...] = (unaligned_nodes, mispaired_figures, unused_cues, unused_numbers, other_columns)
STRICT_RULES: tuple[Rule, ...] = (
    *RULES,
    foreign_words,
    misplaced_figures,
    misplaced_names,
    wrong_scopes,
    unsupported_function_words,
    wrong_nouns,
)
