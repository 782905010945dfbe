"""Builds a tab from a template, a script and the Python functions that the script calls.

The browser holds all that a visitor has entered, and each function computes its answer from one request alone. Only the
browser knows whether an answer is still wanted (static/view.js), and a reload, a lost connection or a restarted server
loses nothing. Gradio's events and `gr.State` give neither.
"""

import json
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import gradio as gr
from jinja2 import Environment, PackageLoader, StrictUndefined

Reply = dict[str, Any]
"""`html` is what to show. A tab's script may read more keys."""

_STATIC = Path(__file__).with_name("static")
_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, undefined=StrictUndefined
)
STYLE_SHEET = _STATIC / "page.css"


def macros_of(template: str) -> Any:
    """Return the macros of a file in templates/. They escape every value."""
    return _TEMPLATES.get_template(f"{template}.html").module


def build_tab(elem_id: str, html: str, script: str, views: Mapping[str, Callable[[Any], Reply]]) -> None:
    """Add a component whose script, a file in static/, can ask each function in `views` by its name."""

    def answer(request: dict[str, Any]) -> str:
        try:
            reply = views[request["view"]](request["data"])
        except Exception:  # the browser takes a failed request for a lost connection, and would send it again for ever
            logging.getLogger(__name__).exception("The page could not answer a request.")
            reply = {"failure": "Something went wrong on our side. The server's log says what."}
        return json.dumps(reply)  # as ASCII, since a visitor's text may hold half of a surrogate pair

    source = "\n".join((_STATIC / f"{name}.js").read_text("utf-8") for name in ("view", script))
    gr.HTML(
        html, js_on_load=source, server_functions=[answer], apply_default_css=False, elem_id=elem_id, elem_classes="tab"
    )
