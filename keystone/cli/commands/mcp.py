"""`keystone mcp`."""

from importlib.util import find_spec

from keystone.cli.options import Root
from keystone.errors import KeystoneError


def command(root: Root = None) -> None:
    """Serve the stages as MCP tools, over stdin and stdout."""
    if find_spec("mcp") is None:
        fix = "In a clone of Keystone, run `pipx install --force '.[mcp]'`."
        raise KeystoneError("`keystone mcp` needs the `mcp` extra, which is not installed.", fix)
    from keystone.agents.mcp_server import serve

    serve(root)
