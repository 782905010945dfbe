"""Builds a table's glossary: what the user states, and the rest inferred in the light of it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tablelogic.errors import warn
from tablelogic.glossary.amounts import aggregate_of, counted_by, is_rank, is_running_total, unit_beside, unit_of
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.keys import Roles, having, key_of, label_of, time_of
from tablelogic.glossary.meanings import Aggregate, Glossary, Meaning, Role
from tablelogic.glossary.names import as_written, implied_header, name_of, scope_of, with_year_last
from tablelogic.glossary.overrides import Overrides
from tablelogic.glossary.readings import pinned_reading
from tablelogic.glossary.roles import COUNTED_FROM_AN_EPOCH, periods_across, roles_of, years_across
from tablelogic.glossary.row_noun import EVENTS, row_noun
from tablelogic.glossary.row_phrases import category_phrase, flag_phrases, literal_flag_phrases
from tablelogic.glossary.stated import stated_fields, stated_key, stated_role
from tablelogic.glossary.units import is_money
from tablelogic.glossary.wholes import totals_among
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import ReadAs
from tablelogic.tables.periods import write_date
from tablelogic.tables.time_values import Grain


def infer(columns: Sequence[Column], readings: Sequence[ReadAs | None], stated: Overrides) -> Glossary:
    """Infer whatever is not `stated`. `readings` say how each column was read, where its cells did not show that."""
    from tablelogic.glossary.derivations import derivations  # it imports numpy, which `--help` should not wait for

    evidence = {column.name: Evidence(column) for column in columns}
    guessed = dict(zip(evidence.values(), roles_of(list(evidence.values())), strict=True))
    meant = {column: stated_role(column, stated) or guess.role for column, guess in guessed.items()}
    # Amounts and times that could not be read keep their role, but nothing can be inferred from them.
    roles = {c: Role.IGNORE if c.is_text and role in (Role.MEASURE, Role.TIME) else role for c, role in meant.items()}

    def chosen(part: str, inferred: Evidence | None) -> Evidence | None:
        return evidence.get(stated.table[part]) if part in stated.table else inferred

    made_labels = [column for column in having(roles, Role.LABEL) if guessed[column].role is not Role.LABEL]
    label = chosen("label", next(iter(made_labels), None) or label_of(roles))
    key = stated_key(evidence, stated) if "key" in stated.table else key_of(roles, label)
    for column in key:
        if roles[column] is Role.MEASURE and not stated_role(column, stated):
            roles[column] = meant[column] = Role.CATEGORY  # an age or a dose along which a panel is laid out
    time = chosen("time", time_of(roles, key))
    rows, is_guess = (stated.table["rows"], False) if "rows" in stated.table else row_noun(roles, label, key)

    shape = _TableShape(roles, key, time, rows)
    sources = derivations(roles, key)
    meanings = {}
    for (column, role), reading in zip(meant.items(), readings, strict=True):
        fields = stated_fields(column, role, stated)
        if guessed[column] is COUNTED_FROM_AN_EPOCH and role is Role.IGNORE and "role" not in fields:
            example = column.spellings[0]
            warn(
                f"Column {column.header!r} has numbers such as {example} for dates, and is ignored. Save them as dates."
            )
        meaning = shape.measure(column, fields) if roles[column] is Role.MEASURE else shape.other(column, role, fields)
        if fields.get("name", meaning.name) != meaning.name:
            meaning = replace(meaning, is_clear=True)
        meaning = replace(
            meaning,
            derived_from=tuple(source.header for source in sources.get(column, ())),
            is_unread=role is not roles[column],
            read_as=reading or pinned_reading(column.column, role, meaning.unit),
        )
        doubts = {"role": guessed[column].is_guess, "name": not meaning.is_clear}
        guesses = {*meaning.guesses, *(name for name, is_doubtful in doubts.items() if is_doubtful)}
        meanings[column] = replace(meaning, **fields, guesses=frozenset(guesses - fields.keys()))
    names = Counter(one.name for one in meanings.values() if one.role is Role.MEASURE)
    for column, meaning in meanings.items():  # "length_hrs" and "length_min" cannot both be the length
        if names[meaning.name] > 1 and "name" not in stated.columns.get(column.header, {}) and not meaning.derived_from:
            meaning = replace(meaning, name=as_written(column.header), counted="", is_clear=False)
            # Such hours and minutes, or feet and inches, are parts of one amount, and neither can be ranked alone.
            is_part = column.is_whole and meaning.unit and not is_money(meaning.unit)
            is_open = "aggregate" not in stated.columns.get(column.header, {})
            meanings[column] = replace(meaning, aggregate=Aggregate.NONE) if is_part and is_open else meaning
    return Glossary(
        tuple(meanings.values()),
        rows,
        tuple(column.header for column in key),
        meanings[label] if label else None,
        meanings[time] if time else None,
        frozenset({"rows"} if is_guess else ()),
    )


class _TableShape:
    """What is known of the whole table, from which the rest of each column's meaning follows."""

    def __init__(self, roles: Roles, key: Sequence[Evidence], time: Evidence | None, rows: str) -> None:
        self.columns, self.key, self.time = list(roles), key, time
        self.groups, self.measures = having(roles, Role.CATEGORY), having(roles, Role.MEASURE)
        self.periods, self.years = periods_across(self.columns), years_across(self.measures)
        is_dated = time is not None and time.column.grain in (Grain.DAY, Grain.MOMENT)
        self.has_key = bool(rows or having(roles, Role.LABEL)) or any(roles[one] is not Role.IDENTIFIER for one in key)
        self.rows_are_events = rows in EVENTS or (is_dated and not having(roles, Role.LABEL))

    def other(self, column: Evidence, role: Role, stated: Mapping[str, Any]) -> Meaning:
        """Infer the meaning of a column that is not a readable measure."""
        name, is_clear = name_of(column, role)
        meaning = Meaning(column.header, role, name, is_clear=is_clear)
        name = stated.get("name", name)
        if role is Role.MEASURE:
            return replace(meaning, aggregate=Aggregate.MEAN, guesses=frozenset({"aggregate"}))
        if role is Role.FLAG:
            phrases = flag_phrases(column, name, stated["yes"])
            holds, fails = phrases or literal_flag_phrases(column, stated["yes"])
            is_clear = bool(phrases) or stated.get("holds", holds) != holds
            return replace(meaning, holds=holds, fails=fails, is_clear=is_clear)
        if role is Role.CATEGORY:
            meaning = replace(meaning, phrase=category_phrase(column, name))
        if role in (Role.CATEGORY, Role.LABEL):
            meaning = replace(meaning, totals=totals_among(column, self.key, self.measures, self.columns))
        return meaning

    def measure(self, column: Evidence, stated: Mapping[str, Any]) -> Meaning:
        period = write_date(self.periods[column]) if column in self.periods else ""
        year = self.years.get(column, "")
        quantity = implied_header(column, self.columns, bool(period))
        column = column.called(quantity) if quantity else column
        unit = unit_of(column) or unit_beside(column, self.groups, len(self.measures) == 1 or bool(period))
        unit = "" if column.column.type is ColumnType.DURATION else stated.get("unit", unit)
        counted = counted_by(column, unit)
        counted = stated.get("counted", counted and " ".join(with_year_last(counted.split())) + scope_of(column.phrase))
        name, is_clear = name_of(column, Role.MEASURE, counted)
        if stated.get("name", name) != name and "counted" not in stated:
            counted = ""  # or sentences would use the old word beside the new
        if period:
            name, is_clear = f"{name} in {period}" if quantity else f"{period} figure", True
        aggregate, is_guess = aggregate_of(column, unit, self.rows_are_events, self.has_key)
        if aggregate is Aggregate.SUM and self._is_running_total(column):
            aggregate, is_guess = Aggregate.NONE, True
        return Meaning(
            column.header,
            Role.MEASURE,
            name,
            unit,
            aggregate,
            counted,
            lower_is_better=is_rank(column),
            period=period or (year if name.endswith(f" in {year}") else ""),
            is_clear=is_clear,
            guesses=frozenset({"aggregate"} if is_guess else ()),
        )

    def _is_running_total(self, column: Evidence) -> bool:
        if self.time is None or not column.is_whole:
            return False
        if self.time in self.key:
            return is_running_total(column, self.time, [part for part in self.key if part is not self.time])
        return is_running_total(column, self.time, sorted(self.groups, key=lambda group: group.stats.variety)[-1:])
