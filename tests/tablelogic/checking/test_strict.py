"""Model-written sentences about the example tables. The wrong ones mostly have all the right words."""

from functools import cache
from pathlib import Path

import pytest
import yaml

from support import ROOT
from tablelogic import Table, check, realize

CASES = yaml.safe_load(Path(__file__).with_name("strict_cases.yaml").read_text("utf-8"))


@cache
def example(name):
    return Table.read(ROOT / "examples" / "tables" / f"{name}.csv")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["wrong"][0][:40])
def test_the_right_sentences_pass_and_the_wrong_ones_fail(case):
    table = example(case["table"])
    right = [realize(case["form"], table=table), *case.get("right", ())]
    passing = [text for text in right + case["wrong"] if check(case["form"], text, "", table=table, strict=True)]
    assert passing == right


def test_a_day_is_not_exchanged_with_a_count():
    form = (
        "and { eq { hop { argmax { group_count { all_rows ; date } ; count } ; date } ; 14 July 2023 } ; "
        "eq { max { group_count { all_rows ; date } ; count } ; 18 } }"
    )
    assert check(form, "The busiest date was 14 July 2023, with 18 visits.").ok
    assert not check(form, "The busiest date was 18 July 2023, with 14 visits.").ok


@pytest.mark.parametrize(
    ("form", "sentence", "right", "wrong"),
    [
        (
            "eq { diff { max { all_rows ; age } ; min { all_rows ; age } } ; 49 }",
            "The highest and lowest ages differ by 49.",
            "min",
            "max",
        ),
        (
            "only { filter_not_eq { all_rows ; coach ; Walsh } }",
            "Only one club has a coach other than Walsh.",
            "not_eq",
            "eq",
        ),
        (
            "eq { hop { argmax { group_sum { by_quarter { all_rows ; date } ; date ; sales } ; sales } ; date } ; Q3 }",
            "Total sales were higher in Q3 than in any other quarter.",
            "by_quarter",
            "by_year",
        ),
        (
            "round_eq { correlation { all_rows ; density ; acidity } ; -0.34 }",
            "The correlation between density and acidity is -0.34.",
            "round_eq",
            "less",
        ),
    ],
)
def test_a_sentence_fits_only_its_own_operator(form, sentence, right, wrong):
    assert check(form, sentence).problems == ()
    assert not check(form.replace(right, wrong), sentence).ok


@pytest.mark.parametrize(
    "form", ["trend_up { GROUPS ; count ; wins }", "greater { correlation { GROUPS ; wins ; count } ; 0 }"]
)
def test_the_groups_sizes_may_stand_in_any_column_position(form):
    form, table = form.replace("GROUPS", "group_count { all_rows ; wins }"), example("league")
    assert not check(form, "Bananas.", table=table, strict=True).ok
