"""Drives `logic2text mcp`, as a process, through the official client."""

import json
import os
import re
import shutil
import sys

import duckdb
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from logic2text_cli import main
from support import DELIVERIES, LEAGUE, ROOT
from tablelogic import Table, execute
from tablelogic.language.operators import OPERATORS

COUNT = "count { all_rows }"
ARGUMENTS = {
    "glossary": {},
    "describe": {},
    "compare": {},
    "execute": {"form": COUNT},
    "check": {"form": f"eq {{ {COUNT} ; 1 }}", "sentence": "There was one row."},
}
ORDERS = """product,price,region,amount,status,date
desk,120,North,240,Late,2022-03-01
lamp,30,North,60,Done,2023-03-09
sofa,900,South,900,Done,2023-07-15
rug,45,North,135,Done,2022-11-30
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    outside = tmp_path_factory.mktemp("home")
    for name in ("served", "served-too", "served/parts", "served/leaky", "served/.git"):
        (outside / name).mkdir()
    served = outside / "served"
    for name in ("secret.csv", "served-too/secret.csv", "served/.env", "served/.git/config.csv", "served/key.pem"):
        (outside / name).write_text("word,n\nswordfish,1\n")
    (outside / "secret.yaml").write_text("swordfish: 1")
    for table in (LEAGUE, DELIVERIES):
        shutil.copy(table, served)
    for name in ("orders.csv", "parts/a.csv", "parts/b.csv", "leaky/a.csv"):
        (served / name).write_text(ORDERS)
    (served / "league.yaml").write_text("rows: side")
    (served / "latin.csv").write_bytes("town,n\nAlcalá,4\nLeón,9\n".encode("cp1252"))
    (served / "pay.csv").write_text("currency,pay\n" + "".join(f"USD,{n}5\nJPY,{n}7\n" for n in range(11, 30)))
    lines = ([f"column {n}" for n in range(90)], *([str(row * 7 % 101 + n) for n in range(90)] for row in range(70)))
    (served / "wide.csv").write_text("\n".join(map(",".join, lines)))
    links = {"out.csv": "../secret.csv", "up": "..", "leaky/b.csv": "../../secret.csv", "out.yaml": "../secret.yaml"}
    for name, target in (links | {"in.csv": "league.csv", "loop.csv": "loop.csv"}).items():
        (served / name).symlink_to(target)
    os.mkfifo(served / "pipe.csv")
    return served


class Assistant:
    def __init__(self, portal, client):
        self._portal, self.client = portal, client
        self.tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}

    def _text(self, tool, arguments, is_error):
        result = self._portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error == is_error, result.content[0].text
        return result.content[0].text

    def call(self, tool, **arguments):
        return json.loads(self._text(tool, arguments, False))

    def error(self, tool, **arguments):
        return self._text(tool, arguments, True)


@pytest.fixture(scope="module")
def temporary(tmp_path_factory):
    return tmp_path_factory.mktemp("temporary")


@pytest.fixture(scope="module")
def assistant(folder, temporary):
    def state():
        return {path: path.lstat().st_mtime_ns for path in folder.parent.rglob("*")}

    before = state()
    arguments = ["-m", "logic2text_cli", "mcp", "."]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "src"), "TMPDIR": str(temporary)}
    server = StdioServerParameters(command=sys.executable, args=arguments, env=environment, cwd=folder)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Assistant(portal, client)
    assert state() == before, "the tools write nothing"


def run_sql(sql, path):
    with duckdb.connect() as database:
        database.register("t", Table.read(path).to_arrow())
        return database.execute(sql).fetchall()


def test_the_tools_are_read_only_and_take_a_table_and_a_glossary(assistant):
    assert assistant.tools.keys() == ARGUMENTS.keys()
    assert "Start with `glossary`" in assistant.client.instructions
    for tool in assistant.tools.values():
        assert tool.annotations.read_only_hint
        assert {"table", "glossary"} <= tool.input_schema["properties"].keys()


def test_the_description_has_every_operator_and_its_examples_run(assistant):
    text = assistant.tools["execute"].description
    words = set(re.findall(r"\w+", text))
    names = {re.sub("^(all|most)_.*", r"\1_X", operator.name) for operator in OPERATORS.values()}
    assert names - words == {"filter_all"}
    answers = [assistant.call("execute", table="orders.csv", form=form) for form in re.findall(r"\n- .*\? (.*)", text)]
    groups = [["North", "145"], ["South", "900"]]
    months = ["March 2022", "March 2023", "July 2023", "November 2022"]
    assert [one["answer"] for one in answers] == ["sofa", 2, 25, "South", months, groups, 156]


def test_glossary_lists_only_what_may_be_read(assistant):
    listed = assistant.call("glossary")
    assert listed["glossaries"] == ["league.yaml"]
    assert " ".join(listed["tables"]) == (
        "deliveries.csv in.csv latin.csv league.csv orders.csv pay.csv wide.csv leaky/a.csv parts/a.csv parts/b.csv"
    )


def test_glossary_shows_headers_cells_and_meanings(assistant):
    result = assistant.call("glossary", table="league.csv", glossary={"columns": {"wins": {"name": "victories"}}})
    assert (result["row_count"], result["rows"], result["label"]) == (10, "club", "Club")
    assert result["columns"]["Region"]["values"] == ["North", "South", "West"]
    assert result["columns"]["Wins"]["name"] == "victories"


@pytest.mark.parametrize("glossary", [{"rows": "side"}, '{"rows": "side"}', "league.yaml"])
def test_a_glossary_is_given_inline_or_as_a_file(assistant, glossary):
    assert "ten sides" in assistant.call("execute", table="in.csv", form=COUNT, glossary=glossary)["sentence"]


def test_describe_gives_true_statements_with_their_sql(assistant):
    found = assistant.call("describe", table="deliveries.csv", n=3, where=["Depot=Quayside"])["statements"]
    assert len(found) == 3
    for statement in found:
        assert "Quayside" in statement["text"]
        assert execute(statement["logic_str"], DELIVERIES) is True
        assert run_sql(statement["sql"], DELIVERIES) == [(True,)]


def test_compare_takes_two_periods_or_two_tables(assistant):
    arguments = {"period": "2024", "against": "2023", "about": "Distance (km)"}
    found = assistant.call("compare", table="deliveries.csv", **arguments)["statements"]
    assert all(words in found[0]["text"] for words in ("distance", "2023", "2024"))
    assert run_sql(found[0]["sql"], DELIVERIES) == [(True,)]
    arguments = {"about": "amount", "glossary": {"columns": {"amount": {"name": "turnover"}}}}
    (found,) = assistant.call("compare", table="orders.csv", later="parts", n=1, **arguments)["statements"]
    assert re.search(r"average turnover was the same in parts.*334", found["text"])
    assert "outside" in assistant.error("compare", table="orders.csv", later="out.csv")


def test_execute_says_what_it_computed(assistant):
    result = assistant.call(
        "execute", table="league.csv", form="avg { filter_eq { all_rows ; region ; south } ; wins }"
    )
    assert result["answer"] == pytest.approx(38 / 3) == run_sql(result["sql"], LEAGUE)[0][0]
    assert re.fullmatch(r"(?i)(?=.*south).*average number of wins.*12\.7.*", result["sentence"])


def test_execute_tells_of_what_may_mislead(assistant):
    result = assistant.call("execute", table="league.csv", form="max { filter_eq { all_rows ; region ; Nord } ; wins }")
    assert result["answer"] is None
    assert "The nearest is 'North'" in result["warnings"][0]
    result = assistant.call("execute", table="pay.csv", form="sum { all_rows ; pay }")
    assert result["cautions"] == ["'pay' cannot be combined across the groups of 'currency'"]


def test_check_tells_a_false_claim_from_a_wrong_form(assistant):
    def check(figure, sentence):
        form = f"eq {{ max {{ all_rows ; wins }} ; {figure} }}"
        return assistant.call("check", table="league.csv", form=form, sentence=sentence)

    right, false = check(21, "The most wins was 21."), check(25, "The most wins was 25.")
    assert (right["holds"], right["sentence_says_form"], false["holds"]) == (True, True, False)
    assert false["sentence"].startswith("The table does not bear this out")
    assert (false["computed"][0]["answer"], run_sql(false["sql"], LEAGUE)) == (21, [(False,)])
    assert "direction" in check(21, "The fewest wins was 21.")["problems"][0]


def test_results_are_bounded_and_say_so(assistant):
    rows = assistant.call("execute", table="wide.csv", form="all_rows")
    assert (rows["row_count"], len(rows["answer"]), len(rows["answer"][0])) == (70, 50, 60)
    assert "Only the first 50 rows" in rows["note"]
    cells = assistant.call("execute", table="wide.csv", form="hop { all_rows ; column 3 }")
    assert (len(cells["answer"]), "70 values" in cells["note"]) == (50, True)
    assert assistant.call("glossary", table="wide.csv")["more_columns"].startswith("30 more: column 60 | ")
    assert list(assistant.call("glossary", table="wide.csv", columns=["column 89"])["columns"]) == ["column 89"]
    assert "less than or equal to 20" in assistant.error("describe", table="league.csv", n=500)


def test_a_subfolder_is_one_table_and_leaves_no_temporary_files(assistant, temporary):
    assert assistant.call("execute", table="parts", form=COUNT)["answer"] == 8
    assert list(temporary.iterdir()) == []


def test_a_message_says_how_a_tool_can_mend_the_reading(assistant, folder):
    message = assistant.error("execute", table="latin.csv", form=COUNT)
    assert 'the glossary {"read": {"encoding": "cp1252"}}' in message
    assert str(folder) not in message
    form, glossary = "hop { argmax { all_rows ; n } ; town }", {"read": {"encoding": "cp1252"}}
    assert assistant.call("execute", table="latin.csv", form=form, glossary=glossary)["answer"] == "León"


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("execute", {"form": "max { all_rows ; win }"}, "Did you mean 'Wins'?"),
        ("execute", {"form": "max { all_rows ; wins"}, "position"),
        ("execute", {"form": COUNT, "table": "leage.csv"}, "Did you mean 'league.csv'?"),
        ("execute", {"form": COUNT, "glossary": {"columns": {"wns": {}}}}, "no column 'wns'"),
        ("check", {"form": COUNT, "sentence": "Ten."}, "claims nothing"),
        ("describe", {"where": "Region=Mars"}, "no row meets"),
    ],
)
def test_errors_say_how_to_mend_the_call(assistant, tool, arguments, message):
    assert message in assistant.error(tool, **{"table": "league.csv"} | arguments)


@pytest.mark.parametrize("tool", ARGUMENTS)
def test_no_path_leaves_the_folder(assistant, folder, tool):
    outside = ["../secret.csv", "../served-too/secret.csv", "parts/../../secret.csv", "..", "out.csv", "up/secret.csv"]
    refusals = dict.fromkeys([*outside, str(folder.parent / "secret.csv"), "../*.csv", "../none.csv", "a\0"], "outside")
    refusals |= dict.fromkeys(["*.csv", "*/secret.csv", "-", ".", "pipe.csv", "loop.csv", "x" * 200], "no table")
    refusals |= {"leaky": "leads out", ".env": "hidden", ".git/config.csv": "hidden", "key.pem": "not a table"}
    for path, cause in refusals.items():
        assert cause in assistant.error(tool, table=path, **ARGUMENTS[tool]), path
    for path in ("../secret.yaml", "out.yaml"):
        assert "outside" in assistant.error(tool, table="league.csv", glossary=path, **ARGUMENTS[tool])


def test_the_command_needs_a_folder_and_the_package(capsys, tmp_path, monkeypatch):
    assert main(["mcp", str(LEAGUE)]) == main(["mcp", str(tmp_path / "none")]) == 2
    monkeypatch.setattr("logic2text_cli.mcp.find_spec", lambda _: None)
    assert main(["mcp", str(tmp_path)]) == 2
    messages = capsys.readouterr().err
    assert all(words in messages for words in ("Name its folder", "no such folder", "pip install '.[mcp]'"))
