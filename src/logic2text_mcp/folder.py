"""The one folder that the server may read."""

import gc
import os
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from tablelogic.engines.body import EngineBody
from tablelogic.errors import InputError, did_you_mean, shorten
from tablelogic.io.files import suffix_of
from tablelogic.table import Table
from tablelogic.tables.options import FILE_TYPES

_TABLE_SUFFIXES = {suffix for suffixes in FILE_TYPES.values() for suffix in suffixes if suffix}
_GLOSSARY_SUFFIXES = (".yaml", ".yml")
_NAMES_SEARCHED = 2_000


class Folder:
    """Opens tables and glossaries by their paths within a folder. Links are resolved, and hidden files refused."""

    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise InputError(f"{path}: {'this is a file. Name its folder' if path.exists() else 'no such folder'}.")
        self._root = path.resolve()
        self._has_scanned = False

    def table(self, name: str, glossary: Mapping[str, Any] | str | None) -> Table:
        """Read a file, or a subfolder whose files are parts of one table."""
        path = self._resolved(name)
        if path.is_dir() and path != self._root:
            if not all(map(self._holds, path.rglob("*"))):
                raise InputError(f"{name!r} has a link that leads out of the served folder. Name one of its files.")
        elif not path.is_file():
            hint = did_you_mean(name, islice(self.names(_TABLE_SUFFIXES), _NAMES_SEARCHED))
            raise InputError(f"there is no table {shorten(name)!r}.{hint} `glossary` without a table lists them all.")
        elif suffix_of(path) not in _TABLE_SUFFIXES:
            raise InputError(f"{name!r} is not a table. These are read: {', '.join(sorted(_TABLE_SUFFIXES))}.")
        table = Table.read(path, glossary=self._glossary_file(glossary) if isinstance(glossary, str) else glossary)
        if isinstance(table._body, EngineBody):
            self._has_scanned = True
        return table

    def release(self) -> None:
        """Free the large tables that are no longer in use. Their engines and temporary files lie in cycles."""
        if self._has_scanned:
            self._has_scanned = False
            gc.collect()

    def tables(self) -> Iterator[str]:
        return self.names(_TABLE_SUFFIXES)

    def glossaries(self) -> Iterator[str]:
        return self.names(set(_GLOSSARY_SUFFIXES))

    def names(self, suffixes: set[str]) -> Iterator[str]:
        """Yield the paths of the readable files that have one of these suffixes."""
        for parent, folders, files in os.walk(self._root):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for path in (Path(parent, name) for name in sorted(files) if not name.startswith(".")):
                if suffix_of(path) in suffixes and self._holds(path) and path.is_file():
                    yield path.relative_to(self._root).as_posix()

    def without_root(self, message: str) -> str:
        return message.replace(f"{self._root}{os.sep}", "") if self._root.name else message

    def _glossary_file(self, name: str) -> Path | None:
        if not name.strip():
            return None
        if not name.lower().endswith(_GLOSSARY_SUFFIXES) or not (path := self._resolved(name)).is_file():
            raise InputError('glossary takes an object, such as {"rows": "order"}, or the path of a .yaml file.')
        return path

    def _resolved(self, name: str) -> Path:
        if "\0" in name or not self._holds(self._root / name):
            raise InputError(f"{shorten(name)!r} is outside the served folder. Give a path within it.")
        path = Path(os.path.realpath(self._root / name))
        if any(part.startswith(".") for part in path.relative_to(self._root).parts):
            raise InputError(f"{shorten(name)!r} is hidden, and hidden files are not served.")
        return path

    def _holds(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self._root)  # `resolve` would raise on a loop of links
