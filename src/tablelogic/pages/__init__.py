"""Self-contained HTML pages. Every value is escaped, and a page may run no script but its own."""

import math
from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_FOLDER = Path(__file__).parent
_TEMPLATES = Environment(loader=FileSystemLoader(_FOLDER), autoescape=True, trim_blocks=True, undefined=StrictUndefined)


def render(name: str | Path, title: str, **values: Any) -> str:
    """Render NAME.html, from this folder unless NAME is a whole path, with base.js and any NAME.js as its script."""
    scripts = (_FOLDER / "base.js", _FOLDER / f"{name}.js")
    script = "\n".join(path.read_text("utf-8") for path in scripts if path.exists())
    values |= {"title": title, "script": script, "script_hash": b64encode(sha256(script.encode()).digest()).decode()}
    return _TEMPLATES.from_string((_FOLDER / f"{name}.html").read_text("utf-8")).render(values)


def bar_chart(
    title: str, groups: Sequence[tuple[str, str, Sequence[Mapping[str, float]]]], legend: Sequence[str] = ()
) -> dict[str, Any]:
    """Return the data for `bars` in charts.html. A group is a label, a note, and each series' score and interval."""
    highest = max(score.get("high", score["score"]) for *_, scores in groups for score in scores)
    return {"title": title, "groups": groups, "legend": legend, "top": 4 * max(1, math.ceil(highest / 4))}
