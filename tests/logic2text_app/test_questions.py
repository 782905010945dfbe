import re

import pytest

from logic2text_app import table_tab
from logic2text_app.questions import options_from, without_flags
from logic2text_app.table_reading import QUESTIONS, SUFFIXES
from logic2text_app.uploads import Upload
from logic2text_app.visits import Attempt, Visit
from support import ROOT
from tablelogic import InputError, describe

AWKWARD_FILES = sorted((ROOT / "tests" / "tablelogic" / "tables" / "files").iterdir())


def test_each_flag_that_a_reader_names_becomes_a_question():
    asked = set()
    for path in (path for path in AWKWARD_FILES if path.suffix in SUFFIXES):
        attempt = Attempt(lambda visit: describe(visit.upload.path, 1), Visit(Upload(path, SUFFIXES)))
        questions = attempt.questions(QUESTIONS)
        asked |= {question.option for question in questions}
        assert not re.search(r"--\w|in Python|logic2text-", attempt.notices(questions))
    assert asked >= {"date_order", "latest_year", "decimal", "hidden", "flags"}


def test_a_cell_that_looks_like_a_flag_stays_in_the_message():
    cause = "'--sheet. Or' in row 2 is not a number."
    assert without_flags(f"{cause} Name it with --missing (missing= in Python).") == cause


def test_only_the_questions_options_can_be_set():
    answers = {"glossary": "other.yaml", "missing": "n/a, ?", "header_row": "3"}
    assert options_from(QUESTIONS, answers) == {"missing": ["n/a", "?"], "header_row": 3}
    with pytest.raises(InputError, match="whole number"):
        options_from(QUESTIONS, {"header_row": "third"})


def test_half_of_an_emoji_is_named(tmp_path):
    (tmp_path / "posts.json").write_text(r'[{"post": "Hi \ud83d", "likes": 1}, {"post": "Bye", "likes": 2}]')
    assert "half of a character" in table_tab._opened(tmp_path / "posts.json").notices
