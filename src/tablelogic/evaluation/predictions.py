"""Sentences to be scored, from any system's output file."""

import warnings
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from tablelogic.errors import FormError, InputError, shorten
from tablelogic.evaluation.style import normalized_form
from tablelogic.io import files
from tablelogic.io.objects import MAX_FILE_BYTES, NonRecord, field_name, read_rows
from tablelogic.io.records import Record, form_of, name_of
from tablelogic.language.forms import Node
from tablelogic.language.parser import parse

TEXT_KEYS = ("text", "prediction")


class Prediction(NamedTuple):
    text: str
    origin: str
    form: str | None = None
    is_blank: bool = False
    """Either an empty sentence or no prediction at all. Only the number of records can tell which."""


def read_predictions(
    path: Path, encoding: str | None = None, text_keys: Sequence[str] = TEXT_KEYS, form_keys: Sequence[str] = ()
) -> Iterator[Prediction]:
    """Read one sentence a line; or JSON, JSON Lines or CSV, whose objects may carry their form."""
    for origin, value in read_rows(path, text_keys, encoding, max_bytes=MAX_FILE_BYTES, plain_text=True):
        if isinstance(value, NonRecord):
            yield Prediction("", origin, is_blank=True)
        elif isinstance(files.or_raise(value), str):
            yield Prediction(value.strip(), origin, is_blank=not value.strip())
        else:
            fields = {field_name(name): text for name, text in value.items()} if isinstance(value, dict) else {}
            if not isinstance(text := _first(fields, text_keys), str):
                raise InputError(
                    f"{origin}: expected a sentence, or an object with one in {' or '.join(map(repr, text_keys))}. "
                    "Name another field with --field text=NAME."
                )
            form = _first(fields, (*form_keys, "logic_str"))
            yield Prediction(text.strip(), origin, str(form) if form else None, "skipped" in fields and not text)


def _first(fields: Mapping[str, Any], keys: Sequence[str]) -> Any:
    return next((fields[key] for key in keys if key in fields), None)


def split_by_test_set(
    path: Path, predictions: Sequence[Prediction], test_sets: Mapping[str, Sequence[Record]], allow_single_set: bool
) -> dict[str, list[str]]:
    """Split predictions by test set. The file covers the sets one after another or, if `allow_single_set`, just one."""
    choices = [test_sets, *({name: records} for name, records in test_sets.items() if allow_single_set)]
    for kept in (predictions, [prediction for prediction in predictions if not prediction.is_blank]):
        for covered in choices:
            if len(kept) == sum(map(len, covered.values())):
                if blanks := len(predictions) - len(kept):
                    warnings.warn(f"{path}: left out {blanks:,} empty row(s), to match the records.", stacklevel=1)
                for prediction, record in zip(kept, chain(*covered.values()), strict=True):
                    _require_same_form(prediction, record)
                texts = (prediction.text for prediction in kept)
                return {name: list(islice(texts, len(records))) for name, records in covered.items()}
    sizes = " and ".join(f"{name} has {len(records):,} records" for name, records in test_sets.items())
    raise InputError(f"{path} has {len(predictions):,} predictions, but {sizes}. Give one for each, in order.")


def match_by_form(
    predictions: Sequence[Prediction], test_sets: Mapping[str, Sequence[Record]]
) -> tuple[dict[str, list[Record]], dict[str, list[str]]] | None:
    """Match predictions that carry their forms to some of the records. None unless each finds a record of its own.

    A set that is covered in part is renamed to say so. Records with one form are taken in their order.
    """
    places: dict[Node, deque[tuple[str, Record]]] = defaultdict(deque)
    for name, records in test_sets.items():
        for record in records:
            places[normalized_form(form_of(record)).root].append((name, record))
    found: dict[str, list[tuple[Record, str]]] = {name: [] for name in test_sets}
    for prediction in (one for one in predictions if not one.is_blank):
        try:
            name, record = places[normalized_form(parse(prediction.form or "")).root].popleft()
        except (FormError, IndexError):
            return None
        found[name].append((record, prediction.text))
    matched = {
        name if len(pairs) == len(test_sets[name]) else f"{name} ({len(pairs):,} of {len(test_sets[name]):,})": pairs
        for name, pairs in found.items()
        if pairs
    }
    sentences = {name: [text for _, text in pairs] for name, pairs in matched.items()}
    return ({name: [record for record, _ in pairs] for name, pairs in matched.items()}, sentences) if matched else None


def _require_same_form(prediction: Prediction, record: Record) -> None:
    if prediction.form is None or prediction.form == record["logic_str"]:
        return
    try:
        is_same = normalized_form(parse(prediction.form)).root == normalized_form(form_of(record)).root
    except FormError:
        is_same = False
    if not is_same:
        raise InputError(
            f"{prediction.origin} is for the form {shorten(prediction.form, 200)!r}, but {name_of(record)} has "
            f"{shorten(record['logic_str'], 200)!r}. Give predictions for these records, in their order."
        )
