"""Has pytest run only the chosen tests, in one process and without coverage.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import json
import os
from collections.abc import Generator
from typing import Any

import pytest

from . import ONLY

# Taken away, so that a pytest which a test starts runs whole.
_CHOSEN = {(os.path.realpath(file), name) for file, name in json.loads(os.environ.pop(ONLY))}
_FILES = {file for file, _ in _CHOSEN}


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: Any) -> Generator[None, Any, None]:
    early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: Any) -> Generator[None, Any, None]:
    if getattr(config.option, "numprocesses", None):
        config.option.numprocesses = 0
    yield


if int(pytest.__version__.partition(".")[0]) >= 7:  # which named the argument so

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(collection_path: Any) -> bool | None:
        file = os.path.realpath(collection_path)
        is_other = os.path.isfile(file) and file not in _FILES and not file.endswith("__init__.py")
        return is_other or None


def pytest_collection_modifyitems(items: list[Any]) -> None:
    names = {name for _, name in _CHOSEN}
    items[:] = [item for item in items if item.name.partition("[")[0] in names]
