"""Writing a report where a person asked for it, but never over their own file."""

import re
from pathlib import Path

from keystone.errors import KeystoneError
from keystone.store import disk
from keystone.text.patterns import regex

# How each of our formats begins: Markdown, HTML, JUnit, CTRF and in-toto.
_REPORT = regex(
    rb"\s*\Z|## (?:Keystone: |Verification Report)"
    rb"|<!doctype html>.{0,400}<title>Keystone"
    rb'|.{0,100}<testsuites name="keystone"'
    rb'|\{.{0,400}(?:"generatedBy": "keystone"|"_type": "https://in-toto.io/)',
    re.S,
)


def write_report(flag: str, path: Path, report: str) -> None:
    """In place, since the path may be a device or a pipe."""
    with disk.writing(path):
        if (
            path.is_file()
            and not path.is_relative_to("/dev")
            and not _REPORT.match(path.read_bytes())
        ):
            cause = f"{flag}: {path} exists, and is not an earlier report."
            raise KeystoneError(cause, "Name another file, or remove that one.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(report, encoding="utf-8")
