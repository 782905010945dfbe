import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import LEAGUE, ROOT
from tablelogic import Table, check, describe, execute
from tablelogic.description.sampler import KINDS

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")


def test_ten_statements_cover_every_kind():
    table = Table.read(LEAGUE)
    statements = describe(table)
    assert {statement.kind for statement in statements} == set(KINDS)
    assert statements[0].text == "Harbour Town had the most points (44)."
    assert statements[0].evidence[:2] == [(0, 0), (0, 5)]
    assert any(statement.kind == "superlative" and "filter" in str(statement.form) for statement in statements)
    assert statements == describe(table) != describe(table, seed=1)


@pytest.mark.parametrize("name", ["league.csv", "orders.csv"])
def test_statements_are_true_distinct_and_sensible(name):
    table = Table.read(ROOT / "examples" / "tables" / name)
    statements = describe(table, 150)
    assert len({statement.text for statement in statements}) == 150
    for statement in statements:
        assert execute(str(statement.form), table) is True
        assert check(statement.form, statement.text, "").problems == ()
        assert not re.search(
            r"(sum|avg) .* ; (Founded|order_id) }|sum .* ; (Unit price|Discount) }", str(statement.form)
        )


def test_nothing_hangs_on_a_tie():
    table = Table(["club", "wins"], [["a", 9], ["b", 9], ["c", 5], ["d", 2], ["e", 2], ["f", 3]])
    assert not {"superlative", "ordinal"} & {statement.kind for statement in describe(table, 50)}


cells = st.sampled_from(
    ["", "0", "1", "-2.5", "1,200", "$3", "1:30", "2020-01-05", "May 3", "a;b", "{x}", "A", "a", "Total", "1e99"]
)
names = st.lists(
    st.sampled_from(["name", "points", "date", "id", "rank", "", "a;b", "%", "by"]), min_size=1, max_size=4, unique=True
)


@given(names, st.data())
def test_any_table_gets_only_true_statements(header, data):
    pools = [st.sampled_from(data.draw(st.lists(cells, min_size=1, max_size=4))) for _ in header]
    table = Table(header, data.draw(st.lists(st.tuples(*pools), max_size=8)))
    assert all(execute(str(statement.form), table) is True for statement in describe(table))


def test_every_validation_table_gets_ten(corpus):
    for record in {record["url"]: record for record in corpus["validation"]}.values():
        table = Table(record["table_header"], record["table_cont"])
        assert [execute(statement.form, table) for statement in describe(table)] == [True] * 10
