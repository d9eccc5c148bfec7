"""Frozen structs as versioned JSON files. Each has a `version` field."""

from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import orjson

from keystone.errors import KeystoneError
from keystone.store import disk
from keystone.store.upgrades import upgraded, with_unknown_fields
from keystone.text.clean import printable

Record = TypeVar("Record")


class _Header(msgspec.Struct):
    version: int


def encode(data: object, *, indent: bool = False) -> bytes:
    """JSON for records and plain data. File names that are not UTF-8 lose their odd bytes."""
    option = orjson.OPT_APPEND_NEWLINE | (orjson.OPT_INDENT_2 if indent else 0)
    try:
        return orjson.dumps(data, default=_plain, option=option)
    except orjson.JSONEncodeError:
        return orjson.dumps(_valid(msgspec.to_builtins(data)), option=option)


def decode(data: bytes, kind: type[Record], shown: str) -> Record:
    known = _current(kind)
    try:
        version = msgspec.json.decode(data, type=_Header).version
        if version > known:
            cause = f"{shown} has format {version}, which is newer than this Keystone."
            raise KeystoneError(cause, "Upgrade Keystone. The file was left as it is.")
        if version < known:
            data = encode(upgraded(orjson.loads(data), kind.__name__, known))
        return msgspec.json.decode(data, type=kind)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        fix = "If it is the right file, restore it, or move it away and have it written again."
        raise KeystoneError(f"{shown} is damaged: {error}.", fix) from error


def save(root: Path, path: str, record: object, *, indent: bool = True) -> None:
    """Fields that a later release added to the file stay in it."""
    content = record
    with suppress(OSError, KeystoneError):  # there is no earlier file, or none worth keeping
        data = (root / path).read_bytes()
        if (known := encode(decode(data, type(record), path), indent=indent)) != data:
            stored = upgraded(orjson.loads(data), type(record).__name__, _current(type(record)))
            content = with_unknown_fields(orjson.loads(encode(record)), stored, orjson.loads(known))
    disk.replace_file(root / path, encode(content, indent=indent))


def load(root: Path, path: str, kind: type[Record]) -> Record | None:
    """None when there is no such file."""
    data = read(root, path)
    return None if data is None else decode(data, kind, path)


def read(root: Path, path: str) -> bytes | None:
    try:
        return (root / path).read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        cause = f"Cannot read {path}: {error.strerror}."
        raise KeystoneError(cause, "Check its permissions.") from error


def _current(kind: Any) -> int:
    defaults = zip(kind.__struct_fields__[::-1], kind.__struct_defaults__[::-1], strict=False)
    return int(dict(defaults)["version"])


def _plain(value: Any) -> Any:
    return msgspec.structs.asdict(value) if isinstance(value, msgspec.Struct) else sorted(value)


def _valid(data: Any) -> Any:
    if isinstance(data, str):
        return data if data.isascii() else printable(data)
    if isinstance(data, dict):
        return {_valid(key): _valid(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_valid(item) for item in data]
    return data
