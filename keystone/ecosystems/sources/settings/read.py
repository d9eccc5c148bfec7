"""The files that hold runners' settings, and the reader for each."""

import re
from posixpath import basename

from keystone.ecosystems.registry import LANGUAGES, is_foreign
from keystone.ecosystems.sources.protocol import quoted
from keystone.ecosystems.sources.read import source_text
from keystone.ecosystems.sources.settings.options import in_makefile
from keystone.model.sources import Setting
from keystone.text.patterns import regex

# A pattern for the file's name, its reader, and the tests that it governs.
_FILES = (
    *((name, read, each.suffixes) for each in LANGUAGES for name, read in each.settings.items()),
    ("Makefile", in_makefile, ()),
)
_ANY = regex("|".join(pattern for pattern, _, _ in _FILES))


def may_hold_settings(path: str) -> bool:
    return _ANY.fullmatch(basename(path)) is not None and not is_foreign(path)


def parse_settings(path: str, data: bytes) -> tuple[Setting, ...]:
    """A malformed file has none; its runner will say what is wrong with it."""
    source = source_text(data)
    settings = []
    for pattern, read, suffixes in _FILES:
        if re.fullmatch(pattern, basename(path)):
            try:
                choices = list(read(source))
            except (ValueError, RecursionError):
                continue
            for name, value, effect in choices:
                line, quote = _locate(source, value, name)
                settings.append(Setting(path, name, value, effect, suffixes, line, quote))
    return tuple(dict.fromkeys(settings))


def _locate(source: str, value: str, name: str) -> tuple[int, str]:
    """The line of the first `value` after `name`, as far as each can be found."""
    start = max(source.find(name.removesuffix(" not")), 0)
    position = max(source.find(value, start), start)
    line = source.count("\n", 0, position)
    return line + 1, quoted(source.split("\n")[line]).removesuffix("…")
