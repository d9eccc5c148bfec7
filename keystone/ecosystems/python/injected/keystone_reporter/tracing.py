"""Notes which of the project's lines run, with the cheapest tracer that this Python has.

From 3.12 that is `sys.monitoring`, which sees each line once and gets in no other tool's way.
Before, it is coverage.py, apart from the project's settings. Python then allows one tracer at
a time, so we also listen to what the project's own coverage run records.
"""

from __future__ import annotations

import atexit
import os
import sys
from sys import gettrace as _gettrace  # bound now, before we replace it

from . import COVERAGE, JOURNALS, ROOT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

FREE_TOOL_IDS = (4, 3)  # the others are meant for debuggers, coverage.py, profilers and optimisers
INSTALLED = ("site-packages", "dist-packages", "node_modules")

_started: list[Measurement] = []


def at_start_up() -> None:
    """Importing coverage.py is slow and visible, so a test's child processes are spared it."""
    is_pytest = "pytest" in " ".join(getattr(sys, "orig_argv", ())[:3])  # whose plugin starts us
    if hasattr(sys, "monitoring") or (JOURNALS in os.environ and not is_pytest):
        start()


def start() -> None:
    if not _started:
        _started.append(Measurement(os.environ[COVERAGE], os.environ[ROOT]))


def resume() -> None:
    for measurement in _started:
        measurement.resume()


class Measurement:
    def __init__(self, folder: str, root: str) -> None:
        self._folder = folder
        self._roots = (os.path.join(root, ""), os.path.join(os.path.realpath(root), ""))
        self._lines: dict[str, set[int]] = {}
        self._narrowed = False
        self._coverage: Any = None
        if self._monitor() if hasattr(sys, "monitoring") else self._trace():
            atexit.register(self._save)

    def _monitor(self) -> bool:
        monitoring = sys.__dict__["monitoring"]
        tool = next((tool for tool in FREE_TOOL_IDS if not monitoring.get_tool(tool)), None)
        if tool is None:
            return False
        lines, roots, events = self._lines, self._roots, monitoring.events

        def on_start(code: CodeType, offset: int) -> Any:
            file = code.co_filename
            if file.startswith(roots) and not any(part in file for part in INSTALLED):
                lines.setdefault(file, set())
                monitoring.set_local_events(tool, code, events.LINE)
            return monitoring.DISABLE

        def on_line(code: CodeType, line: int) -> Any:
            lines[code.co_filename].add(line)
            return monitoring.DISABLE

        monitoring.use_tool_id(tool, "keystone")
        monitoring.register_callback(tool, events.PY_START, on_start)
        monitoring.register_callback(tool, events.LINE, on_line)
        monitoring.set_events(tool, events.PY_START)
        return True

    def _trace(self) -> bool:
        try:
            import coverage

            self._listen_to(coverage.CoverageData)
            if sys.gettrace() is None:
                omit = [f"*/{part}/*" for part in INSTALLED]
                include = [root + "*" for root in self._roots]
                ours = coverage.Coverage(None, config_file=False, include=include, omit=omit)
                ours.set_option("run:disable_warnings", ["no-data-collected", "trace-changed"])
                ours.start()
                self._coverage = ours
                self._hide(ours._collector)
        except Exception:  # it is missing or too old, and that must not fail a test
            return False
        return True

    def _hide(self, collector: Any) -> None:
        """Code that asks whether it is traced, as under a debugger, is told that it is not."""
        import threading

        def hiding(plain: Any) -> Any:
            def gettrace() -> Any:
                tracer = plain()
                owner = getattr(tracer, "__self__", tracer)
                return None if any(owner is x for x in (collector, *collector.tracers)) else tracer

            return gettrace

        for module in (sys, threading):
            if hasattr(module, "gettrace"):
                vars(module)["gettrace"] = hiding(module.gettrace)

    def resume(self) -> None:
        """A test that has put back the tracer that it was shown has switched ours off."""
        ours = self._coverage
        try:
            if ours and _gettrace() is None and ours.current() is ours:
                ours.stop()
                ours.start()
        except Exception:  # coverage is informational: its failure must not show in the run
            return

    def _listen_to(self, data_class: Any) -> None:
        add_lines, add_arcs = data_class.add_lines, data_class.add_arcs

        def note(data: Any, lines: dict[str, Any]) -> None:
            self._narrowed |= not getattr(data, "_no_disk", False)
            for file, numbers in lines.items():
                self._lines.setdefault(os.path.abspath(file), set()).update(numbers)

        def on_lines(data: Any, line_data: dict[str, Any]) -> None:
            note(data, line_data)
            add_lines(data, line_data)

        def on_arcs(data: Any, arc_data: dict[str, Any]) -> None:
            ends = {file: [n for arc in arcs for n in arc] for file, arcs in arc_data.items()}
            note(data, ends)
            add_arcs(data, arc_data)

        data_class.add_lines, data_class.add_arcs = on_lines, on_arcs

    def _save(self) -> None:
        try:
            import json

            if self._coverage:
                self._coverage.stop()
                self._coverage.get_data()  # which hands the lines to our listener
            lines = {file: list(numbers) for file, numbers in list(self._lines.items())}
            name = f"{os.getpid()}-{os.urandom(4).hex()}.python.json"
            with open(os.path.join(self._folder, name), "w") as file:
                json.dump({"lines": lines, "narrowed": self._narrowed}, file)
        except Exception:  # coverage is informational: its failure must not show in the run
            return
