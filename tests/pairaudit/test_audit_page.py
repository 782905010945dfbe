import pytest

from logic2text_cli import main
from support import SAMPLE
from support.visitor import boxes, cut_off, unmarked_scrollers


@pytest.fixture
def page(phone, tmp_path):
    """Shows the audit of the sample and of one pair that keeps its label."""
    sample = (SAMPLE / "pairs.csv").read_text("utf-8")
    seed, label, *_ = sample.splitlines()[1].split(",")
    (tmp_path / "mine.csv").write_text(f"{sample}{seed},{label},{seed} Truly.,{label}\n", encoding="utf-8")
    assert main(["audit", "pairs", str(tmp_path / "mine.csv"), "--format", "html", "-o", str(tmp_path / "a.html")]) == 0
    phone.get((tmp_path / "a.html").as_uri())
    return phone


def test_on_a_phone_every_bar_is_in_sight_and_a_wide_table_says_that_it_scrolls(page):
    assert len(boxes(page, "figure rect")) > 7
    assert cut_off(page, "figure *") == []
    assert unmarked_scrollers(page) == []


def test_the_advice_comes_first(page):
    assert page.find_element("css selector", "h2").text == "What to collect next"


def test_the_page_does_not_say_where_its_author_keeps_the_file(page, tmp_path):
    assert str(tmp_path) not in page.page_source
    assert "the first at mine.csv, line" in page.find_element("css selector", "#advice").text
