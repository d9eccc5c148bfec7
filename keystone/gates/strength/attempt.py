"""One run of some claims' evidence in a scratch copy."""

import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from keystone.ecosystems.affected.protocol import Selection
from keystone.ecosystems.running.environment import project_env
from keystone.ecosystems.running.narrowing import narrowed
from keystone.ecosystems.running.suite import run_suite
from keystone.evidence.strength.claims import Attempt, Claim
from keystone.model.commands import Kind, Suite
from keystone.model.results import CommandRun, SuiteRun
from keystone.project.copies import Copy
from keystone.system.process import run_process


class Evidence(Struct, frozen=True):
    """What there is to run, and until when."""

    root: Path
    suites: Sequence[tuple[Suite, SuiteRun]]  # each with its run on the real tree
    rejections: Sequence[str]  # patterns for a compiler's refusal
    deadline: float  # on the monotonic clock


class Limits(Struct, frozen=True):
    seconds: float  # for each command
    memory: int | None  # bytes. Without this limit the suites run whole, just as declared
    log: Path
    tick: Callable[[str], None]  # called while a command runs; it may raise, to end it


def attempt(
    evidence: Evidence, copy: Copy, claims: Sequence[Claim], limits: Limits
) -> Attempt | None:
    """None if the budget ran out."""
    wanted = {test.id for claim in claims for test in claim.tests}
    # An endless loop may also grow without end.
    prefix = f"ulimit -d {limits.memory // 1024} 2>/dev/null\n" if limits.memory else ""
    runs, commands = [], {}

    def seconds() -> float:
        return min(limits.seconds, evidence.deadline - time.monotonic())

    for suite, real in evidence.suites:
        if tests := [test for test in real.tests if test.id in wanted]:
            chosen = Selection(suite.commands[Kind.TEST].command)
            if limits.memory:
                chosen = narrowed(
                    chosen.command or "", copy.root, suite.folder, real.runners, tests
                )
            run = run_suite(
                f"{prefix}{chosen.command}",
                suite,
                root=copy.root,
                log=limits.log,
                timeout=seconds(),
                coverage=False,
                env={**copy.env, **chosen.env},
                progress=limits.tick,
            )
            runs.append(run)
    for command in dict.fromkeys(command for claim in claims for command in claim.commands):
        process = run_process(
            prefix + command,
            cwd=copy.root,
            env={**project_env(copy.root, copy.root), **copy.env},
            log=limits.log,
            timeout=seconds(),
            progress=limits.tick,
        )
        if not _was_rejected(process, evidence.rejections):
            commands[command] = process
    done = Attempt(tuple(runs), commands)
    return None if done.timed_out and time.monotonic() >= evidence.deadline else done


def _was_rejected(process: CommandRun, rejections: Sequence[str]) -> bool:
    output = Path(process.log).read_text(errors="replace") if process.exit_status else ""
    return any(re.search(pattern, output) for pattern in rejections)
