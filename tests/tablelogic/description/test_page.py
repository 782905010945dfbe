from tablelogic import Table, describe
from tablelogic.description.page import render_page


def test_the_page_highlights_cells_and_keeps_text_as_text(browser, tmp_path):
    hostile = '</script><img src=x onerror="document.title=1">'
    table = Table(["Club", "<b>Points</b>"], [[hostile, 9], ["York", 4], ["Hull", 2]])
    statements = describe(table, 3)
    (tmp_path / "page.html").write_text(render_page(table, statements, hostile), encoding="utf-8")
    browser.get((tmp_path / "page.html").as_uri())
    assert browser.title == hostile
    assert browser.find_elements("css selector", "img, b, td.evidence") == []
    for statement, button in zip(statements, browser.find_elements("css selector", "ol button"), strict=True):
        button.click()
        marked = [cell.text for cell in browser.find_elements("css selector", "td.evidence")]
        assert marked == [table.rows[row][column] for row, column in statement.evidence]
