"""The rules share no mutable state, so their order decides only the order of the problems."""

from collections import Counter
from functools import cache
from pathlib import Path
from random import Random
from types import MappingProxyType

import yaml

from support import ROOT
from tablelogic import Table, check, parse
from tablelogic.checking.alignment import align
from tablelogic.checking.rules import STRICT_RULES

CASES = yaml.safe_load(Path(__file__).with_name("strict_cases.yaml").read_text("utf-8"))


@cache
def example(name):
    return Table.read(ROOT / "examples" / "tables" / f"{name}.csv")


def alignment_of(case, sentence):
    return align(parse(case["form"]).root, sentence, "", example(case["table"]), strict=True)


def problems_by_rule(rules, alignment):
    return {rule: [problem.to_dict() for problem in rule(alignment)] for rule in rules}


def test_each_rule_finds_the_same_problems_in_any_order():
    rng, fired = Random(0), Counter()
    for case in CASES:
        stray = f"{case['wrong'][0]} The revenue was never 77."
        for sentence in (*case["wrong"], stray):
            expected = problems_by_rule(STRICT_RULES, alignment_of(case, sentence))
            for rules in (STRICT_RULES[::-1], rng.sample(STRICT_RULES, len(STRICT_RULES))):
                assert problems_by_rule(rules, alignment_of(case, sentence)) == expected, sentence
            fired.update(rule for rule, problems in expected.items() if problems)
    assert set(fired) == set(STRICT_RULES)


def mutable_parts(value):
    if isinstance(value, list | set | dict):
        return [value]
    parts = value.values() if isinstance(value, MappingProxyType) else value if isinstance(value, tuple) else ()
    return [found for part in parts for found in mutable_parts(part)]


def test_an_alignment_and_its_sentence_show_no_mutable_collection():
    alignment = alignment_of(CASES[0], CASES[0]["wrong"][0])
    shown = {name: value for one in (alignment, alignment.sentence) for name, value in vars(one).items()}
    assert [name for name, value in shown.items() if not name.startswith("_") and mutable_parts(value)] == []


def test_pairing_a_gap_with_its_sides_asks_for_no_word_for_difference():
    leeds, york = (f"hop {{ filter_eq {{ all_rows ; club ; {club} }} ; wins }}" for club in ("Leeds", "York"))
    form = f"and {{ eq {{ diff {{ {leeds} ; {york} }} ; 5 }} ; and {{ eq {{ {leeds} ; 9 }} ; eq {{ {york} ; 4 }} }} }}"
    assert check(form, "Leeds had five more wins (9) than York (4).").problems == ()
    assert not check(form, "Leeds had five more wins (4) than York (9).").ok
