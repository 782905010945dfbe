"""Draws the corpus's counterfactual part: forms whose operators and columns are independent, many in pairs.

python dataset_scripts/natural/draw_pairs.py forms.jsonl
"""

import argparse
import json
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Any

from sense import has_sayable_values
from shapes import ANALYTIC, COMPOSED, COUNTERFACTUAL, HARD, OVERLOOKED, KnownComposer, Shape
from tqdm import tqdm

from tablelogic import Form, InputError, Table, TableWarning
from tablelogic.claims.base import conjuncts
from tablelogic.glossary.headers import in_running_text
from tablelogic.io.corpora import read_corpus
from tablelogic.io.records import form_of
from tablelogic.language.forms import Node, compares_values, rewritten, texts_of, with_leaves
from tablelogic.language.operators import Family, Kind
from tablelogic.language.type_check import type_check
from tablelogic.search.composer import DeadEndError
from tablelogic.search.profile import Profile

SEED = 0
FIRST_ID = 10_001
INVENTED_TABLES = Path(__file__).with_name("invented_tables.txt")
PAIR_SHARE, CAPTION_SHARE, NOUN_SHARE = 0.6, 0.88, 0.15
MAX_FORM_CHARACTERS = 480
SHAPES = {**COMPOSED, **COUNTERFACTUAL, **{kind: (shape, weight / 10) for kind, (shape, weight) in ANALYTIC.items()}}
TRIES = 30

Item = dict[str, Any]


@dataclass(frozen=True)
class Round:
    shapes: dict[str, tuple[Shape, float]]
    forms_per_invented_table: int
    logic2text_tables: int
    logic2text_forms: int
    min_filters: int = 0
    """Of a form that is taken from Logic2Text."""


ROUNDS = (Round(SHAPES, 12, 1_700, 2_300), Round(HARD, 3, 450, 800, min_filters=2), Round(OVERLOOKED, 7, 700, 0))


@dataclass(frozen=True)
class Source:
    title: str
    table: Table
    noun: str = ""
    split: str = "train"


def invented_sources() -> Iterator[Source]:
    """Every twelfth table is for validation."""
    for number, block in enumerate(INVENTED_TABLES.read_text("utf-8").strip().split("\n\n")):
        (title, noun), header, *rows = (line.removeprefix("# ").split(" | ") for line in block.splitlines())
        yield Source(title, Table(header, rows), noun, "train" if number % 12 else "validation")


def logic2text_records() -> list[Item]:
    """Training records whose caption and cells are in no split that models are scored on."""
    splits = (("logic2text", "validation"), ("logic2text", "test"), ("lcd", "test"))
    held_out = {str(one[key]) for split in splits for one in read_corpus(*split) for key in ("topic", "table_cont")}
    records = read_corpus("logic2text", "train")
    return [one for one in records if one["table_cont"] and held_out.isdisjoint((one["topic"], str(one["table_cont"])))]


@cache
def validation_tables() -> set[str]:
    return {record["table"] for record in read_corpus("natural", "validation")}


def source_of(record: Item) -> Source | None:
    with suppress(InputError):
        split = "validation" if record["topic"] in validation_tables() else "train"
        return Source(record["topic"], Table(record["table_header"], record["table_cont"]), split=split)
    return None


def composer_for(table: Table, rng: Random) -> KnownComposer:
    return KnownComposer(table, rng, [Profile(table, name) for name in table.header if name])


def compose(table: Table, shapes: dict[str, tuple[Shape, float]], rng: Random) -> tuple[str, Node] | None:
    """A true claim and its kind. The kind is drawn first, so that hard kinds keep their share."""
    (kind,) = rng.choices(list(shapes), [weight for _, weight in shapes.values()])
    composer = composer_for(table, rng)
    for _ in range(TRIES):
        if (form := composer.afresh().claim(shapes[kind][0])) and is_usable(form.root, composer):
            return kind, form.root
    return None


def is_usable(root: Node, composer: KnownComposer) -> bool:
    """Short and well typed, with one row behind each `hop`, no part twice, and no column that reports itself."""
    try:
        type_check(root)
        hops = root.calls(Family.HOP)
        if any(len(composer.evaluator.rows(hop.rows)) != 1 for hop in hops):
            return False
    except InputError:
        return False
    claims = list(conjuncts(root))
    return (
        len(str(root)) <= MAX_FORM_CHARACTERS
        and has_sayable_values(root)
        and len(set(claims)) == len(claims)
        and not any(node.left == node.right for node in root.calls() if compares_values(node))
        and not any(hop.rows.args and hop.rows.column == hop.column for hop in hops)
        and not any(_repeats_a_test(node) for node in root.calls(Family.FILTER, Family.ALL, Family.MOST))
    )


def _repeats_a_test(node: Node) -> bool:
    """A column is tested twice only to make a range."""
    earlier = [one for one in node.rows.calls(Family.FILTER) if one.column == node.column]
    return any(one.direction * node.direction >= 0 for one in earlier)


def role_edits(root: Node) -> Iterator[Node]:
    """The form with two columns exchanged, or with a filter and the test that it scopes exchanged."""
    for first, second in combinations(texts_of(root, Kind.COLUMN), 2):
        tested = {node.column for node in root.calls(Family.FILTER, Family.ALL, Family.MOST)}
        if tested.isdisjoint((first, second)):
            yield with_leaves(root, Kind.COLUMN, {first: second, second: first})
    if root.family in (Family.ALL, Family.MOST) and (scope := root.rows).family is Family.FILTER:
        inner = scope.changed(way=root.relation, column=root.column, value=root.value)
        yield root.changed(way=scope.relation, rows=inner, column=scope.column, value=scope.value)


def other_column_edits(root: Node, table: Table) -> Iterator[Node]:
    """The form with another of the table's columns in the place of one that is ranked, aggregated or reported."""
    used = texts_of(root, Kind.COLUMN)
    tested = {node.column for node in root.calls(Family.FILTER, Family.ALL, Family.MOST)}
    for old in used:
        for new in table.header:
            if old not in tested and new and new not in used:
                yield with_leaves(root, Kind.COLUMN, {old: new})


def operator_edits(root: Node) -> Iterator[Node]:
    """The form with one operator reversed or negated, or a comparison's sides exchanged."""
    if root.family is Family.COMPARE and compares_values(root) and root.direction:
        yield root.changed(left=root.right, right=root.left)
    for node in root.calls(Family.FILTER, Family.ALL, Family.MOST, Family.EXTREME, Family.EXTREME_ROW):
        if node.direction:
            twins = [other for other in root.calls() if (other.direction, other.args) == (node.direction, node.args)]
            yield rewritten(root, {one: Node(one.operator.opposite.name, one.args) for one in twins}.get)


def twin_of(root: Node, table: Table, rng: Random) -> Node | None:
    """A form that differs in one role, with its figures read afresh. It makes sense of the table, but may be false."""
    composer = composer_for(table, rng)
    for edits in (role_edits(root), other_column_edits(root, table), operator_edits(root)):
        candidates = list(edits)
        for edited in rng.sample(candidates, len(candidates)):
            with suppress(DeadEndError, InputError):
                type_check(edited, table)
                twin = composer.restated(edited)
                ranked = twin.calls(Family.EXTREME, Family.EXTREME_ROW, Family.SUM, Family.AVG)
                holds = composer.evaluator.evaluate(twin) or len(list(conjuncts(twin))) == 1
                # `restated` reads afresh only what is stated as equal.
                bounds = [one for one in twin.calls(Family.COMPARE) if one.text not in ("eq", "round_eq")]
                is_new = all(map(compares_values, bounds)) and set(conjuncts(twin)) != set(conjuncts(root))
                ranks = all(Profile(table, node.column).ranks_rows for node in ranked)
                if holds and ranks and is_new and is_usable(twin, composer):
                    return twin
    return None


def items_of(source: Source, origin: str, kind: str, root: Node, rng: Random) -> Iterator[Item]:
    """The form and, more often than not, its twin, under the same caption."""
    topic = source.title if rng.random() < CAPTION_SHARE else ""
    rows = source.noun if rng.random() < NOUN_SHARE else ""
    twin = twin_of(root, source.table, rng) if kind not in ANALYTIC and rng.random() < PAIR_SHARE else None
    for one in filter(None, (root, twin)):
        names = {
            name: in_running_text(name) or name
            for name in texts_of(one, Kind.COLUMN)
            if name != name.lower() or "_" in name
        }
        yield {
            "topic": topic,
            "logic_str": str(Form(with_leaves(one, Kind.COLUMN, names))),
            "rows": rows,
            "units": {},
            "kind": kind,
            "origin": origin if one is root else "twin",
            "table": source.title,
            "split": source.split,
        }


def draw(plan: Round, records: list[Item], rng: Random) -> Iterator[Item]:
    one_for_a_caption = list({record["topic"]: record for record in records}.values())
    sources = [*invented_sources()] * plan.forms_per_invented_table
    sources += filter(None, map(source_of, rng.sample(one_for_a_caption, plan.logic2text_tables)))
    for source in tqdm(sources, "Composing"):
        if drawn := compose(source.table, plan.shapes, rng):
            yield from items_of(source, "counterfactual", *drawn, rng)
    records = [one for one in records if len(set(form_of(one).root.calls(Family.FILTER))) >= plan.min_filters]
    for record in tqdm(rng.sample(records, plan.logic2text_forms), "Editing Logic2Text's forms"):
        root = form_of(record).root
        if (
            (source := source_of(record))
            and "\\" not in f"{record['topic']}{root}"
            and all(texts_of(root, Kind.COLUMN))
        ):
            yield from items_of(source, "logic2text", "dataset", root, rng)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the JSON Lines file to write")
    output = parser.parse_args().output
    warnings.simplefilter("ignore", TableWarning)
    rng, records, items = Random(SEED), logic2text_records(), {}
    for plan in ROUNDS:
        drawn = {(item["logic_str"], item["table"]): item for item in draw(plan, records, rng)}
        items |= {key: item for key, item in drawn.items() if key not in items}
    numbered = enumerate(items.values(), FIRST_ID)
    lines = (json.dumps({"id": number, **item}, ensure_ascii=False) for number, item in numbered)
    output.write_text("".join(f"{line}\n" for line in lines), "utf-8")


if __name__ == "__main__":
    main()
