from collections import Counter

import pytest

from support import ROOT
from tablelogic import parse
from tablelogic.io.corpora import CORPORA, read_corpus
from tablelogic.language.operators import OPERATORS


@pytest.fixture(scope="module")
def splits():
    return {split: read_corpus("natural", split) for split in CORPORA["natural"].files}


def test_the_splits_share_no_table_or_form(splits):
    for field in ("table", "logic_str"):
        train, validation = ({record[field] for record in records} for records in splits.values())
        assert train.isdisjoint(validation)


def test_every_operator_is_well_used(splits):
    roots = [parse(record["logic_str"]).root for records in splits.values() for record in records]
    uses = Counter(name for root in roots for name in {node.text for node in root.calls()})
    assert [operator.name for operator in OPERATORS.values() if uses[operator.name] < 25] == []


def test_the_card_has_the_counts(splits):
    card = (ROOT / "dataset_scripts" / "natural" / "README.md").read_text("utf-8")
    for split, records in splits.items():
        assert f"| {split} | {len(records):,} | {len({record['table'] for record in records}):,} |" in card
