"""Every statement of `describe` passes the checker, and no corrupted one does."""

from collections import Counter

import pytest

from support import ROOT
from support.corruptions import corruptions
from tablelogic import Table, check, describe


@pytest.mark.parametrize("path", sorted((ROOT / "examples" / "tables").glob("*.csv")), ids=lambda path: path.stem)
def test_statements_pass_and_their_corruptions_fail(path):
    table, kinds, passed = Table.read(path), Counter(), []
    for statement in describe(table, 25):
        assert check(statement.form, statement.text, table=table, strict=True).problems == (), statement.text
        for kind, sentence in corruptions(statement.form, statement.text, table):
            kinds[kind] += 1
            passed += [sentence] * check(statement.form, sentence, table=table).ok
    assert passed == []
    assert {"figure", "name", "exchanged figures", "direction", "statistic", "column"} <= set(kinds)


@pytest.mark.parametrize(
    ("names", "is_right"), [("Asia and Europe", True), ("Asia, Europe", True), ("Asia, in Europe", False)]
)
def test_a_list_shares_its_negation(names, is_right):
    form = "eq { sum { filter_not_eq { filter_not_eq { all_rows ; area ; Asia } ; area ; Europe } ; sales } ; 40 }"
    assert check(form, f"Leaving out {names}, total sales were 40.").ok == is_right


def test_a_control_character_is_said_as_its_escape():
    (statement,) = describe({"Shop": ["A\x1b[31mb", "Birch", "Cedar"], "Sales": [90, 40, 3]}, 1)
    assert "\\x1b" in statement.text and check(statement.form, statement.text, table=statement.table).ok
