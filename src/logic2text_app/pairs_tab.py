"""Audit pairs."""

from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from logic2text_app.panels import Edit, macros, panel
from logic2text_app.questions import ENCODING, Question, options_from
from logic2text_app.uploads import EXAMPLES, Upload, drop_zone, on_drop
from logic2text_app.visits import Attempt, Visit, resumed
from pairaudit.audit import build_audit, typed_pairs
from pairaudit.fields import Columns
from pairaudit.report import render_audit
from pairaudit.user_files import read_clusters
from tablelogic import InputError

_WORDS_SHOWN = 10
_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl")
# The columns depend on each other, so a doubt about one asks for all.
_FLAGS = ("--text", "--label", "--revised-text", "--revised-label", "--pair-id", "--help")
_COLUMNS = (
    Question("texts", "Which column has the text? For two, put a comma between.", _FLAGS, kind=list),
    Question("label", "Which column has the label?", _FLAGS),
    Question("revised_texts", "If a pair is on one row: which has the revised text?", _FLAGS, kind=list),
    Question("revised_label", "If a pair is on one row: which has the revised label?", _FLAGS),
    Question("pair_id", "If a pair has several rows: which column joins them?", _FLAGS),
)

_Outputs = tuple[Visit | None, str, str]


def build() -> None:
    visit = gr.State()
    gr.Markdown(
        "Which kinds of edit do your counterfactual pairs lack, and which biases do they strengthen? A file has the "
        "columns `text`, `label`, `revised_text` and `revised_label`, or each revision in the row below its seed."
    )
    with gr.Row():
        file = drop_zone("Pairs", _SUFFIXES, "pairs-file")
        with gr.Row(scale=2, elem_classes="examples"):
            example = gr.Button("Try pairs.csv", size="sm")
    notices, report = panel("pairs-notices"), panel("report")
    shared: dict[str, Any] = {
        "outputs": [visit, notices, report],
        "concurrency_id": "pairs",
        "trigger_mode": "multiple",
        "show_progress": "minimal",
        "show_progress_on": file,
    }
    on_drop(file, _opened, **shared)
    example.click(partial(_opened, EXAMPLES / "sample" / "pairs.csv"), **shared)
    notices.edit(_answered, visit, **shared)


def _opened(path: str | Path) -> _Outputs:
    try:
        return _shown(Visit(Upload(path, _SUFFIXES)))
    except InputError as error:
        return None, macros.notices(str(error)), ""


def _answered(visit: Visit | None, event: gr.EventData) -> _Outputs:
    return _shown(resumed(visit).answered(Edit.of(event)))


def _shown(visit: Visit) -> _Outputs:
    attempt = Attempt(_audited, visit)
    return visit, attempt.notices(attempt.questions((ENCODING, *_COLUMNS))), attempt.result or ""


def _audited(visit: Visit) -> str:
    path, columns = visit.upload.path, Columns(**options_from(_COLUMNS, visit.answers))
    pairs = typed_pairs(read_clusters(path, columns, **options_from([ENCODING], visit.answers)))
    page = render_audit(build_audit(pairs), pairs, f"Audit of {path.name}", _WORDS_SHOWN)
    return macros.audit(f"{path.stem}.audit", visit.upload.without_folder(page))
