"""How often the checker, BLEC and BLEC* accept human sentences, and notice when the form no longer matches.

    python benchmarks/checker.py [--splits test lcd]

Each human sentence is paired with one corrupted form of each kind that applies to it. A judge is measured on the
sentences that it accepts for the true form. None gets the tested sentence as its reference, which would excuse
any wrong value.
"""

import argparse
import gc
import re
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from random import Random

from tqdm import tqdm

from tablelogic import Form, FormError, Table, parse, realize
from tablelogic.blec import blec_errors, blec_star_errors
from tablelogic.checking import verdict_on
from tablelogic.claims.base import states
from tablelogic.english.words import space_out
from tablelogic.io.corpora import SPLITS, read_corpus
from tablelogic.language.forms import Node, call, leaf, leaves_of, texts_of
from tablelogic.language.operators import OPERATORS, Family, Kind, Relation
from tablelogic.tables.numbers import read_number
from tablelogic.writing.context import stated_terms

COMPUTING = (Family.EXTREME, Family.EXTREME_ROW, Family.SUM, Family.AVG)
TIMED_FORM = "eq { hop { argmax { filter_less { all_rows ; Losses ; 9 } ; Points } ; Club } ; Millbrook }"
REPEATED = ("not ", "9 ", "the most points ", "Millbrook had the most points of clubs with fewer than 9 losses, and ")
OPPOSITES = {"max": "min", "greater": "less", "top": "bottom", "_up": "_down"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}
OTHER_UNITS = {
    "%": "million",
    "kg": "lb",
    "lb": "kg",
    "m": "ft",
    "ft": "m",
    "km": "miles",
    "days": "weeks",
    "years": "days",
}


def nodes(form, wanted):
    return [node for _, node in form.root.walk() if node.args and wanted(node)]


def replaced(form, old, new):
    """Replace every copy of a subtree, as a consistent form would have it."""

    def rewrite(node):
        return new if node == old else Node(node.text, tuple(map(rewrite, node.args)))

    return Form(rewrite(form.root))


def with_argument(node, index, text):
    return node.with_node((index,), leaf(text))


def cells_of(record, column):
    header = record.get("table_header", ())
    return [row[header.index(column)] for row in record["table_cont"]] if column in header else []


def wrong_value(form, record, rng):
    """Replace a literal by another cell of its column, or by a nearby number."""
    if not (literals := list(leaves_of(form.root, Kind.VALUE))):
        return None
    path, value = rng.choice(literals)
    parent = form.root.at(path[:-1])
    source = parent if len(parent.args) == 3 else parent.args[0]
    cells = cells_of(record, source.args[1].text) if len(source.args) > 1 and source.family is not Family.DIFF else []
    squeezed = value.text.replace(" ", "")
    others = [cell for cell in cells if re.search(r"\w", cell) and squeezed not in cell.replace(" ", "")]
    if number := read_number(value.text):
        step = 10 ** max(0, number.amount.adjusted() - 1) if value.text.endswith("illion") else 1  # beyond rounding
        others = [cell for cell in others if (read_number(cell) or [None])[0] != number.amount]
        others = others or [str(number.amount + rng.choice((1, 2, 3)) * step)]
    return replaced(form, parent, with_argument(parent, path[-1], rng.choice(others))) if others else None


def dropped_filter(form, record, rng):
    """Add a filter to the form, which the sentence has therefore dropped."""
    used = {node.text for _, node in leaves_of(form.root, Kind.COLUMN)}
    choices = [
        (name, cell) for name in record.get("table_header", ()) if name not in used for cell in cells_of(record, name)
    ]
    if not (choices := [(name, cell) for name, cell in choices if re.search(r"\w", cell)]):
        return None
    return replaced(form, Node("all_rows"), call("filter_eq", "all_rows", *rng.choice(choices)))


def added_filter(form, record, rng):
    """Remove a filter that the sentence still says."""
    if not (filters := nodes(form, lambda node: node.family is Family.FILTER)):
        return None
    node = rng.choice(filters)
    return replaced(form, node, node.args[0])


def reversed_direction(form, record, rng):
    if not (directed := nodes(form, lambda node: node.direction)):
        return None
    node = rng.choice(directed)
    is_extreme = node.family in (Family.EXTREME, Family.EXTREME_ROW)  # the top score and its row turn together
    for old in map(node.changed, (Family.EXTREME, Family.EXTREME_ROW)) if is_extreme else [node]:
        name = re.sub("|".join(OPPOSITES), lambda word: OPPOSITES[word[0]], old.text)
        form = replaced(form, old, Node(name, old.args))
    return form


def exchanged_columns(form, record, rng):
    """Exchange a superlative's column and the reported column, which is the paper's error."""
    hops = nodes(form, lambda node: node.family is Family.HOP and node.args[0].family is Family.EXTREME_ROW)
    if not (hops := [hop for hop in hops if hop.args[1] != hop.args[0].args[1]]):
        return None
    hop = rng.choice(hops)
    rows, reported = hop.args
    return replaced(form, hop, Node(hop.text, (rows.with_node((1,), reported), rows.args[1])))


def wrong_column(form, record, rng):
    """Move a superlative, aggregate, threshold or comparison to another column of the table."""

    def works_on_column(node):
        if node.family in (Family.COMPARE, Family.DIFF):
            return all(side.family is Family.HOP for side in node.args) and node.operator.relation is not Relation.EQ
        return node.family in COMPUTING or bool(node.direction and len(node.args) == 3)

    if not (candidates := nodes(form, works_on_column)) or "table_header" not in record:
        return None
    node = rng.choice(candidates)
    on_sides = node.family in (Family.COMPARE, Family.DIFF)
    column = (node.args[0] if on_sides else node).args[1].text
    other = rng.choice([name for name in record["table_header"] if name != column])
    if on_sides:
        return replaced(form, node, Node(node.text, tuple(with_argument(side, 1, other) for side in node.args)))
    return replaced(form, node, with_argument(node, 1, other))


def exchanged_sides(form, record, rng):
    def is_ordered_pair(node):
        ordered = node.family is Family.DIFF or (node.family is Family.COMPARE and node.direction)
        return ordered and node.args[0] != node.args[1] and node not in ties

    ties = {claim.left for claim in nodes(form, lambda node: states(node, Family.DIFF)) if claim.right.text == "0"}

    if not (pairs := nodes(form, is_ordered_pair)):
        return None
    node = rng.choice(pairs)
    return replaced(form, node, Node(node.text, node.args[::-1]))


def lost_negation(form, record, rng):
    if not (equalities := nodes(form, lambda node: node.operator.relation is Relation.EQ)):
        return None
    node = rng.choice(equalities)
    return replaced(form, node, Node(node.text.removesuffix("eq") + "not_eq", node.args))


def added_negation(form, record, rng):
    if not (negations := nodes(form, lambda node: node.operator.relation is Relation.NOT_EQ)):
        return None
    node = rng.choice(negations)
    return replaced(form, node, Node(node.text.replace("not_", ""), node.args))


def another_operator(form, record, rng):
    """Replace an operator by one that takes the same arguments and is worded differently."""
    node = rng.choice(form.root.calls())
    own, unworded = node.operator, ("hop", "filter_all", "round_eq")
    alike = {one.name for one in OPERATORS.values() if (one.fields, one.result) == (own.fields, own.result)}
    alike -= {own.name, *unworded, *["eq"] * (own.name == "round_eq"), *["filter_in"] * (own.name == "filter_eq")}
    alike -= {"top", "bottom"} if node.rank == 1 else set()
    return replaced(form, node, Node(rng.choice(sorted(alike)), node.args)) if alike else None


def another_unit_or_scale(form, record, rng):
    """Give a figure in the sentence a scale or a percent sign, or change its unit."""
    figures = [(text, number) for text in texts_of(form.root, Kind.VALUE) if (number := read_number(text))]
    if not figures:
        return None
    text, number = rng.choice(figures)
    found = list(re.finditer(rf"(?<![\w.,]){re.escape(text)}(?![\w]|[.,]\d)", record["sent"]))
    if len(found) != 1 or re.match(" ?(%|percent|thousand|million|billion)", record["sent"][found[0].end() :]):
        return None
    if (unit := number.suffix.strip()) in OTHER_UNITS:
        wrong = text.removesuffix(unit) + OTHER_UNITS[unit]
    elif unit or not text[-1].isdigit():
        return None
    else:  # unless the column's name gives that scale
        wrong = f"{text} {rng.choice([one for one in ('%', 'thousand', 'million', 'billion') if one not in str(form)])}"
    return record["sent"][: found[0].start()] + wrong + record["sent"][found[0].end() :]


def count_for_value(form, record, rng):
    """Exchange a count and the number in one of its filters."""
    for claim in nodes(form, lambda node: states(node, Family.COUNT)):
        for test in claim.left.calls(Family.FILTER):
            number, count = read_number(test.value.text), read_number(claim.right.text)
            if number and count and number.amount != count.amount:
                rows = replaced(Form(claim.left), test, test.changed(value=claim.right)).root
                return replaced(form, claim, claim.changed(left=rows, right=test.value))
    return None


def negated_sentence(form, record, rng):
    """Add a negation to the sentence, since few forms have one to take away."""
    sentence, changes = re.subn(r"\b(was|were|is|are)\b", r"\1 not", record["sent"], count=1)
    return sentence if changes else None


def stray_number(form, record, rng):
    return f"{record['sent'].rstrip(' .')} , with {rng.randint(2, 999)} in all ."


CORRUPTIONS = (
    wrong_value,
    dropped_filter,
    reversed_direction,
    exchanged_columns,
    wrong_column,
    exchanged_sides,
    lost_negation,
    added_negation,
    negated_sentence,
    stray_number,
    another_operator,
    another_unit_or_scale,
    count_for_value,
    added_filter,
)


def verdicts(form, sentence, record):
    """Return whether each judge accepts the sentence. BLEC* takes the realiser's sentence as its reference."""
    passes = {"checker": verdict_on(form, sentence, record["topic"], stated_terms(record)).ok}
    passes["strict"] = passes["checker"] and verdict_on(form, sentence, record["topic"], stated_terms(record), True).ok
    with suppress(FormError):
        passes["BLEC"] = not blec_errors(form, sentence)
        passes["BLEC*"] = not blec_star_errors(form, sentence, space_out(realize(form, record["topic"])))
    return passes


def corrupted_pairs(record, rng):
    form = parse(record["logic_str"])
    for corruption in CORRUPTIONS:
        if (result := corruption(form, record, rng)) is not None:
            yield corruption.__name__, *((form, result) if isinstance(result, str) else (result, record["sent"]))


def measure(records):
    """Return a list of hits and misses for each row of the table and each judge."""
    rng, rows = Random(0), {name: defaultdict(list) for name in ("accepted", *(c.__name__ for c in CORRUPTIONS))}
    for record in tqdm(records, leave=False, disable=None):
        accepted = verdicts(record["logic_str"], record["sent"], record)
        for judge, ok in accepted.items():
            rows["accepted"][judge].append(ok)
        for name, form, sentence in corrupted_pairs(record, rng):
            for judge, ok in verdicts(form, sentence, record).items():
                if accepted.get(judge):
                    rows[name][judge].append(not ok)
    return rows


def milliseconds(characters):
    """Time the slowest of some sentences that repeat a form's own words, in strict mode and with a table."""
    table, times = Table.read(Path(__file__).parents[1] / "examples/tables/league.csv"), []
    for words in REPEATED:
        gc.collect()  # the corpora are still in memory
        start = time.process_time()
        verdict_on(TIMED_FORM, words * (characters // len(words)), "", table, strict=True)
        times.append(time.process_time() - start)
    return 1000 * max(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", nargs="+", default=["test", "lcd", "natural-validation"], choices=SPLITS)
    for split in parser.parse_args().splits:
        records = read_corpus(*SPLITS[split])
        print(f"\n| {split} | Checker | Strict | BLEC | BLEC* |\n|---|---|---|---|---|")
        for name, judges in measure(records).items():
            title = "human sentences accepted" if name == "accepted" else f"rejected: {name.replace('_', ' ')}"
            found = [judges[judge] for judge in ("checker", "strict", "BLEC", "BLEC*")]
            shares = [f"{100 * sum(hits) / len(hits):.1f} ({len(hits)})" if hits else "" for hits in found]
            print(f"| {title} | {' | '.join(shares)} |")
    milliseconds(100)  # loads what the first call needs
    print("\n| Characters | CPU ms |\n|---|---|")
    for characters in (2_500, 5_000, 10_000, 20_000):
        print(f"| {characters:,} | {milliseconds(characters):.0f} |")


if __name__ == "__main__":
    main()
