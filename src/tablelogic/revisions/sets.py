"""Sets by name: a source or a file, then any of a part, a filter and a size, as in `snli:test:negation`."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple, Self

from tablelogic.errors import InputError, did_you_mean
from tablelogic.revisions import sources
from tablelogic.revisions.biases import has_negation
from tablelogic.revisions.columns import Columns
from tablelogic.revisions.examples import Family, lineages
from tablelogic.revisions.perturbations import OTHER, TYPES, perturbation
from tablelogic.revisions.reading import read_examples, read_families

PAIRED = ("snli", *sources.TYPED_FILES)
PARTS = ("train", "dev", "test")
# The paper's challenge sets: examples on which a known shortcut gives the wrong label.
_CHALLENGES = {
    "negated": lambda example: has_negation(example) and example.label != "contradiction",
    "non-entailment": lambda example: example.label != "entailment",
}
_FILTERS = (*TYPES, OTHER, "seeds", "unpaired", *_CHALLENGES)
_TENTHS = ("train",) * 8 + ("dev", "test")


class SetName(NamedTuple):
    source: str
    part: str | None = None
    filter: str | None = None
    size: int | None = None

    @classmethod
    def parse(cls, written: str) -> Self:
        """From the right, since a path may have a colon of its own."""
        source, found = written, dict.fromkeys(cls._fields[1:], "")
        while ":" in source and not Path(source).is_file():
            head, _, word = source.rpartition(":")
            word = word.lower().replace("validation", "dev")
            is_size = word.isdecimal() and int(word) > 0
            role = "part" if word in PARTS else "filter" if word in _FILTERS else "size" if is_size else None
            if role is None or found[role]:
                known = (*PARTS, *_FILTERS)
                raise InputError(
                    f"{written}: no such file, and after a colon a set takes a size, one of {', '.join(PARTS)}, and "
                    f"one of {', '.join(_FILTERS)}.{did_you_mean(word, known) if role is None else ''}"
                )
            source, found[role] = head, word
        names = (*PAIRED, *sources.UNPAIRED)
        if source.lower() in names:
            source = source.lower()
            if found["part"] and source in sources.UNPAIRED:
                raise InputError(f"{written}: {source} is one split already, and has no parts")
        elif not Path(source).exists():
            raise InputError(f"{source}: no such file, and it is not one of the sets {', '.join(names)}")
        return cls(source, found["part"] or None, found["filter"] or None, int(found["size"] or 0) or None)

    @property
    def is_file(self) -> bool:
        return self.source not in PAIRED and self.source not in sources.UNPAIRED

    def load(
        self, data_dir: str | None = None, columns: Columns | None = None, encoding: str | None = None
    ) -> list[Family]:
        """With no part named, `snli` is its training set, and any other source is whole."""
        if self.source in sources.TYPED_FILES:
            families = self._typed(data_dir)
        elif self.source == "snli":
            families = self._filtered(sources.snli(self.part or "train", data_dir))
        else:
            if not self.is_file:
                families = sources.unpaired(self.source, data_dir)
            elif self.filter == "unpaired":
                families = list(map(Family, read_examples(Path(self.source), columns, encoding)))
            else:
                families = read_families(Path(self.source), columns, encoding)
            families = self._filtered(_part_of(families, self.part) if self.part else families)
        if not families:
            raise InputError(f"{self} has no examples. Name a wider set.")
        return sample([families], self.size, Random(0)) if self.size else families

    def __str__(self) -> str:
        return ":".join(str(word) for word in self if word)

    def _typed(self, data_dir: str | None) -> list[Family]:
        if (self.source, self.part, self.filter) == ("snli-typed", "train", "seeds"):
            return sources.typed(self.source, "train", "seeds", data_dir)
        held = [(part, kind) for part, kinds in sources.TYPED_FILES[self.source].items() for kind in kinds]
        by_type = self.filter in TYPES
        wanted = [
            (part, kind) for part, kind in held if self.part in (None, part) and (kind == self.filter or not by_type)
        ]
        if not wanted:
            raise InputError(f"there is no {self}. The authors' files are {', '.join(map(':'.join, held))}.")
        families = [family for part, kind in wanted for family in sources.typed(self.source, part, kind, data_dir)]
        return families if by_type else self._filtered(families)

    def _filtered(self, families: list[Family]) -> list[Family]:
        if self.filter == "seeds":
            return [Family(seed) for seed in {(seed.texts, seed.label): seed for seed, _ in families}.values()]
        if self.filter in _CHALLENGES:
            return [Family(one) for family in families for one in family.members if _CHALLENGES[self.filter](one)]
        if self.filter in (*TYPES, OTHER):
            return [
                Family(seed, (revision,))
                for seed, revisions in families
                for revision in revisions
                if perturbation(seed.texts, revision.texts).type == self.filter
            ]
        return families


def sample(pools: Sequence[Sequence[Family]], size: int, rng: Random) -> list[Family]:
    """Up to `size` examples, a family from each pool in turn. Only the last family may lose revisions."""
    shuffled = [rng.sample(pool, len(pool)) for pool in pools]
    chosen: list[Family] = []
    for turn in range(max(map(len, shuffled), default=0)):
        for seed, revisions in (pool[turn] for pool in shuffled if turn < len(pool)):
            if size <= 0:
                return chosen
            chosen.append(Family(seed, revisions[: size - 1]))
            size -= 1 + len(revisions)
    return chosen


def _part_of(families: Sequence[Family], part: str) -> list[Family]:
    """About 80%, 10% and 10%, by a hash of the text, so that the rows' order does not matter."""
    digests = (hashlib.sha256(ascii(texts).encode()).digest() for texts in lineages(families))
    parts = (_TENTHS[int.from_bytes(digest) % len(_TENTHS)] for digest in digests)
    return [family for family, its_part in zip(families, parts, strict=True) if its_part == part]
