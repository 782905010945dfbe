import warnings

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from logic2text_cli import main
from support import LEAGUE
from tablelogic import InputError, Table, TableWarning, execute
from tablelogic.glossary.overrides import as_yaml

HEADER = ["Shop", "region", "no", "Time", "Result", "Sales"]
ROWS = [
    ["Ash", "North", "3.5", "7:30", "Won", "10"],
    ["Elm", "North", "3.50", "8:15", "Lost", "25"],
    ["Oak", "South", "4", "6:45", "Won", "7"],
]


def with_glossary(text, tmp_path):
    (path := tmp_path / "glossary.yaml").write_text(text, "utf-8")
    return Table(HEADER, ROWS, glossary=path)


def test_any_part_is_overridden_and_the_rest_follows(tmp_path):
    glossary = with_glossary(
        "rows: branch\ncolumns:\n  REGION: {name: sales district}\n  Result: {yes: won}\n  sales: {counted: cars}",
        tmp_path,
    ).glossary
    assert (glossary.rows, glossary.key) == ("branch", ("Shop",))
    assert (glossary["region"].name, glossary["region"].role) == ("sales district", "category")
    assert (glossary["Result"].role, glossary["Result"].yes, glossary["Result"].holds) == ("flag", "Won", "won")
    assert (glossary["Sales"].name, glossary["Sales"].aggregate) == ("number of cars", "sum")


def test_changing_a_printed_role_or_name_needs_no_other_edit():
    printed = as_yaml(Table(["x1", "Sales"], [[1.5, 3], [2.5, 8]]).glossary)
    edited = printed.replace(r'"\"x1\""', "depth").replace("sales, role: measure", "sales, role: category")
    with pytest.warns(TableWarning, match="aggregate cannot apply to the role category"):
        glossary = Table(["x1", "Sales"], [[1.5, 3], [2.5, 8]], glossary=yaml.safe_load(edited)).glossary
    assert (glossary["x1"].is_clear, glossary["Sales"].aggregate) == (True, "none")


def test_a_new_name_replaces_the_inferred_word_for_what_is_counted():
    table = Table(
        {"Club": ["Leeds", "York", "Hull"], "Wins": [9, 4, 7]}, glossary={"columns": {"Wins": {"name": "score"}}}
    )
    assert (table.glossary["Wins"].name, table.glossary["Wins"].counted) == ("score", "")


def test_a_mapping_from_another_yaml_reader_will_do():
    stated = yaml.safe_load("label:\ncolumns: {Result: {yes: Lost}, Sales: {lower_is_better: yes}}")
    glossary = Table(HEADER, ROWS, glossary=stated).glossary
    assert (glossary.label, glossary["Result"].yes, glossary["Sales"].lower_is_better) == (None, "Lost", True)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("no: {role: identifier}", "only { filter_eq { all_rows ; no ; 3.5 } }"),
        ("Time: {unit: hours}", "eq { sum { all_rows ; Time } ; 22 hours 30 minutes }"),
        ("Time: {read_as: 'm:ss'}", "eq { sum { all_rows ; Time } ; 22 minutes 30 seconds }"),
        ("Time: {role: time}", "eq { max { all_rows ; Time } ; 8:15 am }"),
    ],
)
def test_a_glossary_settles_a_reading(text, form, tmp_path):
    table = with_glossary(f"columns:\n  {text}", tmp_path)
    with warnings.catch_warnings(action="error"):
        assert execute(form, table) is True


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("row: shop", "'row' is not a key here. Did you mean 'rows'?"),
        ("Sales: {unit: $}", "Columns go under `columns:`"),
        ("columns: {Sale: {unit: $}}", "no column 'Sale'. Did you mean 'Sales'?"),
        ("columns: {Sales: {units: $}}", "column 'Sales': 'units' is not a key here. Did you mean 'unit'?"),
        ("columns: {Sales: {role: mesure}}", "Did you mean 'measure'?"),
        ("columns: {Sales: measure}", "expected keys with values"),
        ("columns: {Sales: {name: [a]}}", "expected text"),
        ("columns:\n  Sales: {}\n  Sales: {}", "line 3: 'Sales' stands twice"),
        ("columns:\n  Sales: {unit: %}", "line 2: this is not YAML"),
        ("columns: {Shop: {role: measure}}", "cannot have the role measure: it has cells such as 'Ash'"),
        ("columns: {Shop: {read_as: year}}", "cannot be read as 'year'"),
        ("columns: {region: {role: label}}", "3 rows have only 2 values"),
        ("columns: {region: {phrase: in the region}}", "needs one {}"),
        ("columns: {Result: {role: flag}}", "say which cell means yes"),
        ("columns: {Result: {yes: Wonn}}", "no cell is 'Wonn'. Did you mean 'Won'?"),
        ("key: [regoin]", "Did you mean 'region'?"),
        ("key: region", "rows 1 and 2 have the same values"),
        ("format_version: 3\nnovelty: x", "format_version 3, and this release reads up to 2"),
        ("decimal: ','", "Options go under `read:`"),
        ("read: {date_ordre: dmy}", "Did you mean 'date_order'?"),
        ("read: {totals: none}", "read: totals must be 'auto' or 'keep' or 'drop'"),
        ("read: {header_row: first}", "read, header_row: expected a whole number"),
        ("- a list", "expected keys with values"),
        ("[" * 5000, "this is not"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_glossary_gets_a_message(text, message, tmp_path):
    with pytest.raises(InputError) as error:
        _ = with_glossary(text, tmp_path).glossary
    assert message in str(error.value)


HEADERS = st.sampled_from(["no", "2019", "yes", "id", "dep_time", "Year", "rank", "null", "", "%"]) | st.text(
    max_size=12
)
CELLS = st.sampled_from(
    [
        ["0", "1", ""],
        ["yes", "no"],
        ["911", "1430", "1250"],
        ["7:30", "8:15"],
        ["1.5", "3.10", "007", "-2", "1e300"],
        ["2019", "2020", "2021", "1200"],
        ["2024-01-05", "2024-02-06", "2024-03-07"],
        ["5M", "7B", "3K"],
        ["All", "a: b", "#c", '"', "{}"],
        [""],
    ]
).flatmap(lambda cells: st.lists(st.sampled_from(cells), min_size=5, max_size=5))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.tuples(HEADERS, CELLS), min_size=1, max_size=4))
@pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")
def test_a_printed_glossary_reads_back_the_same(tmp_path_factory, columns):
    header, cells = zip(*columns, strict=True)
    rows = list(zip(*cells, strict=True))
    inferred = Table(header, rows, number_duplicates=True).glossary
    (path := tmp_path_factory.getbasetemp() / "printed.yaml").write_text(as_yaml(inferred), "utf-8")
    assert Table(header, rows, number_duplicates=True, glossary=path).glossary == inferred


def test_a_glossary_holds_the_options_of_a_recurring_export(tmp_path):
    path, printed = tmp_path / "export.txt", tmp_path / "glossary.yaml"
    path.write_bytes("x\ty\tz\nTown\tDay\tSum\nKöln\t01/02/2024\t1.250\nBonn\t03/02/2024\tk.A.\n".encode("cp1252"))
    flags = [
        "--encoding",
        "cp1252",
        "--header-row",
        "2",
        "--date-order",
        "dmy",
        "--decimal",
        ",",
        "--missing",
        "k.A.",
        "--number-duplicates",
    ]
    assert main(["glossary", str(path), *flags, "--delimiter", "\t", "-o", str(printed)]) == 0
    for table in (Table(path, glossary=printed), Table.read(path, glossary=yaml.safe_load(printed.read_text()))):
        assert (table.rows[0][0], table.column("Day").first.month) == ("Köln", 2)
        assert table.column("Sum").values == [1250, None]
    assert Table.read(path, glossary=printed, date_order="mdy").column("Day").first.month == 1


def test_the_command_marks_guesses_until_they_are_stated(tmp_path, capsys):
    (table := tmp_path / "shops.csv").write_text("x1,kind\n1.5,a\n2.5,a\n9.25,b\n")
    assert main(["glossary", str(table), "-o", str(printed := tmp_path / "glossary.yaml")]) == 0
    assert "aggregate: mean}  # guess: name, aggregate\n" in printed.read_text()
    assert main(["glossary", str(table), "--glossary", str(printed)]) == 0
    assert yaml.safe_load(shown := capsys.readouterr().out) == yaml.safe_load(printed.read_text())
    assert "guess" not in shown


@pytest.mark.parametrize("command", [["glossary"], ["describe", "--model", "rules"], ["execute", "count { all_rows }"]])
def test_commands_refuse_a_glossary_that_does_not_fit(command, tmp_path, capsys):
    (path := tmp_path / "glossary.yaml").write_text("columns: {Club: {role: measure}}")
    assert main([command[0], str(LEAGUE), *command[1:], "--glossary", str(path)]) == 2
    assert f"error: {path}, column 'Club'" in capsys.readouterr().err
