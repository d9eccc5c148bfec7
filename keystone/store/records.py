"""Frozen dataclasses as versioned JSON files. Each has a `version` field."""

import dataclasses
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import orjson

from keystone.errors import KeystoneError
from keystone.store import disk
from keystone.text.clean import printable

Record = TypeVar("Record")


class _Header(msgspec.Struct):
    version: int


def encode(data: object, *, indent: bool = False) -> bytes:
    """JSON for dataclasses and plain data. File names that are not UTF-8 lose their odd bytes."""
    option = orjson.OPT_APPEND_NEWLINE | (orjson.OPT_INDENT_2 if indent else 0)
    try:
        return orjson.dumps(data, default=sorted, option=option)
    except orjson.JSONEncodeError:
        return orjson.dumps(_valid(data), default=sorted, option=option)


def decode(data: bytes, kind: type[Record], shown: str) -> Record:
    known = getattr(kind, "version")  # noqa: B009  # the field's default is the current format
    try:
        version = msgspec.json.decode(data, type=_Header).version
        if version > known:
            cause = f"{shown} has format {version}, which is newer than this Keystone."
            raise KeystoneError(cause, "Upgrade Keystone. The file was left as it is.")
        return msgspec.json.decode(data, type=kind)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        fix = "If it is the right file, restore it, or move it away and have it written again."
        raise KeystoneError(f"{shown} is damaged: {error}.", fix) from error


def save(root: Path, path: str, record: object, *, indent: bool = True) -> None:
    disk.replace_file(root / path, encode(record, indent=indent))


def load(root: Path, path: str, kind: type[Record]) -> Record | None:
    """None when there is no such file."""
    try:
        data = (root / path).read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        cause = f"Cannot read {path}: {error.strerror}."
        raise KeystoneError(cause, "Check its permissions.") from error
    return decode(data, kind, path)


def _valid(data: Any) -> Any:
    if isinstance(data, str):
        return data if data.isascii() else printable(data)
    if dataclasses.is_dataclass(data):
        data = {field.name: getattr(data, field.name) for field in dataclasses.fields(data)}
    if isinstance(data, dict):
        return {_valid(key): _valid(value) for key, value in data.items()}
    if isinstance(data, list | tuple | frozenset):
        return [_valid(item) for item in data]
    return data
