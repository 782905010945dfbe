"""Describe a table."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import gradio as gr

from logic2text_app import glossary_editor
from logic2text_app.panels import Edit, macros, panel
from logic2text_app.questions import options_from
from logic2text_app.table_reading import LAYOUT, QUESTIONS, SUFFIXES, with_choices
from logic2text_app.uploads import EXAMPLES, Upload, drop_zone, on_drop
from logic2text_app.visits import Attempt, Visit, resumed
from tablelogic import InputError, Table, describe
from tablelogic.description.page import render_page
from tablelogic.description.prose import IN_A_PARAGRAPH, as_paragraph
from tablelogic.glossary.meanings import Glossary
from tablelogic.glossary.overrides import as_yaml
from tablelogic.tables.limits import require_size

_EXAMPLES = sorted((EXAMPLES / "tables").glob("*.csv"))


class _Description(NamedTuple):
    paragraph: str
    glossary: Glossary
    findings: str


class _Outputs(NamedTuple):
    visit: Any
    notices: Any
    results: Any
    paragraph: Any = ""
    glossary: Any = ""
    findings: Any = ""


def build(page: gr.Blocks) -> Any:
    """Returns the event that shows the first example."""
    visit = gr.State()
    with gr.Row():
        file = drop_zone("A table", SUFFIXES, "table-file")
        with gr.Row(scale=2, elem_classes="examples"):
            examples = {gr.Button(f"Try {path.name}", size="sm", min_width=100): path for path in _EXAMPLES}
    notices = panel("table-notices")
    with gr.Column(visible="hidden") as results:
        paragraph = gr.Textbox(label="In a paragraph", interactive=False, buttons=["copy"], elem_id="paragraph")
        with gr.Accordion("Correct the glossary", open=False, elem_id="corrections"):
            glossary = panel("glossary")
        findings = panel("findings")

    # One queue, so that a visitor's edits apply in the order in which they were made.
    shared: dict[str, Any] = {
        "outputs": list(_Outputs(visit, notices, results, paragraph, glossary, findings)),
        "concurrency_id": "table",
        "trigger_mode": "multiple",
        "show_progress": "minimal",
        "show_progress_on": [file, paragraph],
    }
    on_drop(file, _opened, **shared)
    for button, path in examples.items():
        button.click(partial(_opened, path), **shared)
    notices.edit(_answered, visit, **shared)
    glossary.edit(_corrected, visit, **shared)
    findings.edit(_focused, visit, **shared)
    return page.load(partial(_opened, _EXAMPLES[0]), **shared)


def _opened(path: str | Path) -> _Outputs:
    try:
        return _shown(Attempt(_described, Visit(Upload(path, SUFFIXES))))
    except InputError as error:
        return _Outputs(None, macros.notices(str(error)), gr.update(visible="hidden"))


def _answered(visit: Visit | None, event: gr.EventData) -> _Outputs:
    edit = Edit.of(event)
    visit = resumed(visit).answered(edit)
    if any(question.option == edit.name for question in LAYOUT):
        visit = replace(visit, corrections={}, about="")
    return _shown(Attempt(_described, visit))


def _corrected(visit: Visit | None, event: gr.EventData) -> _Outputs:
    """A correction that the cells contradict is refused beside its field, and the findings stay."""
    visit = resumed(visit)
    corrections = glossary_editor.corrected(visit.corrections, Edit.of(event))
    attempt = Attempt(_described, replace(visit, corrections=corrections))
    return _shown(attempt) if attempt.result else _shown(Attempt(_described, visit), attempt.error)


def _focused(visit: Visit | None, event: gr.EventData) -> _Outputs:
    return _shown(Attempt(_described, replace(resumed(visit), about=Edit.of(event).value)))


def _described(visit: Visit) -> _Description:
    path = visit.upload.path
    table = Table.read(path, glossary=visit.corrections, **options_from(QUESTIONS, visit.answers))
    require_size(len(table.rows), len(table.header))  # a small Parquet file can hold a billion rows
    statements = describe(table, about=visit.about or None)
    page = render_page(table, statements, table.caption or path.stem)
    columns = {"": "The whole table"} | {name: name for name in table.header if name}
    findings = macros.findings(path.stem, page, as_yaml(table.glossary) + "\n", visit.about, columns)
    return _Description(as_paragraph(statements[:IN_A_PARAGRAPH]), table.glossary, findings)


def _shown(attempt: Attempt[_Description], refusal: str = "") -> _Outputs:
    visit, found = attempt.visit, attempt.result
    notices = attempt.notices(with_choices(one, visit.upload.path) for one in attempt.questions(QUESTIONS))
    if found is None:
        return _Outputs(visit, notices, gr.update(visible="hidden"))
    editor = glossary_editor.editor(found.glossary, refusal)
    return _Outputs(visit, notices, gr.update(visible=True), found.paragraph, editor, found.findings)
