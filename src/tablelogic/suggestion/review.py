"""Decides which entries of a model's reply are kept, and makes the table that has them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from tablelogic.comparison.stacking import stacked
from tablelogic.errors import InputError, collected_warnings
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.meanings import Glossary, Role
from tablelogic.glossary.overrides import Overrides
from tablelogic.glossary.stated import _ROLES_WITH, stated_role
from tablelogic.suggestion.entries import FLAG_KEYS, DroppedEntry, Entry, entries_in, without_place
from tablelogic.suggestion.plain_text import WORDED_KEYS, fault_in, is_shown, shares_a_word
from tablelogic.suggestion.prompt import UNSPOKEN_ROLES
from tablelogic.suggestion.safeguards import Safeguards
from tablelogic.table import Table

# A drafted key is not used if the user states one of these, whose place it would take in a sentence.
_RIVALS = {
    "counted": ("name", "unit"),
    "name": ("counted",),
    "unit": ("counted",),
    "phrase": ("name",),
    **dict.fromkeys(FLAG_KEYS, ("holds", "fails")),
}


def review(
    reply: Mapping[str, Any], headers: Collection[str], tables: Sequence[Table], needed: Collection[str] = ()
) -> tuple[list[Entry], list[DroppedEntry]]:
    """Return the reply's entries that suit a table, or two that are to be compared, and what was dropped.

    The reply cannot hide the `needed` columns, nor any that the user's glossary speaks of.
    """
    parts = list(entries_in(reply, headers))
    needed = {*needed, *(header for table in tables for header in table._stated.columns)}
    entries = [
        part
        for part in parts
        if isinstance(part, Entry) and not (part.header in needed and part.fields.get("role") in UNSPOKEN_ROLES)
    ]
    with collected_warnings():  # the trials would repeat them
        selection = _Selection([_Judge(table) for table in tables])
        # What else a column may have depends on its role and its name.
        selection.offer([entry for entry in entries if entry.fields.keys() & {"role", "name"}])
        selection.offer([entry for entry in entries if not entry.fields.keys() & {"role", "name"}])
    return selection.kept, [*(part for part in parts if isinstance(part, DroppedEntry)), *selection.dropped]


def with_entries(table: Table, entries: Sequence[Entry]) -> Table:
    """Return a table with the same cells, whose glossary has these entries under what the user states."""
    stated = table._stated
    of_table, of_columns = dict(stated.table), {header: dict(fields) for header, fields in stated.columns.items()}
    for entry in _about(table, entries):
        fields = of_table if entry.header is None else of_columns.setdefault(entry.header, {})
        fields.update({key: value for key, value in entry.fields.items() if key not in fields})
    other = copy(table)
    other._stated, other._columns = Overrides(of_table, of_columns, stated.source), {}
    vars(other).pop("glossary", None)
    return other


def marked(table: Table, entries: Sequence[Entry]) -> Glossary:
    """Return the table's glossary, with each drafted key that its header does not show marked as a guess."""
    guesses: dict[str | None, set[str]] = {header: set() for header in (None, *table.header)}
    for entry in _about(table, entries):
        for key, value in entry.fields.items():
            if entry.header is None or key not in ("name", "unit", "counted") or not is_shown(value, entry.header):
                guesses[entry.header].add(key)
    glossary = table.glossary
    columns = tuple(replace(one, guesses=one.guesses | guesses[one.header]) for one in glossary.columns)
    return replace(glossary, columns=columns, guesses=glossary.guesses | guesses[None])


def _about(table: Table, entries: Sequence[Entry]) -> Iterator[Entry]:
    """Yield the entries that name only columns which this table has."""
    for entry in entries:
        named = [
            entry.header,
            entry.fields.get("label"),
            entry.fields.get("time"),
            *entry.fields.get("derived_from", ()),
        ]
        if all(header is None or header in table.header for header in named):
            yield entry


class _Judge:
    """Tests entries against one table."""

    def __init__(self, table: Table) -> None:
        self.table = with_entries(table, [])  # a copy, so that the caller's table has its warnings still to give
        self._safeguards = Safeguards(self.table)

    def news_in(self, entry: Entry) -> Entry | None:
        """Return the entry without what the user has settled or the table has already. None if nothing is left."""
        table, fields = self.table, dict(entry.fields)
        if entry.header is None:
            ((key, value),) = fields.items()
            known = getattr(table.glossary, key)
            return None if key in table._stated.table or value in (None, getattr(known, "header", known)) else entry
        stated, meaning = table._stated.columns.get(entry.header, {}), table.glossary[entry.header]
        column = Evidence(table.column(entry.header))
        if stated_role(column, table._stated) or fields.get("role") is meaning.role:
            fields.pop("role", None)
        if "yes" in stated and column.column.read(fields.get("yes", stated["yes"])) != column.column.read(meaning.yes):
            return None
        for key in ("totals", "derived_from"):  # a draft adds to these, and takes nothing away
            if key in fields:
                added = [one for one in fields[key] if one not in getattr(meaning, key) and one != entry.header]
                fields[key] = (*getattr(meaning, key), *added)
        fields = {
            key: value
            for key, value in fields.items()
            if stated.keys().isdisjoint((key, *_RIVALS.get(key, ())))
            and (key not in ("unit", "counted", "totals", "derived_from") or value != getattr(meaning, key))
        }
        return Entry(entry.header, fields) if fields else None

    def fault_of(self, entry: Entry, glossary: Glossary) -> str:
        """Return what is wrong with one entry, given the roles in this glossary, or ""."""
        if not any(_about(self.table, [entry])):
            return ""
        fields, header = entry.fields, entry.header
        if fields.keys() & {"holds", "fails"} and not fields.keys() >= {"holds", "fails"}:
            return "holds and fails must come together"
        if "yes" in fields and "holds" not in fields and header and fields["yes"] != glossary[header].yes:
            return "another cell for yes needs holds and fails too"
        for key, value in fields.items():
            if key in WORDED_KEYS and (fault := fault_in(key, value, header or "")):
                return fault
            if header is None:
                if key != "rows" and glossary[value].role != key:
                    return f"{value!r} has the role {glossary[value].role}"
            elif (role := fields.get("role", glossary[header].role)) not in _ROLES_WITH.get(key, Role):
                return f"it cannot apply to the role {role}"
            elif fault := self._safeguards.contradiction(header, key, value):
                return fault
            elif key == "counted" and not shares_a_word(value, f"{header} {glossary[header].name}"):
                return f"it does not go with the name {glossary[header].name!r}"
        return ""

    def fault_together(self, entries: Sequence[Entry]) -> str:
        """Return what is wrong with the glossary that has all of these entries, or ""."""
        drafted = with_entries(self.table, entries)
        try:
            _ = drafted.glossary
        except InputError as error:
            return without_place(error)
        if name := self._safeguards.shared_name(drafted):
            return f"two columns would be called {name!r}"
        with drafted._body.working():
            rule = self._safeguards.loosened(drafted)
        return f"it would hide that {rule}" if rule else ""


class _Selection:
    """Keeps as many entries as pass every judge together."""

    def __init__(self, judges: Sequence[_Judge]) -> None:
        self._judges = judges
        self._of_stack = Safeguards(self._stack([]), copies=2) if len(judges) == 2 else None
        self.kept: list[Entry] = []
        self.dropped: list[DroppedEntry] = []

    def offer(self, entries: Sequence[Entry]) -> None:
        glossaries = {judge: with_entries(judge.table, self.kept).glossary for judge in self._judges}
        passed = []
        for entry in filter(None, map(self._judges[-1].news_in, entries)):
            if fault := next(filter(None, (judge.fault_of(entry, one) for judge, one in glossaries.items())), ""):
                self.dropped.append(DroppedEntry(str(entry), fault))
            else:
                passed.append(entry)
        self._bisect(passed)

    def _bisect(self, entries: Sequence[Entry]) -> None:
        """Find the faulty entries by halving, since each trial infers the whole glossary again."""
        if not entries:
            return
        if not (fault := self._fault_together([*self.kept, *entries])):
            self.kept += entries
        elif len(entries) == 1:
            self.dropped.append(DroppedEntry(str(entries[0]), fault))
        else:
            self._bisect(entries[: len(entries) // 2])
            self._bisect(entries[len(entries) // 2 :])

    def _fault_together(self, entries: Sequence[Entry]) -> str:
        if fault := next(filter(None, (judge.fault_together(entries) for judge in self._judges)), ""):
            return fault
        try:  # two tables may each have one currency, and only their stack shows that these differ
            rule = self._of_stack and self._of_stack.loosened(self._stack(entries))
        except InputError as error:
            return str(error)
        return f"it would hide that {rule}" if rule else ""

    def _stack(self, entries: Sequence[Entry]) -> Table:
        earlier, later = (with_entries(judge.table, entries) for judge in self._judges)
        return stacked(earlier, later)[0]
