import socket
import sys

import httpx
import pytest

from logic2text_app.uploads import MAX_BYTES
from logic2text_cli import main


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, timeout=180, trust_env=False) as client:
        yield client


def test_it_listens_on_loopback_and_sends_no_analytics(address, client):
    assert address.startswith("http://127.0.0.1:")
    assert client.get("config").json()["analytics_enabled"] is False


def test_no_file_is_served_not_even_an_upload(client, server_folder):
    (upload,) = client.post("gradio_api/upload", files={"files": ("mine.csv", b"a,b\n1,2\n")}).json()
    for path in (upload, server_folder / "model" / "config.json"):
        assert client.get(f"gradio_api/file={path}").status_code == 403


def test_an_upload_beyond_the_limit_is_refused(client):
    assert client.post("gradio_api/upload", files={"files": ("large.csv", bytes(MAX_BYTES + 1))}).status_code == 413


def test_the_queue_which_would_download_a_link_is_closed(client):
    assert client.post("gradio_api/queue/join", json={"data": [], "fn_index": 0}).status_code == 403


def test_no_heartbeat_decides_whether_a_tab_is_open(client):
    assert client.get("config").json()["connect_heartbeat"] is False


def test_a_port_in_use_is_named(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path))  # so that it is put back
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", "--model", "rules", "--port", str(port)]) == 2
    assert f"cannot listen at 127.0.0.1:{port}" in capsys.readouterr().err


def test_without_gradio_the_command_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "gradio", None)
    assert main(["serve"]) == 2
    assert "pip install '.[app]'" in capsys.readouterr().err
