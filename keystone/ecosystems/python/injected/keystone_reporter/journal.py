"""Writes the journal that `keystone.ecosystems.running.journal` reads."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from json import dumps
from os import getpid  # bound now, since tests mock it
from types import ModuleType, TracebackType
from typing import Any

from . import JOURNALS, ROOT
from .environment import hide

MAX_MESSAGE = 2000
MAX_FRAMES = 200
STANDARD = getattr(sys, "stdlib_module_names", ())


class Journal:
    @classmethod
    def claim(cls, runner: str) -> Journal | None:
        """A new journal, unless an outer runner has one or the folder is out of reach."""
        try:
            return cls(runner, os.environ[JOURNALS])
        except (KeyError, OSError):
            return None

    def __init__(self, runner: str, folder: str) -> None:
        self._pid = getpid()
        name = f"{time.time_ns()}-{self._pid}.{runner}.jsonl"
        self._file = open(os.path.join(folder, name), "ab", buffering=0)  # noqa: SIM115
        self._is_whole = True
        self.imported: list[tuple[str, str]] = []  # from `tested_modules`
        self._hidden = hide()

    def add(self, event: str, **fields: Any) -> None:
        if getpid() != self._pid or not self._is_whole:  # a forked child is not the runner
            return
        line = dumps({"event": event, **fields}, ensure_ascii=False) + "\n"
        try:
            self._file.write(line.encode("utf-8", "replace"))
        except (OSError, ValueError):  # the journal then gets no end, which says enough
            self._is_whole = False

    def release(self) -> None:
        """Lets a later runner in this process report too."""
        os.environ.update(self._hidden)
        with suppress(OSError):
            self._file.close()
        save_modules(f"{self._file.name}.tested", self.imported)


def save_modules(path: str, modules: list[tuple[str, str]]) -> None:
    with suppress(OSError), open(path, "w", encoding="utf-8") as file:
        file.write(dumps(modules))


def tested_modules() -> list[tuple[str, str]]:
    """Those imported, and the packages of `src` as a Python that a test starts would find them."""
    found = imported_modules()
    with suppress(Exception):  # there is no such folder, or a finder of the project's objects
        names = {os.path.splitext(name)[0] for name in os.listdir(f"{os.environ[ROOT]}/src")}
        unseen = filter(str.isidentifier, names - {*sys.modules, *STANDARD})
        found += [(x.name, x.origin) for x in map(find_spec, unseen) if x and x.origin]
    return found


def imported_modules() -> list[tuple[str, str]]:
    """Each outermost module that is neither the standard library's nor ours, with its file."""
    others = {*STANDARD, "__main__", "sitecustomize", __package__}
    # A lazy module would load itself on being asked for an attribute.
    loaded = ((name, x) for name, x in list(sys.modules.items()) if issubclass(type(x), ModuleType))
    files = {name: object.__getattribute__(x, "__dict__").get("__file__") for name, x in loaded}
    main = getattr(sys.modules.get("__main__"), "__spec__", None)  # set by `python -m`
    files.update({main.name: main.origin} if main else {})
    return [
        (name, os.path.abspath(file))
        for name, file in files.items()
        if isinstance(file, str)
        and not files.get(name.rpartition(".")[0])
        and name.partition(".")[0] not in others
    ]


def describe(error: BaseException, traceback: TracebackType | None) -> dict[str, Any]:
    """The `message` and `trace` of an exception."""
    trace = []
    while traceback:
        trace.append((traceback.tb_frame.f_code.co_filename, traceback.tb_lineno or 0))
        traceback = traceback.tb_next
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        trace.append((error.filename, error.lineno))
    message = f"{type(error).__name__}: {_text(error)}".rstrip(": ")[:MAX_MESSAGE]
    if isinstance(error, KeyError) and trace and trace[-1][0] in ("<frozen os>", os.__file__):
        message += " (environment variable not set)"
    return {"message": message, "trace": trace[::-1][:MAX_FRAMES]}


def _text(error: BaseException) -> str:
    try:
        return str(error).strip()
    except Exception:
        return "<unprintable>"


def file_of(module_name: str) -> str | None:
    file = getattr(sys.modules.get(module_name), "__file__", None)
    return os.path.abspath(file) if isinstance(file, str) else None
