"""Turns statements, columns and forms' answers into the bounded results that the tools return."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tablelogic import Form, FormError, InputError, Table, execute, realize, to_sql
from tablelogic.description.statement import Statement
from tablelogic.errors import shorten
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Aggregate, Role
from tablelogic.language.forms import Node, call, texts_of
from tablelogic.language.operators import Family, Kind
from tablelogic.search.stating import stated
from tablelogic.suggestion.prompt import summarize
from tablelogic.suggestion.safeguards import PoolingRules
from tablelogic.tables.options import CHOICES, OPTION_NAMES

MAX_ROWS = 50
MAX_COLUMNS = 60
MAX_MESSAGE = 1_000
MAX_CHARACTERS = 60_000
_MAX_ROWS_FETCHED = 100_000
_MAX_CELL = 200
_MAX_SQL = 8_000
_MEANING_KEYS = ("name", "unit", "counted", "yes", "holds", "fails", "phrase", "totals", "period", "derived_from")
_VALUES = [re.escape(value) for values in CHOICES.values() for value in values] + [r"cp\d+", r"utf-\d+"]
_FLAG = re.compile(rf"(?<![\w-])--(?P<name>[a-z]+(-[a-z]+)*)( (?P<value>{'|'.join(_VALUES)})(?!\w))?")


def as_json(result: dict[str, Any]) -> str:
    text = json.dumps(result, ensure_ascii=False)
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"the result has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Ask for fewer "
            "statements, rows or columns."
        )
    return text


def for_an_assistant(message: str) -> str:
    """Reword a message that names a command's flag, since a tool takes that in its glossary or as an argument."""
    message = re.sub(r" \(\w+=\w* in Python\)", "", message)
    return _FLAG.sub(_as_argument, message)


def _as_argument(flag: re.Match[str]) -> str:
    name, value = flag["name"].replace("-", "_"), flag["value"]
    if (option := "flags" if name == "flag" else name) not in OPTION_NAMES:
        return flag[0].removeprefix("--")
    return f"the glossary {json.dumps({'read': {option: value}})}" if value else f"the glossary's read.{option}"


def statement_records(statements: Iterable[Statement]) -> list[dict[str, str]]:
    return [
        {"text": one.text, "kind": one.kind, "logic_str": str(one.form), "sql": _bounded(one.sql)} for one in statements
    ]


def column_record(table: Table, header: str) -> dict[str, Any]:
    """Return what a column holds, and what it is taken to mean."""
    meaning = table.glossary[header]
    record = summarize(table, header, meaning.role is not Role.IGNORE)
    record |= {key: value for key in _MEANING_KEYS if (value := getattr(meaning, key))}
    if meaning.role is Role.MEASURE:
        record["aggregate"] = meaning.aggregate
    if meaning.is_unread:
        record["read_as_text_because"] = for_an_assistant(table.column(header).why_text)
    return record | ({"guesses": sorted(meaning.guesses)} if meaning.guesses else {})


def cautions(table: Table, headers: Iterable[str], is_summed: bool = False) -> dict[str, list[str]]:
    """Return what `describe` would refuse to pool in these columns, which a form does not heed."""
    rules = PoolingRules(table)
    found = [*rules.of_table]
    for meaning in (table.glossary[header] for header in headers if table._index_of(header) is not None):
        if meaning.role is Role.MEASURE and not meaning.is_unread:
            found += rules.of_measure(replace(meaning, aggregate=Aggregate.SUM) if is_summed else meaning)
    return {"cautions": [shorten(one, _MAX_CELL) for one in found[:MAX_ROWS]]} if found else {}


def outcome(form: Form, table: Table) -> dict[str, Any]:
    """Run a form, and return its answer with a sentence for what was computed, and the SQL."""
    root = form.root
    sql = _bounded(to_sql(form, table))  # which also checks the form
    match root.operator.result:
        case Kind.ROWS:
            result = _rows(root, table)
        case Kind.CLAIM:
            result = _claim(root, table)
        case _:
            result = _value(root, table)
    is_summed = any(Family.SUM in (node.family, node.operator.variant) for node in root.calls())
    return result | {"sql": sql} | cautions(table, texts_of(root, Kind.COLUMN), is_summed)


def _value(node: Node, table: Table) -> dict[str, Any]:
    answer = execute(Form(node), table)
    if isinstance(answer, list):
        note = f"There is no single value: the rows tie or differ, with {len(answer):,} values."
        return {"answer": [_cell(one) for one in answer[:MAX_ROWS]], "note": note}
    if answer is None:
        return {"answer": None, "note": "There is no value: no row matches, the cells are empty, or it is undefined."}
    return {"answer": _cell(answer), "sentence": shorten(_sentence_for(node, table), MAX_MESSAGE)}


def _sentence_for(value: Node, table: Table) -> str:
    """Say that the value has its figure, provided that this claim holds. Otherwise only say what the value is."""
    evaluator = StrictEvaluator(table)
    with table._body.working():
        try:
            claim = stated(value, evaluator)
            holds = claim is not None and evaluator.evaluate(claim)
        except FormError:
            holds = False
    return realize(Form(claim if claim and holds else value), table=table)


def _claim(root: Node, table: Table) -> dict[str, Any]:
    holds, sentence = execute(Form(root), table), realize(Form(root), table=table)
    sides = dict.fromkeys(side for node in root.calls(Family.COMPARE) for side in node.args if side.args)
    result = {"answer": holds, "sentence": sentence if holds else f"The table does not bear this out: {sentence}"}
    computed = [{"form": str(side)} | _value(side, table) for side in list(sides)[:10]]
    return result | ({"computed": computed} if computed else {})


def _rows(root: Node, table: Table) -> dict[str, Any]:
    if (count := execute(Form(call("count", root)), table) or 0) > _MAX_ROWS_FETCHED:
        raise InputError(f"this form gives {count:,} rows. Filter or group them, or take top {{ rows ; column ; n }}.")
    header = StrictEvaluator(table).header(root)
    rows = execute(Form(root), table)[:MAX_ROWS]
    result = {
        "header": list(map(_cell, header[:MAX_COLUMNS])),
        "answer": [list(map(_cell, row[:MAX_COLUMNS])) for row in rows],
        "row_count": count,
        "sentence": realize(Form(root), table=table),
    }
    if count > MAX_ROWS or len(header) > MAX_COLUMNS:
        result["note"] = (
            f"Only the first {MAX_ROWS} rows and {MAX_COLUMNS} columns are shown, in no order of size. Compute with a "
            "form, not from these."
        )
    return result


def _cell(value: Any) -> Any:
    return shorten(value, _MAX_CELL) if isinstance(value, str) else value


def _bounded(sql: str) -> str:
    return (
        sql
        if len(sql) <= _MAX_SQL
        else f"-- The query has {len(sql):,} characters. `logic2text execute --sql` prints it."
    )
