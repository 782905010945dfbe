"""Self-contained HTML pages. Every value is escaped, and a page may run no script but its own."""

import math
from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tablelogic.errors import shorten

_FOLDER = Path(__file__).parent
_TEMPLATES = Environment(loader=FileSystemLoader(_FOLDER), autoescape=True, trim_blocks=True, undefined=StrictUndefined)
_LONGEST_LABEL = 16
_PIXELS_FOR_A_LETTER = 7


def render(name: str | Path, title: str, **values: Any) -> str:
    """The template NAME.html, from this folder unless NAME is a whole path, with the script NAME.js if there is one."""
    template, source = (_FOLDER / f"{name}.{suffix}" for suffix in ("html", "js"))
    script = source.read_text("utf-8") if source.exists() else ""
    values |= {"title": title, "script": script, "script_hash": b64encode(sha256(script.encode()).digest()).decode()}
    return _TEMPLATES.from_string(template.read_text("utf-8")).render(values)


def bar_chart(
    title: str, groups: Sequence[tuple[str, str, Sequence[Mapping[str, float]]]], legend: Sequence[str] = ()
) -> dict[str, Any]:
    """For `bars` in charts.html. A group has a label, a note, and each series' score, with any interval."""
    groups = [(shorten(label, _LONGEST_LABEL), note, scores) for label, note, scores in groups]
    highest = max(score.get("high", score["score"]) for *_, scores in groups for score in scores)
    step = _PIXELS_FOR_A_LETTER * max(8, *(len(label) + 1 for label, *_ in groups))
    return {"title": title, "groups": groups, "legend": legend, "step": step, "top": 4 * max(1, math.ceil(highest / 4))}
