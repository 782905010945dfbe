"""Labelled examples, and the families that keep a seed together with its revisions."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# "n't" is a word of its own, so that "isn't" differs from "is" as "is not" does.
TOKEN = re.compile(r"no longer\b|n['’]t\b|\w+?(?=n['’]t\b)|can(?=not\b)|['’]s\b|\d+(?:[.,]\d+)+|\w+", re.IGNORECASE)


class Example(NamedTuple):
    texts: tuple[str, ...]
    """One text, or a context and a claim: a premise and a hypothesis, a passage and a question."""
    label: str
    origin: str = ""
    """Where it was read, for messages."""


class Family(NamedTuple):
    """An example that was never revised is a family of one."""

    seed: Example
    revisions: tuple[Example, ...] = ()

    @property
    def members(self) -> tuple[Example, ...]:
        return (self.seed, *self.revisions)


def examples_of(families: Sequence[Family]) -> list[Example]:
    return [example for family in families for example in family.members]


def apart_from(families: Sequence[Family], others: Sequence[Family]) -> list[Family]:
    """The families that share no example with the others."""
    taken = {example.texts for example in examples_of(others)}
    return [family for family in families if taken.isdisjoint(example.texts for example in family.members)]


def lineages(families: Sequence[Family]) -> list[tuple[str, ...]]:
    """A key for each family, the same for any that share an example, directly or through others."""
    parents: dict[tuple[str, ...], tuple[str, ...]] = {}

    def root(texts: tuple[str, ...]) -> tuple[str, ...]:
        while (parent := parents.setdefault(texts, texts)) != texts:
            parents[texts] = parents[parent]
            texts = parents[texts]
        return texts

    for family in families:
        first, *others = sorted({root(example.texts) for example in family.members})
        parents |= dict.fromkeys(others, first)
    return [root(family.seed.texts) for family in families]


def words_in(text: str) -> list[str]:
    return TOKEN.findall(text.lower().replace("’", "'"))
