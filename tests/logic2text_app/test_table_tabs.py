import io
import re

import openpyxl
from selenium.webdriver import Keys

from logic2text_app import uploads
from support import DELIVERIES, LEAGUE
from tablelogic import Table, compare, describe
from tablelogic.description.prose import IN_A_PARAGRAPH, as_paragraph

PARAGRAPH, CORRECT = ".paragraph", "Correct what"
# For HTML, for an attribute, and for the two template languages of Gradio's HTML component.
MARKUP = "</iframe>'><img src=x onerror=document.title=1>${document.title=2}{{7}}"
SHOPS = "Shop,Opened,Sales\nZürich,01/02/2024,5\nMálaga,03/04/2024,9\nKöln,05/06/2024,30\n".encode("cp1252")
WINDOWS = "Western European, as Excel on Windows saves CSV (Windows-1252)"


def paragraph_of(table, **options):
    return as_paragraph(describe(table, **options)[:IN_A_PARAGRAPH])


def field(column, name):
    return f"[data-subject={column}][name={name}]"


def workbook_of(**best_by_sheet):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for title, best in best_by_sheet.items():
        sheet = workbook.create_sheet(title)
        for row in (["Club", "Points"], [best, 9], ["York", 4], ["Leeds", 2]):
            sheet.append(row)
    workbook.save(saved)
    return saved.getvalue()


def correcting_the_league(visitor):
    visitor.drops("#describe", "mine.csv", LEAGUE.read_bytes())
    visitor.sees(PARAGRAPH, "Harbour Town")
    visitor.presses(CORRECT)
    return visitor


def test_a_table_is_described_corrected_focused_and_downloaded(visit, address):
    visitor = visit(address)
    visitor.presses("league.csv")
    visitor.sees(PARAGRAPH, paragraph_of(LEAGUE))
    visitor.presses(CORRECT)
    visitor.types(field("Wins", "counted"), "victories")
    assert visitor.shown("[aria-busy=true] .paragraph"), "what is typed has not been used yet"
    visitor.keys(Keys.ENTER)
    visitor.chooses("select[name=about]", "Wins")
    visitor.chooses("select[name=where]", "Region: North")

    corrected = Table.read(LEAGUE, glossary={"columns": {"Wins": {"counted": "victories"}}})
    visitor.sees(PARAGRAPH, paragraph_of(corrected, about="Wins", where="Region=North"))
    first = describe(corrected, about="Wins", where="Region=North")[0]
    assert first.text in visitor.downloads("Download these findings", "league.html")
    visitor.enters(".findings")
    visitor.sees("ol button", first.text)
    visitor.until(lambda: visitor.find("ol button").click() or visitor.all("td.evidence"))
    assert visitor.all("pre.sql")[0].get_property("textContent") == first.sql


def test_charts_need_no_scrolling_of_a_frame(visit, address, browser):
    visitor = visit(address)
    visitor.enters(".findings")
    assert len(visitor.until(lambda: visitor.all("figure"))) > 5
    visitor.until(lambda: browser.execute_script("return document.documentElement.scrollHeight <= innerHeight"))


def test_a_download_straight_after_typing_has_that_edit(visit, address, tmp_path):
    visitor = correcting_the_league(visit(address))
    visitor.types(field("Wins", "name"), "victories")
    visitor.downloads("Download these meanings", "mine.glossary.yaml")
    assert Table.read(LEAGUE, glossary=tmp_path / "mine.glossary.yaml").glossary["Wins"].name == "victories"


def test_a_refused_correction_does_not_interrupt_the_next_one(visit, address):
    visitor = correcting_the_league(visit(address))
    with visitor.on_a_slow_line():
        visitor.chooses(field("Club", "role"), "an amount")
        visitor.types(field("Wins", "counted"), "vict")
    refusal = visitor.sees(".corrections .fault", "Harbour Town")
    visitor.keys("ories", Keys.ENTER)
    visitor.waits()
    assert "the most victories" in visitor.sees(PARAGRAPH, "vict")
    assert refusal == "Not changed: it cannot be an amount: it has cells such as 'Harbour Town'."
    assert visitor.find(field("Club", "role")).get_property("value") == "label"


def test_a_correction_made_during_a_network_cut_arrives_after_it(visit, address):
    visitor = correcting_the_league(visit(address))
    with visitor.offline():
        visitor.types(field("Wins", "counted"), "victories" + Keys.ENTER)
        visitor.sees("[role=status]", "does not answer")
    visitor.sees(PARAGRAPH, "the most victories")


def test_corrections_outlast_a_reload_and_the_servers_copy_of_the_file(visit, address, browser, server_folder):
    def expire_uploads():
        assert [path.unlink() for path in server_folder.glob("*/**/mine.csv")]

    visitor = correcting_the_league(visit(address))
    expire_uploads()
    visitor.types(field("Wins", "counted"), "victories" + Keys.ENTER)
    visitor.sees(PARAGRAPH, "the most victories")
    browser.refresh()
    visitor.sees(PARAGRAPH, "the most victories")

    expire_uploads()
    browser.refresh()
    visitor.sees("[role=alert]", "no longer has mine.csv")
    visitor.drops("#describe", "mine.csv", LEAGUE.read_bytes())
    visitor.sees(PARAGRAPH, "the most victories")


def test_corrections_outlast_another_sheet(visit, address):
    visitor = visit(address)
    visitor.drops("#describe", "clubs.xlsx", workbook_of(First="Ely", Final="Hull"))
    visitor.chooses("select[name=sheet]", "Final")
    visitor.sees(PARAGRAPH, "Hull")
    visitor.presses(CORRECT)
    visitor.types(field("Points", "counted"), "marks" + Keys.ENTER)
    visitor.sees(PARAGRAPH, "marks")
    visitor.chooses("select[name=sheet]", "First")
    assert "marks" in visitor.sees(PARAGRAPH, "Ely")


def test_a_sheet_whose_name_ends_in_a_space_can_be_chosen(visit, address):
    visitor = visit(address)
    visitor.drops("#describe", "clubs.xlsx", workbook_of(**{"Costs": "Ely", "Sales ": "Hull"}))
    visitor.find("option[value='Sales ']").click()
    visitor.sees(PARAGRAPH, "Hull")


def test_after_a_question_the_whole_paragraph_is_in_sight(visit, address):
    visitor = visit(address, width=390)
    visitor.drops("#describe", "shops.csv", SHOPS)
    assert "--" not in visitor.sees(".notices", "How was the file saved?")
    assert not visitor.shown(PARAGRAPH)
    visitor.chooses("select[name=encoding]", WINDOWS)
    visitor.sees(PARAGRAPH, "Köln")
    paragraph = visitor.find(PARAGRAPH)
    assert 40 < paragraph.get_property("scrollHeight") <= paragraph.get_property("clientHeight") + 1
    visitor.chooses("select[name=date_order]", "The day (31/12/24)")
    visitor.waits()
    visitor.sees("select[name=date_order]", "dmy")
    assert not visitor.shown(".note")


def test_a_bad_file_is_named_and_the_last_files_findings_go_at_once(visit, address):
    visitor = visit(address)
    with visitor.on_a_slow_line():
        visitor.drops("#describe", "broken.xlsx", "not a workbook")
        assert not visitor.shown(PARAGRAPH)
    assert visitor.sees(".notices .fault", "broken.xlsx").startswith("broken.xlsx")
    assert not visitor.shown(PARAGRAPH)
    visitor.drops("#describe", "photo.png", "not a table")
    visitor.sees(".notices .fault", "photo.png: the page reads .csv")
    visitor.drops("#describe", "large.csv", bytes(uploads.MAX_BYTES + 1))
    visitor.sees(".notices .fault", "large.csv has over 20 MB")


def test_labels_use_a_visitors_words(visit, address):
    visitor = correcting_the_league(visit(address))
    visitor.sees(".corrections", "Attendance")
    assert not re.search(r"(?i)read as|role|aggregate|measure|yaml", visitor.find("#describe").text)


def test_markup_stays_text_and_another_visitor_sees_none_of_it(visit, address, browser):
    visitor = visit(address)
    tab = browser.current_window_handle
    visitor.drops("#describe", "clubs.csv", f"Club,<b>Points</b>\n{MARKUP},9\nYork,4\nHull,2\n")
    visitor.sees(PARAGRAPH, MARKUP)

    visit(address)
    assert "onerror=document" not in browser.page_source

    browser.switch_to.window(tab)
    visitor.presses(CORRECT)
    visitor.sees(".corrections", "<b>Points</b>")
    visitor.types("input[name=rows]", "side" + Keys.ENTER)
    visitor.until(lambda: visitor.all("input[name=rows][value=side]"))
    visitor.sees(PARAGRAPH, MARKUP)
    assert (browser.title, visitor.all(".tab img, .column b b")) == ("logic2text", [])
    loaded = browser.execute_script("return performance.getEntriesByType('resource').map(one => one.name)")
    assert loaded and all(name.startswith(address) for name in loaded)
    visitor.enters(".findings")
    visitor.sees("td", MARKUP)
    assert visitor.all("img, b") == []


def test_two_periods_of_a_table_are_compared(visit, address):
    def compared(**options):
        return as_paragraph(compare(DELIVERIES, **options)[:IN_A_PARAGRAPH])

    visitor = visit(address)
    visitor.presses("Compare")
    visitor.sees(PARAGRAPH, compared(period="year"))
    visitor.chooses("select[name=against]", "A year before it")
    visitor.chooses("select[name=period]", "A period that I name")
    visitor.types("input[name=named_period]", "2031-08" + Keys.ENTER)
    assert "--" not in visitor.sees("#compare [role=alert]", "2031")
    assert not visitor.shown(PARAGRAPH)
    visitor.types("input[name=named_period]", "2024-Q3" + Keys.ENTER)
    visitor.sees(PARAGRAPH, compared(period="2024-Q3", against="year"))
    visitor.enters("#compare")
    visitor.find("figure")


def test_two_tables_are_compared_and_corrected_together(visit, address):
    visitor = visit(address)
    visitor.presses("Compare")
    visitor.drops("#compare", "august.csv", "Store,Sales\nZürich,600\nWear,490\nTees,400\n".encode("cp1252"), zone=1)
    visitor.sees("#compare .note", "still missing")
    visitor.drops("#compare", "july.csv", "Store,Sales\nZürich,900\nWear,500\nTees,400\n")
    visitor.sees("#compare .questions", "august.csv")
    visitor.chooses("select[name=encoding]", WINDOWS)
    assert "Zürich" in visitor.sees(PARAGRAPH, "fell from 1,800")
    visitor.presses(CORRECT)
    visitor.types("#compare " + field("Sales", "unit"), "$" + Keys.ENTER)
    visitor.sees(PARAGRAPH, "from $1,800")
