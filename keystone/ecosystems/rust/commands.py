"""Rust, run by Cargo."""

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found
from keystone.ecosystems.commands.shell import Simple
from keystone.ecosystems.commands.wrappers import unwrap
from keystone.model.commands import Kind

_MANIFEST = "Cargo.toml"
_SUBCOMMANDS = {Kind.TEST: "test", Kind.BUILD: "build", Kind.LINT: "clippy"}


def find(folder: Folder, kind: Kind) -> Found | None:
    origin = folder.sign(_MANIFEST)
    if origin and kind is Kind.LINT:
        origin = folder.sign("clippy.toml", ".clippy.toml") or folder.search(
            r"^\[(?:workspace\.)?lints\.clippy\]", _MANIFEST
        )
    if not origin or kind not in _SUBCOMMANDS:
        return None
    scope = " --workspace" if includes(folder, folder) else ""
    return Found(f"cargo {_SUBCOMMANDS[kind]}{scope}", origin)


def includes(outer: Folder, _: Folder) -> bool:
    return "workspace" in outer.toml(_MANIFEST)


def keep_going(simple: Simple) -> str | None:
    """With problems as warnings, which leave the verdict to us."""
    words = unwrap(simple.words)
    if words[:2] != ("cargo", "clippy"):
        return None
    return f"{simple.text}{'' if '--' in words else ' --'} --cap-lints warn && false"
