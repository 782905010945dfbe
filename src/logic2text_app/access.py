"""What a visitor may ask of the server. Gradio would also hand out uploads and sessions, and fetch any URL."""

import json
import re
from pathlib import Path
from typing import Any

from fastapi import Depends, HTTPException
from fastapi.requests import HTTPConnection, Request

_API = "/gradio_api/"
_EVENTS = f"{_API}queue/join"
_USED_BY_THE_PAGE = re.compile(r"startup-events|info/?|queue/(join|data)|heartbeat/.*|upload|upload_progress|cancel")
_MAX_EVENT_BYTES = 1_000_000


async def _admit(connection: HTTPConnection) -> None:
    route = connection.scope["route"].path
    if route.startswith(_API) and not _USED_BY_THE_PAGE.fullmatch(route.removeprefix(_API)):
        raise HTTPException(403, "The page does not use this address.")
    if route == _EVENTS and isinstance(connection, Request):
        if len(body := await connection.body()) > _MAX_EVENT_BYTES:
            raise HTTPException(413, f"What is typed may have up to {_MAX_EVENT_BYTES:,} bytes.")
        json.loads(body or "{}", object_hook=_refuse_links)


def _refuse_links(value: dict[str, Any]) -> None:
    """Gradio holds a path to its folder of uploads, but downloads a URL."""
    if "path" in value and not Path(str(value["path"])).is_absolute():
        raise HTTPException(403, "Upload the file itself.")


APP_OPTIONS = {"dependencies": [Depends(_admit)], "openapi_url": None}
