"""The parts of the page that show a visitor's text. Their templates escape every value."""

from pathlib import Path
from typing import Any, NamedTuple

import gradio as gr
from jinja2 import Environment, FileSystemLoader, StrictUndefined

_FOLDER = Path(__file__).parent
_TEMPLATES = Environment(loader=FileSystemLoader(_FOLDER), autoescape=True, trim_blocks=True, undefined=StrictUndefined)
macros: Any = _TEMPLATES.get_template("panels.html").module


class Edit(NamedTuple):
    """What panels.js reports of a control that was changed."""

    name: str
    value: str
    column: str

    @classmethod
    def of(cls, event: gr.EventData) -> "Edit":
        return cls(*(str(getattr(event, name, "")).strip() for name in cls._fields))


def panel(elem_id: str) -> gr.HTML:
    """Its `edit` event tells of a changed control."""
    script = (_FOLDER / "panels.js").read_text("utf-8")
    return gr.HTML("", js_on_load=script, apply_default_css=False, elem_id=elem_id, elem_classes="pane")
