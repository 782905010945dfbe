"""Self-contained HTML pages. Every value is escaped, and a page may run no script but its own."""

import base64
import hashlib
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_LOADER = PackageLoader(__name__, ".")
_TEMPLATES = Environment(loader=_LOADER, autoescape=True, trim_blocks=True, undefined=StrictUndefined)


def render(name: str, title: str, **values: Any) -> str:
    """The template NAME.html, with the script NAME.js."""
    script = _LOADER.get_source(_TEMPLATES, f"{name}.js")[0]
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _TEMPLATES.get_template(f"{name}.html").render(title=title, script=script, script_hash=script_hash, **values)
