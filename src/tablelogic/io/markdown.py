"""Markdown that also reads well in a terminal."""

import re
from collections.abc import Sequence

# Only what would be read as markup, so that "BLEC*", "all_rows" and "[1.5, 2.5]" still read well.
_MARKUP = re.compile(r"[|<`]|\\(?=[^\w\s]|_)|&(?=#?\w+;)|(?<=\])\(|(?<![^\W_])_")
# What would open a list, heading, quotation or link's definition, or close a heading.
_BLOCK_MARKUP = re.compile(r"^(?=[#>\[])|^(?=[-+*](?:[ -]|$))|^\d+(?=[.)](?: |$))| (?=#+$)")


def escaped(text: str) -> str:
    """Escape a user's words, on one line, so that they stay text."""
    text = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    for mark in "*$~":  # a pair of them makes emphasis, a formula or a deletion
        if text.count(mark) > 1:
            text = text.replace(mark, f"\\{mark}")
    return text


def escaped_block(text: str) -> str:
    """Escape a whole heading or list item, whose first characters could be markup too."""
    return _BLOCK_MARKUP.sub(r"\g<0>\\", escaped(text))


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """Format rows as a table, of which the first is the header."""
    cells = [list(map(escaped, row)) for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)
