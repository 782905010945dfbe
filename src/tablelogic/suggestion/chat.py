"""Asks a chat model for one JSON object, through the Hub's providers or any OpenAI-compatible server."""

import json
import os
import re
import time
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from tablelogic.engines.databases import redact
from tablelogic.errors import InputError, shorten, warn
from tablelogic.suggestion.prompt import Message

KEY_VARIABLE = "LOGIC2TEXT_CHAT_KEY"
DEFAULT_TIMEOUT = 120
ATTEMPTS = 3
_NO_KEY = "none"  # without a key of ours, the client would send the user's Hub token to any server
_FIRST_PAUSE = 1.0
_LONGEST_PAUSE = 30
_MAX_REPLY_CHARACTERS = 500_000
_ASK_AGAIN = "\n\nReply with the JSON object alone. It starts with { and ends with }."


class _Failure(Exception):
    """One request failed. `pause` is the wait before the next, or None if another would fail too."""

    def __init__(self, cause: str, pause: float | None = 0) -> None:
        super().__init__(cause)
        self.pause = pause


@dataclass
class _Request:
    """What is sent. A failed attempt changes it for the next."""

    messages: list[Message]
    max_tokens: int
    is_structured: bool = True


@dataclass(frozen=True)
class ChatModel:
    """A model on the Hub's providers or, with a `url`, on an OpenAI-compatible server."""

    name: str
    url: str | None = None
    token: str | None = field(default=None, repr=False)
    timeout: float = DEFAULT_TIMEOUT

    def __post_init__(self) -> None:
        if not self.name.strip() or "://" in self.name:
            raise InputError(
                "--chat-model takes a model's name. A server's address goes in --chat-url (url= in Python)."
            )
        if self.url is not None and not re.fullmatch(
            r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[!-~]*)?", self.url
        ):
            raise InputError(
                "--chat-url (url= in Python) takes an address such as http://localhost:8000/v1, with no login. "
                f"A key goes in ${KEY_VARIABLE}."
            )

    def ask(self, messages: list[Message], max_tokens: int) -> dict[str, Any]:
        """Return the JSON object that the model replies with, or raise `InputError` after a few attempts."""
        request, key = _Request(messages, max_tokens), self._key()
        attempt = 1
        while True:
            try:
                return self._attempt(request, key)
            except _Failure as failure:
                if failure.pause is None or attempt == ATTEMPTS:
                    tries = f" after {attempt} attempts" if attempt > 1 else ""
                    raise InputError(f"{self.name} gave no glossary{tries}: {failure}") from None
                time.sleep(failure.pause * attempt)
                attempt += 1

    @property
    def server(self) -> str:
        """The server's name for messages. The rest of a URL may hold a key."""
        return urlsplit(self.url).netloc if self.url else "the Hub's router"

    def _key(self) -> str:
        from huggingface_hub import get_token

        key = (self.token or (os.environ.get(KEY_VARIABLE, "") if self.url else get_token()) or "").strip()
        if not self.url and not key.startswith("hf_"):
            raise InputError(
                "the Hub's providers need a Hugging Face token. Run `hf auth login` or set $HF_TOKEN, or name a "
                "server of your own with --chat-url (url= in Python)."
            )
        if not re.fullmatch(r"[!-~]*", key):
            raise InputError("the chat server's key has a space or a character that no key has. Copy it again.")
        return key

    def _attempt(self, request: _Request, key: str) -> dict[str, Any]:
        text, finish_reason = self._complete(request, key)
        if (reply := _object_in(text)) is not None:
            return reply
        if finish_reason == "length":
            limit, request.max_tokens = request.max_tokens, request.max_tokens * 2
            raise _Failure(
                f"its reply was cut off, with a limit of {limit:,} tokens. Use a model with a longer context, or give "
                "some columns the role ignore in a glossary."
            )
        *earlier, last = request.messages
        request.messages = [*earlier, last | {"content": last["content"].removesuffix(_ASK_AGAIN) + _ASK_AGAIN}]
        raise _Failure(
            f"its reply is not a glossary in JSON: {self._quoted(text, key)}. Use a larger model, or a server with "
            "structured output."
        )

    def _complete(self, request: _Request, key: str) -> tuple[str, str]:
        """Send one request, and return the reply's text and why it ended."""
        from huggingface_hub import InferenceClient
        from huggingface_hub.errors import HfHubHTTPError, InferenceTimeoutError, OfflineModeIsEnabled
        from huggingface_hub.utils import httpx

        # Given a URL, the client rewrites a JSON schema in a way that only TGI reads, so plain JSON mode is asked for.
        options: dict[str, Any] = {"response_format": {"type": "json_object"}} if request.is_structured else {}
        try:
            with InferenceClient(base_url=self.url, api_key=key or _NO_KEY, timeout=self.timeout) as client:
                choice = client.chat_completion(
                    list(request.messages), model=self.name, max_tokens=request.max_tokens, temperature=0, **options
                ).choices[0]
            return str(choice.message.content or ""), choice.finish_reason
        except InferenceTimeoutError:
            raise _Failure(
                f"{self.server} did not answer within {self.timeout:g} s. Allow more with --chat-timeout (timeout= in "
                "Python)."
            ) from None
        except OfflineModeIsEnabled:
            raise _Failure("$HF_HUB_OFFLINE forbids every request, even to this machine. Unset it.", None) from None
        except HfHubHTTPError as error:
            raise self._refusal(error.response, request, key) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise _Failure(
                f"{self.server} cannot be reached ({self._quoted(str(error), key)}). Check the address, and that the "
                "server is running.",
                _FIRST_PAUSE,
            ) from None
        except (ValueError, TypeError, LookupError, AttributeError):  # the client does not check an answer's shape
            raise _Failure(
                f"the answer from {self.server} is not a chat completion. Check the address, which usually ends in /v1."
            ) from None

    def _refusal(self, response: Any, request: _Request, key: str) -> _Failure:
        status = response.status_code
        said = f"{self.server} answered {status}"
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):  # whose text may repeat a part of the key
            mend = f"Set ${KEY_VARIABLE} to its key" if self.url else "Use a token that may call Inference Providers"
            return _Failure(f"{said}, and did not accept the credentials. {mend}.", None)
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            wait = response.headers.get("Retry-After", "")
            pause = float(wait) if wait.isdecimal() else _FIRST_PAUSE
            return _Failure(f"{said}, too many requests. Try again later.", pause if pause <= _LONGEST_PAUSE else None)
        said += f", {self._quoted(response.text, key)}."
        is_about_format = re.search(r"(?i)response.?format|json|grammar|structured|guided", response.text)
        if request.is_structured and is_about_format and status != HTTPStatus.NOT_FOUND:
            request.is_structured = False
            warn(f"{self.name} has no structured output on {self.server}, so it is asked again without.")
            return _Failure(said)
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return _Failure(f"{said} Try again later.", _FIRST_PAUSE)
        return _Failure(f"{said} Check the model's name and the server's address.", None)

    def _quoted(self, text: str, key: str) -> str:
        """Quote the start of what a server sent, without the key or the URL's parameters."""
        parameters = re.findall(r"=([^&]{8,})", urlsplit(self.url or "").query)
        return repr(shorten(" ".join(redact([key, *parameters], text).split()), 200))


def _object_in(text: str) -> dict[str, Any] | None:
    """Return the glossary in a reply, which may have reasoning, prose or a code fence around it."""
    text = text[:_MAX_REPLY_CHARACTERS].rpartition("</think>")[2]
    text = re.sub(r"(?s)^.*?```(json)?", "", text, count=1) if not text.lstrip().startswith("{") else text
    try:
        found, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found.get("columns"), dict) else None
