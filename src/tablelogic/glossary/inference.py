"""A table's glossary: what the user states, and the rest inferred in the light of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tablelogic.errors import warn
from tablelogic.glossary.amounts import aggregate_of, counted_by, is_rank, unit_beside, unit_of
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.keys import Roles, having, key_of, label_of, time_of
from tablelogic.glossary.meanings import Aggregate, Glossary, Meaning, Role
from tablelogic.glossary.names import name_of, scope_of, things_counted, with_year_last
from tablelogic.glossary.overrides import Overrides
from tablelogic.glossary.phrasing import in_context
from tablelogic.glossary.quantities import Quantities
from tablelogic.glossary.readings import pinned_reading
from tablelogic.glossary.roles import COUNTED_FROM_AN_EPOCH, periods_across, roles_of, years_across
from tablelogic.glossary.row_noun import row_noun
from tablelogic.glossary.row_phrases import are_tags, bare_flag_phrases, category_phrase, flag_phrases, is_cast_list
from tablelogic.glossary.stated import stated_fields, stated_key, stated_role
from tablelogic.glossary.wholes import totals_among
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import ReadAs
from tablelogic.tables.periods import write_date


def infer(
    columns: Sequence[Column], readings: Sequence[ReadAs | None], titles: Sequence[str], stated: Overrides
) -> Glossary:
    """`titles` are the table's caption and its file's name."""
    from tablelogic.glossary.derivations import derivations  # it imports numpy, which `--help` should not wait for

    headers = in_context([column.name for column in columns])
    evidence = {column.name: Evidence(column, header) for column, header in zip(columns, headers, strict=True)}
    verdicts = dict(zip(evidence.values(), roles_of(list(evidence.values())), strict=True))
    meant = {column: stated_role(column, stated) or verdict.role for column, verdict in verdicts.items()}
    # Amounts and times that could not be read keep their role, but nothing can be inferred from them.
    roles = {c: Role.IGNORE if c.is_text and role in (Role.MEASURE, Role.TIME) else role for c, role in meant.items()}

    def chosen(part: str, inferred: Evidence | None) -> Evidence | None:
        return evidence.get(stated.table[part]) if part in stated.table else inferred

    made_labels = [column for column in having(roles, Role.LABEL) if verdicts[column].role is not Role.LABEL]
    label = chosen("label", next(iter(made_labels), None) or label_of(roles))
    key = stated_key(evidence, stated) if "key" in stated.table else key_of(roles, label)
    for column in key:
        if roles[column] is Role.MEASURE and not stated_role(column, stated):
            roles[column] = meant[column] = Role.CATEGORY  # an age or a dose along which a panel is laid out
    time = chosen("time", time_of(roles, key))
    rows, is_guess = (stated.table["rows"], False) if "rows" in stated.table else row_noun(roles, label, key, titles)

    shape = _Shape(roles, key, time, rows, titles)
    sources = derivations(roles, key)
    meanings = {}
    for (column, role), reading in zip(meant.items(), readings, strict=True):
        fields = stated_fields(column, role, stated)
        if verdicts[column] is COUNTED_FROM_AN_EPOCH and role is Role.IGNORE and "role" not in fields:
            example = column.spellings[0]
            warn(
                f"Column {column.header!r} has numbers such as {example} for dates, and is ignored. Save them as dates."
            )
        meaning = (
            shape.measure(column, sources.get(column, ()), fields)
            if roles[column] is Role.MEASURE
            else shape.other(column, role, fields)
        )
        if fields.get("name", meaning.name) != meaning.name:
            meaning = replace(meaning, is_clear=True)
        meaning = replace(
            meaning,
            derived_from=tuple(source.header for source in sources.get(column, ())),
            is_unread=role is not roles[column],
            read_as=reading or pinned_reading(column.column, role, meaning.unit),
        )
        guesses = {*meaning.guesses, *["role"] * verdicts[column].is_guess, *["name"] * (not meaning.is_clear)}
        meanings[column] = replace(meaning, **fields, guesses=frozenset(guesses - fields.keys()))
    return Glossary(
        tuple(meanings.values()),
        rows,
        tuple(column.header for column in key),
        meanings[label] if label else None,
        meanings[time] if time else None,
        frozenset(["rows"] * is_guess),
    )


class _Shape:
    """What is known of the whole table, from which the rest of each column's meaning follows."""

    def __init__(
        self, roles: Roles, key: Sequence[Evidence], time: Evidence | None, rows: str, titles: Sequence[str]
    ) -> None:
        self.key, self.time, self.rows = key, time, rows
        self.groups = having(roles, Role.CATEGORY)
        self.measures = having(roles, Role.MEASURE)
        self.periods = periods_across(list(roles))
        self.years = years_across(self.measures)
        self.quantities = Quantities(self.measures, self.periods, self.groups, titles, rows)
        self.is_cast_list = is_cast_list(having(roles, Role.FLAG))
        self.are_tags = are_tags(having(roles, Role.FLAG))

    def other(self, column: Evidence, role: Role, stated: Mapping[str, Any]) -> Meaning:
        name, is_clear = name_of(column, role, "")
        meaning = Meaning(column.header, role, name, is_clear=is_clear)
        if stated.get("name", name) != name:
            name, is_clear = stated["name"], True
        if role is Role.MEASURE:
            return replace(meaning, aggregate=Aggregate.MEAN, guesses=frozenset(["aggregate"]))
        if role is Role.FLAG and self.is_cast_list and "name" not in stated:
            return replace(
                meaning,
                name=name.title(),
                holds=f"featured {name.title()}",
                fails=f"did not feature {name.title()}",
                is_clear=True,
            )
        if role is Role.FLAG:
            phrases = flag_phrases(column, name, stated["yes"], is_clear)
            if self.are_tags and column.is_number and (phrases is None or phrases[0] == f"were {name}"):
                phrases = f'were tagged "{name.lower()}"', f'were not tagged "{name.lower()}"'
            holds, fails = phrases or bare_flag_phrases(column, name, stated["yes"])
            is_clear = bool(phrases and is_clear) or stated.get("holds", holds) != holds
            return replace(meaning, holds=holds, fails=fails, is_clear=is_clear)
        if role is Role.CATEGORY:
            meaning = replace(meaning, phrase=category_phrase(column, name, self.rows))
        if role in (Role.CATEGORY, Role.LABEL):
            meaning = replace(meaning, totals=totals_among(column, self.key, self.measures))
        return meaning

    def measure(self, column: Evidence, sources: Sequence[Evidence], stated: Mapping[str, Any]) -> Meaning:
        period = write_date(self.periods[column]) if column in self.periods else ""
        year = self.years.get(column, "")
        quantity = self.quantities.of_all if period else self.quantities.completed(column, sources)
        column = column.called(quantity) if quantity else column
        unit = unit_of(column) or unit_beside(column, self.groups, len(self.measures) == 1 or bool(period))
        unit = "" if column.column.type is ColumnType.DURATION else stated.get("unit", unit)
        counted = counted_by(column, unit) or (things_counted(column.phrase) if column.is_whole else "")
        counted = stated.get("counted", counted and " ".join(with_year_last(counted.split())) + scope_of(column.phrase))
        name, is_clear = name_of(column, Role.MEASURE, counted)
        if period:
            name, is_clear = f"{name} in {period}" if quantity else f"{period} figure", True
        aggregate, is_guess = aggregate_of(column, unit, self.groups, self.key, self.time)
        return Meaning(
            column.header,
            Role.MEASURE,
            name,
            unit,
            aggregate,
            counted,
            lower_is_better=is_rank(column),
            period=period or year * name.endswith(f" in {year}"),
            is_clear=is_clear,
            guesses=frozenset(["aggregate"] * is_guess),
        )
