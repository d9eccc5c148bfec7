"""What the hooks remember of a session. It is kept outside the project, which they only read."""

import os
import stat
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from keystone.errors import KeystoneError
from keystone.model.block import Block
from keystone.project.project import Project
from keystone.stages.freshness import documents_digest
from keystone.store import records
from keystone.text.digest import digest


@dataclass(frozen=True)
class Memory:
    block: str | None
    mark: str = ""  # how the work stood when the session began, or was last let go
    refusals: int = 0  # in a row
    version: int = 1


class Session:
    """Each host's hook counts for itself, so a stop that Cursor sends to two counts once."""

    def __init__(self, host: str, name: str, root: Path) -> None:
        self._folder = Path(tempfile.gettempdir(), f"keystone-sessions-{os.getuid()}")
        self._file = f"{digest(host, name, str(root))}.json"

    def is_new(self) -> bool:
        return not os.path.lexists(self._folder / self._file)

    def recall(self, block: Block) -> Memory:
        """What was remembered of an earlier block no longer counts."""
        memory = None
        if not self.is_new():
            self._check_folder()
            with suppress(KeystoneError):
                memory = records.load(self._folder, self._file, Memory)
        return memory if memory and memory.block == block.id else Memory(block.id)

    def remember(self, memory: Memory) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._check_folder()
        records.save(self._folder, self._file, memory)

    def _check_folder(self) -> None:
        """Anyone may have put something under this name in the temporary folder."""
        found = self._folder.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o22:
            raise KeystoneError(f"{self._folder} is not a private folder.", "Remove it.")


def work_mark(project: Project, block: Block, tree: str) -> str:
    """Changes with any edit, and with any step of the workflow."""
    decision = project.state and project.state.last_decision
    return digest(tree, documents_digest(project, project.plan), f"{decision} {block.receipt}")
