import gzip
import signal
import subprocess
import sys
import time
import warnings

import duckdb
import pandas
import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from tablelogic import InputError, Table, execute
from tablelogic.engines import files

HEADER = "city,sales,note\n"
ROWS = "".join(f"City {row % 7},{row}.5,x{row}\n" for row in range(300))
TOTAL = sum(range(300)) + 150
SECTIONS = "".join(f"A{part},{part}.5,x\nB{part},2,y\nC{part},3,z\nSubtotal,{part + 5}.5,\n" for part in range(30))
FILES = {
    "plain": HEADER + ROWS,
    "windows": "\ufeff" + (HEADER + ROWS).replace("\n", "\r\n"),
    "titled": "Sales by city\n\n" + HEADER + "-,($),-\n" + ROWS,
    "excel's separator": "sep=;\n" + (HEADER + ROWS).replace(",", ";").replace(".", ","),
    "quotes": HEADER + '"Leeds, ""LS""\nWest", 4.5, "a, b"\n' + ROWS + 'Hull, 1, "c, d"\n',
    "bare quotes in tabs": (HEADER + '"Big" Apple,1,x\n' + ROWS).replace(",", "\t"),
    "closing separators": (HEADER + ROWS).replace("\n", ",\n"),
    "blank and repeated": HEADER + ROWS + "\n,,\n-,n/a,\n" + HEADER + ROWS,
    "total": HEADER + ROWS + f"Total,{TOTAL},\n",
    "false total": HEADER + ROWS + "Total,7,x\n",
    "subtotals": HEADER + SECTIONS,
    "footnote": HEADER + ROWS + "(300 rows)\n",
    "padded footnote": HEADER + ROWS + "Source: us,,\n",
    "short row": HEADER + ROWS + "Hull,4\n" + ROWS,
    "long row": HEADER + ROWS + "Hull,4,x,y\n",
    "open quote": HEADER + ROWS + '"Hull,4,x\n' + ROWS,
    "stray cell": HEADER + ROWS + "Hull,DNF,x\n",
    "not UTF-8": (HEADER + ROWS * 9 + "Köln,4,x\n").encode("cp1252"),
    "no rows": HEADER,
    "NUL": HEADER + ROWS * 9 + "Hull,4,\0\n",
    "no-break spaces": HEADER + ROWS + "\xa0,\xa0,\xa0\n" + ROWS,
    "vast exponent": HEADER + ROWS + "Hull,1e400,x\n",
    "late byte order mark": HEADER + ROWS * 4 + "\ufeff" + HEADER + ROWS,
    "late ditto marks": HEADER + ROWS * 4 + 'Hull,4,"\nAyr,5,x\nBude,6,"\n',
    "late bare quotes in tabs": (HEADER + ROWS * 4 + '"Big" Apple,1,x\n').replace(",", "\t"),
    "late second table": HEADER + ROWS + ",,\ntown,size,mayor\nHull,4,x\n",
    "old Mac lines": (HEADER + ROWS + "\nfrom our own files\n").replace("\n", "\r"),
}


def seen(path, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            table = Table.read(path, **options)
            found = table.caption, table.header, table.rows[:], execute("sum { all_rows ; sales }", table)
        except InputError as error:
            found = str(error)
    return found, [str(one.message) for one in caught]


@pytest.fixture
def scanning(monkeypatch):
    return lambda: monkeypatch.setattr(files, "_is_large", lambda *_: True)


@pytest.mark.parametrize("name", FILES)
def test_a_scanned_file_gives_a_small_ones_rows_and_messages(name, tmp_path, scanning):
    content = FILES[name]
    (path := tmp_path / "it's [a] *.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    loaded = seen(path)
    scanning()
    assert seen(path) == loaded


AMOUNTS = {
    "plain": "{}".format,
    "cents": lambda amount: f"{amount / 100:.2f}",
    "money": lambda amount: f'"${amount * 10:,}"',
    "minus after": "{}.00-".format,
}
SUBTOTALS = ("", "{} Total,,{}", "Subtotal,,{1}", "{},,{}", "R&amp;D {} total,,{}")
INTRUDERS = (
    "",
    ",,",
    "\xa0,-,n/a",
    "city,item,sales",
    "\ufeffcity,item,sales",
    "Total Tools,x,{}",
    "Ayr,,{}",
    'Ayr,",{}',
    "Ayr,x,oops",
    "Ayr,x,-99999999",
    "NA,O&#39;Neil,{}",
    "Ayr,x",
    'Ayr, "x, y",{}',
)
ENDINGS = ("", "Grand total,,{}", ",,{}", "Total,x,7", "Average,,{}", "Source: us", "\nday,visits\nMon,3")


@st.composite
def messy_files(draw):
    rng, written = draw(st.randoms(use_true_random=True)), AMOUNTS[draw(st.sampled_from(list(AMOUNTS)))]
    subtotal, is_above = draw(st.sampled_from(SUBTOTALS)), draw(st.booleans())
    lines, grand_total = [], 0
    for section in range(draw(st.sampled_from([2, 30, 400]))):
        amounts = [rng.randrange(1, 90_000) for _ in range(rng.randint(1, 6))]
        rows = [f"City {section},item {at},{written(amount)}" for at, amount in enumerate(amounts)]
        if subtotal:
            rows.insert(0 if is_above else len(rows), subtotal.format(f"City {section}", written(sum(amounts))))
        lines += rows
        grand_total += sum(amounts)
    for intruder in draw(st.lists(st.sampled_from(INTRUDERS), max_size=4)):
        lines.insert(rng.randrange(len(lines)), intruder.format(written(7)))
    ending = draw(st.sampled_from(ENDINGS)).format(written(grand_total))
    return draw(st.sampled_from(["\n", "\r\n"])).join(["city,item,sales", *lines, ending])


@settings(max_examples=30, deadline=None, derandomize=True)
@given(messy_files())
def test_any_file_gives_the_same_rows_answers_and_warnings_when_it_is_scanned(tmp_path_factory, text):
    (path := tmp_path_factory.mktemp("messy") / "sales.csv").write_bytes(text.encode())
    loaded = seen(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "_is_large", lambda *_: True)
        assert seen(path) == loaded


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "Europe/Berlin", "-03:30"])
def test_parquets_lists_and_zones_are_scanned_as_they_are_loaded(zone, tmp_path, scanning):
    days = pandas.date_range("2024-03-29", periods=4, tz=zone)
    columns = {"day": days, "at": days + pandas.Timedelta(hours=7), "sizes": [[1.5], [], [2.0, 3.0], None]}
    parquet.write_table(pyarrow.table(columns | {"tags": [["a", "b"]] * 4}), path := tmp_path / "a.parquet")

    def typed():
        return [(one.type, one.zone, one.values[:]) for one in map(Table(path).column, range(4))]

    loaded = typed()
    scanning()
    assert typed() == loaded


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_command_that_is_told_to_stop_leaves_no_copy(number, tmp_path):
    (tmp_path / "a.csv").write_text(HEADER + ROWS)
    (scratch := tmp_path / "_scratch").mkdir()
    program = (
        f"import signal, tempfile, logic2text_cli, tablelogic.engines.parts as parts\n"
        f"tempfile.tempdir = {str(scratch)!r}\n"
        f"signal.signal({number}, signal.SIG_DFL)\n"
        "endless = 'SELECT SUM(HASH(range)) FROM range(1000000000000)'\n"
        "parts._joined = lambda scanner, _: (print(flush=True), scanner.run(endless))\n"
        f"logic2text_cli.main(['glossary', {str(tmp_path)!r}])"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            assert list(scratch.glob("*/*.parquet"))
            time.sleep(0.5)
            process.send_signal(number)
            assert process.wait(20) == 128 + number
        finally:
            process.kill()
    assert not list(scratch.iterdir())


def test_packed_and_encoded(tmp_path, scanning):
    (path := tmp_path / "sales.csv.gz").write_bytes(gzip.compress(f"{HEADER}{ROWS}Köln,1,x\n".encode("utf-16")))
    scanning()
    assert (
        execute("sum { filter_not_eq { all_rows ; city ; köln } ; sales }", Table.read(path, encoding="utf-16"))
        == TOTAL
    )


def test_a_file_past_the_limit_of_loading_is_scanned(tmp_path):
    duckdb.execute(f"COPY (SELECT range / 100 AS price FROM range(1200000)) TO '{(path := tmp_path / 'a.parquet')}'")
    assert execute("sum { all_rows ; price }", path) == sum(range(1_200_000)) / 100


def test_folders_and_patterns(tmp_path):
    for year, content in ((2023, HEADER + ROWS), (2024, HEADER + "Hull,1,x\n")):
        (folder := tmp_path / f"year={year}").mkdir()
        (folder / "part.csv").write_text(content)
        (folder / "_SUCCESS").touch()
    assert execute("group_sum { all_rows ; year ; sales }", tmp_path) == [("2023", f"{TOTAL}.0"), ("2024", "1.0")]
    assert Table.read(tmp_path / "*2024" / "*.csv").rows[:] == [("Hull", "1", "x")]
    (tmp_path / "other.csv").write_text("town,sales\nHull,1\n")
    with pytest.raises(InputError, match=r"has the columns city, sales, note, but .*other.csv has town, sales"):
        Table.read(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        Table.read(tmp_path / "*.parquet")


def test_a_frames_index_and_a_column_named_as_duckdbs_own(tmp_path, scanning):
    frame = pandas.DataFrame({"sales": [3, 1, 2], "file_row_number": [7, 8, 9]}, pandas.Index(list("abc"), name="city"))
    frame.to_parquet(path := tmp_path / "sales.parquet")
    loaded = seen(path)
    scanning()
    assert seen(path) == loaded and loaded[0][1] == ("city", "sales", "file_row_number")


def test_ctrl_c_stops_a_query_at_once_and_leaves_nothing(tmp_path):
    (tmp_path / "a.csv").write_text(HEADER + ROWS)
    (scratch := tmp_path / "_scratch").mkdir()
    program = (
        f"import tempfile, tablelogic; tempfile.tempdir = {str(scratch)!r}\n"
        f"engine = tablelogic.Table({str(tmp_path)!r})._body.source.engine; print(flush=True)\n"
        "try: engine.run('SELECT SUM(HASH(range)) FROM range(1000000000000)')\n"
        "except KeyboardInterrupt: raise SystemExit(130)"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            assert list(scratch.iterdir())
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 130  # the query would take hours
        finally:
            process.kill()
    assert not list(scratch.iterdir())
