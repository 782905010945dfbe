import sys

import pytest

from support.servers import web_page
from support.visitor import Visitor, set_screen


@pytest.fixture(scope="session")
def server_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="package")
def address(backbones, server_folder):
    from logic2text.loading import load_backbone

    model, processor = load_backbone(backbones["t5"])
    model.generation_config.update(min_new_tokens=4, max_new_tokens=6)
    for part in (model, processor):
        part.save_pretrained(server_folder / "model")
    with web_page([sys.executable, "-m", "logic2text_cli", "serve", "--model", "model"], server_folder) as address:
        yield address


@pytest.fixture
def visit(browser, tmp_path):
    """Opens the page in a new tab, which to the server is a new visitor."""
    first = browser.current_window_handle

    def visit(address, width=1280):
        browser.switch_to.new_window("tab")
        set_screen(browser, width, 1600)
        return Visitor(browser, address, tmp_path)

    yield visit
    for tab in set(browser.window_handles) - {first}:
        browser.switch_to.window(tab)
        browser.close()
    browser.switch_to.window(first)
