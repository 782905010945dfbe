"""An MCP server with which an assistant can describe, query and check the tables in one folder."""

from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from logic2text_mcp.folder import Folder
from logic2text_mcp.results import MAX_MESSAGE, as_json, for_an_assistant
from logic2text_mcp.tools import TOOL_NAMES, Tools
from tablelogic.errors import InputError, collected_warnings, shorten
from tablelogic.suggestion.prompt import field_guide

_MAX_WARNINGS = 10


def build_server(folder: Path) -> MCPServer:
    """Return a server whose tools read the tables under this folder, and write nothing."""
    root = Folder(folder)
    server = MCPServer("logic2text", instructions=_text("server"), version=version("logic2text"), log_level="WARNING")
    tools = Tools(root)
    for name in TOOL_NAMES:
        server.add_tool(
            _served(getattr(tools, name), root),
            description=_text(name).replace("{fields}", field_guide()),
            annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False),
            structured_output=False,
        )
    return server


def _text(name: str) -> str:
    return (Path(__file__).parent / "descriptions" / f"{name}.md").read_text("utf-8").strip()


def _served(tool: Callable[..., dict[str, Any]], folder: Folder) -> Callable[..., str]:
    """Wrap a tool so that its warnings join its result, and a fault in its input becomes an error that can be read."""

    def worded(message: str) -> str:
        return shorten(for_an_assistant(folder.without_root(message)), MAX_MESSAGE)

    @wraps(tool)
    def served(**arguments: Any) -> str:
        try:
            with collected_warnings() as warnings:
                result = tool(**arguments)
            if distinct := list(dict.fromkeys(warnings)):
                result["warnings"] = list(map(worded, distinct[:_MAX_WARNINGS]))
            if len(distinct) > _MAX_WARNINGS:
                result["warnings"].append(f"There are {len(distinct) - _MAX_WARNINGS:,} more warnings.")
            return as_json(result)
        except (InputError, OSError) as error:
            raise ToolError(worded(str(error))) from None
        finally:
            folder.release()

    return served
