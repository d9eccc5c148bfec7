"""This clone's own records, in the form in which they may leave it."""

import json
import os
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from keystone.model.receipt import Receipt
from keystone.store import disk, layout, records
from keystone.store.receipts import without_secrets
from keystone.text.clean import printable
from keystone.text.local_paths import path_hider
from keystone.text.secrets import mask, secret_values

_LONGEST_LABEL = 30


class _Origin(Struct, frozen=True):
    name: str
    root: str  # a copy of the folder is another clone, and takes another name
    version: int = 1


def load_origin(root: Path) -> str | None:
    """The name that this clone has pushed under."""
    origin = records.load(root, layout.ORIGIN, _Origin)
    return origin.name if origin and origin.root == printable(str(root)) else None


def claim_origin(root: Path, label: str) -> str:
    """This clone's name, which is made on first use and tells two clones of one person apart."""
    with disk.locked(root):
        if name := load_origin(root):
            return name
        plain = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode().lower()
        words = "-".join(re.findall("[a-z0-9]+", plain))[:_LONGEST_LABEL].rstrip("-")
        name = f"{words or 'clone'}-{os.urandom(4).hex()}"
        records.save(root, layout.ORIGIN, _Origin(name, printable(str(root))))
        return name


class Redactor:
    """Removes secrets and this machine's paths. A shell script's lines were never masked."""

    def __init__(self, root: Path) -> None:
        self._secrets = secret_values()
        self._hide_paths = path_hider(str(root))

    def receipt(self, receipt: Receipt) -> bytes:
        commands = tuple(replace(command, log="") for command in receipt.commands)
        secrets = secret_values(*(command.command for command in commands))
        masked = without_secrets(replace(receipt, commands=commands), secrets)
        return records.encode(
            _rewritten(msgspec.json.decode(records.encode(masked)), self._hide_paths)
        )

    def line(self, line: bytes) -> bytes | None:
        """The very same bytes, unless there is something to remove; None if we cannot tell."""
        text = line.decode(errors="replace")
        if "\\" not in text and self._text(text) == text:
            return line
        try:
            event = json.loads(text)
            clean = _rewritten(event, self._text)
            return line if clean == event else json.dumps(clean, separators=(",", ":")).encode()
        except (ValueError, RecursionError):
            return None

    def _text(self, text: str) -> str:
        return self._hide_paths(mask(text, self._secrets))


def _rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return rewrite(value)
    if isinstance(value, list):
        return [_rewritten(item, rewrite) for item in value]
    if isinstance(value, dict):
        # Only a key with a slash is the user's, as a file's name is.
        return {
            rewrite(key) if "/" in key else key: _rewritten(item, rewrite)
            for key, item in value.items()
        }
    return value
