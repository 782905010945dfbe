import math
import re
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablelogic import InputError, Table, execute, parse
from tablelogic.counterfactual.header_pools import header_pools
from tablelogic.counterfactual.header_replacement import HeaderReplacement
from tablelogic.counterfactual.mixture import Mixture
from tablelogic.language.forms import leaves_of
from tablelogic.language.operators import Kind

RECORD = {
    "topic": "1998 season",
    "logic_str": "eq { hop { argmax { all_rows ; points } ; team } ; team sky } = true",
    "sent": "team sky was the team with the most points .",
    "table_header": ["team", "points", "founded", "coach", "laps"],
    "table_cont": [["team sky", "9", "may 4 , 2009", "ann", "50"], ["lotto", "7", "1985", "bo", "48"]],
}


def test_pools_are_typed():
    assert header_pools([RECORD]) == {"string": ["coach", "team"], "number": ["laps", "points"], "time": ["founded"]}


def test_disturb_keeps_the_type_and_spares_the_value():
    edited = HeaderReplacement.of(RECORD).draw(Random(0), {"string": ["club"], "number": ["goals"], "time": ["year"]})
    assert edited["logic_str"] == "eq { hop { argmax { all_rows ; goals } ; club } ; team sky } = true"
    assert edited["sent"] == "team sky was the club with the most goals ."
    assert execute(edited["logic_str"], Table(edited["table_header"], edited["table_cont"])) is True


@pytest.mark.parametrize("sentence", ["team sky had the most points .", "team sky was the team that led ."])
def test_every_header_word_must_be_said_outside_the_values(sentence):
    assert HeaderReplacement.of(RECORD | {"sent": sentence}) is None


@given(st.integers(), st.integers(0, 5), st.integers(0, 39), st.sampled_from(["random", "disturb", "mix"]))
def test_an_edit_changes_columns_alone_and_the_sentence_with_them(records, seed, epoch, index, strategy):
    mixture = Mixture(records, strategy, math.inf, seed)
    source, edited = mixture.source(index, epoch), mixture.example(index, epoch)
    before, after = parse(source["logic_str"]), parse(edited["logic_str"])
    for path, column in leaves_of(before.root, Kind.COLUMN):
        new = after.root.at(path).text
        assert new != column.text
        assert new in edited["sent"].split()
        assert strategy != "random" or re.fullmatch("[a-z]{5,10}", new)
        after = after.with_node(path, column)
    assert after == before
    assert all(
        value.text in edited["sent"] for _, value in leaves_of(before.root, Kind.VALUE) if value.text in source["sent"]
    )


@pytest.mark.parametrize(("ratio", "originals", "each"), [(0, 40, 0), (0.5, 40, 10), (5, 40, 100), (math.inf, 0, 20)])
def test_ratio_and_alternation(records, ratio, originals, each):
    mixture = Mixture(records, "mix", ratio)
    edits = Counter(mixture.example(index)["edit"] for index in range(len(mixture)))
    assert edits["none"] == originals
    assert edits["header_random"] + edits["header_disturb"] == 2 * each
    assert abs(edits["header_random"] - each) <= 3


def test_seeded_and_fresh_each_epoch(records):
    def epoch(seed, number):
        return [Mixture(records, "random", math.inf, seed).example(index, number)["sent"] for index in range(5)]

    assert epoch(1, 0) == epoch(1, 0)
    assert set(epoch(1, 0)).isdisjoint(epoch(1, 1) + epoch(2, 0))


@pytest.mark.parametrize(
    ("ratio", "message"), [(-1, "0 or more"), (math.nan, "0 or more"), (1e12, "more than"), (1, "eligible")]
)
def test_impossible_mixtures(ratio, message):
    with pytest.raises(InputError, match=message):
        Mixture([RECORD | {"sent": "sky won ."}], ratio=ratio)


def test_about_2800_training_records_are_eligible(corpus):
    assert 2700 < sum(HeaderReplacement.of(record) is not None for record in corpus["train"]) < 2900
