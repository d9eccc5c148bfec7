"""A private folder outside the project, for what a step must not leave in it."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from keystone.store import disk
from keystone.text.secrets import secret_values


class StepFolder(Struct, frozen=True):
    folder: Path

    @classmethod
    def create(cls) -> "StepFolder":
        return cls(Path(tempfile.mkdtemp(prefix="keystone-step-")))

    @property
    def pid_file(self) -> Path:
        return self.folder / "agent.pid"

    @property
    def log(self) -> Path:
        return self.folder / "agent.log"

    @property
    def displaced(self) -> Path:
        """The versions that were overwritten, in case a person wrote them. These outlast it."""
        return self.folder / "displaced"

    def is_there(self) -> bool:
        """After a restart, another user could have made a folder of this name."""
        return self.folder.is_dir() and self.folder.lstat().st_uid == os.getuid()

    def store(self, top: Path, paths: Iterable[str]) -> None:
        for path in paths:
            _copy(top / path, self._content(path))
            if (top / path).is_symlink():
                _copy(top / path, self._link(path), follow=False)

    def holds(self, path: str) -> bool:
        return self.is_there() and self._content(path).is_file()

    def matches(self, top: Path, path: str) -> bool:
        file = top / path
        return file.is_file() and file.read_bytes() == self._content(path).read_bytes()

    def restore(self, top: Path, path: str) -> None:
        """Removes a file that it does not hold."""
        file = top / path
        self.displace(file, path)
        file.unlink(missing_ok=True)
        if self._link(path).is_symlink():
            _copy(self._link(path), file, follow=False)
        if self.holds(path):
            _copy(self._content(path), file)

    def displace(self, file: Path, name: str) -> None:
        if file.is_file():
            self.folder.mkdir(mode=0o700, exist_ok=True)
            _copy(file, self.displaced / name)

    def preserve(self, path: str) -> None:
        """Keeps its copy of a file beyond `close`."""
        self.displace(self._content(path), path)

    def secrets(self) -> tuple[str, ...]:
        """Those in the files that it holds or has displaced."""
        files = (*self._content("").rglob("*"), *self.displaced.rglob("*"))
        texts = (file.read_text(errors="replace") for file in files if file.is_file())
        return secret_values(*texts)

    def close(self) -> None:
        if not self.is_there():
            return
        for entry in set(self.folder.iterdir()) - {self.displaced}:
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        if not self.displaced.exists():
            self.folder.rmdir()

    def _content(self, path: str) -> Path:
        return self.folder / "content" / path

    def _link(self, path: str) -> Path:
        return self.folder / "links" / path


def _copy(source: Path, target: Path, follow: bool = True) -> None:
    with disk.writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target, follow_symlinks=follow)
