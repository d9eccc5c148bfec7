"""How records are laid out under the shared ref. Anyone who may push may have written it.

    format                              the version of this layout
    PROJECT/YYYY-MM/ORIGIN.jsonl        an origin's events
    PROJECT/YYYY-MM/ORIGIN.RUN.json     a receipt

Only its origin writes a file, so two pushes never conflict. A folder a month keeps each push's
trees small.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from keystone.errors import KeystoneError
from keystone.text.patterns import regex
from keystone.vcs.objects import Entry, list_folder, read_files

REF = "refs/keystone/shared"
FORMAT_FILE = "format"
FORMAT_VERSION = 1

MAX_FILE_BYTES = 64 * 1024 * 1024
MAX_FILES = 500_000
MAX_MONTHS = 1200

_START_OVER = f"Start it afresh with `git push REMOTE --delete {REF}`; clones keep their records."

_MONTH = regex(r"[0-9]{4}-(?:0[1-9]|1[0-2])")
# Origins and runs become folders, on file systems that may ignore case.
_WORD = r"[a-z0-9][a-z0-9_-]{0,79}"
_NAME = regex(rf"(?P<origin>{_WORD})\.(?:jsonl|(?P<run>{_WORD})\.json)")


class SharedFile(Struct, frozen=True):
    origin: str
    month: str
    run: str | None  # None for a file of events
    entry: Entry


def project_folder(top: Path, root: Path) -> str:
    """Each project of a repository has its own history."""
    return quote(bytes("root" / root.relative_to(top)), safe="")


def file_path(project: str, month: str, origin: str, run: str | None = None) -> str | None:
    """None for a month or a run whose name no reader would accept."""
    name = f"{origin}.{run}.json" if run else f"{origin}.jsonl"
    return (
        f"{project}/{month}/{name}" if _MONTH.fullmatch(month) and _NAME.fullmatch(name) else None
    )


class SharedTree:
    """A project's files at one commit of the ref, or none before the first push."""

    def __init__(self, top: Path, commit: str | None, project: str) -> None:
        self.files: list[SharedFile] = []
        self.skipped: list[str] = []
        self._top, self._commit = top, commit
        if commit:
            _check_format(top, commit)
        months = list_folder(top, commit, project)
        if len(months) > MAX_MONTHS:
            raise overgrown(f"{MAX_MONTHS} months")
        for month in months:
            if month.is_folder and _MONTH.fullmatch(month.name):
                self._add_month(month)
            else:
                self.skipped.append(f"{month.path} is not a month's folder")

    def read(self, files: Iterable[SharedFile]) -> Iterator[tuple[SharedFile, bytes]]:
        wanted = {file.entry: file for file in files}
        if self._commit:
            yield from (
                (wanted[e], data) for e, data in read_files(self._top, self._commit, wanted)
            )

    def logs(self, month: str) -> list[SharedFile]:
        return [file for file in self.files if file.month == month and not file.run]

    def _add_month(self, month: Entry) -> None:
        for entry in list_folder(self._top, self._commit, month.path):
            name = _NAME.fullmatch(entry.name)
            if not (name and entry.is_file and entry.path == f"{month.path}/{entry.name}"):
                self.skipped.append(f"{entry.path} is neither events nor a receipt")
            elif entry.size > MAX_FILE_BYTES:
                self.skipped.append(too_large(entry.path))
            else:
                self.files.append(SharedFile(name["origin"], month.name, name["run"], entry))
        if len(self.files) + len(self.skipped) > MAX_FILES:
            raise overgrown(f"{MAX_FILES} files")


def overgrown(limit: str) -> KeystoneError:
    return KeystoneError(f"The remote's {REF} holds more than {limit}.", _START_OVER)


def too_large(path: str) -> str:
    return f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB"


def _check_format(top: Path, commit: str) -> None:
    marks = [e for e in list_folder(top, commit) if e.path == FORMAT_FILE and e.size < 10]
    version = b"".join(data for _, data in read_files(top, commit, marks)).strip()
    if not version.isdigit():
        raise KeystoneError(f"The remote's {REF} has no `{FORMAT_FILE}` file of ours.", _START_OVER)
    if int(version) > FORMAT_VERSION:
        cause = f"The remote's {REF} has format {int(version)}, which is newer than this Keystone."
        raise KeystoneError(cause, "Upgrade Keystone. Nothing was changed.")
