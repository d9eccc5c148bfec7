"""The worktrees in which jobs are worked on and landed. One is locked for as long as it is used."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from keystone.agents.loop.step import KEPT_REFS
from keystone.ecosystems.running.environment import project_env
from keystone.errors import KeystoneError
from keystone.fleet import jobs
from keystone.fleet.context import Fleet
from keystone.fleet.database import JOBS
from keystone.model.fleet import CLOSED, Job
from keystone.project.executor import Progress
from keystone.store import disk, layout
from keystone.store.config import load_config
from keystone.system.process import run_process
from keystone.vcs.branch import set_ref
from keystone.vcs.git import GitError, git
from keystone.vcs.history import resolve

NO_HOOKS = ("-c", "core.hooksPath=/dev/null")
CHECKOUT_VARIABLE = "KEYSTONE_CHECKOUT"


def try_lock(path: Path) -> FileLock | None:
    """None if another process or thread has it. A lock dies with its process."""
    lock = FileLock(path, timeout=0, fallback_to_soft=False, thread_local=False)
    with suppress(Timeout):
        lock.acquire()
        return lock
    return None


class JobWorktree:
    def __init__(self, fleet: Fleet, job: Job, name: str, lock: FileLock) -> None:
        self.name = name
        self.top = fleet.home / name
        self.root = self.top / job.folder
        self.branch = f"keystone-work/{name}"  # its own, so a frozen worker disturbs no other
        self._fleet, self._job, self._lock = fleet, job, lock

    @classmethod
    def take(cls, fleet: Fleet, job: Job, name: str) -> "JobWorktree | None":
        lock = try_lock(fleet.home / f"{name}.lock")
        return cls(fleet, job, name, lock) if lock else None

    @classmethod
    def create(cls, fleet: Fleet, job: Job, commit: str) -> "JobWorktree":
        made = cls.take(fleet, job, f"{job.id}.{os.urandom(3).hex()}")
        assert made
        made._change("add", "--no-checkout", "--no-track", "-b", made.branch, str(made.top), commit)
        git(made.top, *NO_HOOKS, "reset", "--quiet", "--hard", "--no-recurse-submodules")
        return made

    def write(self, files: jobs.Files, *, over: bool = True) -> None:
        for path, content in files.items():
            target = self.root / path
            if not target.resolve().is_relative_to(self.top):
                raise KeystoneError(f"{path} leads out of the repository.", "Commit it as a file.")
            if over or not target.exists():
                disk.replace_file(target, content)

    def set_up(self, progress: Progress | None) -> None:
        config = load_config(self.root)
        if not config.fleet_setup:
            return
        disk.make_home(self.root)
        log = self.root / layout.HOME / "setup.log"
        done = run_process(
            config.fleet_setup,
            cwd=self.root,
            env=project_env(self.root, self.root) | {CHECKOUT_VARIABLE: str(self._fleet.root)},
            log=log,
            timeout=config.timeout,
            progress=progress and (lambda line: progress("setup", line)),
        )
        if done.exit_status != 0:
            how = "ran out of time" if done.timed_out else f"exited {done.exit_status}"
            said = ": ".join(filter(None, (how, done.first_error or done.last_line)))
            fix = f"Fix `[fleet] setup` in the config. Log: {log}"
            raise KeystoneError(f"The set-up `{done.command}` {said}", fix)

    def close(self) -> None:
        self._lock.release()

    def remove(self, *, keep_commits: bool = False) -> None:
        top = self._fleet.top
        tip = resolve(top, f"refs/heads/{self.branch}")
        if keep_commits and tip and tip not in (self._job.commit, self._job.base):
            set_ref(top, f"{KEPT_REFS}/{self.name}", tip)
        shutil.rmtree(self.top, ignore_errors=True)
        with suppress(GitError):  # a kill may have come before git knew of it
            self._change("remove", "--force", "--force", str(self.top))
        git(top, *NO_HOOKS, "update-ref", "-d", f"refs/heads/{self.branch}")
        Path(self._lock.lock_file).unlink(missing_ok=True)
        self.close()

    def _change(self, *args: str) -> None:
        """Git's list of worktrees has no lock of its own."""
        with FileLock(self._fleet.home / "list.lock", fallback_to_soft=False):
            git(self._fleet.top, *NO_HOOKS, "worktree", *args)


def remove_closed(fleet: Fleet) -> None:
    """The worktrees here of jobs that have landed or were cancelled, on whatever machine."""
    names = [path.name for path in fleet.home.iterdir() if path.is_dir()]
    for job in _closed(fleet, {name.partition(".")[0] for name in names}):
        for name in names:
            if name.startswith(f"{job.id}.") and (worktree := JobWorktree.take(fleet, job, name)):
                worktree.remove(keep_commits=True)


def _closed(fleet: Fleet, ids: Iterable[str]) -> list[Job]:
    with fleet.database.transaction() as db:
        return jobs.select(db, JOBS.c.id.in_(ids), JOBS.c.status.in_(CLOSED))
