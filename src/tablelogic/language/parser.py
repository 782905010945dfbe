"""The parser. It checks only syntax: a form with an unknown column or a surplus argument still parses."""

import re

from tablelogic.errors import FormError, shorten
from tablelogic.language.forms import ALL_ROWS, Form, Node, leaf

MAX_CHARACTERS = 10_000
MAX_DEPTH = 64

_TEXT = re.compile(r"(?:\\[{};\\]|[^{};])*")
_ESCAPE = re.compile(r"\\([{};\\])")
_OPERATOR_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_ASSERTION = re.compile(r"=\s*true\b", re.IGNORECASE)
_SPACE = re.compile(r"\s*")


def parse(text: str) -> Form:
    """Parse `name { argument ; argument }`, nested, with an optional closing `= true`.

    Spaces around the punctuation are optional. Inside a column or value, write `\\{`, `\\}` and `\\;`.

    Args:
        text: the form, of at most 10,000 characters and 64 levels.

    Returns:
        The parsed `Form`.

    Raises:
        FormError: with the position and cause of the first fault.

    Example:
        >>> print(parse("eq{count{all_rows};3}=true"))
        eq { count { all_rows } ; 3 } = true
    """
    if not isinstance(text, str):
        raise FormError(f"a form must be text, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        cause = f"the form has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
        raise FormError(cause, MAX_CHARACTERS, text)
    root, position = _read_node(text, 0, depth=1)
    if not root.args:
        found = "expected '{'" if text.strip() else "the form is empty"
        raise FormError(f"{found}: a form looks like 'count {{ all_rows }}'", position, text)
    if assertion := _ASSERTION.match(text, position):
        position = _end_of(_SPACE, text, assertion.end())
    if position < len(text):
        cause = "this '}' closes nothing" if text[position] == "}" else "only '= true' may follow the last '}'"
        raise FormError(cause, position, text)
    return Form(root, asserted=assertion is not None)


def as_form(form: Form | str) -> Form:
    return form if isinstance(form, Form) else parse(form)


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _read_node(text: str, start: int, depth: int) -> tuple[Node, int]:
    """Return the node that begins at `start`, and the position after it."""
    start = _end_of(_SPACE, text, start)
    opening = _end_of(_TEXT, text, start)
    name = text[start:opening].rstrip()
    if not text.startswith("{", opening):
        return leaf(_ESCAPE.sub(r"\1", name)), opening
    if not _OPERATOR_NAME.fullmatch(name):
        found = f"{shorten(name, 40)!r} is not an operator's name" if name else "'{' has no operator before it"
        raise FormError(f"{found}; is a ';' missing? Inside a value, write '\\{{'", start, text)
    if depth > MAX_DEPTH:
        raise FormError(f"the form is nested deeper than the limit of {MAX_DEPTH} levels", start, text)

    arguments: list[Node] = []
    position = opening
    while not text.startswith("}", position):
        argument, position = _read_node(text, position + 1, depth + 1)
        arguments.append(argument)
        if position == len(text):
            raise FormError(f"the '{{' after {name!r} is never closed; add a '}}'", opening, text)
        if text[position] not in ";}":
            raise FormError(f"expected ';' or '}}' after an argument of {name!r}", position, text)
    if arguments[0].text.lower() == ALL_ROWS:
        arguments[0] = Node(ALL_ROWS, arguments[0].args)
    return Node(name.lower(), tuple(arguments)), _end_of(_SPACE, text, position + 1)
