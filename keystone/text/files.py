"""Reading the files that users write, however their editor saved them.

`state get` imports this module, so it keeps to what that command loads anyway.
"""

import json
import os
import stat

from keystone.errors import KeystoneError

MAX_FILE_BYTES = 2 * 1024 * 1024

encoding_of = json.detect_encoding  # tells UTF-8, -16 and -32 apart, with or without a mark


def read_text(path: str | os.PathLike[str], shown: str | None = None) -> str:
    """The file's text with `\\n` line ends. Errors call the file `shown`, or else its path."""
    shown = shown or os.fspath(path)
    return decode(read_bytes(path, shown), shown)


def read_bytes(path: str | os.PathLike[str], shown: str) -> bytes:
    """The file's bytes, unless it is too large or is not a regular file (a pipe would hang)."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise KeystoneError(f"{shown} is not a regular file.", "Name a text file.")
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        cause = f"Cannot read {shown}: {error.strerror}."
        raise KeystoneError(cause, "Check the path and its permissions.") from error
    if len(data) > MAX_FILE_BYTES:
        cause = f"{shown} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB."
        raise KeystoneError(cause, "Check that it is the right file, or split it.")
    return data


def lenient_text(data: bytes) -> str:
    """For source code and tools' output, whose encoding is not ours to refuse."""
    return _with_plain_ends(data.decode(encoding_of(data), "replace"))


def decode(data: bytes, shown: str) -> str:
    """Text with `\\n` line ends. A legacy encoding is refused, since it could only be guessed."""
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        name = encoding.removesuffix("-sig").upper()
        cause = f"{shown}:{line}: byte 0x{data[error.start]:02x} is not valid in {name} encoding."
        raise KeystoneError(cause, "Save the file as UTF-8.") from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise KeystoneError(f"{shown}:{line}: holds a NUL byte.", "Save it as plain UTF-8 text.")
    return _with_plain_ends(text)


def _with_plain_ends(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
