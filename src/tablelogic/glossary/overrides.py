"""The glossary's YAML format: what a user states, checked against a table's header, and a whole glossary printed."""

import math
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from tablelogic.errors import InputError, did_you_mean, shorten
from tablelogic.glossary.meanings import Aggregate, Glossary, Meaning, Role
from tablelogic.io.files import read_text, require_file
from tablelogic.language.matching import name_key
from tablelogic.tables.conventions import ReadAs
from tablelogic.tables.options import OPTION_NAMES, ReadOptions

FORMAT_VERSION = 2
"""Version 2 added `read` and `durations`."""
GlossarySource = str | PathLike[str] | Mapping[str, Any]

_MAX_BYTES = 5_000_000
_TABLE_FIELDS = ("format_version", "read", "durations", "rows", "key", "label", "time", "columns")
_COLUMN_FIELDS = (
    "name", "role", "unit", "aggregate", "counted", "lower_is_better", "yes", "holds", "fails", "phrase", "totals",
    "period", "read_as", "derived_from", "is_clear",
)  # fmt: skip
_OTHER_SECTIONS = ("format_version", "read", "durations", "columns")
_CHOICES: dict[str, dict[str, Any]] = {
    "role": {role.value: role for role in Role},
    "aggregate": {aggregate.value: aggregate for aggregate in Aggregate},
    "read_as": {reading.value: reading.value for reading in ReadAs} | {"": ""},
    "lower_is_better": (_TRUTHS := {"true": True, "false": False, "yes": True, "no": False}),
    "is_clear": _TRUTHS,
    "number_duplicates": _TRUTHS,
}


@dataclass(frozen=True)
class Overrides:
    """What the user states. Columns are named as the table's header spells them."""

    table: Mapping[str, Any] = field(default_factory=dict)
    columns: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    source: str = "glossary"

    def error(self, place: str, cause: str) -> InputError:
        return InputError(f"{self.source}, {place}: {cause}")


class GlossaryDocument:
    """A user's glossary, loaded once. Its parts are checked as the table that they speak of is read."""

    def __init__(self, source: GlossarySource | None) -> None:
        self._name = str(source) if isinstance(source, str | PathLike) else "glossary"
        with self._naming_errors():
            document = _load(Path(source)) if isinstance(source, str | PathLike) else source
            self.version = _version_of(document)
            self._stated = _fields(document, _TABLE_FIELDS, "")

    def read_options(self) -> dict[str, Any]:
        """Return the options of the `read` section, as keywords of `Table.read`."""
        with self._naming_errors():
            given = _fields(self._stated.get("read"), OPTION_NAMES, "read")
            options = {name: _option(name, value) for name, value in given.items()}
            try:
                return ReadOptions(**options).given()
            except InputError as error:
                raise _Misfit("read", f"{error}.") from None

    def durations(self, header: Sequence[str]) -> dict[str, tuple[str, str]] | None:
        """Return each stated duration's start and end, or None if they are to be inferred."""
        if "durations" not in self._stated:
            return {} if self.version == 1 else None  # which described a table without them
        found, checker = {}, _Checker(header)
        with self._naming_errors():
            for name, ends in _mapping(self._stated["durations"], "durations", "wait: [opened, closed]").items():
                place = f"duration {shorten(name := _text(name, 'durations'))!r}"
                if not name or not isinstance(ends, list | tuple) or len(ends) != 2:
                    raise _Misfit(place, "expected a name with a start and an end, as in wait: [opened, closed].")
                found[name] = checker.header(ends[0], place), checker.header(ends[1], place)
        return found

    def overrides(self, header: Sequence[str], is_partial: bool = False) -> Overrides:
        """Return what is stated of the table and its columns.

        If `is_partial`, the header lacks its durations as yet, and only its own columns' entries are returned.
        """
        checker, columns = _Checker(header), dict[str, dict[str, Any]]()
        with self._naming_errors():
            for name, given in _mapping(self._stated.get("columns"), "columns", "price: {unit: $}").items():
                if is_partial and not checker.has(name):
                    continue
                if (column := checker.header(name, "columns")) in columns:
                    raise _Misfit("columns", f"{column!r} stands twice. Keep one.")
                fields = _fields(given, _COLUMN_FIELDS, place := f"column {shorten(column)!r}")
                wanted = [key for key in fields if not (is_partial and key == "derived_from")]
                columns[column] = {key: checker.value(key, fields[key], f"{place}, {key}") for key in wanted}
            keys = [] if is_partial else [key for key in self._stated if key not in _OTHER_SECTIONS]
            return Overrides({key: checker.value(key, self._stated[key], key) for key in keys}, columns, self._name)

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except _Misfit as misfit:
            raise InputError(f"{self._name}{misfit}") from None


def as_yaml(
    glossary: Glossary,
    durations: Mapping[str, tuple[str, str]] | None = None,
    read: Mapping[str, Any] | None = None,
    version: int = FORMAT_VERSION,
) -> str:
    """Return YAML that reads back as the same glossary, with the table's durations and reading options if given."""
    facts: dict[str, Any] = {"rows": glossary.rows, "key": glossary.key}
    for role, chosen in ((Role.LABEL, glossary.label), (Role.TIME, glossary.time)):
        if any(meaning.role is role for meaning in glossary.columns):
            facts[role] = chosen.header if chosen else ()
    lines = [f"format_version: {version}"]
    for name, value in facts.items():
        lines.append(f"{name}: {_written(value)}" + ("  # guess" if name in glossary.guesses else ""))
    if read:
        lines += ["read:", *(f"  {name}: {_written(value)}" for name, value in read.items())]
    if durations:
        lines += ["durations:", *(f"  {_written(name)}: {_written(ends)}" for name, ends in durations.items())]
    elif durations is not None:
        lines.append("durations: {}")
    lines.append("columns:")
    for meaning in glossary.columns:
        shown = {name: _written(getattr(meaning, name)) for name in _COLUMN_FIELDS if _is_shown(meaning, name)}
        guesses = ", ".join(name for name in shown if name in meaning.guesses)
        header = _written(meaning.header)
        header = f"? {header}\n  " if len(header) > 1000 else header  # YAML's limit for a key without the mark
        fields = ", ".join(f"{name}: {value}" for name, value in shown.items())
        lines.append(f"  {header}: {{{fields}}}{f'  # guess: {guesses}' if guesses else ''}")
    return "\n".join(lines)


def _is_shown(meaning: Meaning, name: str) -> bool:
    if name == "aggregate":
        return meaning.role is Role.MEASURE
    return name != "is_clear" and bool(getattr(meaning, name))  # or it would outlast a better name


def _written(value: str | int | tuple[str, ...]) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, int):
        return str(value).lower()
    value = str(value)
    # Quoted unless every YAML reader takes it for text.
    is_plain = re.fullmatch(r"[^\W\d][\w ()/.'%$-]*(?<! )", value) and yaml.safe_load(value) == value
    return value if is_plain else yaml.safe_dump(value, default_style='"', allow_unicode=True, width=math.inf).strip()


class _Misfit(Exception):
    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"{', ' if place else ''}{place}: {cause}")


class _TextLoader(yaml.BaseLoader):
    """Every scalar stays text, so that a header such as `no` or `2019` is not taken for something else."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise _Misfit(f"line {key.start_mark.line + 1}", f"{key.value!r} stands twice. Keep one.")
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _load(path: Path) -> Any:
    require_file(path, _MAX_BYTES)
    try:
        return yaml.load(read_text(path), _TextLoader) or {}
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = 'Indent with spaces, and put quotes around text with signs in it, such as "%".'
        raise _Misfit(place, f"this is not YAML ({error.problem}). {advice}") from None
    except (yaml.YAMLError, RecursionError):
        raise _Misfit("", "this is not a glossary. `logic2text glossary TABLE` prints one to start from.") from None


def _version_of(document: Any) -> int:
    stated = document.get("format_version", FORMAT_VERSION) if isinstance(document, Mapping) else FORMAT_VERSION
    if (version := _text(stated, "format_version")) not in map(str, range(1, FORMAT_VERSION + 1)):
        raise _Misfit("", f"it has format_version {version}, and this release reads up to {FORMAT_VERSION}. Upgrade.")
    return int(version)


def _option(name: str, value: Any) -> Any:
    place = f"read, {name}"
    if name in ("missing", "flags"):
        return tuple(_text(one, place) for one in (value if isinstance(value, list | tuple) else [value]))
    if name == "delimiter" and isinstance(value, str):  # which may be a tab or a space
        return value or None
    if not (text := _text(value, place)):
        return getattr(ReadOptions, name)
    if name in ("header_row", "latest_year"):
        if not re.fullmatch("[1-9][0-9]{0,8}", text):
            raise _Misfit(place, f"expected a whole number from 1, not {shorten(text)!r}.")
        return int(text)
    return _choice(name, text, place) if name in _CHOICES else text if name == "sheet" else text.lower()


def _fields(given: Any, names: Sequence[str], place: str) -> dict[str, Any]:
    fields = _mapping(given, place, {"": "rows: flight", "read": "date_order: dmy"}.get(place, "role: category"))
    # Other YAML readers turn the key `yes` into True.
    named = {"yes" if name is True else str(name).lower().replace("-", "_"): fields[name] for name in fields}
    for name in named.keys() - set(names):
        hint = _choices(name, names)
        if not place and name in OPTION_NAMES:
            hint = " Options go under `read:`."
        elif not place and isinstance(named[name], Mapping) and set(named[name]) & set(_COLUMN_FIELDS):
            hint = " Columns go under `columns:`."
        raise _Misfit(place, f"{shorten(name)!r} is not a key here.{hint}")
    return named


def _mapping(given: Any, place: str, example: str) -> Mapping[Any, Any]:
    if given is not None and given != "" and not isinstance(given, Mapping):
        raise _Misfit(place, f"expected keys with values, such as {{{example}}}.")
    return given or {}


def _text(value: Any, place: str) -> str:
    if value is not None and not isinstance(value, str | int | float):
        raise _Misfit(place, f"expected text, not a {type(value).__name__}. Put quotes around it.")
    return "" if value is None else " ".join(str(value).split())


def _choice(name: str, text: str, place: str) -> Any:
    if text.lower() not in _CHOICES[name]:
        raise _Misfit(place, f"{shorten(text)!r} is not known.{_choices(text, filter(None, _CHOICES[name]))}")
    return _CHOICES[name][text.lower()]


class _Checker:
    """Checks the values that may name a table's columns."""

    def __init__(self, header: Sequence[str]) -> None:
        self._headers = {name_key(name): name for name in header}

    def has(self, name: Any) -> bool:
        return name_key(str(name)) in self._headers

    def value(self, name: str, value: Any, place: str) -> Any:
        if name in ("key", "derived_from"):
            headers = value if isinstance(value, list | tuple) else filter(None, [_text(value, place)])
            return tuple(dict.fromkeys(self.header(header, place) for header in headers))
        if name == "totals":
            cells = value if isinstance(value, list | tuple) else [value]
            return tuple(filter(None, (_text(cell, place) for cell in cells)))
        if name in ("label", "time"):
            is_none = value in (None, [], ()) or (value in ("", "null", "~", "none") and value not in self._headers)
            return None if is_none else self.header(value, place)
        text = _text(value, place)
        if name == "name" and not text:
            raise _Misfit(place, "it is empty. Give a name, or leave the key out.")
        if name == "phrase" and text and (text.count("{}") != 1 or re.search("[{}]", text.replace("{}", ""))):
            raise _Misfit(place, 'it needs one {} for the value, and quotes, such as "in the {} region".')
        return _choice(name, text, place) if name in _CHOICES else text

    def header(self, name: Any, place: str) -> str:
        text = _text(name, place)
        if (header := self._headers.get(name_key(text))) is None:
            raise _Misfit(place, f"the table has no column {shorten(text)!r}.{_choices(text, self._headers.values())}")
        return header


def _choices(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    return did_you_mean(word, choices) or f" Choose from: {shorten(', '.join(choices), 200)}."
