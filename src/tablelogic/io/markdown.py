"""Markdown tables that also read well in a terminal."""

import re
from collections.abc import Sequence


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header. A user's bar or angle bracket stays text."""
    cells = [[re.sub(r"[|<]", r"\\\g<0>", " ".join(cell.split())) for cell in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)
