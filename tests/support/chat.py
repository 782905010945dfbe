"""A scripted stand-in for an OpenAI-compatible chat server, on loopback."""

import json
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

SILENCE = object()
"""An answer that never comes."""


@dataclass
class Answer:
    body: str
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, finish_reason="stop"):
    text = content if isinstance(content, str | None) else json.dumps(content)
    return Answer(json.dumps({"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}))


@dataclass
class ChatServer:
    """Gives its `answers` in turn, and repeats the last. Anything but an `Answer` is a completion's content."""

    url: str = ""
    answers: list = field(default_factory=lambda: [{"columns": {}}])
    requests: list = field(default_factory=list)
    keys: list = field(default_factory=list)

    @property
    def sent(self):
        """The summary of the table in the first request."""
        return self.requests[0]["messages"][-1]["content"]


@contextmanager
def chat_server(monkeypatch):
    chat, is_over = ChatServer(), Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            answer = chat.answers[min(len(chat.requests), len(chat.answers) - 1)]
            chat.keys.append(self.headers["Authorization"])
            chat.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            if answer is SILENCE:
                is_over.wait()
                return
            answer = answer if isinstance(answer, Answer) else completion(answer)
            self.send_response(answer.status)
            for name, value in answer.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.body.encode())

        def log_message(self, *_):
            pass

    # Offline mode refuses loopback too. With telemetry, the client would ask the Hub for a list of agents.
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    monkeypatch.setattr("tablelogic.suggestion.chat._FIRST_PAUSE", 0)
    for name in ("HF_TOKEN", "LOGIC2TEXT_CHAT_KEY"):
        monkeypatch.delenv(name, raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        chat.url = f"http://127.0.0.1:{server.server_port}/v1"
        try:
            yield chat
        finally:
            is_over.set()
            server.shutdown()
