"""Turns forms into sentences: the rules or a model propose candidates, and the guard chooses among them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from tablelogic.english.words import singular, space_out
from tablelogic.errors import InputError
from tablelogic.io.records import form_of, name_of
from tablelogic.language.operators import Kind
from tablelogic.language.parser import as_form
from tablelogic.language.type_check import type_check
from tablelogic.realization import Realizer
from tablelogic.table import Table
from tablelogic.wording.row_nouns import DEFAULT_NOUN
from tablelogic.writing.context import (
    caption_of,
    stated_rows,
    stated_style,
    stated_terms,
    style_of,
    table_of,
    with_fields,
    with_glossary,
)
from tablelogic.writing.spelling import DATASET, NATURAL

Records = Sequence[Mapping[str, Any]]
MODEL, RULES = "model", "rules"


class Sentence(NamedTuple):
    """A sentence with its source, which is "model" or "rules"."""

    text: str
    source: str


class Proposer(Protocol):
    def propose(self, records: Records, confident_only: bool = False) -> Sequence[list[str] | InputError]:
        """Return each record's candidate sentences, best first, or an error. `confident_only` may leave none."""


class Rules:
    """The proposer that writes by rules, and needs no model."""

    def propose(self, records: Records, confident_only: bool = False) -> list[list[str] | InputError]:
        return [found if isinstance(found, InputError) else [found.text] for found in map(_by_rules, records)]


def write(
    records: Records, proposer: Proposer, guard: bool = True, table: Table | None = None
) -> list[Sentence | InputError]:
    """Return a sentence or an error for each record. `table` is the one that all the forms are about.

    A model is asked only for forms whose analytic operators are among its `analytic_operators`. With the guard, the
    rules write the sentence unless the model is confident of one that passes, and an ill-typed form is an error.
    """
    if isinstance(proposer, Rules):
        return [_by_rules(record, table) for record in records]
    # These load the checker, which the rules do without.
    from tablelogic.writing.guard import passes_guard
    from tablelogic.writing.respelling import Respelling

    records = [with_fields(record, style=style_of(record)) for record in records]
    results: dict[int, Sentence | InputError] = {}
    questions: dict[int, Mapping[str, Any]] = {}
    known = set(getattr(proposer, "analytic_operators", ()))
    for index, record in enumerate(records):
        try:
            if guard:
                _require_well_typed(record)
            root = form_of(record).root
            # Models learn from claims, and so make one up for a form that is only a value.
            is_safe = not guard or root.operator.result is Kind.CLAIM
            if is_safe and {node.text for node in root.calls() if node.operator.is_analytic} <= known:
                questions[index] = as_asked(record, proposer, table)
            else:
                results[index] = _by_rules(record, table)
        except InputError as error:
            results[index] = error

    def chosen(record: Mapping[str, Any], asked: Mapping[str, Any], candidates: list[str]) -> Sentence | InputError:
        if table is not None and style_of(asked) == NATURAL:
            candidates = list(map(Respelling(form_of(record).root, caption_of(record), table), candidates))
        for text in candidates:
            if not guard or passes(record, asked, text):
                return Sentence(text, MODEL)
        return _by_rules(record, table)

    def passes(record: Mapping[str, Any], asked: Mapping[str, Any], text: str) -> bool:
        if table is None:
            return passes_guard(form_of(asked), text, caption_of(asked), stated_terms(asked))
        # The table's glossary knows the columns by their headers.
        return passes_guard(form_of(record), text, f"{caption_of(record)} {stated_rows(record)}".strip(), table)

    proposals = proposer.propose(list(questions.values()), confident_only=guard)
    for (index, asked), found in zip(questions.items(), proposals, strict=True):
        results[index] = found if isinstance(found, InputError) else chosen(records[index], asked, found)
    return [results[index] for index in range(len(records))]


def as_asked(record: Mapping[str, Any], proposer: Proposer, table: Table | None = None) -> Mapping[str, Any]:
    """Return the record as the model is given it, with the names, units and row noun of its table.

    For a model whose `reads_context` is false, the rows' noun stands in for a missing caption.
    """
    reads_context = getattr(proposer, "reads_context", False)
    if table is not None:
        _require_well_typed(record, table)
        record = with_glossary(record, table)
    elif reads_context and style_of(record) == NATURAL and (own := table_of(record)):
        record = with_glossary(record, own)
    if not reads_context and not caption_of(record) and (rows := stated_rows(record)):
        return with_fields(record, topic=rows, style=style_of(record))
    return record


def _require_well_typed(record: Mapping[str, Any], table: Table | None = None) -> None:
    root = form_of(record).root
    try:
        type_check(root, table)
    except InputError as error:
        raise InputError(f"{name_of(record)}: {error}") from None


def _by_rules(record: Mapping[str, Any], table: Table | None = None) -> Sentence | InputError:
    try:
        root = as_form(record["logic_str"]).root
        type_check(root, table)
        text = Realizer(root, table, None, singular(stated_rows(record)) or DEFAULT_NOUN).sentence(caption_of(record))
    except InputError as error:
        return InputError(f"{name_of(record)}: {error}")
    return Sentence(space_out(text) if stated_style(record) == DATASET else text, RULES)
