"""Draws the true forms for which the natural corpus's sentences are written.

python dataset_scripts/natural/draw.py FOLDER_OF_TABLES forms.jsonl
"""

import argparse
import json
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from random import Random
from typing import Any

from sense import CODED_NAME, is_sayable, is_worth_saying, sayable_columns, spoken
from shapes import ANALYTIC, COMPOSED, RARE, KnownComposer, Shape
from tqdm import tqdm

from tablelogic import Form, InputError, Table, TableWarning, parse
from tablelogic.description import sampler, search
from tablelogic.description.plans import best_forms
from tablelogic.english.words import plural
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.io.corpora import read_corpus
from tablelogic.language.forms import Node, texts_of, with_leaves
from tablelogic.language.operators import OPERATORS, Family, Kind
from tablelogic.language.type_check import type_check
from tablelogic.search.aggregates import TableAggregates
from tablelogic.search.pooling import pools_of
from tablelogic.search.profile import Profile

SEED = 0
QUOTAS = {"describe": 2700, "composed": 2400, "analytic": 900}
FINDINGS = [("describe", kind) for kind in search.KINDS]
FINDING_CAP = 230
WEIGHTS = {
    **dict.fromkeys(FINDINGS, 2.0),
    **{("describe", kind): 1.0 for kind in sampler.KINDS},
    **{("composed", kind): weight for kind, (_, weight) in COMPOSED.items()},
    **{("analytic", kind): weight for kind, (_, weight) in ANALYTIC.items()},
    ("analytic", "laggards"): 1.5,
}
OPERATOR_USES = 40  # some will be skipped by the writer or failed by the reader
LOGIC2TEXT_TABLES = 450
FILE_CAP, LOGIC2TEXT_CAP = 48, 9
CAPTION_SHARE = 0.6
MAX_RANDOM_FORM = 520

Item = dict[str, Any]
Columns = dict[str, Profile]
Drawn = tuple[str, str, Node]
"""A form's origin, kind and root."""


@dataclass(frozen=True)
class Source:
    name: str
    table: Table
    topic: str = ""
    is_file: bool = False


def file_sources(folder: Path) -> Iterator[Source]:
    for path in sorted(folder.iterdir()):
        try:
            table = Table.read(path, number_duplicates=True)
        except InputError:
            table = Table.read(path, number_duplicates=True, encoding="latin-1")
        yield Source(path.name, table, is_file=True)


def logic2text_sources() -> Iterator[Source]:
    """One table for a caption, and none whose caption or cells are in a split that models are scored on."""
    splits = (("logic2text", "validation"), ("logic2text", "test"), ("lcd", "test"))
    held_out = {str(one[key]) for split in splits for one in read_corpus(*split) for key in ("topic", "table_cont")}
    records = {
        one["topic"]: one
        for one in read_corpus("logic2text", "train")
        if len(one.get("table_cont") or ()) > 4 and held_out.isdisjoint((one["topic"], str(one["table_cont"])))
    }
    rng = Random(SEED)
    for topic in rng.sample(sorted(records), len(records)):
        try:
            table = Table(records[topic]["table_header"], records[topic]["table_cont"], topic)
        except InputError:
            continue
        if not any(table.column(name).why_text for name in table.header) and len(sayable_columns(table)) > 2:
            yield Source(topic, table, topic if rng.random() < CAPTION_SHARE else "")


def described(source: Source, columns: Columns) -> Iterator[Drawn]:
    evaluator, pool = StrictEvaluator(source.table), pools_of(source.table)[0]
    with closing(TableAggregates(evaluator, pool)) as aggregates:
        findings, details = search.finding_plans(aggregates), sampler.sample_plans(evaluator, pool, SEED, ())
        for plans, limit in ((findings, 45), (details, 10 if source.is_file else 5)):
            plans = [plan for plan in plans if plan.columns <= columns.keys() and ("describe", plan.kind) in WEIGHTS]
            for kind, form, _ in islice(best_forms(plans, evaluator), limit):
                if is_sayable(form.root, columns):
                    yield "describe", kind, form.root


def composed(source: Source, columns: Columns) -> Iterator[Drawn]:
    shapes = {
        (origin, kind): (shape, round(weight * (8 if kind == "period" else 2 if source.is_file else 1) + 0.5))
        for origin, kinds in (("composed", COMPOSED), ("analytic", ANALYTIC))
        for kind, (shape, weight) in kinds.items()
    }
    return tried(source, columns, shapes, MAX_RANDOM_FORM)


def rare(source: Source, columns: Columns) -> Iterator[Drawn]:
    return tried(source, columns, RARE, 2 * MAX_RANDOM_FORM)


def tried(
    source: Source, columns: Columns, shapes: dict[tuple[str, str], tuple[Shape, int]], max_characters: int
) -> Iterator[Drawn]:
    """The true and sensible results of trying each shape its number of times."""
    if any(one.meaning.totals for one in columns.values()):
        return  # a random form would count the totals among the other rows
    composer = KnownComposer(source.table, Random(f"{SEED} {source.name}"), list(columns.values()))
    for (origin, kind), (shape, tries) in shapes.items():
        for _ in range(tries):
            form = composer.afresh().claim(lambda c, shape=shape: type_checked(shape(c), source.table))
            is_short = form and len(str(form)) <= max_characters and is_sayable(form.root, columns)
            if form and is_short and is_worth_saying(form.root, columns, composer.evaluator):
                yield origin, kind, form.root


def type_checked(root: Node, table: Table) -> Node:
    type_check(root, table)
    return root


def candidates(source: Source, draw: Callable[[Source, Columns], Iterator[Drawn]]) -> Iterator[Item]:
    columns, noun = {one.name: one for one in sayable_columns(source.table)}, source.table.glossary.rows
    for origin, kind, root in draw(source, columns):
        used = [columns[name].meaning for name in texts_of(root, Kind.COLUMN) if name in columns]
        yield {
            "logic_str": str(Form(with_leaves(root, Kind.COLUMN, {one.header: spoken(one) for one in used}))),
            "rows": plural(noun) if noun else "",
            "topic": source.topic,
            "units": {spoken(one): one.unit for one in used if one.unit},
            "kind": kind,
            "origin": origin,
            "table": source.name,
        }


def direction_of(root: Node) -> int:
    """Whether it tells of the high or the low, a rise or a fall."""
    if root.calls(Family.CORRELATION):
        return -1 if any(text.startswith("-") for text in texts_of(root, Kind.VALUE)) else 1
    nodes = [*root.calls(Family.COMPARE, Family.TREND), *root.calls()]
    return next((node.direction for node in nodes if node.direction), 0)


def choose(pool: list[Item], caps: dict[str, int]) -> list[Item]:
    """Rare operators first. Then always the kind that is furthest behind its weight, in its rarest direction."""
    pool = list({item["logic_str"]: item for item in pool if not CODED_NAME.search(item["logic_str"])}.values())
    Random(SEED).shuffle(pool)
    roots = [parse(item["logic_str"]).root for item in pool]
    operators = [{node.text for node in root.calls()} for root in roots]
    keys = [(item["origin"], item["kind"], direction_of(root)) for item, root in zip(pool, roots, strict=True)]
    chosen: set[int] = set()
    tables, taken, uses = Counter(), Counter(), Counter()

    def take(index: int) -> None:
        table, key = pool[index]["table"], keys[index]
        if index not in chosen and tables[table] < caps[table] and taken[key[:1]] < QUOTAS[key[0]]:
            chosen.add(index)
            tables[table] += 1
            taken.update((key[:1], key[:2], key))
            uses.update(operators[index])

    supply = Counter(name for names in operators for name in names)
    for name in sorted(supply, key=lambda name: (supply[name], name)):
        for index in range(len(pool)):
            if name in operators[index] and uses[name] < OPERATOR_USES:
                take(index)
    queues = defaultdict(list)
    for index, key in enumerate(keys):
        queues[key].append(index)
    while queues:
        # Findings are the scarcest, so they get the tables' room first.
        key = min(queues, key=lambda key: (key[:2] not in FINDINGS, taken[key[:2]] / WEIGHTS[key[:2]], taken[key]))
        if key[:2] not in FINDINGS or taken[key[:2]] < FINDING_CAP:
            take(queues[key][-1])
        queues[key].pop()
        if not queues[key]:
            del queues[key]
    if rare := sorted({one.name for one in OPERATORS.values() if uses[one.name] < OPERATOR_USES}):
        print("Too few uses of", ", ".join(f"{name} ({uses[name]})" for name in rare))
    return [pool[index] for index in sorted(chosen)]


def numbered(items: list[Item], caps: dict[str, int]) -> list[Item]:
    """A table's items stay together. A tenth of the files, and of the other tables, is for validation."""
    tables = list(dict.fromkeys(item["table"] for item in items))
    Random(SEED).shuffle(tables)
    validation = set(sorted(tables, key=caps.__getitem__)[::10])
    items = sorted(items, key=lambda item: tables.index(item["table"]))
    return [
        {"id": number, **item, "split": "validation" if item["table"] in validation else "train"}
        for number, item in enumerate(items, 1)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, help="a folder of tables")
    parser.add_argument("output", type=Path, help="the JSON Lines file to write")
    options = parser.parse_args()
    warnings.simplefilter("ignore", TableWarning)
    sources = [*file_sources(options.tables), *islice(logic2text_sources(), LOGIC2TEXT_TABLES)]
    caps = {source.name: FILE_CAP if source.is_file else LOGIC2TEXT_CAP for source in sources}
    rounds = [*product(sources, (described, composed)), *product(sources, [rare])]
    items = numbered(choose([item for source, draw in tqdm(rounds) for item in candidates(source, draw)], caps), caps)
    options.output.write_text("".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items), "utf-8")


if __name__ == "__main__":
    main()
