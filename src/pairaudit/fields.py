"""Which of a file's columns hold the texts, the labels and what joins a pair."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

from tablelogic.errors import InputError, did_you_mean
from tablelogic.io.objects import field_name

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
OF_A_REVISION = ("revised", "revision", "edited", "counterfactual", "new")


@dataclass(frozen=True)
class Columns:
    """The names of a file's columns. Those left out are looked for under their usual names."""

    texts: Sequence[str] = ()
    label: str | None = None
    revised_texts: Sequence[str] = ()
    revised_label: str | None = None
    pair_id: str | None = None
    is_seed: str | None = None

    def resolve(self, names: Sequence[str], origin: str) -> Self:
        """Fill in the columns from a file's header, and check those that were given."""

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

    @property
    def header_marks(self) -> list[str]:
        """The names that identify the header line. Any one does, so that a missing column gets its own message."""
        given = [field_name(name) for name in (self.label, *self.texts) if name]
        return [*given, "label", "text", *chain(*_TEXTS[:3]), *_usual_labels()]

    def require_unambiguous(self, names: Sequence[str], origin: str, by_content: Sequence[str]) -> None:
        """Refuse to guess if an unused column's name or content looks like another text or label."""
        used = {*self.texts, *self.revised_texts, self.label, self.revised_label, self.is_seed}
        telling = {"label", *chain(*_TEXTS)}
        rivals = [name for name in names if name not in used and telling & {*name.split("_")} and name[-3:] != "_id"]
        if rivals := list(dict.fromkeys([*rivals, *by_content])):
            raise InputError(
                f"{origin} has {', '.join(rivals)} beside {', '.join(self.texts)}, {self.label}. Say which columns to "
                "read with --text and --label, and for a pair on one row with --revised-text and --revised-label."
            )


def _usual_labels() -> list[str]:
    return [lead + name for name in _LABELS for lead in _OF_A_SEED]


def _revised_names(column: str) -> list[str]:
    if column in ("seed", "original"):
        return list(OF_A_REVISION)
    name = column.removeprefix("seed_").removeprefix("original_")
    spellings = [spelling for word in OF_A_REVISION for spelling in (f"{word}_{name}", f"{name}_{word}")]
    return spellings if name == column else [*spellings, name]
