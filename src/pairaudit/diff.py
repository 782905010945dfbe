"""Where two texts differ, word by word."""

from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from pairaudit.examples import words_and_spans

_MAX_WORDS_COMPARED = 2_000  # the diff can take cubic time
_ANCHOR_WORDS = 3
_ANCHORS_POLLED = 9


class Words(NamedTuple):
    text: str
    words: tuple[str, ...]
    spans: list[tuple[int, int]]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Return the character offsets of the words from `start` to `end`."""
        if start < end:
            return self.spans[start][0], self.spans[end - 1][1]
        place = self.spans[start - 1][1] if start else 0
        return place, place


class DiffRange(NamedTuple):
    """A range of the old text and the range of the new text that replaces it, counted in words."""

    start: int
    end: int
    new_start: int
    new_end: int

    def shifted(self, by: int, new_by: int) -> "DiffRange":
        return DiffRange(self.start + by, self.end + by, self.new_start + new_by, self.new_end + new_by)


# Both caches let a pair and then its spans be typed from one diff.
@lru_cache(maxsize=4)
def words_of(text: str) -> Words:
    words, spans = words_and_spans(text)
    return Words(text, tuple(words), spans)


@lru_cache(maxsize=2)
def differences(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[DiffRange, ...]:
    """Diff two texts. Their common start and end are set aside first, or a word could match its far twin."""
    most = min(len(old), len(new))
    lead = next((at for at in range(most) if old[at] != new[at]), most)
    tail = next((at for at in range(most - lead) if old[-1 - at] != new[-1 - at]), most - lead)
    if most - lead - tail > _MAX_WORDS_COMPARED:
        return (DiffRange(lead, len(old) - tail, lead, len(new) - tail),)
    opcodes = SequenceMatcher(None, old[lead : len(old) - tail], new[lead : len(new) - tail]).get_opcodes()
    return tuple(DiffRange(lead + a, lead + b, lead + c, lead + d) for tag, a, b, c, d in opcodes if tag != "equal")


def fine_differences(old: tuple[str, ...], new: tuple[str, ...], stretches: Iterable[DiffRange]) -> list[DiffRange]:
    """Diff again each range that was too long to compare, halving it at words that both sides have."""
    found = []
    for stretch in stretches:
        start, end, new_start, new_end = stretch
        is_long = min(end - start, new_end - new_start) > _MAX_WORDS_COMPARED
        if not is_long or not (anchor := _anchor(old[start:end], new[new_start:new_end])):
            found.append(stretch)
            continue
        cut, new_cut = start + anchor[0], new_start + anchor[1]
        for a, b, c, d in ((start, cut, new_start, new_cut), (cut, end, new_cut, new_end)):
            found += fine_differences(old, new, [part.shifted(a, c) for part in differences(old[a:b], new[c:d])])
    return found


def _anchor(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[int, int] | None:
    """Find where a phrase that each side has once begins in both. The median of a few is unlikely to have moved."""
    here, there = _unique_phrases(old), _unique_phrases(new)
    shared = [(at, there[phrase]) for phrase, at in here.items() if phrase in there]
    middle = shared[max(0, (len(shared) - _ANCHORS_POLLED) // 2) :][:_ANCHORS_POLLED]
    return sorted(middle, key=lambda places: places[1])[len(middle) // 2] if middle else None


def _unique_phrases(words: tuple[str, ...]) -> dict[tuple[str, ...], int]:
    phrases = [words[at : at + _ANCHOR_WORDS] for at in range(len(words) - _ANCHOR_WORDS + 1)]
    counts = Counter(phrases)
    return {phrase: at for at, phrase in enumerate(phrases) if counts[phrase] == 1}
