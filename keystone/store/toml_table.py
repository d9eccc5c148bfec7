"""A TOML table that knows the line of each key, so that every complaint can name it."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterator
from typing import Any

from msgspec import Struct

from keystone.errors import KeystoneError
from keystone.text.clean import one_line
from keystone.text.patterns import regex
from keystone.text.toml import load_toml

KeyPath = tuple[str | int, ...]

# Enough of TOML to tell where a statement ends, in text that `tomllib` has accepted.
_TOKEN = regex(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^\\"])*"'''
    r"""|'''.*?'{3,5}|'[^']*'|#[^\n]*|[\[\]{}\n]""",
    re.S,
)
_POSITION = regex(r" \(at (?:line (\d+), column \d+|end of document)\)$")


def _parse(text: str, shown: str) -> dict[str, Any]:
    try:
        return load_toml(text)
    except RecursionError:
        raise KeystoneError(f"{shown}: values are nested too deeply.", "Flatten them.") from None
    except ValueError as error:
        position = _POSITION.search(str(error))
        line = position[1] if position and position[1] else text.rstrip().count("\n") + 1
        cause = f"{shown}:{line}: not valid TOML: {one_line(_POSITION.sub('', str(error)))}."
        fix = 'Fix that line. Text goes in straight quotes and each key appears once: key = "text"'
        raise KeystoneError(cause, fix) from error


class Table(Struct, frozen=True):
    values: dict[str, Any]
    shown: str
    lines: dict[KeyPath, int]
    path: KeyPath = ()

    @classmethod
    def parse(cls, text: str, shown: str) -> "Table":
        return cls(_parse(text, shown), shown, _key_lines(text))

    def origin(self, key: str) -> str:
        """`file:line` of the key, or of the nearest table around it."""
        path = (*self.path, key)
        while path and path not in self.lines:
            path = path[:-1]
        return f"{self.shown}:{self.lines.get(path, 1)}"

    def name(self, key: str) -> str:
        return one_line(".".join(part for part in (*self.path, key) if isinstance(part, str)), 80)

    def error(self, key: str, problem: str, fix: str) -> KeystoneError:
        return KeystoneError(f"{self.origin(key)}: `{self.name(key)}` {problem}.", fix)

    def only(self, known: Collection[str], fix: Callable[[str], str] | None = None) -> "Table":
        for key in self.values:
            if key not in known:
                advice = fix(key) if fix else f"Use one of {', '.join(known)}."
                raise self.error(key, "is not a known key", advice)
        return self

    def check_version(self, known: int) -> None:
        version = self.values.get("version", known)
        if type(version) is not int or version < 1:
            raise self.error(
                "version", "must be a whole number above 0", f"Write version = {known}"
            )
        if version > known:
            raise self.error("version", f"is newer than {known}", "Upgrade Keystone to read it.")

    def text(self, key: str, default: str) -> str:
        value = self.values.get(key, default)
        if not isinstance(value, str) or "\0" in value:
            raise self.error(key, "must be text", f'Write it in quotes: {key} = "..."')
        return value.strip()

    def texts(self, key: str, choices: Collection[str] | None = None) -> tuple[str, ...]:
        """A list of texts. One text stands for a list of one."""
        value = self.values.get(key, [])
        items = value if isinstance(value, list) else [value]
        for item in items:
            if not isinstance(item, str) or not item.strip() or "\0" in item:
                raise self.error(key, "must be a list of texts", f'Write {key} = ["...", "..."]')
            if choices is not None and item not in choices:
                fix = f"Choose from: {', '.join(choices)}."
                raise self.error(key, f"cannot hold `{one_line(item, 40)}`", fix)
        return tuple(items)

    def flag(self, key: str, default: bool) -> bool:
        value = self.values.get(key, default)
        if not isinstance(value, bool):
            raise self.error(key, "must be true or false", f"Write {key} = true, without quotes.")
        return value

    def number(self, key: str, default: float, most: int, whole: bool = False) -> float:
        value: float = self.values.get(key, default)
        if type(value) not in ((int,) if whole else (int, float)) or not 0 < value <= most:
            problem = f"must be a {'whole ' * whole}number above 0 and at most {most}"
            raise self.error(key, problem, f"Write it without quotes: {key} = {default}")
        return value

    def table(self, key: str) -> "Table":
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            fix = f"Write [{self.name(key)}] on a line of its own, with its keys below."
            raise self.error(key, "must be a table", fix)
        return Table(value, self.shown, self.lines, (*self.path, key))

    def tables(self, key: str, fix: str = "") -> list["Table"]:
        items = self.values.get(key, [])
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            fix = fix or f"Start each entry with [[{key}]], in double brackets."
            raise self.error(key, "must be a list of tables", fix)
        return [
            Table(item, self.shown, self.lines, (*self.path, key, index))
            for index, item in enumerate(items)
        ]


def _key_lines(text: str) -> dict[KeyPath, int]:
    """`tomllib` keeps no positions, so each statement is parsed again by itself."""
    lines: dict[KeyPath, int] = {}
    last_entry: dict[KeyPath, int] = {}
    table: KeyPath = ()
    for line, statement in _statements(text):
        keys = _keys(tomllib.loads(statement))
        if statement.startswith("["):
            table = ()
            for depth, key in enumerate(keys, 1):
                table += (key,)
                if depth == len(keys) and statement.startswith("[["):
                    last_entry[table] = last_entry.get(table, -1) + 1
                if table in last_entry:
                    table += (last_entry[table],)
            keys = ()
        path = (*table, *keys)
        for length in range(1, len(path) + 1):
            lines.setdefault(path[:length], line)
    return lines


def _statements(text: str) -> Iterator[tuple[int, str]]:
    start, line, depth = 0, 1, 0
    for token in _TOKEN.finditer(text + "\n"):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token[0] == "\n" and depth == 0:
            statement = text[start : token.end()]
            yield line, statement.strip()
            start, line = token.end(), line + statement.count("\n")


def _keys(value: object) -> tuple[str, ...]:
    keys = []
    while isinstance(value, dict) and len(value) == 1:
        [(key, value)] = value.items()
        keys.append(key)
    return tuple(keys)
