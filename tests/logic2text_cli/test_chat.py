import pytest

from logic2text_cli import main
from support import LEAGUE
from support.chat import Answer, chat_server

REPLY = {"rows": "side", "columns": {"Attendance": {"name": "home crowd", "unit": "fans"}, "Wins": {"name": "9 wins"}}}


@pytest.fixture
def chat(monkeypatch):
    with chat_server(monkeypatch) as server:
        server.answers = [REPLY]
        yield server


def run(capsys, command, *flags, chat=None):
    asking = ["--chat-model", "m", "--chat-url", chat.url] if chat else []
    return main([command, str(LEAGUE), *map(str, flags), *asking]), *capsys.readouterr()


def test_a_saved_draft_gives_the_same_sentences_without_the_model(chat, capsys, tmp_path):
    _, drafted, messages = run(capsys, "describe", "--about", "Attendance", chat=chat)
    assert "home crowd" in drafted
    assert "warning: Dropped from the draft, column 'Wins', name: it has a figure, '9'" in messages
    assert "the model's guesses: fans for 'Attendance'" in messages
    assert run(capsys, "glossary", "-o", tmp_path / "g.yaml", chat=chat)[0] == 0
    assert run(capsys, "describe", "--about", "Attendance", "--glossary", tmp_path / "g.yaml")[1] == drafted
    assert len(chat.requests) == 2


@pytest.mark.parametrize("command", ["glossary", "describe", "compare"])
@pytest.mark.parametrize("flags", [[], ["--chat-no-values"]])
def test_the_preview_is_what_would_be_sent(chat, capsys, command, flags):
    _, preview, _ = run(capsys, command, "--chat-preview", *flags, chat=chat)
    assert chat.requests == []
    run(capsys, command, *flags, chat=chat)
    assert preview == "".join(f"[{one['role']}]\n{one['content']}\n\n" for one in chat.requests[0]["messages"])
    assert ("Harbour Town" in preview) == (not flags)


def test_a_refusal_is_one_line_and_leaves_the_output_alone(chat, capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGIC2TEXT_CHAT_KEY", "sk-secret")
    (saved := tmp_path / "g.yaml").write_text("rows: club")
    chat.answers = [Answer('{"error": "sk-secret is wrong"}', 401)]
    status, output, messages = run(capsys, "glossary", "-o", saved, chat=chat)
    assert (status, output, saved.read_text()) == (2, "", "rows: club")
    assert messages.splitlines()[-1].startswith("error: m gave no glossary: 127.0.0.1")
    assert "sk-secret" not in messages


def test_a_server_without_a_model_is_refused(chat, capsys):
    status, _, messages = run(capsys, "describe", "--chat-url", chat.url)
    assert (status, chat.requests) == (2, [])
    assert "Pass --chat-model NAME too" in messages


def test_two_tables_are_compared_with_one_draft(chat, capsys, tmp_path):
    (later := tmp_path / "later.csv").write_text(LEAGUE.read_text("utf-8").replace("12,480", "42,480"), "utf-8")
    status, output, _ = run(capsys, "compare", later, "--about", "Attendance", chat=chat)
    assert (status, "home crowd" in output, len(chat.requests)) == (0, True, 1)


def test_the_draft_cannot_hide_a_column_that_is_asked_about(chat, capsys):
    chat.answers = [{"columns": dict.fromkeys(("Attendance", "Region", "Coach"), {"role": "ignore"})}]  # noqa: RUF024
    _, output, messages = run(capsys, "describe", "--about", "attendance", "--where", "Region != West", chat=chat)
    assert "12,480" in output
    assert "note: The draft ignores 'Coach'.\n" in messages
