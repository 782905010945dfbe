"""Write from a form, and check a sentence against it."""

import re
from functools import partial
from typing import Any

import gradio as gr

from logic2text_app.background_model import BackgroundModel
from logic2text_app.panels import macros, panel
from tablelogic import Form, FormError, InputError, check, parse, realize
from tablelogic.checking.verdict import Problem
from tablelogic.language.forms import Node
from tablelogic.writing import MODEL

_EXAMPLES = {
    "A superlative": ["eq { hop { argmax { all_rows ; Score } ; Attendance } ; 5032 }", "1998 Valley Cup"],
    "A count": ["eq { count { filter_greater { filter_eq { all_rows ; Region ; North } ; Wins ; 10 } } ; 3 }", ""],
    "A comparison": [
        "greater { hop { filter_eq { all_rows ; Club ; Millbrook } ; Points } ; "
        "hop { filter_eq { all_rows ; Club ; Harbour Town } ; Points } }",
        "",
    ],
    "A majority": ["most_less { all_rows ; Price ; 1,200 }", ""],
}
_BY_RULES, _BY_MODEL = "The rules write", "The model writes, without the guard"
_QUOTED = re.compile(r"(?<!\w)(['\"])(.+?)\1(?!\w)")


def build(model: BackgroundModel | None) -> None:
    with gr.Row(equal_height=True):
        form = gr.Textbox(
            label="Logical form", placeholder="eq { count { all_rows } ; 10 }", scale=3, min_width=280, elem_id="form"
        )
        caption = gr.Textbox(label="The table's caption, if any", elem_id="caption")
    with gr.Row(elem_classes="examples"):
        write = gr.Button("Write", variant="primary", size="md", min_width=120, elem_id="write")
        examples = {gr.Button(name, size="sm", min_width=120): fields for name, fields in _EXAMPLES.items()}
    with gr.Row():
        by_rules, by_model = (_in_a_column(name) for name in ("by-rules", "by-model"))
    sentence = gr.Textbox(label="Your own sentence, for the checker", max_lines=4, elem_id="sentence")
    verdict, picture = panel("verdict"), panel("picture")

    quietly: dict[str, Any] = {"show_progress": "hidden", "trigger_mode": "always_last"}
    picks = [
        button.click(partial(list, fields), None, [form, caption], **quietly) for button, fields in examples.items()
    ]
    asks: list[Any] = [write.click, form.submit, caption.submit, *(pick.then for pick in picks)]
    for ask in asks:
        written = ask(partial(_by_rules, model), [form, caption], [by_rules, by_model, picture], **quietly)
        written.then(_verdict, [form, caption, sentence], verdict, **quietly)
        if model:  # an event of its own, which alone waits for the model
            written.then(partial(_by_model, model), [form, caption], [by_model, picture], **quietly)
    sentence.input(_verdict, [form, caption, sentence], verdict, **quietly)


def _in_a_column(elem_id: str) -> gr.HTML:
    with gr.Column():
        return panel(elem_id)


def _by_rules(model: BackgroundModel | None, text: str, caption: str) -> tuple[str, str, str]:
    try:
        sentence = macros.sentence(_BY_RULES, [realize(text, caption)])
    except FormError as error:
        at = error.position
        pieces = [] if at is None else [text[:at], text[at : at + 1] or " ", text[at + 1 :]]
        return macros.malformed(error.cause, pieces), "", ""
    status = "The model is still loading…" if model and model.is_loading else "Writing…"
    return sentence, macros.sentence(_BY_MODEL, status=status) if model else "", ""


def _by_model(model: BackgroundModel, text: str, caption: str) -> tuple[str, str]:
    try:
        realize(form := parse(text))
    except FormError:  # the rules' panel says why
        return "", ""
    if (pipeline := model.wait()) is None:
        return macros.sentence(_BY_MODEL, status="The model could not be loaded. The rules need none."), ""

    from logic2text import draw

    try:
        written = pipeline(form, caption=caption, guard=False, exact=True)  # as `draw` writes it
        if written["source"] != MODEL:
            return macros.sentence(_BY_MODEL, status="This model has not learnt all of the form's operators."), ""
        sentence = _checked(_BY_MODEL, form, written["text"], caption)
    except InputError as error:
        return macros.sentence(_BY_MODEL, status=str(error)), ""
    try:
        return sentence, macros.frame("Tree, attention and mask", draw(form, caption, model=pipeline))
    except InputError as error:
        return sentence, macros.notices(notes=[str(error)])


def _verdict(text: str, caption: str, sentence: str) -> str:
    try:
        return _checked("The checker reads", parse(text), sentence, caption) if sentence.strip() else ""
    except FormError:
        return macros.notices(notes=["The checker needs a form above."])
    except InputError as error:
        return macros.notices(str(error))


def _checked(title: str, form: Form, sentence: str, caption: str) -> str:
    """Marks the words that the problems quote, and for each problem its part of the form."""
    problems = check(form, sentence, caption or None).problems
    quoted = {found[2] for problem in problems for found in _QUOTED.finditer(problem.message)}
    words = "|".join(map(re.escape, sorted(quoted, key=len, reverse=True)))
    pieces = re.split(rf"(?<!\w)({words})(?!\w)", sentence, flags=re.IGNORECASE) if quoted else [sentence]
    return macros.sentence(title, pieces, [(problem, _around(problem, form)) for problem in problems])


def _around(problem: Problem, form: Form) -> tuple[str, str, str]:
    before, _, after = str(form.root.with_node(problem.path, Node("\0"))).partition("\0")
    return before, str(form.root.at(problem.path)), after
