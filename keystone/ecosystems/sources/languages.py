"""The languages whose tests we read, and how their files are named."""

import importlib
import re
from dataclasses import dataclass
from typing import cast

from keystone.ecosystems.sources.protocol import Reader

_TEST_FOLDER = r"(^|/)(_*(unit|integration|e2e)?[-_]?(tests?|specs?|testing)_*|e2e)/"
_FOREIGN = re.compile(r"(^|/)(node_modules|vendor|testdata|site-packages|\.keystone|\.venv)/")


@dataclass(frozen=True)
class Language:
    module: str  # imported on first use, since grammars are slow to load
    suffixes: tuple[str, ...]
    test_code: str  # a pattern for the paths of tests and their helpers
    inline_tests: bool = False  # tests may stand in any source file
    focus: bytes = b""  # a pattern that each file with a focus marker matches

    def reader(self) -> Reader:
        return cast(Reader, importlib.import_module(f"keystone.ecosystems.{self.module}"))


PYTHON = Language(
    "python.source.outline",
    (".py",),
    rf"{_TEST_FOLDER}|(^|/)(test_[^/]*|test[A-Z0-9][^/]*|tests?|conftest|[^/]*_(tests?|spec))\.py$",
)

JAVASCRIPT = Language(
    "javascript.source.outline",
    (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"),
    rf"{_TEST_FOLDER}|(^|/)test-[^/]*$|(^|[/._-])(tests?|spec)\.\w+$|__mocks__/",
    focus=rb"\bonly\b|\bf(it|describe)\b",
)
GO = Language("go.source", (".go",), r"_test\.go$")
RUST = Language(
    "rust.source", (".rs",), r"(^|/)(tests|benches)/|(^|/|_)tests?\.rs$", inline_tests=True
)
RUBY = Language(
    "ruby.source.outline",
    (".rb",),
    rf"{_TEST_FOLDER}|(^|/)test_[^/]*$|_(test|spec)\.rb$",
    focus=rb"focus|\bf(it|describe|context|specify|example)\b",
)
JAVA = Language(
    "jvm.source",
    (".java",),
    r"(^|/)(tests?|src/\w*Test\w*)/|^(?!(.*/)?src/main/).*(Tests?|IT|TestCase)\.java$",
)

LANGUAGES = (PYTHON, JAVASCRIPT, GO, RUST, RUBY, JAVA)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    """None also for other people's code, such as that in `vendor/`."""
    language = _BY_SUFFIX.get(path[path.rfind(".") :])
    return None if language is None or is_foreign(path) else language


def is_foreign(path: str) -> bool:
    return _FOREIGN.search(path) is not None
