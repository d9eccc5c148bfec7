"""`keystone mcp`: an MCP server over stdin and stdout."""

import asyncio
import os
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.types import Tool, ToolAnnotations

from keystone.agents.mcp_jobs import Jobs
from keystone.agents.mcp_tools import Tools
from keystone.store.layout import find_root
from keystone.system.signals import exit_status, stop_signals

_INSTRUCTIONS = (
    "Work is done when `verify` passes, and any later edit expires the pass. Call `next` for the"
    " stage that is due. Where a result names a command such as `keystone implement done`, call"
    " the tool of that name: `implement_done`."
)


class _Server(MCPServer):
    async def list_tools(self) -> list[Tool]:
        """Every prompt of an agent pays for this list, so it leaves out what goes unsaid."""
        tools = await super().list_tools()
        for tool in tools:
            fields = {name: _brief(x) for name, x in tool.input_schema["properties"].items()}
            tool.input_schema = tool.input_schema | {"properties": fields}
            tool.output_schema = {"type": "object"}
        return tools


def _brief(field: dict[str, Any]) -> dict[str, Any]:
    """An optional field, without its `null` and its empty default."""
    [kind, *_] = field.get("anyOf", [field])
    return {key: value for key, value in kind.items() if value}


def serve(root: Path | None) -> None:
    asyncio.run(_serve(Jobs(find_root(root))))


async def _serve(jobs: Jobs) -> None:
    for number in stop_signals():
        asyncio.get_running_loop().add_signal_handler(number, _leave, jobs, number)
    try:
        await _server(Tools(jobs)).run_stdio_async()
    finally:
        jobs.close()


def _leave(jobs: Jobs, number: int) -> None:
    jobs.close()
    os._exit(exit_status(number))  # unwinding would wait for the SDK's thread that reads stdin


def _server(tools: Tools) -> MCPServer:
    server = _Server(
        "keystone",
        instructions=_INSTRUCTIONS,
        version=version("keystone-workflow"),
        log_level="WARNING",
    )
    for reader in (tools.status, tools.next, tools.requirements, tools.doctor):
        server.add_tool(reader, annotations=ToolAnnotations(read_only_hint=True))
    for name in Tools.STEPS:
        server.add_tool(getattr(tools, name))
    return server
