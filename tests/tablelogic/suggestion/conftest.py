import pytest

from support.chat import chat_server
from tablelogic import suggest_glossary
from tablelogic.errors import collected_warnings


@pytest.fixture
def chat(monkeypatch):
    with chat_server(monkeypatch) as server:
        yield server


@pytest.fixture
def suggest(chat):
    """Return a function that gives the glossary for a reply, and its warnings as one text."""

    def suggest(table, reply, **options):
        chat.answers = [reply]
        with collected_warnings() as warnings:
            return suggest_glossary(table, "m", chat.url, **options), "\n".join(warnings)

    return suggest
