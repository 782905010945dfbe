"""Shows a glossary as fields, and reads a table with the corrections that a visitor has made to them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from logic2text_app.components import macros_of
from logic2text_app.inputs import Edit
from logic2text_app.messages import CORRECTIONS, READ_AS, READINGS, ROLES, for_visitors
from tablelogic import InputError, Table
from tablelogic.errors import collected_warnings, warn
from tablelogic.glossary.meanings import Aggregate, Glossary, Meaning, Role

_ROWS = "rows"
_FIELDS_OF_ALL = {"name": "Call it", "role": "It holds", "read_as": READ_AS}
_FIELDS_BY_ROLE = {
    Role.MEASURE: {
        "unit": "Unit",
        "aggregate": "Over several rows",
        "counted": "It counts (as in “9 wins”)",
        "lower_is_better": "Which is better?",
    },
    Role.FLAG: {"yes": "The cell for yes", "holds": "If yes, the rows…", "fails": "If no, the rows…"},
    Role.CATEGORY: {"phrase": "Say it as (“from {}”)", "yes": "If a yes or no, the cell for yes"},
}
_CHOICES: dict[str, Mapping[Any, str]] = {
    "role": ROLES,
    "read_as": {"": "what they look like", **READINGS},
    "aggregate": {
        Aggregate.SUM: "add it up",
        Aggregate.STOCK: "add it up, but not over time",
        Aggregate.MEAN: "average it",
        Aggregate.NONE: "only rank it",
    },
    "lower_is_better": {"False": "higher, or neither", "True": "lower"},
}


class Refusal(NamedTuple):
    """A correction that the table's cells contradict."""

    edit: Edit
    cause: str


def render_editor(glossary: Glossary, sheet: str, refusals: Sequence[Refusal], advice: str, file_name: str) -> str:
    columns = [(meaning, _fields_of(meaning)) for meaning in glossary.columns]
    return macros_of("table_tabs").editor(
        CORRECTIONS, glossary, columns, sheet, refusals, for_visitors(advice), file_name
    )


def read_corrected(
    read: Callable[[dict[str, Any]], Table], corrections: Sequence[Edit], sheet: str
) -> tuple[Table, list[Refusal]]:
    """Read a table with each correction that it can take, and return it with those that it cannot.

    A column's corrections hold on each sheet that has the column. The rows' noun holds only on its own sheet.
    """

    def read_quietly(edits: Sequence[Edit]) -> tuple[Table, list[str]]:
        with collected_warnings() as notes:
            return read(as_glossary(edits)), notes

    table, notes = read_quietly([])
    edits = [one for one in corrections if one.subject in ([sheet] if one.name == _ROWS else table.header)]
    # A read is slow, and as a rule only the last edit can be at fault, so look for the longest good run from the end.
    accepted, causes = list(edits), {}
    while accepted:
        try:
            table, notes = read_quietly(accepted)
            break
        except InputError as error:
            causes[len(accepted) - 1] = str(error)
            accepted.pop()
    first_refused = len(accepted)
    refusals = [Refusal(edits[first_refused], for_visitors(causes[first_refused]))] if causes else []
    for edit in edits[first_refused + 1 :]:
        try:
            table, notes = read_quietly([*accepted, edit])
            accepted.append(edit)
        except InputError as error:
            refusals.append(Refusal(edit, for_visitors(str(error))))
    for note in notes:
        warn(note)
    return table, refusals


def as_glossary(corrections: Iterable[Edit]) -> dict[str, Any]:
    """Return the mapping that `Table` takes. An emptied field is inferred again."""
    table: dict[str, str] = {}
    columns: dict[str, dict[str, str]] = {}
    for edit in corrections:
        fields = table if edit.name == _ROWS else columns.setdefault(edit.subject, {})
        if edit.name == "role":  # what was said for the old role no longer applies
            for name in fields.keys() - _FIELDS_OF_ALL.keys():
                del fields[name]
        elif edit.name == "yes" and edit.value:  # most categories cannot become a flag without it, so it sets both
            fields.pop("phrase", None)
            fields["role"] = Role.FLAG.value
        fields[edit.name] = edit.value
        if not edit.value:
            del fields[edit.name]
    return {**table, "columns": columns}


def _fields_of(meaning: Meaning) -> list[tuple[str, str, str, Mapping[str, str] | None]]:
    labels = _FIELDS_OF_ALL | _FIELDS_BY_ROLE.get(meaning.role, {})
    return [(name, label, str(getattr(meaning, name)), _CHOICES.get(name)) for name, label in labels.items()]
