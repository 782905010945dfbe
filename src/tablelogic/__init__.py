"""The language of logical forms over tables, free of torch and transformers."""

from typing import TYPE_CHECKING

from tablelogic.comparison import compare
from tablelogic.description import describe
from tablelogic.errors import FormError, InputError, TableWarning
from tablelogic.execution import execute
from tablelogic.language.forms import Form
from tablelogic.language.parser import parse
from tablelogic.realization import realize
from tablelogic.refreshing import refresh
from tablelogic.sql import to_sql
from tablelogic.suggestion import suggest_glossary
from tablelogic.table import Table

if TYPE_CHECKING:
    from tablelogic.checking import check
else:

    def __getattr__(name):
        """Import the checker on first use, since it is slow to load and no table needs it."""
        if name != "check":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from tablelogic.checking import check

        return check

    def __dir__():
        return [*globals(), "check"]


__all__ = [
    "Form",
    "FormError",
    "InputError",
    "Table",
    "TableWarning",
    "check",
    "compare",
    "describe",
    "execute",
    "parse",
    "realize",
    "refresh",
    "suggest_glossary",
    "to_sql",
]
