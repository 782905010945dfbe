"""Labelled examples, and the clusters that keep a seed together with its revisions."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# "n't" is a word of its own, so that "isn't" differs from "is" as "is not" does.
_TOKEN = re.compile(
    r"no (?:longer|one)\b|n['’]t\b|\w+?(?=n['’]t\b)|can(?=not\b)|['’]s\b|(?<!\S)-\d[\d.,]*\b|\d+(?:[.,]\d+)+|\w+",
    re.IGNORECASE,
)
_PLAIN = {"n't": "not", "n’t": "not", "’s": "'s"}


class Example(NamedTuple):
    texts: tuple[str, ...]
    """One text, or a context and a claim: a premise and a hypothesis, a passage and a question."""
    label: str
    origin: str = ""
    """Where it was read, for messages."""

    @property
    def key(self) -> tuple[str, ...]:
        """The texts, normalised so that letter case, spacing and punctuation do not count."""
        return tuple(" ".join(words_in(text)) for text in self.texts)


class Cluster(NamedTuple):
    """A seed with its revisions, of which there may be none."""

    seed: Example
    revisions: tuple[Example, ...] = ()

    @property
    def members(self) -> tuple[Example, ...]:
        return (self.seed, *self.revisions)


def examples_of(clusters: Sequence[Cluster]) -> list[Example]:
    return [example for cluster in clusters for example in cluster.members]


def related_to(clusters: Sequence[Cluster], others: Sequence[Cluster]) -> list[Cluster]:
    apart = set(unrelated_to(clusters, others))
    return [cluster for cluster in clusters if cluster not in apart]


def unrelated_to(clusters: Sequence[Cluster], others: Sequence[Cluster]) -> list[Cluster]:
    """Return the clusters that share no example with `others`."""
    taken = {example.key for example in examples_of(others)}
    return [cluster for cluster in clusters if taken.isdisjoint(example.key for example in cluster.members)]


def family_keys(clusters: Sequence[Cluster]) -> list[tuple[str, ...]]:
    """Return a key for each cluster, the same for any that share an example, directly or through others."""
    parents: dict[tuple[str, ...], tuple[str, ...]] = {}

    def root(texts: tuple[str, ...]) -> tuple[str, ...]:
        while (parent := parents.setdefault(texts, texts)) != texts:
            parents[texts] = parents[parent]
            texts = parents[texts]
        return texts

    for cluster in clusters:
        first, *others = sorted({root(example.key) for example in cluster.members})
        parents |= dict.fromkeys(others, first)
    return [root(cluster.seed.key) for cluster in clusters]


def words_in(text: str) -> list[str]:
    return [_PLAIN.get(word, word) for word in _TOKEN.findall(text.lower())]


def words_and_spans(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    matches = list(_TOKEN.finditer(text))
    return [_PLAIN.get(word := match[0].lower(), word) for match in matches], [match.span() for match in matches]
