import csv
import json
from pathlib import Path

import openpyxl
import pytest

from logic2text_cli import main
from support import SCORE_FORM
from tablelogic.evaluation.proportions import share
from tablelogic.evaluation.rating_scores import agreement

TRICKY = ["=1+1", "3-4", "#N/A", "007"]
EXPORT = ["ratings", "export", "ours.txt", "theirs.txt", "--input", "in.jsonl", "-o", "sheet.xlsx", "--key", "key.json"]


@pytest.fixture
def rows(tmp_path, monkeypatch):
    """The sheet from its header down, filled in: all ten of ours are right, and the two of theirs that are the same."""
    monkeypatch.chdir(tmp_path)
    Path("in.jsonl").write_text(f"{json.dumps({'logic_str': SCORE_FORM, 'topic': '=A1'})}\n" * 10)
    Path("ours.txt").write_text("\n".join(f"good {letter}" for letter in "abcdefghij"))
    Path("theirs.txt").write_text("\n".join(["good a", "good b", *TRICKY, "bad\x07", "", "bad i", "bad j"]))
    assert main(EXPORT) == 0
    _, header, *body = map(list, openpyxl.load_workbook("sheet.xlsx").active.values)
    return [header, *([*row[:4], "yes" if "good" in row[3] else "no", ""] for row in body)]


@pytest.fixture
def read(capsys):
    def read(*arguments, status=0):
        assert main(["ratings", "read", "--key", "key.json", "--format", "json", *arguments]) == status
        output = capsys.readouterr()
        return output.out and json.loads(output.out), output.err

    return read


def saved(rows, name="a.csv", delimiter=","):
    if name.endswith("xlsx"):
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append([cell.lstrip("=") if isinstance(cell, str) else cell for cell in row])
        workbook.active.row_dimensions[5].hidden = True
        workbook.save(name)
    else:
        with Path(name).open("w", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
    return name


def test_the_sheet_is_blind_seeded_and_all_text(rows):
    cells = [cell for row in openpyxl.load_workbook("sheet.xlsx").active["A3:D20"] for cell in row]
    assert len(rows) == 19 and {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    assert {*TRICKY, "=A1", "bad", "(no sentence)"} <= {cell.value for cell in cells} and "ours" not in str(rows)
    key = Path("key.json").read_text()
    order = [item["record"] for item in json.loads(key)["items"].values()]
    assert order != sorted(order, key=order.index)
    assert main(EXPORT) == 0 and Path("key.json").read_text() == key
    assert main([*EXPORT, "--seed", "1"]) == 0 and rows[1][0] not in Path("key.json").read_text()


@pytest.mark.parametrize(
    ("name", "delimiter", "yes", "no"),
    [("a.csv", ",", " Y", "n"), ("a.csv", ";", "1,0", "0"), ("a.txt", "\t", "TRUE", "False"), ("a.xlsx", "", True, 0)],
)
def test_sheets_as_people_save_them(rows, read, name, delimiter, yes, no):
    body = [[*row[:4], yes if row[4] == "yes" else no] for row in reversed(rows[1:])]
    header = [title.upper() for title in rows[0]]
    ratings, errors = read(saved([["My sheet"], header, [""] * 6, *body, header, body[0]], name, delimiter))
    ours, theirs = ratings["results"]["in.jsonl"].values()
    assert (ours["accuracy"], theirs["accuracy"], errors) == (share(10, 10), share(2, 10), "")
    assert theirs["difference"]["score"] == -80 and ratings["agreement"] is None


def test_two_raters_share_a_sentences_score(rows, read):
    first = saved(rows)
    next(row for row in rows if row[3] == "bad i")[4] = "yes"
    ratings, _ = read(first, saved(rows, "b.xlsx"))
    assert ratings["results"]["in.jsonl"]["theirs.txt"]["accuracy"] == share(2.5, 10)
    assert ratings["agreement"]["percent"] == pytest.approx(100 * 17 / 18)
    assert "named twice" in read(first, f"./{first}", status=2)[1]


def test_alpha_is_krippendorffs_binary_example():
    votes = [(first == "1", second == "1") for first, second in zip("0100000010", "1110010000", strict=True)]
    assert agreement(votes) == pytest.approx({"rows": 10, "percent": 60, "alpha": 0.095}, abs=0.001)
    assert agreement([[True, True], [False]])["alpha"] is None


def test_missing_answers_stop_the_command_unless_partial(rows, read):
    rows[2][4], gone = "", rows.pop()
    errors = read(saved(rows), status=2)[1]
    assert "a.csv, line 3: no answer" in errors and f"has no row {gone[0]}" in errors
    ratings, errors = read("a.csv", "--partial")
    assert ratings["unrated"] == [rows[2][0], gone[0]] and "line 3" in errors
    assert "has no answers" in read("sheet.xlsx", "--partial", status=2)[1]


def test_every_bad_row_is_named(rows, read):
    rows.sort(key=lambda row: row[4] == "no")
    rows[1][4], rows[2][0], rows[3][3] = "maybe", "r0002-other", rows[4][3]
    errors = read(saved([*rows, [*rows[5][:4], "no"]], "a.xlsx"), "--partial", status=2)[1].splitlines()
    causes = ["row 2: the answer 'maybe'", "row 3: the id", "another row's sentence", "opposite answer"]
    assert all(cause in line for cause, line in zip(causes, errors[1:], strict=True))


@pytest.mark.parametrize(("key", "cause"), [('{"format_version": 2}', "Upgrade"), ("[]", "not a whole key")])
def test_a_bad_key_is_refused(rows, read, key, cause):
    Path("key.json").write_text(key)
    assert cause in read(saved(rows), status=2)[1]


def test_no_output_overwrites_an_input(rows, read):
    assert "would overwrite" in read(saved(rows), "-o", "key.json", status=2)[1]
    assert main([*EXPORT, "--key", "ours.txt"]) == main([*EXPORT, "-o", "sheet.csv"]) == 2
