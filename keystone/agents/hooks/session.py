"""What the hooks remember of a session: a line for each event, in a file outside the project.

Every tool call adds a line, so this imports only what `json` and `os` have loaded.
"""

import json
import os
import stat
import time

from keystone.agents.hosts.protocol import Json
from keystone.errors import KeystoneError

VERSION = 2
EDIT, SHELL = "edit", "shell"  # a tool call that may change files
REFUSED, STOPPED = "refused", "stopped"
CLEAN = "clean"  # it stopped or started with nothing to answer for


class Note:
    def __init__(self, fields: Json) -> None:
        self.kind = str(fields["kind"])
        self.time = int(str(fields["time"]))
        self.folder = str(fields["folder"])  # the project's root; for a tool call, where it ran
        self.commit = str(fields.get("commit") or "") or None
        names = fields.get("names")  # the files that it edits or finds changed, or running tasks
        self.names = frozenset(map(str, names if isinstance(names, list) else ()))

    def is_about(self, root: str) -> bool:
        if self.kind not in (EDIT, SHELL):
            return self.folder == root
        return any(f"{path}/".startswith(f"{root}/") for path in (self.folder, *self.names))


class Session:
    """Each host's hook counts for itself, so a stop that Cursor sends to two counts once."""

    def __init__(self, host: str, name: str) -> None:
        self._folder = f"{os.environ.get('TMPDIR') or '/tmp'}/keystone-sessions-{os.getuid()}"
        self._ending = f"-{''.join(filter(str.isalnum, name))[:50]}.v{VERSION}.jsonl"
        self._file = f"{self._folder}/{host}{self._ending}"

    def add(self, kind: str, folder: str, **more: object) -> None:
        os.makedirs(self._folder, mode=0o700, exist_ok=True)
        self._check_folder()
        line = json.dumps({"kind": kind, "time": time.time_ns(), "folder": folder, **more})
        with open(self._file, "ab") as file:
            file.write(f"{line}\n".encode())

    def since_clean(self, root: str) -> tuple[Note | None, list[Note]]:
        """When it last had nothing to answer for in a project, if ever, and the notes since."""
        notes = [note for note in self._read(self._file) if note.is_about(root)]
        at = max((at for at, note in enumerate(notes) if note.kind == CLEAN), default=-1)
        return notes[at] if at >= 0 else None, notes[at + 1 :]

    def others(self, since: int) -> list[list[Note]]:
        """The notes of each other session that has been active since then."""
        return [
            self._read(each.path)
            for each in os.scandir(self._folder)
            if each.name.endswith(f".v{VERSION}.jsonl") and not each.name.endswith(self._ending)
            if each.stat().st_mtime_ns >= since
        ]

    def _read(self, path: str) -> list[Note]:
        if not os.path.lexists(path):
            return []
        self._check_folder()
        with open(path, "rb") as file:
            # A full disk may have cut a line short.
            whole = (line for line in file if line.endswith(b"}\n") and line.count(b'{"') == 1)
            return [Note(json.loads(line)) for line in whole]

    def _check_folder(self) -> None:
        """Anyone may have put something under this name in the temporary folder."""
        found = os.lstat(self._folder)
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o22:
            raise KeystoneError(f"{self._folder} is not a private folder.", "Remove it.")
