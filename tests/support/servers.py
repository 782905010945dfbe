"""Loopback stand-ins for GitHub and the Hub."""

import base64
import json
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


def hub_handler(uploads):
    """Accepts commits, and keeps their files in `uploads[repository][path]`."""

    class Hub(BaseHTTPRequestHandler):
        def reply(self, content, status=200, **headers):
            body = json.dumps(content).encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            repository = "/".join(self.path.split("/")[3:5])
            site = f"http://{self.headers['Host']}"
            if self.path == "/api/repos/create":
                request = json.loads(body)
                self.reply({"url": f"{site}/{request['organization']}/{request['name']}"})
            elif "/preupload/" in self.path:
                modes = {"uploadMode": "regular", "shouldIgnore": False}
                self.reply({"files": [{"path": file["path"], **modes} for file in json.loads(body)["files"]]})
            elif "/commit/" in self.path:
                files = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
                uploads.setdefault(repository, {}).update(
                    {file["path"]: base64.b64decode(file["content"]) for file in files}
                )
                self.reply({"commitUrl": f"{site}/{repository}/commit/{'0' * 40}", "commitOid": "0" * 40})
            else:
                self.reply({})

        def do_GET(self):
            self.reply({}, 404, X_Error_Code="EntryNotFound")

        do_HEAD = do_GET

        def log_message(self, *arguments):
            pass

    return Hub
