"""The tab that writes a sentence from a form, and checks a visitor's own sentence against it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from pydantic import BaseModel

from logic2text_app.background_model import BackgroundModel
from logic2text_app.components import Reply, build_tab, macros_of
from tablelogic import Form, FormError, InputError, check, parse, realize
from tablelogic.language.forms import Node, NodePath
from tablelogic.language.operators import OPERATORS
from tablelogic.language.type_check import error_at, type_check
from tablelogic.writing import MODEL

_macros = macros_of("form_tab")


class _Fields(BaseModel):
    form: str = ""
    caption: str = ""
    sentence: str = ""


# Each sentence has a mistake for the checker to find.
_EXAMPLES = {
    "A superlative": _Fields(
        form="eq { hop { argmax { all_rows ; Score } ; Attendance } ; 5032 }",
        caption="1998 Valley Cup",
        sentence="The game with the lowest score had an attendance of 5032.",
    ),
    "A count": _Fields(
        form="eq { count { filter_greater { filter_eq { all_rows ; Region ; North } ; Wins ; 10 } } ; 3 }",
        sentence="Four clubs in the North region had more than 10 wins.",
    ),
    "A comparison": _Fields(
        form="greater { hop { filter_eq { all_rows ; Club ; Millbrook } ; Points } ; "
        "hop { filter_eq { all_rows ; Club ; Harbour Town } ; Points } }",
        sentence="Harbour Town had more points than Millbrook.",
    ),
    "A majority": _Fields(form="most_less { all_rows ; Price ; 1,200 }", sentence="All prices were below 1,200."),
}


def build(model: BackgroundModel | None) -> None:
    def view(show: Callable[[_Fields], Reply]) -> Callable[[Any], Reply]:
        return lambda data: show(_Fields.model_validate(data))

    views = {
        "written": view(partial(_written, model)),
        "verdict": view(_verdict),
        "picture": view(partial(_picture, model)),
    }
    html = _macros.tab({name: fields.model_dump() for name, fields in _EXAMPLES.items()}, has_model=bool(model))
    build_tab("write", html, "form_tab", views)


def _written(model: BackgroundModel | None, fields: _Fields) -> Reply:
    """Show the sentence that `logic2text generate` gives, and the rules' sentence until the model is there."""
    if (form := _valid_form(fields.form)) is None:
        return {"html": _explain_invalid(fields.form)}
    by_rules = realize(form, fields.caption)
    if model is None:
        return {"html": _macros.written(by_rules, "Written by rules. This page runs without a model.")}
    model.start_loading()
    if model.is_loading:
        return {"html": _macros.written(by_rules, "Written by rules, while the model is still loading."), "again": True}
    if model.pipeline is None:
        return {"html": _macros.written(by_rules, "Written by rules, since the model could not be loaded.")}
    try:
        with model.lock:
            result = model.pipeline(form, caption=fields.caption)
    except InputError as error:
        return {"html": _macros.written(by_rules, f"Written by rules, since the model cannot read this: {error}")}
    if result["source"] == MODEL:
        return {
            "html": _macros.written(result["text"], "Written by the model, and checked against the form.", by_rules)
        }
    return {"html": _macros.written(result["text"], "Written by rules, since the model had no sentence that was safe.")}


def _verdict(fields: _Fields) -> Reply:
    if not fields.sentence.strip():
        return {"html": ""}
    if (form := _valid_form(fields.form)) is None:
        return {"html": _macros.note("The sentence is checked once there is a whole form to check it against.")}
    try:
        return {"html": _check(form, fields.sentence, fields.caption)}
    except InputError as error:
        return {"html": _macros.note(str(error))}


def _picture(model: BackgroundModel | None, fields: _Fields) -> Reply:
    """Show the model's own first choice, which may be wrong, with its tree, attention and mask."""
    if model is None or (form := _valid_form(fields.form)) is None:
        return {"html": ""}
    if (is_loading := model.is_loading) or model.pipeline is None:
        return {"html": "", "again": is_loading}

    from logic2text import draw

    try:
        with model.lock:
            result = model.pipeline(form, caption=fields.caption, guard=False, exact=True)  # as `draw` writes it
            if result["source"] != MODEL:
                return {"html": _macros.note("The model has not learnt all of this form's operators.")}
            page = draw(form, fields.caption, model=model.pipeline)
        return {"html": _macros.picture(_check(form, result["text"], fields.caption), page)}
    except InputError as error:
        return {"html": _macros.note(str(error))}


def _valid_form(text: str) -> Form | None:
    try:
        type_check((form := parse(text)).root)
    except FormError:
        return None
    return form


def _explain_invalid(text: str) -> str:
    """Say what is wrong with a form, and mark the character, operator or node at fault."""
    if not text.strip():
        return _macros.note("Type a form, or choose an example.")
    try:
        root = parse(text).root
    except FormError as error:
        at = error.position or 0
        return _macros.invalid(error.cause, [text[:at], text[at : at + 1] or " ", text[at + 1 :]])
    errors = [(path, node, cause) for path, node in root.walk() if node.args and (cause := _type_error(node))]
    path, node, cause = max(errors, key=lambda found: len(found[0]))  # the others only contain it
    before, marked, after = _split_at(root, path)
    if node.text not in OPERATORS:
        marked, after = node.text, marked.removeprefix(node.text) + after
    return _macros.invalid(cause, [before, marked, after])


def _type_error(node: Node) -> str:
    try:
        type_check(node)
    except FormError as error:
        return error.cause.removeprefix(error_at(node, "").cause)
    return ""


def _check(form: Form, sentence: str, caption: str) -> str:
    """Show the checker's verdict, with the wrong words and each problem's part of the form marked."""
    problems = check(form, sentence, caption or None).problems
    pieces = _split_at_spans(sentence, (problem.span for problem in problems if problem.span))
    return _macros.verdict(pieces, [(problem.message, _split_at(form.root, problem.path)) for problem in problems])


def _split_at_spans(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    """Return the text in pieces, of which every second is in a span."""
    pieces, position = [], 0
    for start, end in sorted(spans):
        if end > position:
            pieces += [text[position:start], text[max(start, position) : end]]
            position = end
    return [*pieces, text[position:]]


def _split_at(root: Node, path: NodePath) -> tuple[str, str, str]:
    """Return the printed form before a node, the node, and the rest."""
    before, _, after = str(root.with_node(path, Node("\0"))).partition("\0")
    return before, str(root.at(path)), after
