"""The decisions that are kept for a person. The hooks and the MCP tools both ask here."""

from keystone.errors import RefusedError
from keystone.model.config import Config

# Each command, with its name in `agents.reserve`.
RESERVABLE = {
    "plan approve": "approve",
    "plan waive": "waive",
    "requirements retire": "waive",
    "review approve": "review",
}

_ASK = "Stop, and ask a person to run it."


def require_unreserved(config: Config, command: str) -> None:
    """`command` is the first two words after `keystone`."""
    if command == "stage approve":
        raise RefusedError("`keystone stage approve` passes a stage that waits for a person.", _ASK)
    removes_hooks = command.startswith("uninstall") and bool(config.reserved)
    if removes_hooks or RESERVABLE.get(command) in config.reserved:
        raise RefusedError(f"`agents.reserve` keeps `keystone {command}` for a person.", _ASK)
