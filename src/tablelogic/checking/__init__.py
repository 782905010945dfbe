"""Checks that a sentence says its form and nothing more, without a reference sentence.

The work has three stages. `tagging` finds the values, columns and operator words in the sentence. `alignment` matches
them with the form's nodes and returns an immutable result. Each function in `rules` reads that and yields problems.
"""

from typing import Any

from tablelogic.checking.alignment import align
from tablelogic.checking.rules import RULES, STRICT_RULES
from tablelogic.checking.verdict import Problem, ProblemKind, Verdict
from tablelogic.errors import FormError, InputError
from tablelogic.language.forms import Form
from tablelogic.language.parser import MAX_CHARACTERS, as_form
from tablelogic.language.type_check import type_check
from tablelogic.table import Table, as_table
from tablelogic.wording.terms import Terms

MAX_SENTENCE_CHARACTERS = 2 * MAX_CHARACTERS


def check(
    form: Form | str, sentence: str, caption: str | None = None, *, table: Any = None, strict: bool = False
) -> Verdict:
    """Check that an English sentence says what a logical form says.

    docs/checker.md lists the errors that the checker cannot see.

    Args:
        form: The logical form, parsed or as text.
        sentence: The sentence that should say it.
        caption: The table's caption. A number that is in neither the form nor the caption is a problem. Without a
            caption, years are let through, since most captions have one.
        table: A `Table`, a path or a data frame, whose glossary gives names, units and the wording of flags.
        strict: Whether every word must come from the form, the glossary, the caption or one short list.

    Returns:
        A verdict with `ok` and `problems`. Each problem names its node and, where a wrong word or figure is to
        blame, has that word's `span` in the sentence.

    Example:
        >>> form = "eq { max { all_rows ; score } ; 44 }"
        >>> check(form, "The highest score was 44.").ok
        True
        >>> problem = check(form, "The lowest score was 44.").problems[0]
        >>> problem.message, problem.span
        ('the superlative points the other way', (4, 10))
    """
    return verdict_on(form, sentence, caption, Terms() if table is None else as_table(table), strict)


def verdict_on(
    form: Form | str, sentence: str, caption: str | None, source: Terms | Table, strict: bool = False
) -> Verdict:
    """Run `check` with a table, or with the row noun and units that a record states in place of one."""
    if not isinstance(sentence, str):
        raise InputError(f"the sentence must be text, not {type(sentence).__name__}")
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        raise InputError(f"the sentence has {len(sentence):,} characters, and the limit is {MAX_SENTENCE_CHARACTERS:,}")
    root = as_form(form).root
    try:
        type_check(root, source if isinstance(source, Table) else None)
    except FormError as error:
        return Verdict((Problem(ProblemKind.OPERATOR, f"no sentence can say an ill-typed form ({error})", root, ()),))
    quoted = (caption or "") + "".join(node.text for _, node in root.walk())
    if "{" in sentence and "{" not in quoted:
        message, brace = "the text copies the form's syntax instead of saying it", sentence.index("{")
        return Verdict((Problem(ProblemKind.OPERATOR, message, root, (), (brace, brace + 1)),))
    alignment = align(root, sentence, caption, source, strict)
    problems = (problem for rule in (STRICT_RULES if strict else RULES) for problem in rule(alignment))
    return Verdict(tuple(dict.fromkeys(problems)))
