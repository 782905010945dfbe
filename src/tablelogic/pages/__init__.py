"""Self-contained HTML pages. Every value is escaped, and a page may run no script but its own."""

import base64
import hashlib
import math
from collections.abc import Mapping, Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from tablelogic.errors import shorten

_LOADER = PackageLoader(__name__, ".")
_TEMPLATES = Environment(loader=_LOADER, autoescape=True, trim_blocks=True, undefined=StrictUndefined)
_LONGEST_LABEL = 16
_PIXELS_FOR_A_LETTER = 7

Points = Sequence[tuple[float, float]]


def render(name: str, title: str, **values: Any) -> str:
    """The template NAME.html, with the script NAME.js if there is one."""
    script = _LOADER.get_source(_TEMPLATES, f"{name}.js")[0] if f"{name}.js" in _LOADER.list_templates() else ""
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _TEMPLATES.get_template(f"{name}.html").render(title=title, script=script, script_hash=script_hash, **values)


def bar_chart(
    title: str, groups: Sequence[tuple[str, str, Sequence[Mapping[str, float]]]], legend: Sequence[str] = ()
) -> dict[str, Any]:
    """For `bars` in charts.html. A group has a label, a note, and each series' score, with any interval."""
    groups = [(shorten(label, _LONGEST_LABEL), note, scores) for label, note, scores in groups]
    highest = max(score.get("high", score["score"]) for *_, scores in groups for score in scores)
    step = _PIXELS_FOR_A_LETTER * max(8, *(len(label) + 1 for label, *_ in groups))
    return {"title": title, "groups": groups, "legend": legend, "step": step, "top": 4 * max(1, math.ceil(highest / 4))}


def line_plot(title: str, axis: str, lines: Mapping[str, Points], dots: Mapping[str, Points]) -> str:
    """An SVG file, with both axes from 0. Dots take the colour of the line with their name."""
    right, top = map(max, zip(*(point for points in lines.values() for point in points), strict=True))
    template = _TEMPLATES.get_template("lines.svg")
    return template.render(title=title, axis=axis, lines=lines, dots=dots, right=right, top=top)
