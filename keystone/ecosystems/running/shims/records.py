"""What a watcher left behind."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from keystone.ecosystems.running.formats.lines import read_lines
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.watch import watch_folder
from keystone.model.results import LoadError, Status

Event = TypeVar("Event")


class Record(Struct, frozen=True):
    """One start of a program."""

    path: Path  # the folder of files that the watcher wrote
    folder: Path  # where the program ran
    exit_status: int | None  # None if it never ended

    def lines(self, name: str = "output") -> Iterator[str]:
        """Nothing, for a file that was never written."""
        if (self.path / name).is_file():
            yield from read_lines(self.path / name)

    def events(self, kind: type[Event]) -> Iterator[Event | None]:
        """The JSON lines that the runner's reporter wrote, with None for a damaged one."""
        if not (self.path / "events").is_file():
            return
        decoder = msgspec.json.Decoder(kind)
        with (self.path / "events").open("rb") as file:
            for line in filter(bytes.strip, file):
                try:
                    yield decoder.decode(line)
                except (msgspec.DecodeError, UnicodeDecodeError):
                    yield None

    def settle(self, report: Report, first_error: str = "") -> Report:
        """The report, with what the exit status adds. The command's own may be masked."""
        if self.exit_status is None:
            return replace(report, incomplete=f"{report.runner} did not finish")
        failed = any(test.status is Status.FAILED for test in report.tests)
        explained = failed or report.errors or report.incomplete
        if not self.exit_status:
            return replace(report, found_no_tests=not (explained or report.tests))
        if explained or report.found_no_tests:
            return report
        message = first_error or f"{report.runner} exited with status {self.exit_status}"
        return replace(report, errors=(LoadError(message),))


def records(launch: Launch, runner: str) -> list[Record]:
    """In the order that they started."""
    starts = (watch_folder(launch) / "records").glob(f"{runner}.*/folder")
    return [_read(file.parent) for file in sorted(starts, key=lambda f: f.stat().st_mtime_ns)]


def _read(path: Path) -> Record:
    folder = Path(os.fsdecode((path / "folder").read_bytes()).removesuffix("\n"))
    status = (path / "status").read_text() if (path / "status").exists() else ""
    return Record(path, folder, int(status) if status else None)
