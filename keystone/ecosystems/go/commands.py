"""Go modules."""

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found
from keystone.model.commands import Kind

_COMMANDS = {Kind.TEST: "go test ./...", Kind.BUILD: "go build ./...", Kind.LINT: "go vet ./..."}


def includes(outer: Folder, inner: Folder) -> bool:
    """`./...` stops at another module."""
    return not inner.has("go.mod")


def find(folder: Folder, kind: Kind) -> Found | None:
    origin = folder.sign("go.mod")
    if not origin or kind not in _COMMANDS:
        return None
    return Found(_COMMANDS[kind], origin, last_resort=kind is Kind.LINT)
