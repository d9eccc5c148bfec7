"""Sample projects with known outcomes, and running one for real."""

import os
from dataclasses import dataclass, field

from keystone.ecosystems.running.suite import run_suite
from keystone.evidence.runs import judge_run
from keystone.model.commands import Suite
from tests.support.repo import Repo


@dataclass(frozen=True)
class Sample:
    """A project, and what a run of it must yield. What is left out is not checked."""

    command: str
    files: dict[str, str]
    reasons: tuple[str, ...] = ()  # the codes from `judge_run`, in order; none for a green run
    counts: tuple[int, int, int] | None = None  # passed, failed, skipped
    tests: dict[str, dict] = field(default_factory=dict)  # by id, fields of its TestResult
    says: str = ""  # part of the evidence line
    frame: tuple[str, int] | None = None  # in the trace of a failure
    covered: tuple[str, int] | None = None  # coverage is measured when this or `missed` is given
    missed: tuple[str, int] | None = None
    toolchain: tuple[str, ...] = ()  # needed besides the runner's own


def run_project(folder, files, command, *, suite=None, coverage=False, timeout=120, env=None):
    """Writes the project into `folder`, and runs its tests. The log goes beside the folder."""
    Repo(folder, files, git=False)
    if "package.json" in files and "NODE_MODULES" in os.environ:
        (folder / "node_modules").symlink_to(os.environ["NODE_MODULES"])
    return run_suite(
        command,
        suite or Suite("", ".", {}),
        root=folder,
        log=folder.with_name(f"{folder.name}.log"),
        timeout=timeout,
        coverage=coverage,
        env=env,
    )


def codes(run):
    return tuple(reason.code.value for reason in judge_run(run))
