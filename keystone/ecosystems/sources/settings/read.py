"""The files that hold runners' settings, and the reader for each."""

import importlib
import re
from posixpath import basename

from keystone.ecosystems.sources.languages import (
    GO,
    JAVA,
    JAVASCRIPT,
    PYTHON,
    RUBY,
    RUST,
    is_foreign,
)
from keystone.ecosystems.sources.protocol import quoted
from keystone.ecosystems.sources.read import source_text
from keystone.model.sources import Setting

# A pattern for the file's name, its reader as `module.function`, and the tests that it governs.
_FILES = (
    (r"pyproject\.toml|\.?pytest\.toml", "python.settings.in_toml", PYTHON.suffixes),
    (r"\.?pytest\.ini|tox\.ini|setup\.cfg", "python.settings.in_ini", PYTHON.suffixes),
    (r"conftest\.py", "python.settings.in_conftest", PYTHON.suffixes),
    (r"package\.json", "javascript.settings.in_package", JAVASCRIPT.suffixes),
    (
        r"(jest|vitest|vite)\.config\.\w+|\.mocharc\.c?js(onc?)?",
        "javascript.settings.in_config",
        JAVASCRIPT.suffixes,
    ),
    (r"\.mocharc\.ya?ml", "javascript.settings.in_yaml", JAVASCRIPT.suffixes),
    (r"\.rspec", "sources.settings.builds.in_rspec", RUBY.suffixes),
    (r"Rakefile|(spec|rails)_helper\.rb", "sources.settings.builds.in_ruby", RUBY.suffixes),
    (r"pom\.xml", "sources.settings.builds.in_pom", JAVA.suffixes),
    (r"build\.gradle(\.kts)?", "sources.settings.builds.in_gradle", JAVA.suffixes),
    (r"Cargo\.toml", "sources.settings.builds.in_cargo", RUST.suffixes),
    (r".*\.rs", "sources.settings.builds.in_rust", RUST.suffixes),
    (r".*_test\.go", "sources.settings.builds.in_go", GO.suffixes),
    (r"Makefile", "sources.settings.builds.in_makefile", ()),
)
_ANY = re.compile("|".join(pattern for pattern, _, _ in _FILES))


def may_hold_settings(path: str) -> bool:
    return _ANY.fullmatch(basename(path)) is not None and not is_foreign(path)


def parse_settings(path: str, data: bytes) -> tuple[Setting, ...]:
    """A malformed file has none; its runner will say what is wrong with it."""
    source = source_text(data)
    settings = []
    for pattern, reader, suffixes in _FILES:
        if re.fullmatch(pattern, basename(path)):
            module, _, function = reader.rpartition(".")
            read = getattr(importlib.import_module(f"keystone.ecosystems.{module}"), function)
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
