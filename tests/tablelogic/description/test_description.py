import re
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import LEAGUE, ROOT
from tablelogic import InputError, Table, check, describe, execute
from tablelogic.description import KINDS, sampler
from tablelogic.sql.connection import connect

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")


def test_a_small_table_of_named_rows_gets_logic2texts_kinds_on_request():
    table = Table.read(LEAGUE)
    statements = describe(table, 30, kinds=KINDS)
    assert {statement.kind for statement in statements} >= set(sampler.KINDS)
    assert (
        statements[0].text == "Harbour Town had the most wins (21), followed by Millbrook (19) and Ashford Rovers (17)."
    )
    assert statements[0].evidence[:2] == [(0, 0), (0, 3)]
    assert statements == describe(LEAGUE, 30, kinds=KINDS) != describe(table, 30, kinds=KINDS, seed=1)


@pytest.mark.parametrize("path", sorted((ROOT / "examples" / "tables").glob("*.csv")), ids=lambda path: path.stem)
def test_statements_are_true_distinct_and_sensible(path):
    table = Table.read(path)
    statements = describe(table, 60, kinds=KINDS)
    assert len({statement.text for statement in statements}) == 60
    with closing(connect(table)) as database:
        for statement in statements:
            assert execute(str(statement.form), table) is True
            assert database.execute(statement.sql).fetchall() == [(True,)]
            assert check(statement.form, statement.text, "").problems == ()
            assert not re.search(
                r"(sum|avg) .* ; (Founded|order_id) }|sum .* ; (Unit price|Discount) }", str(statement.form)
            )
            assert not re.search(r"\bentr(y|ies)\b|_| as the |\d{5}|\.\d{5}|marked", statement.text)


def test_about_and_kinds_focus_the_statements():
    statements = describe(LEAGUE, 20, about="attendance", kinds="Superlative, correlation")
    assert {statement.kind for statement in statements} == {"superlative", "correlation"}
    assert all("Attendance" in str(statement.form) for statement in statements)
    with pytest.raises(InputError, match="Did you mean 'Attendance'"):
        describe(LEAGUE, about="atendance")
    with pytest.raises(InputError, match="Did you mean 'trend'"):
        describe(LEAGUE, kinds=["trends"])


def test_nothing_hangs_on_a_tie():
    table = Table(["club", "wins"], [["a", 9], ["b", 9], ["c", 5], ["d", 2], ["e", 2], ["f", 3]])
    assert not {"superlative", "ordinal"} & {statement.kind for statement in describe(table, 50, kinds=KINDS)}


cells = st.sampled_from(
    [
        "",
        "0",
        "1",
        "-2.5",
        "1,200",
        "$3",
        "1:30",
        "2020-01-05",
        "May 3",
        "a;b",
        "{x}",
        "A",
        "a",
        "Total",
        "1e99",
        "3e-98",
    ]
)
names = st.lists(
    st.sampled_from(["name", "points", "date", "id", "rank", "", "a;b", "%", "by"]), min_size=1, max_size=4, unique=True
)


@given(names, st.data())
def test_any_table_gets_only_true_statements(header, data):
    pools = [st.sampled_from(data.draw(st.lists(cells, min_size=1, max_size=4))) for _ in header]
    table = Table(header, data.draw(st.lists(st.tuples(*pools), max_size=8)))
    assert all(execute(str(statement.form), table) is True for statement in describe(table, kinds=KINDS))


def test_validation_tables_get_true_statements(corpus):
    sizes = []
    for record in list({record["url"]: record for record in corpus["validation"]}.values())[::5]:
        table = Table(record["table_header"], record["table_cont"])
        sizes.append(len(statements := describe(table, 10, kinds=KINDS)))
        assert all(execute(statement.form, table) is True for statement in statements)
    assert min(sizes) > 0
    assert sizes.count(10) > 0.9 * len(sizes)
