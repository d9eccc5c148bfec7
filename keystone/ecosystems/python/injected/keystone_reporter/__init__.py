"""Reports tests and coverage to Keystone from inside the project's own Python, 3.7 or later.

Nothing here is imported by Keystone, and nothing here imports it. Until a runner is imported,
only modules that Python has loaded anyway are used.
"""

from __future__ import annotations

import atexit
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

JOURNALS = "KEYSTONE_RUN_JOURNALS"
COVERAGE = "KEYSTONE_RUN_COVERAGE"
ROOT = "KEYSTONE_RUN_ROOT"
ONLY = "KEYSTONE_RUN_ONLY"


class AfterImport:
    """A finder that calls `action` with the module `name`, once that has been imported."""

    def __init__(self, name: str, action: Callable[[Any], None]) -> None:
        self._name = name
        self._action = action

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != self._name:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (f.find_spec(name, path, target) for f in later if hasattr(f, "find_spec"))
        spec: Any = next(filter(None, specs), None)
        if spec and spec.loader:
            spec.loader = _Loader(spec.loader, self._action)
        return spec


class _Loader:
    def __init__(self, loader: Any, action: Callable[[Any], None]) -> None:
        self._loader = loader
        self._action = action

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        self._action(module)


def after_import(name: str, action: Callable[[Any], None]) -> None:
    if name in sys.modules:
        action(sys.modules[name])
    else:
        sys.meta_path.insert(0, AfterImport(name, action))


def _watch_pytest(config: Any) -> None:
    # Unlike PYTEST_PLUGINS, this cannot break a child process that has another PYTHONPATH.
    config.default_plugins = (*config.default_plugins, __name__ + ".pytest_plugin")
    if ONLY in os.environ:
        config.default_plugins += (__name__ + ".selection",)


def _watch_unittest(runner: Any) -> None:
    from .unittest_observer import observe

    observe(runner.TextTestRunner)


def _list_modules(folder: str) -> None:
    """For a command that starts no runner, such as a `run:` line's."""
    try:
        from .journal import imported_modules, save_modules

        save_modules(os.path.join(folder, f"{os.getpid()}.imported"), imported_modules())
    except Exception:  # the program may have broken `import`, and that is its own business
        return


if ROOT in os.environ:
    after_import("_pytest.config", _watch_pytest)
if JOURNALS in os.environ:
    after_import("unittest.runner", _watch_unittest)
    atexit.register(_list_modules, os.environ[JOURNALS])
elif ROOT in os.environ:  # a runner's worker, or a test's child
    from .environment import hide

    hide()
if COVERAGE in os.environ:
    from .tracing import at_start_up

    at_start_up()
