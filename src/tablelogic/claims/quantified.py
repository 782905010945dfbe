"""That all rows, or most, pass a test: "most clubs had an attendance above 5,000"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from tablelogic.claims.base import Claim
from tablelogic.claims.conditions import check_test
from tablelogic.claims.tools.composer import Composer
from tablelogic.claims.tools.drafter import Draft, Drafter
from tablelogic.claims.tools.inspector import Inspector, Positions
from tablelogic.claims.tools.predicates import verb_phrase
from tablelogic.claims.tools.profile import MAX_CELL_CHARACTERS, Profile
from tablelogic.claims.tools.voice import Voice
from tablelogic.english.tagging.reading import Reading
from tablelogic.english.words import word_set
from tablelogic.language.forms import Node, build
from tablelogic.language.operators import Family, Relation

_ALL = word_set("all every each always both everyone entirely exclusively consistently none never no")
_MOST = word_set("most majority mostly mainly usually predominantly primarily")
_LIMITS = [(Relation.GREATER, 0.1, 0.35), (Relation.LESS, 0.65, 0.9)]


@dataclass(frozen=True)
class Quantified(Claim):
    test: Node
    """As a filter."""
    of_all: bool

    @classmethod
    def recognise(cls, head: Node, rest: Sequence[Node]) -> Self | None:
        is_quantified = head.family in (Family.ALL, Family.MOST)
        return cls(head.changed(Family.FILTER), head.family is Family.ALL) if is_quantified else None

    def parts(self) -> list[Node]:
        return [self.test.changed(Family.ALL if self.of_all else Family.MOST)]

    def say(self, voice: Voice) -> str:
        test = self.test
        if self.of_all and test.relation is Relation.NOT_EQ and test.value.text != "0":
            return f"no {voice.group(test.rows, many=False)} {verb_phrase([voice.condition(test, Relation.EQ)])}"
        word = voice.choose("all", "every") if self.of_all else voice.choose_length("most", "the majority of")
        many = word != "every"
        return f"{word} {voice.group(test.rows, many)} {verb_phrase([voice.condition(test)], many)}"

    def paraphrase(self, voice: Voice) -> str | None:
        if clause := voice.measure_clause(self.test):
            return f"{clause} for {'all' if self.of_all else 'most'} {voice.group(self.test.rows)}"
        if self.test.relation is not Relation.EQ or not voice.is_label(self.test, self.test.value):
            return None
        word = "all of the" if self.of_all else voice.choose_length("most of the", "the majority of")
        return f"{voice.label_clause(self.test)} for {word} {voice.group(self.test.rows)}"


def check(node: Node, inspector: Inspector) -> Positions:
    said, reading = inspector.visit(node.rows), inspector.reading
    if found := _words_for_all(reading) if node.family is Family.ALL else _words_for_most(reading):
        said |= inspector.use({found[0]} - {*reading.negations()})  # the "no" of "no club had" negates the test
    else:
        inspector.report_unsaid(node)
    return said | check_test(node, inspector)


def _words_for_all(reading: Reading) -> list[int]:
    hedges = {"most", "majority", "almost", "nearly"}
    return [at for at in reading.free(_ALL) if not {reading.text(at - 1), reading.text(at - 2)} & hedges]


def _words_for_most(reading: Reading) -> list[int]:
    text, halves = reading.text, reading.free({"half"})
    found = [at for at in reading.free(_MOST) if text(at) != "most" or text(at - 1) not in ("the", "at")]
    found += [at - 2 for at in halves if (text(at - 2), text(at - 1)) == ("more", "than")]
    return found + [at - 1 for at in halves if text(at - 1) == "over"]


def drafts(drafter: Drafter, profile: Profile, scope: Node) -> Iterator[Draft]:
    size, counts = len(drafter.rows(scope)), drafter.counts(profile, scope)
    if (
        size < 3 or profile.is_layout or counts.total() < size
    ):  # "most" must hold whatever an empty cell would have said
        return
    (value, count), tests = counts.most_common(1)[0], []
    if (
        2 * count > size
        and (profile.groups_rows or value == 0)
        and len(text := profile.spelling(value)) <= MAX_CELL_CHARACTERS
    ):
        # If the whole table has one value, saying it of a part would mislead.
        tests = [(Relation.EQ, text)] * (scope == drafter.whole or len(profile.counts) > 1)
    elif profile.ranks_rows:
        tests = [profile.limit(*limit) for limit in drafter.dice("majority", profile, scope).sample(_LIMITS, 2)]
    for relation, text in tests:
        test = build(Family.FILTER, relation, rows=scope, column=profile.name, value=text)
        if 2 * (matches := len(drafter.rows(test))) > size:
            yield Draft(
                Quantified(test, matches == size).build(), (test, test.changed(value=profile.meaning.yes or text))
            )


def compose(composer: Composer) -> Node:
    rows = composer.scope()
    size = len(composer.evaluator.rows(rows))
    test = composer.filter(rows, at_least=size // 2 + 1, may_keep_all=True)
    return Quantified(test, len(composer.evaluator.rows(test)) == size).build()
