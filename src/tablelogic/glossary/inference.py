"""A table's glossary: what the user states, and the rest inferred in the light of it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tablelogic.errors import did_you_mean
from tablelogic.glossary.amounts import aggregate_of, counted_by, is_generic, is_rank, says_what_is_measured, unit_of
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.keys import having, key_of, label_of, time_of
from tablelogic.glossary.meanings import Glossary, Meaning, Role
from tablelogic.glossary.names import name_of, things_counted, with_year_last
from tablelogic.glossary.overrides import Overrides
from tablelogic.glossary.phrasing import Phrase, phrase_of
from tablelogic.glossary.readings import pinned_reading
from tablelogic.glossary.roles import NEARLY_UNIQUE, periods_across, roles_of, yes_of
from tablelogic.glossary.row_noun import row_noun
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import Reading
from tablelogic.tables.periods import write_date
from tablelogic.tables.time_values import Date


def infer(
    columns: Sequence[Column], readings: Sequence[Reading | None], titles: Sequence[str], stated: Overrides
) -> Glossary:
    """`titles` are the table's caption and its file's name."""
    from tablelogic.glossary.derivations import derivations  # it imports numpy, which `--help` should not wait for

    evidence = {column.name: Evidence(column) for column in columns}
    verdicts = dict(zip(evidence.values(), roles_of(list(evidence.values())), strict=True))
    roles = {column: _stated_role(column, stated) or verdict.role for column, verdict in verdicts.items()}

    def chosen(part: str, inferred: Evidence | None) -> Evidence | None:
        return evidence.get(stated.table[part]) if part in stated.table else inferred

    stated_labels = [column for column in roles if _stated_role(column, stated) is Role.LABEL]
    label = chosen("label", label_of(roles) or next(iter(stated_labels), None))
    key = _stated_key(evidence, stated) if "key" in stated.table else key_of(roles, label)
    time = chosen("time", time_of(roles, key))
    rows, is_guess = (stated.table["rows"], False) if "rows" in stated.table else row_noun(roles, label, key, titles)

    sources = derivations(roles, key)
    periods = periods_across(list(roles))
    groups = having(roles, Role.CATEGORY)
    meanings = {}
    for (column, role), reading in zip(roles.items(), readings, strict=True):
        fields = dict(stated.columns.get(column.header, {}))
        meaning = (
            _measure(column, groups, key, time, periods.get(column), fields)
            if role is Role.MEASURE
            else _other(column, role)
        )
        guesses = {*meaning.guesses, *["role"] * verdicts[column].is_guess, *["name"] * (not meaning.is_clear)}
        if "name" in fields:
            fields.setdefault("is_clear", fields["name"] != meaning.name or meaning.is_clear)
        if column.column.type is ColumnType.DURATION:
            fields.pop("unit", None)  # it has settled the reading, and durations are written as their cells are
        if role is Role.FLAG:
            fields["yes"] = _yes(column, stated)
        inferred: dict[str, Any] = {
            "derived_from": tuple(source.header for source in sources.get(column, ())),
            "read_as": reading or pinned_reading(column.column, role, meaning.unit),
        }
        meanings[column] = replace(meaning, **inferred | fields, guesses=frozenset(guesses - fields.keys()))
    return Glossary(
        tuple(meanings.values()),
        rows,
        tuple(column.header for column in key),
        meanings[label] if label else None,
        meanings[time] if time else None,
        frozenset(["rows"] * is_guess),
    )


def _other(column: Evidence, role: Role) -> Meaning:
    name, is_clear = name_of(column, role, "")
    return Meaning(column.header, role, name, is_clear=is_clear)


def _measure(
    column: Evidence,
    groups: Sequence[Evidence],
    key: Sequence[Evidence],
    time: Evidence | None,
    period: Date | None,
    stated: dict[str, str],
) -> Meaning:
    indicator = _indicator(groups) if period or is_generic(column.phrase) else None
    column = column.called(indicator) if indicator else column
    is_duration = column.column.type is ColumnType.DURATION
    unit = "" if is_duration else stated.get("unit", unit_of(column))
    counted = counted_by(column, unit) or (things_counted(column.phrase) if column.is_whole else "")
    counted = stated.get("counted", " ".join(with_year_last(counted.split())))
    name, is_clear = name_of(column, Role.MEASURE, counted)
    if period:
        name, is_clear = f"{name} in {write_date(period)}" if indicator else f"{write_date(period)} figure", True
    aggregate, is_guess = aggregate_of(column, unit, groups, key, time)
    return Meaning(
        column.header,
        Role.MEASURE,
        name,
        unit,
        aggregate,
        counted,
        lower_is_better=is_rank(column),
        period=write_date(period) if period else "",
        is_clear=is_clear,
        guesses=frozenset(["aggregate"] * is_guess),
    )


def _indicator(groups: Sequence[Evidence]) -> Phrase | None:
    """What is measured, where a column such as "Indicator" says the same in every row."""
    for group in groups:
        if group.distinct == 1 and says_what_is_measured(group) and group.phrase.head not in ("unit", "units", "code"):
            phrase = phrase_of(group.spellings[0].partition(",")[0], True)
            if phrase.is_clear:
                return phrase
    return None


def _stated_role(column: Evidence, stated: Overrides) -> Role | None:
    """The role that the user gives or implies, if the cells can have it."""
    fields = stated.columns.get(column.header, {})
    role = fields.get("role")
    for part, needed in (("label", Role.LABEL), ("time", Role.TIME)):
        if stated.table.get(part) == column.header:
            if role not in (None, needed):
                raise stated.error(part, f"{column.header!r} has the role {role}. Name another column, or write [].")
            role = needed
    if role is None and ("yes" in fields or "aggregate" in fields):
        role = Role.FLAG if "yes" in fields else Role.MEASURE
    if cause := _misfit(column, role):
        raise stated.error(f"column {column.header!r}", f"it cannot have the role {role}: {cause}.")
    return role


def _misfit(column: Evidence, role: Role | None) -> str:
    if role in (Role.MEASURE, Role.TIME) and column.is_text:
        cells = f"it has cells such as {column.spellings[0]!r}" if column.filled else "it is empty"
        return column.column.why_text or cells
    if role is Role.MEASURE and column.column.type is ColumnType.DATE:
        return "it holds dates. If they are amounts, say how to read them with read_as"
    if role is Role.LABEL and column.distinct < NEARLY_UNIQUE * column.size:
        return f"its {column.size:,} rows have only {column.distinct:,} values. Make it a category"
    return ""


def _stated_key(evidence: dict[str, Evidence], stated: Overrides) -> tuple[Evidence, ...]:
    key = tuple(evidence[header] for header in stated.table["key"])
    first_rows: dict[tuple[int, ...], int] = {}
    for row, codes in enumerate(zip(*(column.codes for column in key), strict=True), start=1):
        if (first := first_rows.setdefault(codes, row)) != row:
            raise stated.error("key", f"rows {first} and {row} have the same values there. Add a column, or write [].")
    return key


def _yes(column: Evidence, stated: Overrides) -> str:
    place = f"column {column.header!r}"
    if (given := stated.columns.get(column.header, {}).get("yes")) is None:
        if not (yes := yes_of(column)) and column.filled:
            raise stated.error(place, f"say which cell means yes, such as {{yes: {column.spellings[0]}}}.")
        return yes
    if (value := column.column.read(given)) not in column.counts:
        raise stated.error(place, f"no cell is {given!r}.{did_you_mean(given, column.spellings)}")
    return column.spelling(value)
