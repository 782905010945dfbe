"""Loopback stand-ins for GitHub and the Hub, and the web page as a process."""

import base64
import hashlib
import json
import os
import re
import signal
import socket
import subprocess
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def web_page(command, folder, **environment):
    """Runs the command in `folder`, which also takes its temporary files, and gives the address that it prints."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    environment = os.environ | {"GRADIO_SERVER_PORT": port, "TMPDIR": str(folder)} | environment
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
            process.send_signal(signal.SIGINT)
            process.wait(60)
        finally:
            process.kill()


def hub_handler(uploads, token=None):
    """Keeps commits' files in `uploads[repository][path]`, a branch's under "repository@branch", and serves them."""

    def key_of(repository, revision):
        return repository if revision == "main" else f"{repository}@{revision}"

    def commit_of(key):
        return hashlib.sha1(key.encode()).hexdigest()

    class Hub(BaseHTTPRequestHandler):
        def reply(self, content, status=200, **headers):
            body = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            repository = "/".join(self.path.split("/")[3:5])
            site = f"http://{self.headers['Host']}"
            key = key_of(repository, self.path.rpartition("/")[2])
            if self.path == "/api/repos/create":
                request = json.loads(body)
                uploads.setdefault(f"{request['organization']}/{request['name']}", {})
                self.reply({"url": f"{site}/{request['organization']}/{request['name']}"})
            elif "/branch/" in self.path:
                uploads.setdefault(key, {})
                self.reply({})
            elif repository in uploads and key not in uploads:
                self.reply({}, 404, X_Error_Code="RevisionNotFound")
            elif "/preupload/" in self.path:
                modes = {"uploadMode": "regular", "shouldIgnore": False}
                self.reply({"files": [{"path": file["path"], **modes} for file in json.loads(body)["files"]]})
            elif "/commit/" in self.path:
                files = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
                uploads[key].update({file["path"]: base64.b64decode(file["content"]) for file in files})
                self.reply({"commitUrl": f"{site}/{repository}/commit/{'0' * 40}", "commitOid": "0" * 40})
            else:
                self.reply({})

        def do_GET(self):
            repository, _, rest = self.path[1:].partition("/resolve/")
            revision, _, path = rest.partition("/")
            key = next((key for key in uploads if commit_of(key) == revision), key_of(repository, revision))
            if token and self.headers["Authorization"] != f"Bearer {token}":
                self.reply({}, 401, X_Error_Code="RepoNotFound")
            elif (content := uploads.get(key, {}).get(path)) is None:
                self.reply({}, 404, X_Error_Code="EntryNotFound")
            else:
                self.reply(content, X_Repo_Commit=commit_of(key), ETag=hashlib.sha1(content).hexdigest())

        do_HEAD = do_GET

        def log_message(self, *arguments):
            pass

    return Hub
