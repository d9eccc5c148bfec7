"""Changing a runnable copy between runs. Nothing is written through a link that leaves it."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.model.commands import Suite
from keystone.project.copies import Copy
from keystone.project.scratch import Overlay
from keystone.vcs.files import UNTRACKED_CLUTTER, ignored_entries

MAX_OUTPUT_BYTES = 500 * 1024 * 1024


@contextmanager
def overlaid(copy: Copy, overlay: Overlay) -> Iterator[None]:
    """Other versions of some files, for the time being."""
    paths = {copy.root / path: new for path, new in overlay.items()}
    paths = {path: new for path, new in paths.items() if path.resolve().is_relative_to(copy.top)}
    before = {path: path.read_bytes() if path.is_file() else None for path in paths}
    try:
        for path, new in paths.items():
            _write(path, new)
        yield
    finally:
        for path, old in before.items():
            _write(path, old)


def add_ignored_folders(copy: Copy, top: Path) -> None:
    """Build output and generated code, which some tests need and their command does not make."""
    skipped = (".git", *UNTRACKED_CLUTTER)
    for entry in ignored_entries(top):
        source, twin = top / entry, copy.top / entry
        if not source.is_dir() or source.name in skipped or os.path.lexists(twin):
            continue
        if twin.resolve().is_relative_to(copy.top) and _is_small(source):
            shutil.copytree(source, twin, symlinks=True, ignore=shutil.ignore_patterns(*skipped))


def silence_linters(copy: Copy, suites: Iterable[Suite]) -> None:
    """A test script that lints first would refuse a mutant before any test had seen it."""
    for folder in {copy.top, copy.root, *(copy.root / suite.folder for suite in suites)}:
        for linting in (each.linting for each in ECOSYSTEMS):
            for name in linting.programs.split():
                link = folder / linting.tool_folder / name
                if link.is_symlink() and link.parent.resolve().is_relative_to(copy.top):
                    link.unlink()
                    link.write_text("#!/bin/sh\n")
                    link.chmod(0o755)


def _write(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
        return
    was = path.stat() if path.exists() else None
    path.parent.mkdir(parents=True, exist_ok=True)
    if was:
        path.chmod(was.st_mode | 0o200)
    path.write_bytes(content)
    # Caches of compiled code go by size and whole seconds, and `+` is as long as `-`.
    later = max(time.time(), was.st_mtime + 1 if was else 0)
    os.utime(path, (later, later))


def _is_small(folder: Path) -> bool:
    size = 0
    for parent, _, files in os.walk(folder):
        size += sum(os.lstat(os.path.join(parent, name)).st_size for name in files)
        if size > MAX_OUTPUT_BYTES:
            return False
    return True
