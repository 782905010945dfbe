"""The server's tools. What each does is told to the assistant by its file in descriptions/."""

from itertools import islice
from typing import Annotated, Any

from pydantic import Field

import tablelogic
from logic2text_mcp import results
from logic2text_mcp.folder import Folder
from tablelogic.comparison.periods import PREVIOUS, UNITS, YEAR_BEFORE
from tablelogic.description import IN_A_SUMMARY, KINDS
from tablelogic.description.focus import column_named
from tablelogic.errors import shorten
from tablelogic.language.forms import WHOLE_TABLE, call

TOOL_NAMES = ("glossary", "describe", "compare", "execute", "check")
_MAX_STATEMENTS = 20
_MAX_FILES = 300

TablePath = Annotated[str, Field(description="The table's path within the served folder, such as sales/2024.csv")]
Glossary = Annotated[
    dict[str, Any] | str | None,
    Field(description="What rows and columns mean, as the `glossary` tool explains, or the path of a .yaml glossary"),
]
FormText = Annotated[str, Field(description="A logical form, such as max { all_rows ; price }")]
Count = Annotated[int, Field(ge=1, le=_MAX_STATEMENTS, description="The most statements to give")]
About = Annotated[list[str] | str | None, Field(description="Only statements about one of these columns")]
Where = Annotated[
    list[str] | str | None,
    Field(description='Only the rows that meet all of these, such as ["Region=North", "Year>=2020", "Status!=Open"]'),
]


class Tools:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def glossary(
        self,
        table: Annotated[str | None, Field(description="A table's path. Leave it out to list the tables.")] = None,
        glossary: Glossary = None,
        columns: Annotated[list[str] | None, Field(description="Only these columns, for a wide table")] = None,
    ) -> dict[str, Any]:
        if not table:
            return self._files()
        read = self._folder.table(table, glossary)
        meanings = read.glossary
        headers = [column_named(read, name).header for name in columns] if columns else read.header
        shown, others = headers[: results.MAX_COLUMNS], headers[results.MAX_COLUMNS :]
        result = {
            "row_count": len(read.rows),
            "rows": meanings.rows,
            "key": meanings.key,
            "label": meanings.label and meanings.label.header,
            "time": meanings.time and meanings.time.header,
            "columns": {header: results.column_record(read, header) for header in shown},
        }
        if others:
            result["more_columns"] = shorten(f"{len(others):,} more: {' | '.join(others)}", 10 * results.MAX_MESSAGE)
        return result | results.cautions(read, shown)

    def describe(
        self,
        table: TablePath,
        n: Count = IN_A_SUMMARY,
        about: About = None,
        where: Where = None,
        kinds: Annotated[list[str] | str | None, Field(description=f"Only these kinds: {', '.join(KINDS)}")] = None,
        glossary: Glossary = None,
    ) -> dict[str, Any]:
        read = self._folder.table(table, glossary)
        found = tablelogic.describe(read, n, about=about, where=where, kinds=kinds or None)
        return {"statements": results.statement_records(found)}

    def compare(
        self,
        table: TablePath,
        later: Annotated[str | None, Field(description="A second, later table, to compare with the first")] = None,
        period: Annotated[
            str | None,
            Field(description=f"For one table: {', '.join(UNITS)} for the latest whole one, or one such as 2024-08"),
        ] = None,
        against: Annotated[
            str | None,
            Field(description=f"'{PREVIOUS}' (the default), '{YEAR_BEFORE}' for a year before, or a period"),
        ] = None,
        n: Count = IN_A_SUMMARY,
        about: About = None,
        where: Where = None,
        glossary: Glossary = None,
    ) -> dict[str, Any]:
        first = self._folder.table(table, glossary)
        second = self._folder.table(later, glossary) if later else None
        found = tablelogic.compare(
            first, second, n, period=period or None, against=against or None, about=about, where=where
        )
        return {"statements": results.statement_records(found)}

    def execute(self, table: TablePath, form: FormText, glossary: Glossary = None) -> dict[str, Any]:
        read = self._folder.table(table, glossary)
        if form.strip() == WHOLE_TABLE.text:  # which is no form by itself, but the obvious way to ask for the rows
            return results.outcome(tablelogic.Form(call("filter_all", WHOLE_TABLE, read.header[0])), read)
        return results.outcome(tablelogic.parse(form), read)

    def check(
        self,
        table: TablePath,
        form: Annotated[str, Field(description="A claim, in the language that the `execute` tool explains")],
        sentence: Annotated[str, Field(description="The one sentence or clause that the claim stands for")],
        glossary: Glossary = None,
    ) -> dict[str, Any]:
        claim, read = tablelogic.parse(form), self._folder.table(table, glossary)
        outcome = results.outcome(claim, read)
        if not isinstance(holds := outcome.pop("answer"), bool):
            raise tablelogic.InputError(
                "this form claims nothing. Set it against the sentence's figure: round_eq { FORM ; 12.5 }."
            )
        verdict = tablelogic.check(claim, sentence, table=read)
        problems = [str(problem) for problem in verdict.problems[: results.MAX_ROWS]]
        return {"holds": holds, "sentence_says_form": verdict.ok, "problems": problems} | outcome

    def _files(self) -> dict[str, Any]:
        tables = list(islice(self._folder.tables(), _MAX_FILES + 1))
        result: dict[str, Any] = {"tables": tables[:_MAX_FILES]}
        if glossaries := list(islice(self._folder.glossaries(), _MAX_FILES)):
            result["glossaries"] = glossaries
        if len(tables) > _MAX_FILES:
            result["note"] = f"Only the first {_MAX_FILES} tables are listed. The others can be named all the same."
        return result
