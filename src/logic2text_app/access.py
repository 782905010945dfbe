"""Limits what a visitor may ask of the server. Gradio would also hand out uploads and sessions, and fetch any URL."""

from fastapi import Depends, HTTPException
from fastapi.requests import HTTPConnection, Request

_API = "/gradio_api/"
_SERVER_FUNCTIONS = "component_server"
_ALLOWED = ("startup-events", "app_id", "info", "upload", _SERVER_FUNCTIONS)
_MAX_REQUEST_BYTES = 1_000_000


async def _require_allowed_route(connection: HTTPConnection) -> None:
    route = connection.scope["route"].path
    if not route.startswith(_API):
        return
    name = route.removeprefix(_API).rstrip("/")
    if name not in _ALLOWED:
        raise HTTPException(403, "The page does not use this address.")
    if (
        name == _SERVER_FUNCTIONS
        and isinstance(connection, Request)
        and len(await connection.body()) > _MAX_REQUEST_BYTES
    ):
        raise HTTPException(413, f"What is typed may have up to {_MAX_REQUEST_BYTES:,} bytes.")


APP_OPTIONS = {"dependencies": [Depends(_require_allowed_route)], "openapi_url": None}
