"""A fleet as a command finds it: the checkout, the database, and how code travels."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from keystone.agents.loop.worktree import repository_of
from keystone.errors import KeystoneError, RefusedError
from keystone.fleet import jobs
from keystone.fleet.database import URL_VARIABLE, Database
from keystone.model.fleet import Job
from keystone.store import disk, layout
from keystone.text.digest import digest
from keystone.vcs.git import ask
from keystone.vcs.history import resolve
from keystone.vcs.remote import Remote, choose_remote


class Fleet(Struct, frozen=True, dict=True):
    root: Path
    top: Path
    database: Database
    is_new: bool  # the database has no tables yet
    remote_name: str | None = None

    @cached_property
    def remote(self) -> Remote:
        """On one machine the repository is its own remote, so that both ways work alike."""
        name = choose_remote(self.top, self.remote_name) if self.database.is_shared else "."
        return Remote(self.top, name)

    @cached_property
    def home(self) -> Path:
        """For this checkout's worktrees. It lies outside, where no runner or editor finds them."""
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve()
        home = cache / "keystone" / "fleet" / f"{self.top.name}-{digest(str(self.root))[:8]}"
        if home.is_relative_to(self.top):
            cause = f"The jobs' worktrees would lie inside the repository, in {home}."
            raise KeystoneError(cause, "Set XDG_CACHE_HOME to a folder outside it.")
        with disk.writing(home):
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return home

    def jobs(self) -> list[Job]:
        if self.is_new and self.database.first_commit() is None:
            return []
        with self.database.transaction() as db:
            return jobs.select(db)

    def find(self, names: Iterable[str]) -> list[Job]:
        known = self.jobs()
        return list(dict.fromkeys(jobs.find(known, name) for name in names))

    def create(self) -> None:
        if not self.is_new:
            return
        first = ask(self.top, "rev-list", "--max-parents=0", "--first-parent", "HEAD")
        if first is None:
            raise RefusedError("There is no commit to start from.", "Commit the project first.")
        disk.make_home(self.root)
        if self.database.file:
            self.database.file.parent.mkdir(exist_ok=True)
        self.database.create(first)


def open_fleet(root: Path | None, remote: str | None = None) -> Fleet:
    folder = Path(layout.find_root(root))
    database = Database(folder)
    top, first = repository_of(folder), database.first_commit()
    is_unknown = first and database.is_shared and not resolve(top, first)
    if is_unknown and ask(top, "rev-parse", "--is-shallow-repository") == "false":
        cause = f"The fleet's database belongs to another repository, which began with {first}."
        raise KeystoneError(cause, f"Give each repository its own database in {URL_VARIABLE}.")
    return Fleet(folder, top, database, first is None, remote)
