"""Cues whose tie to a label is stronger after the edits: negation, word overlap, and any single word."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from tqdm.auto import tqdm

from pairaudit.examples import Cluster, Example, examples_of, words_in
from tablelogic.evaluation.proportions import difference, g_statistic, p_value, share

HIGH_OVERLAP = 0.9
FALSE_DISCOVERY_RATE = 0.05
_NEGATIONS = frozenset(["no", "not", "no longer", "no one"])
_MIN_SEEDS_EDITED = 5
_MIN_REVISIONS = 5
_MIN_LEAD = 0.05  # over the label's share of all the data

_Word = tuple[int, str]
"""A word, after the index of the example's text that has it."""


def has_negation(example: Example) -> bool:
    """Return whether the last text, which is the hypothesis or the question, has a negation."""
    return not _NEGATIONS.isdisjoint(words_in(example.texts[-1]))


def has_high_overlap(example: Example) -> bool:
    context, claim = set(words_in(example.texts[0])), words_in(example.texts[-1])
    return sum(word in context for word in claim) > HIGH_OVERLAP * len(claim)


def cue_bias(
    clusters: Sequence[Cluster], has_cue: Callable[[Example], bool], base: Mapping[str, float]
) -> dict[str, Any]:
    """Compare the labels of seeds and of revisions that have a cue. `base` is each label's share of the data."""
    seeds = Counter(seed.label for seed, _ in clusters if has_cue(seed))
    revisions = Counter(one.label for _, revised in clusters for one in revised if has_cue(one))
    sides = {"seeds": _shares(seeds, base), "revisions": _shares(revisions, base)}
    if not (leading := revisions or seeds):
        return sides | {"label": None, "change": None, "strengthened": False, "to_balance": 0}
    label = max(base, key=lambda label: leading[label] / leading.total() - base[label])
    before, after = (side["labels"].get(label) for side in sides.values())
    # The examples beyond the label's fair share. A tie also grows by being as lopsided as before in more of the data.
    lead_before, lead_after = (counts[label] - base[label] * counts.total() for counts in (seeds, seeds + revisions))
    spreads = lead_after / len(examples_of(clusters)) > lead_before / len(clusters)
    is_tied = revisions.total() >= _MIN_REVISIONS and after["low"] > 100 * base[label] and lead_after > 0
    return sides | {
        "label": label,
        "change": difference(after, before) if before and after else None,
        "strengthened": is_tied and (spreads or not before or after["score"] > before["score"]),
        "to_balance": max(0, math.ceil(lead_after / base[label])),
    }


def _shares(counts: Counter[str], labels: Iterable[str]) -> dict[str, Any]:
    total = counts.total()
    return {
        "examples": total,
        "labels": {one: {"count": counts[one], **share(counts[one], total)} for one in labels if total},
    }


def tied_words(clusters: Sequence[Cluster], base: Mapping[str, float]) -> list[dict[str, Any]]:
    """Find the words that the edits keep putting on one label's side of a pair, the most lopsided first.

    A word that an edit leaves alone stands under both labels, so only words on one side count, once for each seed.
    """
    seeds: dict[_Word, Counter[str]] = defaultdict(Counter)
    revisions: dict[_Word, Counter[str]] = defaultdict(Counter)
    towards: Counter[tuple[_Word, str]] = Counter()
    away: Counter[tuple[_Word, str]] = Counter()
    for seed, revised in tqdm(clusters, "Counting words", leave=False, delay=2, disable=None):
        old, sides = _words_of(seed), set()
        for word in old:
            seeds[word][seed.label] += 1
        for revision in revised:
            new = _words_of(revision)
            for word in new:
                revisions[word][revision.label] += 1
            if revision.label != seed.label:
                sides |= {(word, seed.label, revision.label) for word in old - new}
                sides |= {(word, revision.label, seed.label) for word in new - old}
        towards.update({(word, label) for word, label, _ in sides})
        away.update({(word, label) for word, _, label in sides})

    tests = []
    for key in towards.keys() | away.keys():
        if (edits := towards[key] + away[key]) >= _MIN_SEEDS_EDITED:
            tests.append((p_value(g_statistic([(towards[key], edits / 2), (away[key], edits / 2)])), key))
    found = []
    for p, (word, label) in _benjamini_hochberg(tests):
        before, both = seeds[word], seeds[word] + revisions[word]
        share_before = before[label] / before.total() if before else 0
        is_stronger = both[label] / both.total() > max(share_before, base[label] + _MIN_LEAD)
        is_known = word[1] in _NEGATIONS and word[0] == len(clusters[0].seed.texts) - 1
        if towards[word, label] > away[word, label] and is_stronger and not is_known:
            counts = {"seeds": before, "revisions": revisions[word]}
            figures = {name: {"count": side[label], "examples": side.total()} for name, side in counts.items()}
            sides_taken = {"towards": towards[word, label], "away": away[word, label], "p": p}
            found.append({"word": word[1], "text": word[0], "label": label, **figures, **sides_taken})
    return found


def _benjamini_hochberg(tests: list[tuple[float, tuple[_Word, str]]]) -> list[tuple[float, tuple[_Word, str]]]:
    """Keep the tests that pass the Benjamini-Hochberg procedure, since some of many words look tied by chance."""
    tests = sorted(tests)
    passing = [rank for rank, (p, _) in enumerate(tests, start=1) if p <= FALSE_DISCOVERY_RATE * rank / len(tests)]
    return tests[: max(passing, default=0)]


def _words_of(example: Example) -> set[_Word]:
    return {(number, word) for number, text in enumerate(example.texts) for word in words_in(text)}
