"""Comparisons and differences: "Leeds had three more wins than York"."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from tablelogic.checking.inspector import NOWHERE, Inspector, Positions, own_column
from tablelogic.checking.literals import Literal, check_bare
from tablelogic.checking.tagging.attachment import is_about
from tablelogic.checking.tagging.cues import Says
from tablelogic.checking.tagging.reading import Reading
from tablelogic.checking.verdict import Fault
from tablelogic.claims.base import Claim, all_of, states
from tablelogic.glossary.headers import Sense
from tablelogic.language.forms import WHOLE_TABLE, Node, build, call, literal_last
from tablelogic.language.operators import Family, Relation
from tablelogic.search.composer import Composer, DeadEndError
from tablelogic.search.drafter import DRAFTS_OF_A_KIND, Draft, Drafter
from tablelogic.search.profile import Profile
from tablelogic.tables.numbers import read_number
from tablelogic.wording import predicates
from tablelogic.wording.degrees import DIRECT_COMPARATIVES, comparative
from tablelogic.wording.phrase_builder import PhraseBuilder

_STANDARD_MARKS = ("than", "then", "compared", "comparison", "versus", "vs")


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
        is_parallel = is_parallel and _derivation(pair.left.rows) == _derivation(pair.right.rows)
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

    def say(self, builder: PhraseBuilder) -> str:
        (pair, relation, gap), column = _as_comparison(self.claim), builder.column(self.claim)
        first, second = (builder.name(side.rows, contrasted=True) or builder.one(side.rows) for side in pair.args)
        mine, theirs = (f" ({builder.figure(cell)})" if cell else "" for cell in self.cells)
        gap = gap and builder.literal(pair, gap)
        if relation is Relation.EQ:
            verb = "were" if column.entity == builder.noun else "had"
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

    def paraphrase(self, builder: PhraseBuilder) -> str | None:
        if not self.claim.direction or any(self.cells) or not builder.is_last_clause or builder.has_table:
            return None
        first, second = self.claim.left.rows, self.claim.right.rows
        if not (builder.is_by_cell(first) and builder.is_by_cell(second) and first.column == second.column):
            return None
        column, label = builder.column(self.claim), builder.column(first)
        mine, theirs, word = first.value.text, second.value.text, comparative(column, self.claim.direction, True)
        if label.names_rows:
            return f"the {label.noun} {mine} had {predicates.indefinite(column, word)} than {theirs}"
        if column.sense is Sense.DATE:
            return None
        lead = f"the {column.noun} {'were' if column.is_plural else 'was'} {word}"
        if label.sense is Sense.SEQUENCE and len(label.words) == 1:
            return f"{lead} in {label.words[0]} {mine} than in {label.words[0]} {theirs}"
        return f"{lead} when {builder.label_clause(first)} than when it was {theirs}"


def _derivation(rows: Node) -> list[tuple[str, str]]:
    """What was made of the columns: one group's total and another's average are not one column."""
    if not rows.args:
        return []
    return [(rows.text, rows.column)] * (rows.family in (Family.GROUP, Family.PERIOD)) + _derivation(rows.rows)


def _as_comparison(claim: Node) -> tuple[Node, Relation, str]:
    """The node that has the two sides, their relation, and their gap: a difference of -3 is "three less"."""
    if not states(claim, Family.DIFF) or claim.relation not in (Relation.EQ, Relation.ROUND_EQ):
        return claim, claim.relation, ""
    if not re.search("[1-9]", gap := claim.right.text.lstrip("-−+ ")):
        return claim.left, Relation.EQ, ""
    return claim.left, Relation.LESS if claim.right.text.startswith(("-", "−")) else Relation.GREATER, gap


def phrase(node: Node, builder: PhraseBuilder) -> str:
    left, right = builder.value(node.left), builder.value(node.right)
    return f"{left} minus {f'({right})' if node.right.family is Family.DIFF else right}"


def check(node: Node, inspector: Inspector) -> Positions:
    if node.family is Family.AND:
        return NOWHERE.union(*map(inspector.visit, node.args))
    if node.family is Family.DIFF:
        return _check_difference(node, inspector)
    claim = literal_last(node)
    pair, relation, gap = _as_comparison(claim)
    if claim.right.args:
        return _check_sides(node, pair, relation, inspector)
    if pair is not claim and not _subtracts(inspector.reading):
        said = _check_sides(node, pair, relation, inspector)
        return said | Literal(inspector, node, claim.relation, gap, is_gap=True).check() if gap else said
    said = (
        inspector.visit(claim.left)
        if claim.left.args
        else Literal(inspector, node, Relation.EQ, claim.left.text).check()
    )
    return said | inspector.figure(claim)


def _subtracts(reading: Reading) -> bool:
    """Whether a difference is said as such, with its sign, and not as "three more than"."""
    compares_rows = any(reading.number(at + 1) is None for at in reading.where("than"))
    words = {reading.text(cue.at) for cue in reading.cues(Says.DIFFERENCE)}
    return "minus" in words or bool(words and not compares_rows)


def _check_difference(node: Node, inspector: Inspector) -> Positions:
    said, left_at, right_at = inspector.sides(node)
    said |= inspector.require(node, Says.DIFFERENCE) | check_bare(node, inspector)
    is_range = node.left.direction > 0 > node.right.direction  # which is the same either way round
    if left_at is not None and right_at is not None and left_at > right_at and not is_range:
        inspector.report(Fault.SIDES, node, "the two sides are exchanged")
    inspector.require_column(node, own_column(node))
    return said


def _check_sameness(node: Node, relation: Relation, column: str | None, inspector: Inspector) -> Positions:
    reading = inspector.reading
    different = reading.cues(Says.DIFFERENT)
    said = inspector.take(node, different or reading.cues(Says.SAME), "nothing says whether the sides are the same")
    negations = reading.negations()[:1] if bool(different) == (relation is not Relation.NOT_EQ) else []
    if said and (bool(different) != bool(negations)) != (relation is Relation.NOT_EQ):
        inspector.report(Fault.NEGATION, node, "the sentence and the form disagree on whether the sides are the same")
    inspector.require_column(node, column)
    return said | inspector.use([at for cue in negations for at in cue.words])


def _check_sides(node: Node, pair: Node, relation: Relation, inspector: Inspector) -> Positions:
    reading, column = inspector.reading, own_column(pair)
    said, left_at, right_at = inspector.sides(pair)
    if node in inspector.tacit:
        return said
    if not relation.direction:
        return said | _check_sameness(node, relation, column, inspector)
    if pair.left == pair.right and all(len(spans) < 2 for spans in reading.mentions.values()):
        return inspector.report(Fault.VALUE, node, "both sides are the same, and the sentence says them once")
    marks = [at for at in reading.where(*_STANDARD_MARKS) if at not in reading.quoted]
    if not (
        cues := [one for one in reading.spare(Says.COMPARATIVE) if marks or reading.text(one.at) in DIRECT_COMPARATIVES]
    ):
        return inspector.report(Fault.OPERATOR, node, "the sentence has no comparison")
    if (
        column
        and pair.left.family is Family.HOP
        and not (cues := [one for one in cues if is_about(reading, one, column)])
    ):
        return inspector.report(Fault.COLUMN, node, f"no comparison is said of {column!r}")
    starts = sorted(at for at in (left_at, right_at) if at is not None)
    cue = min(
        cues, key=lambda cue: (reading.is_borrowed(cue.at), not (len(starts) == 2 and starts[0] < cue.at < starts[1]))
    )
    # Where the sentence turns to what it compares with. In "compared with York, Leeds had more", that comes first.
    turn = (
        cue.at if reading.text(cue.at) in DIRECT_COMPARATIVES else next((at for at in marks if at > cue.at), marks[0])
    )
    if len(starts) < 2:
        left_leads = not starts or (starts[0] < turn) == (right_at is None)
    else:
        left_leads = (left_at == starts[0]) != (turn < starts[0] and starts[1] < cue.at)
    said |= inspector.use(cue.words)
    if cue.degree.direction_on(reading.words(column)) * (1 if left_leads else -1) == relation.direction:
        return said
    if left_leads:
        return inspector.report(Fault.DIRECTION, node, "the comparison points the other way")
    return inspector.report(Fault.SIDES, node, "the two sides are exchanged")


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
    column = composer.column("ranks_rows" if rng.random() < 0.85 else "stats")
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
