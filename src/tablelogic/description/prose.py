"""Statements as text to paste: one paragraph, or a Markdown list."""

import re
from collections.abc import Sequence

from tablelogic.description.statement import Statement
from tablelogic.io.markdown import escaped_block
from tablelogic.writing import RULES

IN_A_PARAGRAPH = 4
# The rules' sentences about the course of one measure. They have no second subject that a joined verb could go with.
_COURSE = re.compile(r"(?P<subject>.+?) (?P<rest>(?:rose|fell|ranged) from .+|(?:peaked at|hit a low of|trended) .+)\.")
_COURSE_KINDS = ("trend", "peak", "spread")


def as_paragraph(statements: Sequence[Statement]) -> str:
    """Join the sentences into a paragraph. Two with the very same subject say it once, and no other word changes."""
    sentences: list[str] = []
    open_subjects: dict[str, int] = {}
    for statement in statements:
        is_course = statement.source == RULES and statement.kind in _COURSE_KINDS
        course = _COURSE.fullmatch(statement.text) if is_course and ", leaving out " not in statement.text else None
        if course and (earlier := open_subjects.pop(course["subject"], None)) is not None:
            sentences[earlier] = f"{sentences[earlier][:-1]}, and {course['rest']}."
            continue
        if course:
            open_subjects[course["subject"]] = len(sentences)
        sentences.append(statement.text)
    return " ".join(sentences)


def as_markdown(statements: Sequence[Statement], title: str = "") -> list[str]:
    heading = [f"## {escaped_block(title)}", ""] if title.strip() else []
    return heading + [f"- {escaped_block(statement.text)}" for statement in statements]
