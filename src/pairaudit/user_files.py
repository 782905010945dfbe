"""Seeds and revisions from a user's file: a pair on one row, rows that share an id, or rows that take turns."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from pairaudit.examples import Cluster, Example, examples_of, words_in
from pairaudit.fields import OF_A_REVISION, Columns
from tablelogic.errors import InputError, shorten, warn
from tablelogic.io import files
from tablelogic.io.objects import field_name, read_objects

MAX_TEXT_CHARACTERS = 100_000
MAX_LABELS = 1_000

_NO_LABEL = ("", "na", "n/a", "#n/a", "nan", "null")
_IS_SEED = dict.fromkeys(("1", "true", "yes", "seed", "original"), True)
_IS_SEED |= dict.fromkeys(("0", "false", "no", *OF_A_REVISION), False)
# Thresholds on the Jaccard similarity of two rows' words.
_UNLIKE, _ALIKE = 0.2, 0.5
_ROWS_SAMPLED = 20

_Row = tuple[str, dict[str, Any]]


def read_clusters(
    path: Path, columns: Columns | None = None, encoding: str | None = None, suffix: str | None = None
) -> list[Cluster]:
    """Read a file of pairs as seeds with their revisions."""
    id_was_named = bool(columns and columns.pair_id)
    rows, columns = _rows(path, columns or Columns(), encoding, suffix, as_pairs=True)
    if columns.revised_label:
        revised = Columns(columns.revised_texts, columns.revised_label)
        clusters = [Cluster(_example(row, columns), (_example(row, revised),)) for row in rows]
    else:
        clusters = _grouped(rows, columns, id_was_named)
    _require_classes(examples_of(clusters))
    return clusters


def read_examples(
    path: Path, columns: Columns | None = None, encoding: str | None = None, suffix: str | None = None
) -> list[Example]:
    """Read a file whose rows are unpaired examples."""
    rows, columns = _rows(path, columns or Columns(), encoding, suffix)
    examples, ids = zip(*((_example(row, columns), _cell(row, columns.pair_id)) for row in rows), strict=True)
    if columns.revised_label or _are_pair_ids(ids):
        raise InputError(f"{path} holds pairs, which would be torn apart. Name it without :unpaired.")
    _require_classes(examples)
    return list(examples)


def _rows(
    path: Path, columns: Columns, encoding: str | None, suffix: str | None, as_pairs: bool = False
) -> tuple[Iterator[_Row], Columns]:
    objects = read_objects(path, columns.header_marks, encoding, suffix)
    rows = iter(tqdm(map(_as_row, objects), "Reading", unit=" rows", leave=False, delay=2, disable=None))
    if not (first := next(rows, None)):
        raise InputError(f"{path} has no rows")
    found = columns.resolve(list(first[1]), first[0])
    top = [first, *islice(rows, _ROWS_SAMPLED)]
    revisions = [] if found.revised_label else _columns_of_revisions(top, found)
    if not columns.texts:
        found.require_unambiguous(list(first[1]), str(path), revisions)
    elif revisions and as_pairs and not (found.pair_id or found.is_seed):
        raise InputError(
            f"{path}: {revisions[0]!r} looks like revisions. Name it with --revised-text, and its label with "
            "--revised-label. If it is not, and each revision is on the row below its seed, remove that column."
        )
    elif revisions:
        warn(f"{path}: {revisions[0]!r} looks like revisions. To read them, pass --revised-text.")
    return chain(top, rows), found


def _columns_of_revisions(rows: Sequence[_Row], columns: Columns) -> list[str]:
    """Find unread columns, of any name, that mostly hold a near copy of their row's text."""

    def revises(fields: dict[str, Any], name: str) -> bool:
        cell, *texts = (
            set(words_in(str(fields.get(key) or "")[:MAX_TEXT_CHARACTERS])) for key in (name, *columns.texts)
        )
        is_named_so = len(cell) > 1 and not {*name.split("_")}.isdisjoint(OF_A_REVISION)
        return cell not in texts and (is_named_so or any(_jaccard(cell, text) >= _ALIKE for text in texts))

    unread = [name for name in rows[0][1] if name not in (*columns.texts, columns.label, columns.pair_id)]
    return [name for name in unread if 2 * sum(revises(fields, name) for _, fields in rows) > len(rows)]


def _as_row(placed: tuple[str, Any]) -> _Row:
    origin, fields = placed
    if not isinstance(files.or_raise(fields), dict):
        raise InputError(f'{origin}: expected an object such as {{"text": "…", "label": "…"}}')
    return origin, {field_name(name): value for name, value in fields.items()}


def _cell(row: _Row, column: str | None) -> str:
    origin, fields = row
    value = fields.get(column or "")
    if isinstance(value, dict | list):
        raise InputError(f"{origin}: {column!r} must be text, not a {type(value).__name__}")
    if len(text := "" if value is None else str(value).strip()) > MAX_TEXT_CHARACTERS:
        raise InputError(f"{origin}: {column!r} is over the limit of {MAX_TEXT_CHARACTERS:,} characters. Shorten it.")
    return unicodedata.normalize("NFC", text)


def _code(row: _Row, column: str | None) -> str:
    """Read a label or a flag in lower case. A spreadsheet may have made 1.0 of 1."""
    return re.sub(r"(?<=.)\.0*$", "", unicodedata.normalize("NFKC", _cell(row, column)).lower())


def _example(row: _Row, columns: Columns) -> Example:
    texts, label = tuple(_cell(row, name) for name in columns.texts), _code(row, columns.label)
    if not all(texts):
        raise InputError(f"{row[0]}: {columns.texts[texts.index('')]!r} is empty. Fill it in, or remove the pair.")
    if label in _NO_LABEL:
        raise InputError(f"{row[0]}: {columns.label!r} has no label. Give it one, or remove the pair.")
    return Example(texts, label, row[0])


def _grouped(rows: Iterable[_Row], columns: Columns, id_was_named: bool) -> list[Cluster]:
    """Group rows into clusters by id, else by a flagged seed and the rows after it, else two at a time."""
    examples, flags, ids = [], [], []
    for row in rows:
        examples.append(_example(row, columns))
        flags.append(_IS_SEED.get(_code(row, columns.is_seed)))
        ids.append(_cell(row, columns.pair_id))
        if columns.is_seed and flags[-1] is None:
            raise InputError(f"{row[0]}: {columns.is_seed!r} must be 1 for a seed or 0 for a revision")
    keys: Iterable[Any]
    if id_was_named or _are_pair_ids(ids):
        if "" in ids:
            raise InputError(f"{examples[ids.index('')].origin}: {columns.pair_id!r} is empty. Give it its partner's.")
        keys = ids
    elif columns.is_seed:
        keys = accumulate(map(bool, flags))
    else:
        _require_alternating(examples)
        keys = (number // 2 for number in range(len(examples)))
    groups = defaultdict(list)
    for key, example, flag in zip(keys, examples, flags, strict=True):
        groups[key].append((example, flag))
    return [_cluster(group) for group in groups.values()]


def _are_pair_ids(ids: Sequence[str]) -> bool:
    """Return whether ids join pairs. Some files only number their rows under a name such as "pairID"."""
    shared = sum(count for key, count in Counter(ids).items() if key and count > 1)
    return 2 * shared > len(ids) or any(key and key == following for key, following in pairwise(ids))


def _cluster(group: Sequence[tuple[Example, bool | None]]) -> Cluster:
    seeds = [example for example, is_seed in group if is_seed]
    first, flag = group[0]
    if len(group) == 1:
        raise InputError(
            f"{first.origin} has no partner. Add its {'seed' if flag is False else 'revision'}, or remove it."
        )
    if flag is not None and len(seeds) != 1:
        raise InputError(f"{first.origin}: this pair has {len(seeds)} seeds. Mark exactly one of its rows as the seed.")
    seed = seeds[0] if seeds else first
    return Cluster(seed, tuple(example for example, _ in group if example is not seed))


def _require_alternating(examples: Sequence[Example]) -> None:
    """Check that seeds and revisions alternate, since one lost row would mismatch every later pair."""
    advice = "With no --pair-id, each seed must be followed by one revision."
    strangers = []
    for at in range(0, len(examples) - 1, 2):
        if _similarity(examples[at], examples[at + 1]) < _UNLIKE:
            if at + 2 < len(examples) and _similarity(examples[at + 1], examples[at + 2]) >= _ALIKE:
                raise InputError(f"{examples[at].origin} has no partner: the next two rows are a pair. {advice}")
            strangers.append(examples[at + 1])
    if len(strangers) > max(2, len(examples) / 4):
        raise InputError(f"{strangers[0].origin} is unlike the row before it, and so are most second rows. {advice}")


def _similarity(first: Example, second: Example) -> float:
    if any(mine == theirs for mine, theirs in zip(first.texts, second.texts, strict=True)):
        return 1
    return _jaccard(*(set(words_in(" ".join(example.texts))) for example in (first, second)))


def _jaccard(mine: set[str], theirs: set[str]) -> float:
    return len(mine & theirs) / max(len(mine | theirs), 1)


def _require_classes(examples: Iterable[Example]) -> None:
    labels: dict[str, str] = {}
    for example in examples:
        labels.setdefault(example.label, example.origin)
        if len(labels) > MAX_LABELS:
            raise InputError(
                f"{example.origin}: {shorten(example.label, 40)!r} is one more label than the limit of {MAX_LABELS:,}. "
                "Name the column that holds the classes (--label)."
            )
    if "-" in labels and "+" not in labels:  # SNLI's mark for an example with no agreed label
        raise InputError(f"{labels['-']}: '-' means that the example has no label. Give it one, or remove the pair.")
    if {"-1", "0", "1", "2"} == labels.keys():
        raise InputError(f"{labels['-1']}: beside 0, 1 and 2, -1 means no label. Give it one, or remove the pair.")
