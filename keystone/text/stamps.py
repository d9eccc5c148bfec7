"""Telling that a file has been written, without reading it."""

from pathlib import Path

Stamp = tuple[int, int] | None  # size and time of the last write; None for a missing file


def stamp(path: Path) -> Stamp:
    try:
        status = path.lstat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
