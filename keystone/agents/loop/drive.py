"""Advancing a run until it ends."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec.structs import replace

from keystone.agents.loop.advance import advance
from keystone.agents.loop.starting import Options, resume, start
from keystone.agents.loop.worktree import repository_of
from keystone.errors import RefusedError
from keystone.model.loop import Ending, Row, Run, Stop
from keystone.project.executor import Progress
from keystone.store import loop
from keystone.store.state import require_state
from keystone.vcs import branch as git


class Interrupt(BaseException):
    """Raised by a `Progress` callback, it ends the step under way as Ctrl-C does."""


def drive(
    root: Path, options: Options, on_row: Callable[[Row], None], progress: Progress | None = None
) -> Run:
    require_state(root)
    deadline = options.deadline()

    def watch(command: str, line: str) -> None:
        if time.time() > deadline:
            raise Interrupt
        if progress:
            progress(command, line)

    with _alone(root):
        last = loop.load_run(root) if options.resume else None
        shown = len(last.rows) if last else 0
        run = resume(root, options) if options.resume else start(root, options)
        while True:
            for row in run.rows[shown:]:
                on_row(row)
            if run.ending:
                return run
            shown, run = len(run.rows), _advance_before(deadline, root, run, options, watch)


def _advance_before(
    deadline: float, root: Path, run: Run, options: Options, watch: Progress
) -> Run:
    """A usage limit that outlasts the budget is not waited for."""
    wait = max(0, (run.wait_until or 0) - time.time())
    with suppress(Interrupt):
        if time.time() + wait < deadline:
            time.sleep(wait)
            return advance(root, options.agent, watch)
    why = "the usage limit outlasts" if run.wait_until else "no pass within"
    ending = Ending(
        Stop.OUT_OF_TIME, f"{why} the {options.max_hours:g} hours", "Look at the results."
    )
    run = replace(loop.load_run(root) or run, ending=ending)
    loop.save_run(root, run)
    return run


@contextmanager
def _alone(root: Path) -> Iterator[None]:
    """One run to a worktree, since two would share its HEAD. The lock dies with its process."""
    path = git.own_file(repository_of(root), "keystone-run")
    try:
        held = FileLock(path, timeout=0, fallback_to_soft=False).acquire()
    except Timeout as error:
        fix = "Let it finish, or start this one in a worktree of its own (`git worktree add`)."
        raise RefusedError("Another `keystone run` is at work in this worktree.", fix) from error
    with held:
        yield
