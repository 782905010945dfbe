"""The page of a metric's Space. `evaluate`'s own widget needs an old Gradio, and cannot take lists of references."""

import html
from typing import Any

import gradio

from tablelogic.errors import InputError

_MAX_CHARACTERS = 10_000
_EXAMPLE = [
    "eq { max { all_rows ; score } ; 91 } = true",
    "the lowest score was 91 .",
    "the highest score was 91 .",
]


def build_widget(metric: Any) -> gradio.Interface:
    """Return a page on which a loaded `evaluate` module scores one sentence."""

    def score(form: str, sentence: str, reference: str) -> dict[str, Any]:
        if metric.name == "blec_star" and not reference.strip():
            raise gradio.Error("BLEC* needs a reference.", print_exception=False)
        inputs = {"logical_forms": [form], "predictions": [sentence], "references": [reference]}
        try:
            return metric.compute(**{name: inputs[name] for name in metric.features}, normalize=True, details=True)
        except InputError as error:
            raise gradio.Error(html.escape(str(error)), print_exception=False) from error

    boxes = [
        gradio.Textbox(label="Logical form", max_length=_MAX_CHARACTERS),
        gradio.Textbox(label="Sentence", max_length=_MAX_CHARACTERS),
        gradio.Textbox(label="Reference", max_length=_MAX_CHARACTERS, visible="references" in metric.features),
    ]
    return gradio.Interface(
        score,
        boxes,
        gradio.JSON(label="Result"),
        examples=[_EXAMPLE],
        cache_examples=False,
        title=metric.name,
        description=f"{metric.description} Letter case and spacing do not count here.",
        flagging_mode="never",
        analytics_enabled=False,
    )
