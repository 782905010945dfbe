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
