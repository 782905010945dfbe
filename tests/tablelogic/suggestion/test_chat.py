import json
import socket
import traceback

import pytest

from support import LEAGUE
from support.chat import SILENCE, Answer, completion
from tablelogic import InputError, TableWarning, suggest_glossary

GOOD = {"columns": {"Attendance": {"name": "home crowd"}}}
KEY = "sk-a1b2c3d4e5f6"


def name_from(chat, **options):
    return suggest_glossary(LEAGUE, "org/model", chat.url, **options).table.glossary["Attendance"].name


def test_the_request_names_the_model_and_asks_for_bounded_json(chat):
    chat.answers = [GOOD]
    assert name_from(chat) == "home crowd"
    (request,) = chat.requests
    assert (request["model"], request["response_format"]) == ("org/model", {"type": "json_object"})
    assert (request["temperature"], request["max_tokens"]) == (0, 1300)


@pytest.mark.parametrize(
    "wrapping",
    [
        "```json\n%s\n```",
        "Here it is: %s Hope that helps {you}!",
        '<think>Is it {"a": 1}?</think>\n%s',
        "Use {}:\n```\n%s```",
    ],
)
def test_json_is_found_within_other_text(chat, wrapping):
    chat.answers = [wrapping % json.dumps(GOOD)]
    assert name_from(chat) == "home crowd"


@pytest.mark.parametrize(
    ("answer", "attempts", "message"),
    [
        (SILENCE, 3, "did not answer within 0.3 s. Allow more with --chat-timeout"),
        (Answer(f'{{"error": "Incorrect key {KEY[:9]}…"}}', 401), 1, "401.*Set .LOGIC2TEXT_CHAT_KEY"),
        (Answer("", 403), 1, "403, and did not accept the credentials"),
        (Answer("{}", 429), 3, "429, too many requests"),
        (Answer("{}", 429, {"Retry-After": "3600"}), 1, "Try again later"),
        (Answer(f'{{"error": "no model for {KEY}"}}', 404), 1, r"404.*no model for \*\*\*.*Check the model's name"),
        (Answer('{"error": {"message": "context is too short"}}', 400), 1, "400.*context is too short"),
        (Answer(f"Bearer {KEY} broke", 503), 3, "503.*Try again later"),
        (completion('{"columns": {"Wins": {"name": "wins"}, "Los', "length"), 3, "cut off, with a limit of 5,200"),
        (completion(None, "length"), 3, "cut off"),
        (completion(f"Your key is {KEY}"), 3, "not a glossary in JSON: 'Your key is"),
        (completion('{"columns": ["Wins"]}'), 3, "not a glossary in JSON"),
        (completion('{"columns": ' + "[" * 100_000), 3, "not a glossary in JSON"),
        (completion(None), 3, "not a glossary in JSON"),
        *(
            (answer, 3, "is not a chat completion")
            for answer in (*map(Answer, ("<html>Hello</html>", "", "{}", "[]", '{"choices": []}')), Answer("[1]", 400))
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_failure_gets_a_message_after_bounded_retries(chat, answer, attempts, message):
    chat.answers = [answer]
    with pytest.raises(InputError, match=message) as caught:
        name_from(chat, token=KEY, timeout=0.3 if answer is SILENCE else 60)
    assert 1 <= len(chat.requests) <= attempts if answer is SILENCE else len(chat.requests) == attempts
    assert KEY[:9] not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("first", [Answer("{}", 429), Answer("", 502), completion("{", "length"), completion("Sure!")])
def test_a_passing_failure_is_retried(chat, first):
    chat.answers = [first, GOOD]
    assert name_from(chat) == "home crowd"
    assert len(chat.requests) == 2


def test_a_rate_limit_is_waited_for(chat, monkeypatch):
    pauses = []
    monkeypatch.setattr("tablelogic.suggestion.chat.time.sleep", pauses.append)
    chat.answers = [Answer("{}", 429, {"Retry-After": "7"}), GOOD]
    name_from(chat)
    assert pauses == [7]


def test_a_server_without_structured_output_is_asked_without(chat):
    chat.answers = [Answer('{"error": "response_format is not supported"}', 400), GOOD]
    with pytest.warns(TableWarning, match="no structured output"):
        assert name_from(chat) == "home crowd"
    assert ["response_format" in request for request in chat.requests] == [True, False]


def test_a_server_that_is_not_running(chat):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # and does not listen
        with pytest.raises(InputError, match=r"after 3 attempts.*cannot be reached") as caught:
            suggest_glossary(LEAGUE, "m", f"http://127.0.0.1:{ours.getsockname()[1]}/v1?key={KEY}")
    assert KEY not in str(caught.value)


def test_the_hub_token_never_goes_to_another_server(chat, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    chat.answers = [GOOD]
    name_from(chat)
    monkeypatch.setenv("LOGIC2TEXT_CHAT_KEY", f"{KEY}\n")
    name_from(chat)
    assert chat.keys == ["Bearer none", f"Bearer {KEY}"]


def test_without_a_url_the_hubs_router_gets_the_hub_token(chat, monkeypatch):
    from huggingface_hub.inference._providers import CONVERSATIONAL_AUTO_ROUTER

    monkeypatch.setattr(CONVERSATIONAL_AUTO_ROUTER, "base_url", chat.url.removesuffix("/v1"))
    with pytest.raises(InputError, match="hf auth login"):
        suggest_glossary(LEAGUE, "org/model")
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    chat.answers = [GOOD]
    assert suggest_glossary(LEAGUE, "org/model")["columns"] == GOOD["columns"]
    assert (chat.keys, chat.requests[0]["model"]) == (["Bearer hf_private"], "org/model")


def test_what_cannot_be_sent_is_refused_first(chat, monkeypatch):
    for model, url, token, message in (
        (chat.url, None, None, "goes in --chat-url"),
        ("m", chat.url.removeprefix("http://"), None, "such as http://localhost"),
        ("m", chat.url.replace("//", f"//me:{KEY}@"), None, "with no login"),
        ("m", chat.url, f"{KEY} é", "Copy it again"),
    ):
        with pytest.raises(InputError, match=message) as caught:
            suggest_glossary(LEAGUE, model, url, token=token)
        assert KEY not in str(caught.value)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="HF_HUB_OFFLINE"):
        name_from(chat)
    assert chat.requests == []
