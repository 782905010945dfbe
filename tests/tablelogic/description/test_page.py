import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selenium.webdriver import ActionChains, Keys

from support import DELIVERIES, LEAGUE
from support.visitor import boxes, cut_off
from tablelogic import Table, describe, parse
from tablelogic.description import page
from tablelogic.description.page import render_page
from tablelogic.description.statement import Statement
from tablelogic.description.statement_list import Statements

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")


@pytest.fixture
def show(browser, tmp_path):
    """Opens the page, and gives a function that finds its elements."""

    def show(table, statements, title="A table", **options):
        (tmp_path / "page.html").write_text(render_page(table, statements, title, **options), encoding="utf-8")
        browser.get((tmp_path / "page.html").as_uri())
        return lambda selector: browser.find_elements("css selector", selector)

    return show


@pytest.fixture(scope="module")
def deliveries():
    return (table := Table.read(DELIVERIES)), describe(table, 6)


def test_the_page_highlights_cells_and_keeps_text_as_text(browser, show):
    markup = '"></text></svg></script><img src=x onerror="document.title=1">'
    table = Table(["Club", "<b>Points</b>"], [[markup, 9], ["York", 4], ["Hull", 2]])
    statements = describe(table, 3)
    find = show(table, statements, markup)
    assert browser.title == markup
    assert find("img, b, td.evidence") == []
    assert any(markup in chart.get_attribute("aria-label") for chart in find("svg[role=img]"))
    for statement, button in zip(statements, find("ol button"), strict=True):
        button.send_keys(Keys.ENTER)
        assert [cell.text for cell in find("td.evidence")] == [table.rows[row][at] for row, at in statement.evidence]


def test_the_keyboard_reaches_the_cells_and_the_sql(browser, show, deliveries):
    find = show(*deliveries)
    ActionChains(browser).send_keys(Keys.TAB, Keys.ENTER, Keys.TAB, Keys.ENTER).perform()
    assert find("td.evidence")
    assert find("pre.sql")[0].text == deliveries[1][0].sql


def test_on_a_phone_all_fits_and_the_cells_come_into_sight(phone, show, deliveries):
    find = show(*deliveries)
    find("ol button")[1].click()
    assert len(find("svg[role=img][aria-label]")) == 6
    assert cut_off(phone, "svg text, svg span, .table") == []
    assert any(box["bottom"] < 700 and box["right"] <= 390 for box in boxes(phone, "td.evidence"))


def test_on_a_phone_a_highlighted_row_keeps_its_name(phone, show):
    table = Table.read(LEAGUE)
    form = parse("eq { max { all_rows ; Attendance } ; 15320 }")
    find = show(table, [Statement("The highest attendance was 15,320.", form, "superlative", table)], all_columns=True)
    find("ol button")[0].click()
    for row in find("tr.named"):
        name = row.find_element("css selector", "td").rect
        assert name["x"] >= 0 and name["x"] + name["width"] <= 390
    assert find("tr.named") and cut_off(phone, ".named .evidence") == []


def test_a_chart_calls_rows_what_the_sentences_call_them(show):
    table = Table.read(LEAGUE, glossary={"rows": "side"})
    assert show(table, describe(table, 1, about="Wins"))("figcaption")[0].text.lower() == "number of wins by side"


def test_in_a_notebook_statements_show_their_charts_and_style_nothing_else(phone, tmp_path, deliveries):
    markup = "<img src=x>"
    statements = Statements(
        [*deliveries[1], *describe(Table(["Club", "Wins"], [[markup, 9], ["York", 4], ["Ely", 2]]), 1)]
    )
    notebook = (
        f"<meta charset=utf-8><figure id=other><svg><text>Other output</text></svg></figure>{statements._repr_html_()}"
    )
    (tmp_path / "notebook.html").write_text(notebook, encoding="utf-8")
    phone.get((tmp_path / "notebook.html").as_uri())

    def styles(selector, name):
        return {one.value_of_css_property(name) for one in phone.find_elements("css selector", selector)}

    assert [one.text for one in phone.find_elements("css selector", "div > p")] == [one.text for one in statements]
    assert len(boxes(phone, "svg[role=img]")) == 7 and boxes(phone, "img, script") == []
    assert cut_off(phone, "svg text, svg span") == []
    assert "none" not in styles(".finding line", "stroke") and styles(".marked text", "font-size") == {"12px"}
    assert styles("#other text", "font-size") == {"16px"}


def test_a_long_table_still_shows_the_row_that_a_statement_names(show, monkeypatch):
    monkeypatch.setattr(page, "MAX_CELLS_SHOWN", 20)
    table = Table(["Club", "Points"], [[f"Club {row}x", 900 if row == 150 else row] for row in range(200)])
    find = show(table, [next(one for one in describe(table) if "Club 150x" in one.text)])
    find("ol button")[0].click()
    assert len(find("tbody tr")) < 20
    assert "151 Club 150x 900" in [" ".join(row.text.split()) for row in find("tr.named")]


def test_columns_between_far_apart_cells_fold_away(show):
    notes = [f"Note {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    table = Table(["Club", *notes, "Points"], [[club, *notes, len(club)] for club in ("Leeds", "York", "Ely")])
    find = show(table, describe(table, 1, about="Points", kinds="superlative"), all_columns=True)
    find("ol button")[0].send_keys(Keys.ENTER)
    assert find("thead")[0].text.split() == ["Club", "Points"]
    find("ol button")[0].send_keys(Keys.ENTER)
    assert "Note A" in find("thead")[0].text


CELLS = ["", "0", "1", "7", "-2.5", "1,200", "$3", "1:30", "2:45", "2020-01-05", "2021-03-01", "yes", "no", "A", "1e99"]
HEADERS = ["name", "points", "date", "lap time", "late", "2019", "2020", "count", ""]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(HEADERS), min_size=1, max_size=4, unique=True), st.data())
def test_any_table_gets_a_page(header, data):
    pools = [st.sampled_from(data.draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4))) for _ in header]
    table = Table(header, data.draw(st.lists(st.tuples(*pools), max_size=12)))
    statements = describe(table)
    assert render_page(table, statements, "").count("<button") == len(statements)
