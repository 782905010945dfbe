"""A glossary as fields on the page, and a visitor's corrections as the mapping that `Table` takes."""

from collections.abc import Mapping
from typing import Any

from logic2text_app.panels import Edit, macros
from tablelogic.glossary.meanings import Aggregate, Glossary, Meaning, Role
from tablelogic.tables.conventions import ReadAs

_FOR_ALL = {"name": "Called", "role": "Role", "read_as": "Cells read as"}
_BY_ROLE = {
    Role.MEASURE: {
        "unit": "Unit",
        "aggregate": "Combined by",
        "counted": "Counts (“9 …”)",
        "lower_is_better": "Better",
    },
    Role.FLAG: {"yes": "The cell for yes", "holds": "If yes, rows…", "fails": "If no, rows…"},
    Role.CATEGORY: {"phrase": "Phrase (“from {}”)", "yes": "If a flag, the cell for yes"},
}
_CHOICES = {
    "role": {role.value: role.value for role in Role},
    "read_as": {"": "they look"} | {reading.value: reading.value for reading in ReadAs},
    "aggregate": {each.value: each.value for each in Aggregate} | {Aggregate.STOCK.value: "sum, but not over time"},
    "lower_is_better": {"False": "higher, or neither", "True": "lower"},
}


def editor(glossary: Glossary, error: str = "") -> str:
    return macros.glossary(glossary, [(meaning, _fields(meaning)) for meaning in glossary.columns], error)


def corrected(corrections: Mapping[str, Any], edit: Edit) -> dict[str, Any]:
    """An emptied field is inferred again. A new role drops what was said for the old one."""
    if edit.name == "rows":
        return _with(corrections, edit)
    columns = corrections.get("columns", {})
    fields = columns.get(edit.column, {})
    if edit.name == "role":
        fields = {name: value for name, value in fields.items() if name in _FOR_ALL}
    elif edit.name == "yes" and edit.value:  # most categories cannot become a flag without it, so it sets both
        fields = {name: value for name, value in fields.items() if name != "phrase"} | {"role": Role.FLAG.value}
    return {**corrections, "columns": {**columns, edit.column: _with(fields, edit)}}


def _with(fields: Mapping[str, Any], edit: Edit) -> dict[str, Any]:
    return {name: value for name, value in {**fields, edit.name: edit.value}.items() if value}


def _fields(meaning: Meaning) -> list[tuple[str, str, str, Mapping[str, str] | None]]:
    labels = _FOR_ALL | _BY_ROLE.get(meaning.role, {})
    return [(name, label, str(getattr(meaning, name)), _CHOICES.get(name)) for name, label in labels.items()]
