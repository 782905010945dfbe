"""Seeds and revisions from a user's file: a pair on one row, rows that share an id, or rows that take turns."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any, Self

from tqdm.auto import tqdm

from tablelogic import files
from tablelogic.errors import InputError, did_you_mean, shorten
from tablelogic.records import MAX_FILE_BYTES, field_name, read_objects
from tablelogic.revisions.examples import Example, Family, examples_of, words_in

MAX_TEXT_CHARACTERS = 100_000
MAX_LABELS = 1_000

_TEXTS = (
    ("premise", "hypothesis"),
    ("sentence1", "sentence2"),
    ("passage", "question"),
    ("text",),
    ("sentence",),
    ("review",),
    ("seed",),
    ("original",),
)
_LABELS = ("gold_label", "hard_label", "label", "sentiment", "answer")
_PAIR_IDS = ("pair_id", "pairid", "pair", "batch_id", "id")
_SEED_FLAGS = ("is_seed", "is_seed_question", "is_original")
_OF_A_SEED = ("seed_", "original_", "")
_OF_A_REVISION = ("revised", "revision", "edited", "counterfactual", "new")
_NO_LABEL = ("", "-", "na", "n/a", "#n/a", "nan", "null")
_IS_SEED = dict.fromkeys(("1", "true", "yes", "seed", "original"), True) | dict.fromkeys(
    ("0", "false", "no", *_OF_A_REVISION), False
)
# Shares of two rows' words that both have.
_UNLIKE, _ALIKE = 0.2, 0.5

_Row = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Columns:
    """What is left out is looked for under its usual names."""

    texts: Sequence[str] = ()
    label: str | None = None
    revised_texts: Sequence[str] = ()
    revised_label: str | None = None
    pair_id: str | None = None
    is_seed: str | None = None

    def among(self, names: Sequence[str], origin: str) -> Self:
        def named(written: str) -> str:
            if (name := field_name(written)) not in names:
                hint = did_you_mean(name, names) or f" The columns are {', '.join(names)}."
                raise InputError(f"{origin}: there is no column {written!r}.{hint}")
            return name

        def first(written: str | None, usual: Iterable[str]) -> str | None:
            return named(written) if written else next((name for name in usual if name in names), None)

        usual_texts = ([lead + name for name in group] for group in _TEXTS for lead in _OF_A_SEED)
        texts = [*map(named, self.texts)] or next((group for group in usual_texts if set(group) <= set(names)), [])
        label = first(self.label, _usual_labels())
        if not 0 < len(texts) < 3 or not label:
            wanted = "the label's column (--label)" if not label else "one or two text columns (--text)"
            raise InputError(f"{origin}: name {wanted}. The columns are {', '.join(names)}.")
        found = [first(None, _revised_names(name)) or name for name in texts]
        revised_texts = [*map(named, self.revised_texts)] or (found if found != texts else [])
        revised_label = first(self.revised_label, _revised_names(label))
        if len(revised_texts) != (len(texts) if revised_label else 0):
            raise InputError(
                f"{origin}: a pair on one row needs a revised label (--revised-label), and a revised text "
                f"(--revised-text) for each of {', '.join(texts)}. Name a text that is never revised as both."
            )
        pair_id, is_seed = first(self.pair_id, _PAIR_IDS), first(self.is_seed, _SEED_FLAGS)
        return type(self)(texts, label, revised_texts, revised_label, pair_id, is_seed)


def read_families(
    path: Path, columns: Columns | None = None, encoding: str | None = None, suffix: str | None = None
) -> list[Family]:
    id_was_named = bool(columns and columns.pair_id)
    rows, columns = _rows(path, columns or Columns(), encoding, suffix)
    if columns.revised_label:
        revised = Columns(columns.revised_texts, columns.revised_label)
        families = [Family(_example(row, columns), (_example(row, revised),)) for row in rows]
    else:
        families = _grouped(rows, columns, id_was_named)
    _require_classes(examples_of(families))
    return families


def read_examples(
    path: Path, columns: Columns | None = None, encoding: str | None = None, suffix: str | None = None
) -> list[Example]:
    """Each row for itself."""
    rows, columns = _rows(path, columns or Columns(), encoding, suffix)
    examples, ids = [], []
    for row in rows:
        examples.append(_example(row, columns))
        ids.append(_cell(row, columns.pair_id))
    if columns.revised_label or _are_pair_ids(ids):
        raise InputError(f"{path} holds pairs, which would be torn apart. Name it without :unpaired.")
    _require_classes(examples)
    return examples


def _rows(path: Path, columns: Columns, encoding: str | None, suffix: str | None) -> tuple[Iterator[_Row], Columns]:
    files.require_file(path, MAX_FILE_BYTES)
    # Any column that we know marks the header's line, so that a missing one gets a message of its own.
    given = [field_name(name) for name in (columns.label, *columns.texts) if name]
    objects = read_objects(path, [*given, "label", "text", *_usual_labels(), *chain(*_TEXTS[:3])], encoding, suffix)
    rows = iter(tqdm(map(_as_row, objects), "Reading", unit=" rows", leave=False, delay=2, disable=None))
    if not (first := next(rows, None)):
        raise InputError(f"{path} has no rows")
    found = columns.among(list(first[1]), first[0])
    used = {*found.texts, *found.revised_texts, found.label, found.revised_label, found.is_seed}
    telling = {"label", *chain(*_TEXTS)}
    unused = [name for name in first[1] if name not in used and not telling.isdisjoint(name.split("_"))]
    if unused and not columns.texts:
        raise InputError(
            f"{path} has {', '.join(unused)} beside {', '.join([*found.texts, str(found.label)])}. Say which columns "
            "to read with --text and --label, and for a pair on one row with --revised-text and --revised-label."
        )
    return chain([first], rows), found


def _as_row(placed: tuple[str, Any]) -> _Row:
    origin, fields = placed
    if not isinstance(files.or_raise(fields), dict):
        raise InputError(f'{origin}: expected an object such as {{"text": "…", "label": "…"}}')
    return origin, {field_name(name): value for name, value in fields.items()}


def _usual_labels() -> list[str]:
    return [lead + name for name in _LABELS for lead in _OF_A_SEED]


def _revised_names(column: str) -> list[str]:
    if column in ("seed", "original"):
        return list(_OF_A_REVISION)
    name = column.removeprefix("seed_").removeprefix("original_")
    spellings = [spelling for word in _OF_A_REVISION for spelling in (f"{word}_{name}", f"{name}_{word}")]
    return spellings if name == column else [*spellings, name]


def _cell(row: _Row, column: str | None) -> str:
    origin, fields = row
    value = fields.get(column or "")
    if isinstance(value, dict | list):
        raise InputError(f"{origin}: {column!r} must be text, not a {type(value).__name__}")
    if len(text := "" if value is None else str(value).strip()) > MAX_TEXT_CHARACTERS:
        raise InputError(f"{origin}: {column!r} is over the limit of {MAX_TEXT_CHARACTERS:,} characters. Shorten it.")
    return unicodedata.normalize("NFC", text)


def _code(row: _Row, column: str | None) -> str:
    """A label or a flag. A spreadsheet may have made 1.0 of 1."""
    return re.sub(r"(?<=.)\.0*$", "", unicodedata.normalize("NFKC", _cell(row, column)).lower())


def _example(row: _Row, columns: Columns) -> Example:
    texts, label = tuple(_cell(row, name) for name in columns.texts), _code(row, columns.label)
    if not all(texts):
        raise InputError(f"{row[0]}: {columns.texts[texts.index('')]!r} is empty. Fill it in, or remove the pair.")
    if label in _NO_LABEL:
        raise InputError(f"{row[0]}: {columns.label!r} has no label. Give it one, or remove the pair.")
    return Example(texts, label, row[0])


def _grouped(rows: Iterable[_Row], columns: Columns, id_was_named: bool) -> list[Family]:
    """Without ids, a flagged seed has the rows that follow it, and unflagged rows are taken two at a time."""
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
        _require_turns(examples)
        keys = (number // 2 for number in range(len(examples)))
    groups = defaultdict(list)
    for key, example, flag in zip(keys, examples, flags, strict=True):
        groups[key].append((example, flag))
    return [_family(group) for group in groups.values()]


def _are_pair_ids(ids: Sequence[str]) -> bool:
    """Some files number their rows under a name such as "pairID", and repeat a seed's number with the seed."""
    shared = sum(count for key, count in Counter(ids).items() if key and count > 1)
    return 2 * shared > len(ids) or any(key and key == following for key, following in pairwise(ids))


def _family(group: Sequence[tuple[Example, bool | None]]) -> Family:
    seeds = [example for example, is_seed in group if is_seed]
    first, flag = group[0]
    if len(group) == 1:
        raise InputError(
            f"{first.origin} has no partner. Add its {'seed' if flag is False else 'revision'}, or remove it."
        )
    if flag is not None and len(seeds) != 1:
        raise InputError(f"{first.origin}: this pair has {len(seeds)} seeds. Mark exactly one of its rows as the seed.")
    seed = seeds[0] if seeds else first
    return Family(seed, tuple(example for example, _ in group if example is not seed))


def _require_turns(examples: Sequence[Example]) -> None:
    """One lost row would pair every later seed with a stranger."""
    advice = "With no --pair-id, each seed must be followed by one revision."
    strangers = []
    for at in range(0, len(examples) - 1, 2):
        if _likeness(examples[at], examples[at + 1]) < _UNLIKE:
            if at + 2 < len(examples) and _likeness(examples[at + 1], examples[at + 2]) >= _ALIKE:
                raise InputError(f"{examples[at].origin} has no partner: the next two rows are a pair. {advice}")
            strangers.append(examples[at + 1])
    if len(strangers) > max(2, len(examples) / 4):
        raise InputError(f"{strangers[0].origin} is unlike the row before it, and so are most second rows. {advice}")


def _likeness(first: Example, second: Example) -> float:
    if any(mine == theirs for mine, theirs in zip(first.texts, second.texts, strict=True)):
        return 1
    mine, theirs = (set(words_in(" ".join(example.texts))) for example in (first, second))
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
    if {"-1", "0", "1", "2"} == labels.keys():
        raise InputError(f"{labels['-1']}: beside 0, 1 and 2, -1 means no label. Give it one, or remove the pair.")
