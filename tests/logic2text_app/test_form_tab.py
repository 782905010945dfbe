import shutil
import sys
from http.server import BaseHTTPRequestHandler
from threading import Event

import pytest
from selenium.webdriver import Keys

from logic2text_app import app
from logic2text_cli import main
from support import LEAGUE, SCORE_FORM
from support.servers import serving, web_page
from tablelogic import realize

FORM, SENTENCE = "#form textarea", "#sentence textarea"
TEN_ROWS = "eq { count { all_rows } ; 10 }"


@pytest.fixture
def visitor(visit, address):
    visitor = visit(address)
    visitor.presses("Write from a form")
    return visitor


def marks(visitor, selector):
    return [mark.text for mark in visitor.shown(f"{selector} mark")]


def test_the_tab_opens_on_an_example_with_the_sentence_that_generate_gives(visitor, server_folder, capsys):
    form, caption = visitor.sees(FORM, "argmax"), visitor.find("#caption textarea").get_property("value")
    visitor.sees(".introduction", "A logical form is")
    visitor.find("#picture .fault")  # its weights are random
    assert main(["generate", "--form", form, "--caption", caption, "--model", str(server_folder / "model")]) == 0
    visitor.sees("#written .text", capsys.readouterr().out.strip())
    assert "guard" not in visitor.find("#write").text
    visitor.enters("#picture")
    visitor.sees("svg", "argmax")
    for heading in ("Mask", "Attention"):
        visitor.sees("h2", heading)


def test_the_answer_to_an_earlier_example_is_never_shown(visitor, browser):
    visitor.presses("A superlative")
    visitor.find("#picture iframe")
    watch = """window.everShown = "";
        new MutationObserver(() => (everShown += document.querySelector("#written").innerHTML))
          .observe(document.querySelector("#written"), { subtree: true, childList: true, characterData: true });"""
    browser.execute_script(watch)
    with visitor.on_a_slow_line() as wait_for_a_reply:
        visitor.presses("A comparison")
        wait_for_a_reply()
        visitor.presses("A majority")
    visitor.sees("#written .text", "1,200")
    assert "Millbrook" not in browser.execute_script("return everShown")
    assert "most_less" in visitor.find("#picture iframe").get_attribute("srcdoc")


def test_an_edited_form_takes_its_old_sentence_tick_and_tree_away(visitor):
    visitor.types(FORM, TEN_ROWS + Keys.ENTER)
    visitor.types(SENTENCE, "There were 10 rows.")
    visitor.find("#verdict .passed")
    visitor.find("#picture iframe")
    with visitor.on_a_slow_line():
        visitor.types(FORM, TEN_ROWS.replace("10", "12"))
        assert visitor.shown("#written .text, #verdict .passed, #picture iframe") == []
    visitor.sees("#written .text", "12")
    visitor.find("#verdict .fault")


def test_the_checker_follows_backspace_delete_and_paste(visitor, browser):
    visitor.types(FORM, TEN_ROWS + Keys.ENTER)
    visitor.types(SENTENCE, "The number of rows was 10")
    for removal in ([Keys.BACKSPACE], [Keys.LEFT, Keys.DELETE]):
        visitor.find("#verdict .passed")
        visitor.keys(*removal)
        visitor.until(lambda: marks(visitor, "#verdict .text") == ["1"] and not visitor.shown("#verdict .passed"))
        browser.execute_cdp_cmd("Input.insertText", {"text": "0"})  # as a paste, with no key pressed
    visitor.find("#verdict .passed")


def test_a_wrong_word_is_marked_where_it_stands(visitor):
    visitor.types(FORM, SCORE_FORM + Keys.ENTER)
    visitor.types(SENTENCE, "<b>The</b> game with the lowest score had an attendance of 5032.")
    visitor.sees("#verdict .text", "<b>The</b> game with the lowest score had an attendance of 5032.")
    assert "lowest" in marks(visitor, "#verdict .text")
    assert "argmax { all_rows ; score }" in marks(visitor, "#verdict code")


def test_a_fault_in_a_form_is_marked_where_it_stands(visitor):
    for form, words, marked in (
        (SCORE_FORM.replace("argmax", "argmx"), "Did you mean 'argmax'?", "argmx"),
        ("eq { count { all_rows ; a } ; 10 }", "count takes", "count { all_rows ; a }"),
        (f"{TEN_ROWS} }}", "closes nothing", "}"),
    ):
        visitor.types(FORM, form + Keys.ENTER)
        visitor.sees("#written .fault", words)
        assert marks(visitor, "#written") == [marked]


def test_a_sentence_that_says_nothing_does_not_pass(visitor):
    visitor.types(FORM, "eq { count { all_rows } ; }" + Keys.ENTER)
    visitor.types(SENTENCE, "Bananas.")
    visitor.waits()
    visitor.find("#verdict .fault")
    assert not visitor.shown("#verdict .passed")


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
        visitor = visit(address, width=360)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
        visitor.drops("#describe", "mine.csv", LEAGUE.read_bytes())
        visitor.sees(".paragraph", "Harbour Town")
        assert list(tmp_path.glob("*/**/mine.csv"))
        visitor.presses("Write from a form")
        for form in (SCORE_FORM, TEN_ROWS):
            visitor.types(FORM, form)
            visitor.types("#caption textarea", Keys.DELETE)
            assert "still loading" in visitor.sees("#written", realize(form))
        answering.set()
        assert realize(TEN_ROWS) in visitor.sees("#written", "could not be loaded")
    assert not list(tmp_path.glob("*/**/mine.csv")), "Ctrl+C should delete the server's copies"
