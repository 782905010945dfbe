"""Decides which human sentences are fit to learn from and to edit, and how often each is drawn."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from tqdm.auto import tqdm

from tablelogic.counterfactual.pairs import Pair
from tablelogic.counterfactual.replacement_pool import ReplacementPool
from tablelogic.english.words import WORD, cardinal, ordinal, plural, singular
from tablelogic.io.records import Record, form_of
from tablelogic.language.operators import Family, Kind
from tablelogic.tables.dates import MONTH_NAMES
from tablelogic.wording.row_nouns import DEFAULT_NOUN, row_nouns
from tablelogic.writing.context import noun_of, style_of, with_fields

_MONTH = "|".join(MONTH_NAMES)
_DATE = re.compile(rf"(?:(?P<before>\d\d?) )?(?P<month>{_MONTH})(?: (?P<after>\d\d?))?(?: ,)?(?: (?P<year>\d{{4}}))?")
_REWORDED_VALUE_WEIGHT = 0.1
_UNFOUNDED_NAME_WEIGHT = 0.1


def with_own_context(records: Sequence[Mapping[str, Any]]) -> list[Record]:
    """Give each record the `style` and `rows` of its own sentence, unless it states them.

    A model obeys these fields only if they agreed with the sentences that it was trained on. A sentence with no noun
    for the rows gets what generation would infer from its table, which is often none.
    """
    pool = ReplacementPool(records)

    def rows(record: Mapping[str, Any]) -> str:
        if record.get("rows") is not None:
            return record["rows"]
        said = set(map(singular, WORD.findall(record["sent"].lower())))
        nouns = (noun for noun in (*row_nouns(record["sent"]), pool.noun(record)) if noun in said - {DEFAULT_NOUN})
        return next(map(plural, nouns), "") or noun_of(record)

    progress = tqdm(records, "Naming rows", leave=False, delay=2, disable=None)
    return [with_fields(record, rows=rows(record), style=style_of(record)) for record in progress]


def faithful_pair(record: Mapping[str, Any]) -> Pair | None:
    """Return the record as a pair if the checker passes it, and None otherwise.

    Its values are then spelt as in the form, and small counts and ranks as words.
    """
    pair = Pair(form_of(record), record["sent"], record.get("topic") or "", record)
    if not pair.is_faithful():
        return None
    tidy = _with_number_words(pair)
    for value in pair.texts(Kind.VALUE):
        spans = tidy.value_spans(value) or [match.span() for match in tidy.free_matches(_other_spellings(value))]
        tidy = tidy.with_text({span: value for span in spans if not re.fullmatch("[0-9]|10", value)})
    return tidy if tidy.is_faithful() else pair


def weight_of(pair: Pair, omission_weight: float) -> float:
    """Return a pair's sampling weight, which falls with each thing that its sentence omits or adds."""
    weight = omission_weight ** len(unnamed_columns(pair))
    if not all(map(pair.value_spans, pair.texts(Kind.VALUE))):
        weight *= _REWORDED_VALUE_WEIGHT
    return weight * _UNFOUNDED_NAME_WEIGHT if _quotes_other_cells(pair) else weight


def unnamed_columns(pair: Pair) -> list[str]:
    said = "".join(WORD.findall(pair.sentence.lower()))
    return [name for name in pair.texts(Kind.COLUMN) if "".join(WORD.findall(name.lower())) not in said]


def _with_number_words(pair: Pair) -> Pair:
    for claim in pair.nodes(lambda node: node.family is Family.COMPARE and node.left.family is Family.COUNT):
        count = claim.right.text
        if re.fullmatch("1?[0-9]", count) and len(spans := pair.value_spans(count)) == 1:
            pair = pair.with_text({spans[0]: cardinal(int(count))})
    for rank in [node.rank for node in pair.nodes(lambda node: "rank" in node.fields)]:
        pair = pair.with_text({match.span(): ordinal(rank) for match in pair.free_matches(rf"{rank}(st|nd|rd|th)")})
    return pair


def _other_spellings(value: str) -> str:
    """Return a pattern for "october 25th , 1999" given "25 october 1999", and for "16,667" given "16667"."""
    if (date := _DATE.fullmatch(value)) and (number := date["before"] or date["after"]):
        day, month = rf"0?{int(number)}(st|nd|rd|th)?", date["month"]
        year = rf"(( ,| of)? {date['year']})?" if date["year"] else ""
        return rf"((the )?{day}( of)? {month}|{month} (the )?{day}){year}"
    if re.fullmatch(r"[\d,]{4,}(\.\d+)?", value):
        return r"(?<![\d.,])" + ",?".join(map(re.escape, value.replace(",", ""))) + r"(?![.,]\d)"
    return "(?!)"


def _quotes_other_cells(pair: Pair) -> bool:
    """Return whether the sentence quotes a cell that the form lacks, which a model could only learn to invent."""
    known = set(WORD.findall(f"{pair.caption} {pair.form} {pair.source.get('table_header')}".lower()))
    sentence = f" {pair.sentence.lower()} "
    cells = {cell.lower() for row in pair.source.get("table_cont") or () for cell in row if len(cell) > 5}
    return any(f" {cell} " in sentence and known.isdisjoint(WORD.findall(cell)) for cell in cells)
