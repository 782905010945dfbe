import gc
import html
import re
import shutil

import pytest

from logic2text_app import uploads
from logic2text_app.inputs import Edit, Request
from logic2text_app.messages import for_visitors
from logic2text_app.questions import options_from
from logic2text_app.table_reading import QUESTIONS, SUFFIXES
from logic2text_app.table_tabs import DESCRIBE
from support import LEAGUE, ROOT
from tablelogic import InputError, Table

AWKWARD_FILES = sorted((ROOT / "tests" / "tablelogic" / "tables" / "files").iterdir())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The folder of uploads."""
    monkeypatch.setenv(uploads.FOLDER_VARIABLE, str(tmp_path))
    return tmp_path


def describe_upload(path):
    edit = Edit(kind="file", subject="first", file=uploads.ChosenFile(name=path.name, path=str(path)))
    return DESCRIBE.answer(Request(edits=[edit]))


def test_each_flag_that_a_reader_names_becomes_a_question_and_no_message_is_for_programmers(folder):
    asked = set()
    for path in (path for path in AWKWARD_FILES if path.suffix in SUFFIXES):
        shutil.copy(path, folder)
        page = describe_upload(folder / path.name)["html"]
        asked |= set(re.findall(r'name="(\w+)" data-kind="answer"', page))
        messages = html.unescape(" ".join(re.findall(r'<p class="(?:note|fault)".*?</p>|<summary>.*?</summary>', page)))
        assert not re.search(r"--\w|in Python|logic2text|glossary|\bread_as|\(\w+:", messages), path.name
    assert asked >= {"date_order", "latest_year", "decimal", "hidden", "flags"}


def test_a_cell_that_looks_like_a_flag_stays_in_the_message():
    cause = "'--sheet. Or (--help)' in row 2 is not a number."
    assert for_visitors(f"{cause} Name it with --missing (missing= in Python).") == cause


def test_only_the_questions_options_can_be_set():
    answers = {"glossary": "other.yaml", "missing": "n/a, ?", "header_row": "3"}
    assert options_from(QUESTIONS, answers) == {"missing": ["n/a", "?"], "header_row": 3}
    with pytest.raises(InputError, match="whole number"):
        options_from(QUESTIONS, {"header_row": "third"})


def test_only_uploads_are_read(folder):
    assert "no longer has league.csv" in describe_upload(LEAGUE)["html"]


def test_half_of_an_emoji_is_named(folder):
    (folder / "posts.json").write_text(r'[{"post": "Hi \ud83d", "likes": 1}, {"post": "Bye", "likes": 2}]')
    assert "half of a character" in describe_upload(folder / "posts.json")["html"]


def test_no_table_stays_in_memory_after_its_answer(folder):
    (folder / "secret.csv").write_text("Codename,Wins\nLeeds,9\nYork,4\nHull,2\n")
    assert "Leeds" in describe_upload(folder / "secret.csv")["html"]
    gc.collect()
    assert not [one for one in gc.get_objects() if type(one) is Table and "Codename" in getattr(one, "header", ())]
