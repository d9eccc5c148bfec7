"""Turning the paths and class names in a report into the project's own files."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from keystone.ecosystems.running.formats.fields import first_line
from keystone.ecosystems.running.protocol import Launch
from keystone.model.results import Frame, LoadError
from keystone.text.patterns import regex

MAX_FRAMES = 10
INSTALLED = frozenset({"node_modules", "site-packages", "vendor", "__pycache__"})
JVM_SUFFIXES = (".java", ".kt", ".groovy", ".scala")

_PLACE = regex(r"(?<![\w./@+-])([\w./@+-]+\.\w{1,8})(?::|\", line | )(\d{1,9})\b")
_JVM_FRAME = regex(r"(?<![\w.$])((?:[\w$]+\.)*)[\w$]+\.[^.()\n]+\(([\w$]+\.\w+):(\d{1,9})\)")
_TRACE_CHARACTERS = 50_000
_LINE_CHARACTERS = 500


class Sources:
    """Answers are relative to the project root. None means outside it, missing or ambiguous."""

    def __init__(self, launch: Launch) -> None:
        self._root = Path(os.path.realpath(launch.root))
        self.folder = Path(os.path.realpath(launch.folder))
        self._exact: dict[tuple[str, Path | None], str | None] = {}

    def relative(self, path: str | Path) -> str | None:
        """A file or folder, absolute or relative to the command's folder. It need not exist."""
        real = Path(os.path.realpath(self.folder / path))
        return real.relative_to(self._root).as_posix() if real.is_relative_to(self._root) else None

    def exact(self, name: str, base: Path | None = None) -> str | None:
        """The project's file `name`, taken from `base` or else from the command's folder."""
        if (name, base) not in self._exact:
            path = (base or self.folder) / name
            file = self.relative(path) if os.path.isfile(path) else None
            ours = file and INSTALLED.isdisjoint(file.split("/"))
            self._exact[name, base] = file if ours else None
        return self._exact[name, base]

    def find(self, name: str, bases: Iterable[Path] = ()) -> str | None:
        """Like `exact`, for a tool that does not say what its paths are relative to."""
        name = name.removeprefix("file://").replace("\\", "/")
        for base in (*bases, self.folder, self._root):
            if file := self.exact(name, base):
                return file
        if os.path.isabs(name):
            return None if os.path.exists(name) else self._moved(name)
        return self.ending_in(name)

    def ending_in(self, tail: str, near: Path | None = None) -> str | None:
        """The file whose path ends so; of several, the one that shares most folders with `near`."""
        named = self._by_name.get(tail.rpartition("/")[2], [])
        files = [file for file in named if f"/{file}".endswith(f"/{tail}")]
        if len(files) > 1:
            here = self.relative(near or self.folder) or "."
            shared = {file: len(os.path.commonpath([here, file])) for file in files}
            files = [file for file in files if shared[file] == max(shared.values())]
        return files[0] if len(files) == 1 else None

    def of_class(self, qualified: str, near: Path | None = None) -> str | None:
        """The source of a JVM class, by the convention that folders follow packages."""
        stem = qualified.partition("$")[0].replace(".", "/")
        found = (self.ending_in(stem + suffix, near) for suffix in JVM_SUFFIXES)
        return next(filter(None, found), None)

    def frames(
        self, trace: str, base: Path | None = None, near: Path | None = None
    ) -> tuple[Frame, ...]:
        """The project's own lines in a stack trace, in the order that it gives them."""
        frames: dict[Frame, None] = {}
        for text in trace[:_TRACE_CHARACTERS].splitlines():
            if frame := self._frame(text[:_LINE_CHARACTERS], base, near):
                frames[frame] = None
        return tuple(frames)[:MAX_FRAMES]

    def error_at(self, name: str, line: int, message: str) -> LoadError:
        file = self.exact(name)
        return LoadError(first_line(message), file, (Frame(file, line),) if file else ())

    def _frame(self, text: str, base: Path | None, near: Path | None) -> Frame | None:
        if jvm := _JVM_FRAME.search(text):
            file = self.ending_in(jvm[1].replace(".", "/") + jvm[2], near)
            return Frame(file, int(jvm[3])) if file else None
        _, root, below = text.partition(f"{self._root}/")  # which may hold spaces
        if root:
            text, base = below, self._root
        for name, line in _PLACE.findall(text):
            if file := self.exact(name, base):
                return Frame(file, int(line))
        return None

    def _moved(self, name: str) -> str | None:
        """A file that was named inside a container, where the project had another path."""
        parts = name.split("/")
        tails = ("/".join(parts[start:]) for start in range(2, len(parts)))
        return next(filter(None, map(self.exact, tails)), None)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for folder, folders, names in os.walk(self._root):
            folders[:] = [name for name in folders if name[0] != "." and name not in INSTALLED]
            if "CACHEDIR.TAG" in names:
                folders.clear()
            prefix = Path(folder).relative_to(self._root)
            for name in names:
                index[name].append((prefix / name).as_posix())
        return index
