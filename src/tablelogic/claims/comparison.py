"""Comparisons and differences: "Leeds had three more wins than York"."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from tablelogic.claims.base import Claim, all_of, states
from tablelogic.claims.tools import predicates
from tablelogic.claims.tools.composer import Composer, DeadEndError
from tablelogic.claims.tools.drafter import DRAFTS_OF_A_KIND, Draft, Drafter
from tablelogic.claims.tools.inspector import Inspector, Positions
from tablelogic.claims.tools.profile import Profile
from tablelogic.claims.tools.verdict import Fault
from tablelogic.claims.tools.voice import Voice
from tablelogic.english.degrees import DIRECT_COMPARATIVES, comparative
from tablelogic.english.tagging.attachment import is_about
from tablelogic.english.tagging.reading import Cue, Reading
from tablelogic.english.words import word_set
from tablelogic.glossary.headers import Sense, column_words
from tablelogic.language.forms import WHOLE_TABLE, Node, build, call, column_of, literal_last
from tablelogic.language.operators import Family, Relation
from tablelogic.tables.numbers import read_number

_SAME = word_set("same equal equally identical both tied shared share many much")
_DIFFERENT = word_set("different differ differed differs unequal")


@dataclass(frozen=True)
class Contrast(Claim):
    """Two rows compared on one column."""

    claim: Node
    """Their comparison, or their difference set against a literal."""
    cells: tuple[Node | None, Node | None] = (None, None)
    """Each side set against its cell, where the form gives that."""

    @classmethod
    def recognise(cls, head: Node, rest: Sequence[Node]) -> Self | None:
        if head.family is not Family.COMPARE:
            return None
        pair, relation, _ = _as_comparison(head)
        is_parallel = pair.left.family is pair.right.family is Family.HOP and pair.left.column == pair.right.column
        if not is_parallel or relation is Relation.ROUND_EQ or (pair is not head and not relation.direction):
            return None
        facts = [
            one
            for one in rest
            if states(one, Family.HOP) and one.relation in (Relation.EQ, Relation.ROUND_EQ) and one.right.text
        ]
        mine = next((fact for fact in facts if fact.left == pair.left), None)
        return cls(head, (mine, next((fact for fact in facts if fact.left == pair.right and fact != mine), None)))

    def parts(self) -> list[Node]:
        return [self.claim, *filter(None, self.cells)]

    def say(self, voice: Voice) -> str:
        (pair, relation, gap), column = _as_comparison(self.claim), voice.column(self.claim)
        first, second = (voice.name(side.rows, contrasted=True) or voice.one(side.rows) for side in pair.args)
        mine, theirs = (f" ({voice.figure(cell)})" if cell else "" for cell in self.cells)
        gap = gap and voice.literal(pair, gap)
        if relation is Relation.EQ:
            verb = "were" if column.entity == voice.noun else "had"
            return f"{first} and {second} {verb} the same {column.noun}{mine}{theirs if theirs != mine else ''}"
        if relation is Relation.NOT_EQ:
            return f"{first} had {predicates.indefinite(column, 'different')}{mine} from {second}{theirs}"
        word, roughly = comparative(column, relation.direction), "about " * (self.claim.relation is Relation.ROUND_EQ)
        if column.counted and (not gap or predicates.is_bare_number(gap)):
            amount = predicates.counted(column, gap, word) if gap else f"{word} {column.counted}"
            return f"{first} had {roughly}{amount}{mine} than {second}{theirs}"
        word = comparative(column, relation.direction, of_noun=True)
        if column.sense is Sense.DATE and "year" in column.words and (years := read_number(gap)) and not years.unit:
            gap += " year" if years.amount == 1 else " years"
        if column.sense is Sense.DATE and column.participle:
            return f"{first} was {column.participle} {roughly}{f'{gap} {word}'.strip()}{mine} than {second}{theirs}"
        by = f", by {roughly}{gap}" if gap else ""
        return f"{first} had {predicates.indefinite(column, word)}{mine} than {second}{theirs}{by}"

    def paraphrase(self, voice: Voice) -> str | None:
        if not self.claim.direction or any(self.cells) or not voice.is_last_clause or voice.has_table:
            return None
        first, second = self.claim.left.rows, self.claim.right.rows
        if not (voice.is_by_cell(first) and voice.is_by_cell(second) and first.column == second.column):
            return None
        column, label = voice.column(self.claim), voice.column(first)
        mine, theirs, word = first.value.text, second.value.text, comparative(column, self.claim.direction, True)
        if label.names_rows:
            return f"the {label.noun} {mine} had {predicates.indefinite(column, word)} than {theirs}"
        if column.sense is Sense.DATE:
            return None
        lead = f"the {column.noun} {'were' if column.is_plural else 'was'} {word}"
        if label.sense is Sense.SEQUENCE and len(label.words) == 1:
            return f"{lead} in {label.words[0]} {mine} than in {label.words[0]} {theirs}"
        return f"{lead} when {voice.label_clause(first)} than when it was {theirs}"


def _as_comparison(claim: Node) -> tuple[Node, Relation, str]:
    """The node that has the two sides, their relation, and their gap: a difference of -3 is "three less"."""
    if not states(claim, Family.DIFF) or claim.relation not in (Relation.EQ, Relation.ROUND_EQ):
        return claim, claim.relation, ""
    if not re.search("[1-9]", gap := claim.right.text.lstrip("-−+ ")):
        return claim.left, Relation.EQ, ""
    return claim.left, Relation.LESS if claim.right.text.startswith(("-", "−")) else Relation.GREATER, gap


def phrase(node: Node, voice: Voice) -> str:
    left, right = voice.value(node.left), voice.value(node.right)
    return f"{left} minus {f'({right})' if node.right.family is Family.DIFF else right}"


def check(node: Node, inspector: Inspector) -> Positions:
    if node.family is Family.AND:
        return frozenset().union(*map(inspector.visit, node.args))
    if node.family is Family.DIFF:
        return _check_difference(node, inspector)
    claim, reading = literal_last(node), inspector.reading
    pair, relation, gap = _as_comparison(claim)
    if claim.right.args:
        return _check_sides(node, pair, relation, inspector)
    if pair is not claim and not _subtracts(reading):
        said = _check_sides(node, pair, relation, inspector)
        if not gap:
            return said
        reading.mentions.setdefault(gap, reading.find(gap))
        return said | inspector.literal(node, claim.relation, gap, column_of(claim), is_gap=True)
    said = inspector.visit(claim.left) if claim.left.args else inspector.literal(node, Relation.EQ, claim.left.text)
    return said | inspector.literal(node, claim.relation, claim.right.text, column_of(claim))


def _subtracts(reading: Reading) -> bool:
    """Whether a difference is said as such, with its sign, and not as "three more than"."""
    compares_rows = any(not reading.text(at + 1)[:1].isdigit() for at in reading.free({"than"}))
    names_it = reading.free({"between"}) and reading.free({"difference", "gap"})
    return bool(reading.free({"minus"}) or (names_it and not compares_rows))


def _is_unsaid(reading: Reading, column: str | None) -> bool:
    """A date goes without saying."""
    return column is not None and not reading.columns[column] and column_words(column).sense is not Sense.DATE


def _check_difference(node: Node, inspector: Inspector) -> Positions:
    said, left_at, right_at = inspector.sides(node)
    if not (words := inspector.reading.free({"minus", "difference", "gap"})):
        return inspector.report(Fault.OPERATOR, node, "nothing says a difference")
    if left_at is not None and right_at is not None and left_at > right_at:
        return inspector.report(Fault.SIDES, node, "the two sides are exchanged")
    if _is_unsaid(inspector.reading, column_of(node)):
        return inspector.report(Fault.COLUMN, node, f"the difference is not said of {column_of(node)!r}")
    literals = (inspector.literal(node, Relation.EQ, side.text, is_gap=True) for side in node.args if not side.args)
    return said.union(*literals) | inspector.use(words)


def _check_sameness(node: Node, relation: Relation, column: str | None, inspector: Inspector) -> Positions:
    reading = inspector.reading
    negations = [at for at in reading.negations() if at not in reading.used and reading.text(at) not in _DIFFERENT]
    same, different = reading.free(_SAME), reading.free(_DIFFERENT)
    if not same and not different:
        return inspector.report(Fault.OPERATOR, node, "nothing says whether the two sides are the same")
    if (bool(different) != bool(negations)) != (relation is Relation.NOT_EQ):
        return inspector.report(
            Fault.NEGATION, node, "the sentence and the form disagree on whether the sides are the same"
        )
    if _is_unsaid(reading, column):
        return inspector.report(Fault.COLUMN, node, f"the comparison is not said of {column!r}")
    return inspector.use((different or same)[:1] + negations[:1])


def _check_sides(node: Node, pair: Node, relation: Relation, inspector: Inspector) -> Positions:
    reading, column = inspector.reading, column_of(pair)
    said, left_at, right_at = inspector.sides(pair)
    if not relation.direction:
        words = _check_sameness(node, relation, column, inspector)
        return words and said | words
    if pair.left == pair.right and all(len(spans) < 2 for spans in reading.mentions.values()):
        return inspector.report(Fault.VALUE, node, "both sides are the same, and the sentence says them once")
    standards = {cue: _standard_of(reading, cue) for cue in reading.comparatives() if cue.at not in reading.used}
    if not (cues := {cue: at for cue, at in standards.items() if at is not None}):
        return inspector.report(Fault.OPERATOR, node, "the sentence has no comparison")
    about = [cue for cue in cues if pair.left.family is not Family.HOP or is_about(reading, cue, pair.left.column)]
    if not about:
        return inspector.report(Fault.COLUMN, node, f"no comparison is said of {column!r}")
    starts = sorted(at for at in (left_at, right_at) if at is not None)

    def is_between(cue: Cue) -> bool:
        return len(starts) == 2 and starts[0] < cue.at < starts[1]

    cue = min(about, key=lambda cue: (cue.at in reading.in_caption | reading.in_column_name, not is_between(cue)))
    if len(starts) < 2:
        left_leads = not starts or (starts[0] < cues[cue]) == (right_at is None)
    else:  # in "compared with York, Leeds had more", the standard comes first
        left_leads = (left_at == starts[0]) != (cues[cue] < starts[0] and starts[1] < cue.at)
    said |= inspector.use(cue.words)
    if cue.degree.direction_on(column_words(column)) * (1 if left_leads else -1) == relation.direction:
        return said
    if left_leads:
        return inspector.report(Fault.DIRECTION, node, "the comparison points the other way")
    return inspector.report(Fault.SIDES, node, "the two sides are exchanged")


def _standard_of(reading: Reading, cue: Cue) -> int | None:
    """Where a comparative turns to what it compares with."""
    if reading.text(cue.at) in DIRECT_COMPARATIVES:
        return cue.at
    marks = reading.free({"than", "then", "compared", "comparison", "versus", "vs"})
    return next((at for at in marks if at > cue.at), next(iter(marks), None))


def drafts(drafter: Drafter, profile: Profile, scope: Node) -> Iterator[Draft]:
    if not profile.is_amount or scope != drafter.whole:
        return
    values, rng = profile.column.values, drafter.dice("compare", profile)
    drawn = rng.sample(drafter.rows(scope), min(len(drafter.rows(scope)), DRAFTS_OF_A_KIND))
    for rows in itertools.pairwise(row for row in drawn if values[row] is not None):
        named = filter(None, (drafter.by_name(row, profile) for row in rows))
        facts = list(filter(None, (drafter.stated(call("hop", row, profile.name)) for row in named)))
        if len(facts) == 2 and facts[0].right != facts[1].right:
            mine, theirs = facts if values[rows[0]] > values[rows[1]] else facts[::-1]
            gap = (
                profile.meaning.counted and rng.random() < 0.4 and drafter.stated(call("diff", mine.left, theirs.left))
            )
            claim = Contrast(gap) if gap else Contrast(call("greater", mine.left, theirs.left), (mine, theirs))
            yield Draft(claim.build(), ((profile.name, frozenset(rows)),))


def compose_rows(composer: Composer) -> Node:
    rng = composer.rng
    column = composer.column("ranks_rows" if rng.random() < 0.85 else "counts")
    scope, label = composer.scope(most_filters=rng.random() < 0.15), composer.column()
    rows = (composer.named(label, scope) if rng.random() < 0.85 else composer.extreme_row(scope) for _ in range(2))
    sides = [call("hop", row, column.name) for row in rows]
    if column.is_amount and rng.random() < 0.25 and sides[0] != sides[1]:
        return composer.stated(call("diff", *sides), exactly=True)
    claim = _compared(composer, sides[0], sides[1], ordered=column.ranks_rows)
    (stated,) = rng.choices([[], sides, sides[:1], sides[1:]], [12, 6, 1, 1])
    return all_of([claim, *(composer.stated(side, exactly=True) for side in stated)])


def compose_groups(composer: Composer) -> Node:
    label, operator = composer.column("groups_rows"), composer.rng.choice(("count", "avg", "sum", "max", "min"))
    column = [] if operator == "count" else [composer.column("is_amount").name]
    left, right = (call(operator, composer.named(label, WHOLE_TABLE), *column) for _ in range(2))
    return _compared(composer, left, right, ordered=True)


def _compared(composer: Composer, left: Node, right: Node, ordered: bool) -> Node:
    relations = (Relation.GREATER, Relation.LESS, Relation.EQ) if ordered else (Relation.EQ, Relation.NOT_EQ)
    claims = [build(Family.COMPARE, relation, left=left, right=right) for relation in relations]
    if left != right and (holding := list(filter(composer.evaluator.evaluate, claims))):
        return holding[0]
    raise DeadEndError
