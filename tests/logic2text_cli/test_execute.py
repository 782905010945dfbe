import duckdb
import pytest
from pyarrow import parquet

from logic2text_cli import main
from support import LEAGUE

FORM = "hop { argmax { all_rows ; wins } ; coach }"


def test_the_query_runs_on_the_saved_table(tmp_path, capsys):
    assert main(["execute", str(LEAGUE), FORM, "--sql", "--typed-table", str(tmp_path / "t.parquet")]) == 0
    with duckdb.connect() as database:
        database.register("t", parquet.read_table(tmp_path / "t.parquet"))
        assert database.execute(capsys.readouterr().out).fetchall() == [("Peña",)]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--dialect", "spark"], "Pass --sql too"),
        (["--sql", "--semantics", "benchmark"], "strict semantics"),
    ],
)
def test_flags_that_do_not_fit(flags, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["execute", str(LEAGUE), FORM, *flags]) == 2
    assert message in capsys.readouterr().err


def test_the_typed_table_is_saved_only_as_parquet(capsys):
    with pytest.raises(SystemExit):
        main(["execute", str(LEAGUE), FORM, "--typed-table", "t.csv"])
    assert "in .parquet" in capsys.readouterr().err


def test_a_value_that_is_in_no_cell_gets_a_warning(capsys):
    assert main(["execute", str(LEAGUE), "count { filter_eq { all_rows ; region ; Western } }"]) == 0
    output = capsys.readouterr()
    assert output.out == "0\n"
    assert "The nearest is 'West'" in output.err
