"""The glossary's YAML format: what a user states, checked against a table's header, and a whole glossary printed."""

import math
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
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

FORMAT_VERSION = 1
GlossarySource = str | PathLike[str] | Mapping[str, Any]

_MAX_BYTES = 5_000_000
_TABLE_FIELDS = ("format_version", "rows", "key", "label", "time", "columns")
_COLUMN_FIELDS = (
    "name", "role", "unit", "aggregate", "counted", "lower_is_better", "yes", "holds", "fails", "phrase", "totals",
    "period", "read_as", "derived_from", "is_clear",
)  # fmt: skip
_CHOICES: dict[str, dict[str, Any]] = {
    "role": {role.value: role for role in Role},
    "aggregate": {aggregate.value: aggregate for aggregate in Aggregate},
    "read_as": {reading.value: reading.value for reading in ReadAs} | {"": ""},
    "lower_is_better": (_TRUTHS := {"true": True, "false": False, "yes": True, "no": False}),
    "is_clear": _TRUTHS,
}


@dataclass(frozen=True)
class Overrides:
    """What the user states. Columns are named as the table's header spells them."""

    table: Mapping[str, Any] = field(default_factory=dict)
    columns: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    source: str = "glossary"

    def error(self, place: str, cause: str) -> InputError:
        return InputError(f"{self.source}, {place}: {cause}")


def read_overrides(source: GlossarySource | None, header: Sequence[str]) -> Overrides:
    if source is None:
        return Overrides()
    is_file = isinstance(source, str | PathLike)
    name = str(source) if is_file else "glossary"
    try:
        return _Checker(header).overrides(_load(Path(name)) if is_file else source, name)
    except _Misfit as misfit:
        raise InputError(f"{name}{misfit}") from None


def as_yaml(glossary: Glossary) -> str:
    """Text that reads back as the same glossary."""
    facts: dict[str, Any] = {"rows": glossary.rows, "key": glossary.key}
    for role, chosen in ((Role.LABEL, glossary.label), (Role.TIME, glossary.time)):
        if any(meaning.role is role for meaning in glossary.columns):
            facts[role] = chosen.header if chosen else ()
    lines = [f"format_version: {FORMAT_VERSION}"]
    lines += [f"{name}: {_written(value)}{'  # guess' * (name in glossary.guesses)}" for name, value in facts.items()]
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


def _written(value: str | bool | tuple[str, ...]) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, bool):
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


class _Checker:
    def __init__(self, header: Sequence[str]) -> None:
        self._headers = {name_key(name): name for name in header}

    def overrides(self, document: Any, source: str) -> Overrides:
        if isinstance(document, Mapping) and str(version := document.get("format_version", 1)) != str(FORMAT_VERSION):
            found = self._text(version, "format_version")
            raise _Misfit("", f"it has format_version {found}, and this release reads {FORMAT_VERSION}. Upgrade.")
        stated = self._fields(document, _TABLE_FIELDS, "")
        columns: dict[str, dict[str, Any]] = {}
        for name, fields in self._mapping(stated.pop("columns", None), "columns", "price: {unit: $}").items():
            if (header := self._header(name, "columns")) in columns:
                raise _Misfit("columns", f"{header!r} stands twice. Keep one.")
            place = f"column {shorten(header)!r}"
            fields = self._fields(fields, _COLUMN_FIELDS, place)
            columns[header] = {name: self._value(name, value, f"{place}, {name}") for name, value in fields.items()}
        stated.pop("format_version", None)
        return Overrides({name: self._value(name, value, name) for name, value in stated.items()}, columns, source)

    def _fields(self, given: Any, names: Sequence[str], place: str) -> dict[str, Any]:
        fields = self._mapping(given, place, "role: category" if place else "rows: flight")
        # Other YAML readers turn the key `yes` into True.
        named = {"yes" if name is True else str(name).lower().replace("-", "_"): fields[name] for name in fields}
        for name in named.keys() - set(names):
            hint = " Columns go under `columns:`." if not place and name_key(name) in self._headers else ""
            raise _Misfit(place, f"{shorten(name)!r} is not a key here.{hint or _choices(name, names)}")
        return named

    def _mapping(self, given: Any, place: str, example: str) -> Mapping[Any, Any]:
        if given is not None and given != "" and not isinstance(given, Mapping):
            raise _Misfit(place, f"expected keys with values, such as {{{example}}}.")
        return given or {}

    def _value(self, name: str, value: Any, place: str) -> Any:
        if name in ("key", "derived_from"):
            headers = value if isinstance(value, list | tuple) else filter(None, [self._text(value, place)])
            return tuple(dict.fromkeys(self._header(header, place) for header in headers))
        if name == "totals":
            cells = value if isinstance(value, list | tuple) else [value]
            return tuple(filter(None, (self._text(cell, place) for cell in cells)))
        if name in ("label", "time"):
            is_none = value in (None, [], ()) or (value in ("", "null", "~", "none") and value not in self._headers)
            return None if is_none else self._header(value, place)
        text = self._text(value, place)
        if name == "name" and not text:
            raise _Misfit(place, "it is empty. Give a name, or leave the key out.")
        if name == "phrase" and text and (text.count("{}") != 1 or re.search("[{}]", text.replace("{}", ""))):
            raise _Misfit(place, 'it needs one {} for the value, and quotes, such as "in the {} region".')
        if name in _CHOICES and text.lower() not in _CHOICES[name]:
            raise _Misfit(place, f"{shorten(text)!r} is not known.{_choices(text, filter(None, _CHOICES[name]))}")
        return _CHOICES[name][text.lower()] if name in _CHOICES else text

    def _text(self, value: Any, place: str) -> str:
        if value is not None and not isinstance(value, str | int | float):
            raise _Misfit(place, f"expected text, not a {type(value).__name__}. Put quotes around it.")
        return "" if value is None else " ".join(str(value).split())

    def _header(self, name: Any, place: str) -> str:
        text = self._text(name, place)
        if (header := self._headers.get(name_key(text))) is None:
            raise _Misfit(place, f"the table has no column {shorten(text)!r}.{_choices(text, self._headers.values())}")
        return header


def _choices(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    return did_you_mean(word, choices) or f" Choose from: {shorten(', '.join(choices), 200)}."
