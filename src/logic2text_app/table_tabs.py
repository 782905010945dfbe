"""The tabs that describe a table and compare tables."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from logic2text_app.components import macros_of
from logic2text_app.file_tab import FileTab, Job
from logic2text_app.glossary_editor import Refusal, render_editor
from logic2text_app.table_reading import QUESTIONS, SUFFIXES, read_table, sheet_of
from logic2text_app.uploads import TABLE_EXAMPLES
from tablelogic import InputError, Table, compare, describe
from tablelogic.comparison.periods import UNITS, YEAR_BEFORE
from tablelogic.description.advice import glossary_advice
from tablelogic.description.page import render_page
from tablelogic.description.prose import IN_A_PARAGRAPH, as_paragraph
from tablelogic.description.statement import Statement
from tablelogic.glossary.meanings import Role

_FIRST, _SECOND = "first", "second"
_NAMED = "named"
_MOST_VALUES_OFFERED = 30
_macros = macros_of("table_tabs")


class _Choice(NamedTuple):
    """A control above the findings. Without `options`, its value is typed."""

    name: str
    label: str
    options: Mapping[str, str] | None = None
    placeholder: str = ""


_PERIODS = {"": "Latest whole period"} | {unit: f"Latest whole {unit}" for unit in UNITS}
_PERIOD_CHOICES = (
    _Choice("period", "Compare", _PERIODS | {_NAMED: "A period that I name"}),
    _Choice(
        "against",
        "With",
        {"": "The one before it", YEAR_BEFORE: "A year before it", _NAMED: "A period that I name"},
    ),
)


def _describe(job: Job) -> None:
    table, refusals = read_table(job, _FIRST)
    _show(job, _FIRST, table, refusals, _focus_choices(table), lambda chosen: describe(table, **chosen))


def _compare(job: Job) -> None:
    if _SECOND not in job.paths:
        return _compare_periods(job)
    later, refusals = read_table(job, _SECOND)
    earlier, others = read_table(job, _FIRST)
    if others:  # what the earlier table has just refused must not stay on the later
        later, refusals = read_table(job, _SECOND)[0], refusals + others
    _show(job, _SECOND, later, refusals, _focus_choices(later), lambda chosen: compare(earlier, later, **chosen))


def _compare_periods(job: Job) -> None:
    table, refusals = read_table(job, _FIRST)
    if job.inputs.files[_FIRST].is_example:  # whose months differ too little to show what a change looks like
        job.inputs.choices.setdefault("period", "year")
    choices = []
    for choice in _PERIOD_CHOICES:
        choices.append(choice)
        if job.inputs.choices.get(choice.name) == _NAMED:
            choices.append(_Choice(f"{_NAMED}_{choice.name}", "Which period?", placeholder="2024-08"))

    def find(chosen: dict[str, Any]) -> Sequence[Statement]:
        for name in (choice.name for choice in _PERIOD_CHOICES if chosen.get(choice.name) == _NAMED):
            chosen[name] = chosen.pop(f"{_NAMED}_{name}", "")
            if not chosen[name]:
                raise InputError("Type the period, such as 2024-08, 2024-Q3 or 2024, and press Enter.")
        return compare(table, **chosen)

    _show(job, _FIRST, table, refusals, choices + _focus_choices(table), find)


def _focus_choices(table: Table) -> list[_Choice]:
    columns = {"": "Any column"} | {name: name for name in table.header if name}
    rows = {"": "All rows"}
    for meaning in table.glossary.columns:
        stats = table.column(meaning.header).stats
        if meaning.role in (Role.CATEGORY, Role.FLAG) and 1 < stats.distinct <= _MOST_VALUES_OFFERED:
            rows |= {f"{meaning.header}={cell}": f"{meaning.header}: {cell}" for cell in sorted(stats.spellings)}
    return [_Choice("about", "Talk about", columns), _Choice("where", "Look at", rows)]


def _show(
    job: Job,
    zone: str,
    table: Table,
    refusals: Sequence[Refusal],
    choices: Sequence[_Choice],
    find: Callable[[dict[str, Any]], Sequence[Statement]],
) -> None:
    """Show what `find` makes of the visitor's choices. If it fails, the controls stay, so that they can be changed."""
    # A choice that another sheet or a correction has taken off its list no longer applies.
    chosen = {
        one.name: value
        for one in choices
        if (value := job.inputs.choices.get(one.name)) and (one.options is None or value in one.options)
    }
    stem, page, paragraph, advice = job.paths[zone].stem, "", "", ""
    job.downloads[glossary_name := f"{stem}.glossary.yaml"] = table._glossary_yaml() + "\n"
    try:
        with job.asking(zone, QUESTIONS):
            statements = find(dict(chosen))
            page = render_page(statements[0].table if statements else table, statements, table.caption or stem)
        paragraph, advice = as_paragraph(statements[:IN_A_PARAGRAPH]), glossary_advice(table, statements)
        job.downloads[f"{stem}.html"] = page
    finally:
        editor = render_editor(table.glossary, sheet_of(job, zone), refusals, advice, glossary_name)
        job.html = _macros.findings(choices, chosen, paragraph, editor, stem, page)


DESCRIBE = FileTab(
    "describe",
    "Get the findings of a table as sentences and charts. Each sentence is checked against the cells.",
    {_FIRST: "Drop your table here, or click to choose"},
    SUFFIXES,
    list(TABLE_EXAMPLES),
    _describe,
)
COMPARE = FileTab(
    "compare",
    "See what changed, and where: between two periods of one table, or between an earlier table and a later one.",
    {_FIRST: "Drop a table with dates, or the earlier table", _SECOND: "Drop the later table, if there are two"},
    SUFFIXES,
    ["deliveries.csv"],
    _compare,
)
