"""Edits of a pair's columns, values and spelling. Each yields candidates, which the checker accepts or rejects."""

import re
import string
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from tablelogic.counterfactual.header_pools import header_types
from tablelogic.counterfactual.pairs import Pair, Span
from tablelogic.counterfactual.replacement_pool import ReplacementPool
from tablelogic.english.words import WORD, cardinal, singular, space_out
from tablelogic.glossary.headers import column_words
from tablelogic.language.forms import column_of, compares_values, leaf, leaves_of
from tablelogic.language.operators import COUNT_COLUMN, Family, Kind
from tablelogic.tables.dates import YEAR
from tablelogic.writing.context import stated_rows, stated_units
from tablelogic.writing.spelling import DATASET

_RANDOM_NAME_SHARE = 0.1


def header(pair: Pair, pool: ReplacementPool, rng: Random) -> Iterator[Pair]:
    """Replace whole column names by others that fit the sentence's grammar or, now and then, by random letters."""
    names: dict[str, str] = {}
    for column in _named_columns(pair):
        name = pool.column_like(column, pair.source, rng)
        if rng.random() < _RANDOM_NAME_SHARE:
            name = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(4, 7)))
            name += "s" if column.endswith("s") else ""
        taken = [*names.values(), *pair.texts(Kind.COLUMN), *(pair.source.get("table_header") or ())]
        if name and name not in pair.sentence.lower() and name not in map(str.lower, taken):
            names[column] = name
    if names:
        source = dict(pair.source)
        if old := source.get("table_header"):
            source["table_header"] = [names.get(name, name) for name in old]
        if units := stated_units(source):
            source["units"] = {names.get(name, name): unit for name, unit in units.items()}
        yield replace(_with_columns(pair, names), source=source)


def noun(pair: Pair, pool: ReplacementPool, rng: Random) -> Iterator[Pair]:
    """Replace the rows' noun by another record's, where neither the form nor the caption has it too."""
    if not (old := stated_rows(pair.source)):
        return
    new = rng.choice(pool.stated_nouns)
    elsewhere = set(map(singular, WORD.findall(f"{pair.caption} {pair.form}".lower())))
    changes = {
        match.span(): after
        for before, after in ((singular(old), singular(new)), (old, new))
        for match in pair.free_matches(re.escape(before))
    }
    if changes and old not in (new, singular(old)) and elsewhere.isdisjoint(map(singular, f"{old} {new}".split())):
        yield replace(pair.with_text(changes), source={**pair.source, "rows": new})


def value(pair: Pair, pool: ReplacementPool, rng: Random) -> Iterator[Pair]:
    """Replace cells by others of the same pattern, and numbers by others of the same size."""
    values: dict[str, str] = {}
    changes: dict[Span, str] = {}
    for text, (column, span) in _replaceable_values(pair).items():
        new = _number_like(text, rng) if column is None or _is_amount(text) else pool.cell_like(column, text, rng)
        # "One game" and "no games" would need other grammar.
        if new and {text, new}.isdisjoint(("0", "1")) and new not in (*pair.texts(Kind.VALUE), *values.values()):
            values[text] = leaf(new).text
            is_word = new.isdigit() and not pair.sentence[span[0]].isdigit()
            changes[span] = cardinal(int(new)) if is_word or (new.isdigit() and column is None) else new
    if values:
        yield pair.with_text(changes).with_leaves(Kind.VALUE, values)


def style(pair: Pair, pool: ReplacementPool, rng: Random) -> Iterator[Pair]:
    """Put the sentence in the dataset's lower case and spacing, if the form and caption are in lower case."""
    if f"{pair.caption} {pair.form}".islower():
        yield replace(pair, sentence=space_out(pair.sentence), source={**pair.source, "style": DATASET})


def roles(pair: Pair, pool: ReplacementPool, rng: Random) -> Iterator[Pair]:
    """Exchange two columns of one type, or the two rows of a comparison."""
    types = header_types(pair.source)
    named = _named_columns(pair)
    for first in rng.sample(named, len(named)):
        for second in named:
            fits = column_words(first).is_category == column_words(second).is_category
            if first != second and fits and types.get(first.lower()) == types.get(second.lower()):
                yield _with_columns(pair, {first: second, second: first})
    if pair.form.root.family is Family.COMPARE and compares_values(pair.form.root):
        movable = _replaceable_values(pair)
        if len(movable) == len(pair.texts(Kind.VALUE)) == 2:
            (first, (_, here)), (second, (_, there)) = movable.items()
            yield pair.with_text({here: second, there: first}).with_leaves(Kind.VALUE, {first: second, second: first})


def _named_columns(pair: Pair) -> list[str]:
    """Return the columns that the sentence names, but for the groups' "count" and the rows' own noun."""
    names = [name for name in pair.texts(Kind.COLUMN) if name != COUNT_COLUMN or not pair.form.root.calls(Family.GROUP)]
    names = [name for name in names if singular(name) != singular(stated_rows(pair.source))]
    return [name for name in names if pair.column_spans(name) and not pair.echoes_caption(name)]


def _with_columns(pair: Pair, names: dict[str, str]) -> Pair:
    changes = {span: name for column, name in names.items() for span in pair.column_spans(column)}
    return pair.with_text(changes).with_leaves(Kind.COLUMN, names)


def _replaceable_values(pair: Pair) -> dict[str, tuple[str | None, Span]]:
    """Return the values that have one role and one mention, with their column (None for a count) and that mention."""
    columns: dict[str, set[str | None]] = {}
    for path, node in leaves_of(pair.form.root, Kind.VALUE):
        columns.setdefault(node.text, set()).add(column_of(pair.form.root.at(path[:-1])))
    return {
        text: (roles.pop(), spans[0])
        for text, roles in columns.items()
        if len(roles) == len(spans := pair.value_spans(text)) == 1 and not pair.echoes_caption(text)
    }


def _is_amount(text: str) -> bool:
    return bool(re.fullmatch(r"[\d,.]+", text)) and not YEAR.fullmatch(text)


def _number_like(text: str, rng: Random) -> str | None:
    """Draw a number with other digits in the same places. A round number stays round."""
    if not re.fullmatch(r"[1-9][\d,.]*", text):
        return None
    significant = text.rstrip("0,")
    digits = re.sub(r"\d", lambda _: rng.choice(string.digits), significant[1:])
    return rng.choice("123456789") + digits + text[len(significant) :]
