"""Sets by name: a source or a file, then any of a part, a filter and a size, as in `snli:test:negation`."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple, Self

from pairaudit import sources
from pairaudit.biases import has_negation
from pairaudit.examples import Cluster, family_keys
from pairaudit.fields import Columns
from pairaudit.perturbations import OTHER, TYPES, perturbation
from pairaudit.user_files import read_clusters, read_examples
from tablelogic.errors import InputError, did_you_mean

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
        """Parse a set's name from the right, since a path may have a colon of its own."""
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
        elif source != "-" and not Path(source).exists():
            raise InputError(f"{source}: no such file, and it is not one of the sets {', '.join(names)}")
        return cls(source, found["part"] or None, found["filter"] or None, int(found["size"] or 0) or None)

    @property
    def is_file(self) -> bool:
        return self.source not in PAIRED and self.source not in sources.UNPAIRED

    def load(
        self, data_dir: str | None = None, columns: Columns | None = None, encoding: str | None = None
    ) -> list[Cluster]:
        """Load the set. With no part named, `snli` is its training set, and any other source is whole."""
        if self.source in sources.TYPED_FILES:
            clusters = self._typed(data_dir)
        elif self.source == "snli":
            clusters = self._filtered(sources.snli(self.part or "train", data_dir))
        else:
            if not self.is_file:
                clusters = sources.unpaired(self.source, data_dir)
            elif self.filter == "unpaired":
                clusters = list(map(Cluster, read_examples(Path(self.source), columns, encoding)))
            else:
                clusters = read_clusters(Path(self.source), columns, encoding)
            clusters = self._filtered(_part_of(clusters, self.part) if self.part else clusters)
        if not clusters:
            raise InputError(f"{self} has no examples. Name a wider set.")
        return sample([clusters], self.size, Random(0)) if self.size else clusters

    def __str__(self) -> str:
        return ":".join(str(word) for word in self if word)

    def _typed(self, data_dir: str | None) -> list[Cluster]:
        if (self.source, self.part, self.filter) == ("snli-typed", "train", "seeds"):
            return sources.typed(self.source, "train", "seeds", data_dir)
        held = [(part, kind) for part, kinds in sources.TYPED_FILES[self.source].items() for kind in kinds]
        by_type = self.filter in TYPES
        wanted = [
            (part, kind) for part, kind in held if self.part in (None, part) and (kind == self.filter or not by_type)
        ]
        if not wanted:
            raise InputError(f"there is no {self}. The authors' files are {', '.join(map(':'.join, held))}.")
        clusters = [cluster for part, kind in wanted for cluster in sources.typed(self.source, part, kind, data_dir)]
        return clusters if by_type else self._filtered(clusters)

    def _filtered(self, clusters: list[Cluster]) -> list[Cluster]:
        if self.filter == "seeds":
            return [Cluster(seed) for seed in {(seed.texts, seed.label): seed for seed, _ in clusters}.values()]
        if self.filter in _CHALLENGES:
            return [Cluster(one) for cluster in clusters for one in cluster.members if _CHALLENGES[self.filter](one)]
        if self.filter in (*TYPES, OTHER):
            return [
                Cluster(seed, (revision,))
                for seed, revisions in clusters
                for revision in revisions
                if perturbation(seed.texts, revision.texts, frozen=True).type == self.filter
            ]
        return clusters


def sample(pools: Sequence[Sequence[Cluster]], size: int, rng: Random) -> list[Cluster]:
    """Draw up to `size` examples, a cluster from each pool in turn. The last cluster may be cut short."""
    shuffled = [rng.sample(pool, len(pool)) for pool in pools]
    chosen: list[Cluster] = []
    for turn in range(max(map(len, shuffled), default=0)):
        for seed, revisions in (pool[turn] for pool in shuffled if turn < len(pool)):
            if size <= 0:
                return chosen
            chosen.append(Cluster(seed, revisions[: size - 1]))
            size -= 1 + len(revisions)
    return chosen


def _part_of(clusters: Sequence[Cluster], part: str) -> list[Cluster]:
    """Select one part of an 80/10/10 split by a hash of the text, so that the rows' order does not matter."""
    digests = (hashlib.sha256(ascii(texts).encode()).digest() for texts in family_keys(clusters))
    parts = (_TENTHS[int.from_bytes(digest) % len(_TENTHS)] for digest in digests)
    return [cluster for cluster, its_part in zip(clusters, parts, strict=True) if its_part == part]
