"""Settings that would make a linter rewrite files, which no flag can undo behind a wrapper."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from keystone.errors import KeystoneError
from keystone.text.files import read_bytes

_MAY_ASK_FOR_FIXES = re.compile(
    r"\.toml$|(?:^|/)\.?(?:golangci|stylelint|standard|markdownlint)[^/]*$"
)
_FIX_SETTING = re.compile(rb"""((?<![\w-])fix(?:-only)?["']?\s*[:=]\s*)true\b""")


def settings_without_fixing(root: Path, files: Sequence[str]) -> dict[str, bytes]:
    """The settings files that say `fix = true`, as they would be if they did not."""
    defused = {}
    for path in filter(_MAY_ASK_FOR_FIXES.search, files):
        with suppress(KeystoneError):
            content, count = _FIX_SETTING.subn(rb"\1false", read_bytes(root / path, path))
            if count:
                defused[path] = content
    return defused
