import io
import shutil
import sys
from http.server import BaseHTTPRequestHandler
from threading import Event

import openpyxl
from selenium.webdriver import Keys

from logic2text_app import app, uploads
from support import LEAGUE, SCORE_FORM
from support.servers import serving, web_page
from tablelogic import Table, describe, realize
from tablelogic.description.prose import IN_A_PARAGRAPH, as_paragraph

PARAGRAPH, FORM = "#paragraph textarea", "#form textarea"
# For HTML, for an attribute, and for the two template languages of Gradio's HTML component.
MARKUP = "</iframe>'><img src=x onerror=document.title=1>${document.title=2}{{7}}"


def paragraph_of(table, **options):
    return as_paragraph(describe(table, **options)[:IN_A_PARAGRAPH])


def test_a_table_is_described_corrected_focused_and_downloaded(visit, address, tmp_path):
    visitor = visit(address)
    visitor.presses("Try league.csv")
    visitor.sees(PARAGRAPH, paragraph_of(LEAGUE))

    visitor.presses("Correct the glossary")
    visitor.types("input[data-column=Wins][name=name]", "victories" + Keys.ENTER)
    visitor.until(lambda: "victories" in visitor.find("#findings iframe").get_attribute("srcdoc"))
    visitor.chooses("select[data-column=Club][name=role]", "measure")
    visitor.sees("#glossary .fault", "Club")
    visitor.sees("select[data-column=Club][name=role]", "label")

    visitor.chooses("select[name=about]", "Wins")
    corrected = Table.read(LEAGUE, glossary={"columns": {"Wins": {"name": "victories"}}})
    visitor.sees(PARAGRAPH, paragraph_of(corrected, about="Wins"))
    first = describe(corrected, about="Wins")[0]
    assert first.text in visitor.downloads("Download the page", "league.html")
    visitor.downloads("Download the glossary", "league.glossary.yaml")
    assert Table.read(LEAGUE, glossary=tmp_path / "league.glossary.yaml").glossary["Wins"].name == "victories"

    visitor.enters("#findings")
    visitor.sees("ol button", first.text)
    visitor.until(lambda: visitor.find("ol button").click() or visitor.all("td.evidence"))
    assert visitor.all("svg[role=img]")
    assert visitor.all("pre.sql")[0].get_property("textContent") == first.sql


def test_the_page_asks_what_a_file_leaves_open_and_says_why_one_is_bad(visit, address):
    visitor = visit(address)
    shops = "Shop,Opened,Sales\nZürich,01/02/2024,5\nMálaga,03/04/2024,9\nKöln,05/06/2024,30\n"
    visitor.drops("#table-file", "shops.csv", shops.encode("cp1252"))
    assert "--" not in visitor.sees("#table-notices", "How was the file saved?")
    assert not visitor.shown(PARAGRAPH)
    visitor.chooses("select[name=encoding]", "Western European, as Excel on Windows saves CSV (Windows-1252)")
    visitor.sees(PARAGRAPH, "Köln")
    visitor.chooses("select[name=date_order]", "The day (31/12/24)")
    visitor.until(lambda: "1 February 2024" in visitor.find("#findings iframe").get_attribute("srcdoc"))

    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    for sheet, best in ((workbook.active, "Ely"), (workbook.create_sheet("Final"), "Hull")):
        for row in (["Club", "Points"], [best, 9], ["York", 4], ["Leeds", 2]):
            sheet.append(row)
    workbook.save(saved)
    visitor.drops("#table-file", "clubs.xlsx", saved.getvalue())
    visitor.chooses("select[name=sheet]", "Final")
    visitor.sees(PARAGRAPH, "Hull")

    visitor.drops("#table-file", "broken.xlsx", "not a workbook")
    assert visitor.sees("#table-notices .fault", "broken.xlsx").startswith("broken.xlsx")
    assert not visitor.shown(PARAGRAPH)
    visitor.drops("#table-file", "photo.png", "not a table")
    visitor.sees("#table-notices .fault", "photo.png: the page reads .csv")
    visitor.drops("#table-file", "large.csv", bytes(uploads.MAX_BYTES + 1))
    visitor.sees(".toast-body", "maximum allowed size")


def test_markup_stays_text_and_another_visitor_sees_none_of_it(visit, address, browser):
    visitor = visit(address)
    tab = browser.current_window_handle
    visitor.drops("#table-file", "clubs.csv", f"Club,<b>Points</b>\n{MARKUP},9\nYork,4\nHull,2\n")
    visitor.sees(PARAGRAPH, MARKUP)

    other = visit(address)
    other.chooses("select[name=about]", "Depot")
    other.until(lambda: other.all("option[value=Depot][selected]"))
    assert "onerror=document" not in browser.page_source

    browser.switch_to.window(tab)
    visitor.presses("Correct the glossary")
    visitor.sees("#glossary", "<b>Points</b>")
    visitor.types("input[name=rows]", "side" + Keys.ENTER)
    visitor.until(lambda: visitor.all("input[name=rows][value=side]"))
    visitor.sees(PARAGRAPH, MARKUP)
    assert (browser.title, visitor.all(".pane img, .column b b")) == ("logic2text", [])
    loaded = browser.execute_script("return performance.getEntriesByType('resource').map(one => one.name)")
    assert loaded and all(name.startswith(address) for name in loaded)
    visitor.enters("#findings")
    visitor.sees("td", MARKUP)
    assert visitor.all("img, b") == []


def test_a_form_is_written_drawn_and_checked(visit, address):
    visitor = visit(address)
    visitor.presses("Write from a form")
    visitor.types(FORM, "eq { count { all_rows } ; 10 } }" + Keys.ENTER)
    assert visitor.find("#by-rules mark").text == "}"
    assert visitor.find("#by-rules code").get_property("innerHTML").endswith("10 } <mark>}</mark>")

    visitor.presses("A superlative")
    visitor.sees("#by-rules .text", "the highest score")
    visitor.types("#sentence textarea", "The highest attendance was 5033. <b>Bold</b>")
    visitor.sees("#verdict .text", "<b>Bold</b>")
    assert "5033" in [mark.text for mark in visitor.all("#verdict .text mark")]
    assert "argmax { all_rows ; Score }" in [mark.text for mark in visitor.all("#verdict code mark")]
    visitor.types("#sentence textarea", "The game with the highest score had an attendance of 5032.")
    visitor.find("#verdict .passed")

    visitor.find("#by-model .fault")  # its weights are random
    visitor.enters("#picture")
    visitor.sees("svg", "argmax")
    for heading in ("Mask", "Attention"):
        visitor.sees("h2", heading)


def test_pairs_are_audited(visit, address):
    visitor = visit(address)
    visitor.presses("Audit pairs")
    visitor.drops("#pairs-file", "empty.csv", "\n")
    visitor.sees("#pairs-notices [role=alert]", "empty.csv")
    rows = f"said,mood\nIt is good {MARKUP},up\nIt is not good {MARKUP},down\nA warm room,up\nA cold room,down\n"
    visitor.drops("#pairs-file", "moods.csv", rows)
    visitor.types("input[name=texts]", "said" + Keys.ENTER)
    visitor.until(lambda: visitor.all("input[name=texts][value=said]"))
    visitor.types("input[name=label]", "mood" + Keys.ENTER)
    visitor.find("#report iframe")
    assert "2 revisions of 2 seeds" in visitor.downloads("Download the report", "moods.audit.html")
    visitor.enters("#report")
    visitor.sees("h1", "Audit of moods.csv")
    assert visitor.all("img") == []


def test_as_a_space_on_a_phone_the_rules_work_while_the_model_loads_and_after_it_fails(visit, browser, tmp_path):
    answering = Event()

    class SlowEmptyHub(BaseHTTPRequestHandler):
        def do_GET(self):
            answering.wait(600)
            self.send_error(404)

        do_HEAD = do_GET

    command = [sys.executable, shutil.copy(app.__file__, tmp_path)]
    online = {"HF_HUB_OFFLINE": "0", "HF_HUB_ETAG_TIMEOUT": "600", "HF_HOME": str(tmp_path / "home")}
    with serving(SlowEmptyHub) as hub, web_page(command, tmp_path, HF_ENDPOINT=hub, **online) as address:
        visitor = visit(address)
        phone = {"width": 360, "height": 1600, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
        visitor.until(lambda: visitor.find("#findings iframe").rect["width"] < 360)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
        visitor.until(lambda: len(visitor.shown("[role=tab]")) == 3)
        visitor.drops("#table-file", "mine.csv", LEAGUE.read_bytes())
        visitor.sees(PARAGRAPH, "Harbour Town")
        assert list(tmp_path.glob("*/**/mine.csv"))
        visitor.presses("Write from a form")
        visitor.types(FORM, SCORE_FORM + Keys.ENTER)
        visitor.sees("#by-rules", realize(SCORE_FORM))
        visitor.sees("#by-model", "still loading")
        answering.set()
        visitor.sees("#by-model", "could not be loaded")
    assert not list(tmp_path.glob("*/**/mine.csv")), "Ctrl+C should delete the server's copies"
