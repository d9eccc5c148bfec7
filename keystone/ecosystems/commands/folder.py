"""A folder of the project, as the stacks read it."""

import json
import os
import re
from glob import glob
from pathlib import Path
from typing import Any

from msgspec import Struct

from keystone.errors import KeystoneError
from keystone.text.files import lenient_text, read_bytes, read_text
from keystone.text.toml import load_toml


class Folder(Struct, frozen=True):
    root: Path
    path: Path

    def below(self, name: str) -> "Folder":
        return Folder(self.root, Path(os.path.normpath(self.path / name)))

    def upward(self) -> list["Folder"]:
        """This folder and its parents up to the root: a workspace keeps its lockfile above."""
        parents = [path for path in self.path.parents if path.is_relative_to(self.root)]
        return [self, *(Folder(self.root, path) for path in parents)]

    def has(self, name: str) -> bool:
        return os.path.exists(self.path / name)

    def first(self, *patterns: str) -> str | None:
        """The first file or folder that one of the globs matches."""
        return next((name for pattern in patterns for name in self.matching(pattern)), None)

    def matching(self, pattern: str) -> list[str]:
        if "*" not in pattern:
            return [pattern] if self.has(pattern) else []
        return sorted(glob(pattern, root_dir=self.path, recursive=True))

    def shown(self, name: str) -> str:
        return os.path.relpath(self.path / name, self.root)

    def text(self, name: str) -> str:
        """Text to look for a sign in, whatever its encoding. Empty if it cannot be read."""
        try:
            data = read_bytes(self.path / name, name)
        except (KeystoneError, ValueError):  # a script may name a path with a NUL in it
            return ""
        return lenient_text(data)

    def search(self, pattern: str, *globs: str) -> str | None:
        """`file:line` of the first match of a regular expression in these files."""
        for name in (name for each in globs for name in self.matching(each)):
            text = self.text(name)
            if match := re.search(pattern, text, re.M):
                line = text.count("\n", 0, match.start()) + 1
                return f"{self.shown(name)}:{line}"
        return None

    def sign(self, *globs: str) -> str | None:
        """`file:1` for the first of these files, whose mere presence is the sign."""
        name = self.first(*globs)
        return name and f"{self.shown(name)}:1"

    def toml(self, name: str) -> dict[str, Any]:
        """Empty if it is missing or broken, which its own tool will report."""
        try:
            return load_toml(self.text(name))
        except (ValueError, RecursionError):
            return {}

    def yaml(self, name: str) -> dict[str, Any]:
        """Likewise, and every value in it is text."""
        import yaml

        try:
            return entries(yaml.load(self.text(name), yaml.BaseLoader))
        except (yaml.YAMLError, RecursionError):
            return {}

    def json(self, name: str) -> dict[str, Any]:
        """The object in a manifest; empty if there is no such file."""
        if not self.has(name):
            return {}
        shown = self.shown(name)
        try:
            value = json.loads(read_text(self.path / name, shown))
        except (ValueError, RecursionError) as error:
            cause = f"{shown}:{getattr(error, 'lineno', 1)}: not valid JSON."
            raise KeystoneError(cause, "Fix that line, or the one before it.") from error
        return entries(value)


def entries(value: object) -> dict[str, Any]:
    """A value from a user's file, if it is a table."""
    return value if isinstance(value, dict) else {}


def listing(value: object) -> list[Any]:
    """A value from a user's file, where one item may stand for a list."""
    return value if isinstance(value, list) else [value] if value else []


def texts(value: object) -> list[str]:
    return [item for item in listing(value) if isinstance(item, str)]
