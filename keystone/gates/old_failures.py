"""Whether all that fails in a gate failed at the base too, which is asked of a copy of the base."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from keystone.ecosystems.running.narrowing import narrowed
from keystone.evidence.failures import failing
from keystone.gates.sequence import KINDS
from keystone.model.commands import Suite
from keystone.model.gates import Gate, GateResult, Outcome
from keystone.model.results import SuiteRun
from keystone.model.verdict import Code
from keystone.project.copies import Copy, runnable_copy
from keystone.project.executor import Executor
from keystone.text.patterns import regex
from keystone.vcs.changes import changed_files
from keystone.vcs.history import read_blobs

_MAY_BE_OLD = (Code.TEST_FAILED, Code.COMMAND_FAILED, Code.ENVIRONMENT)
_VARYING = regex(r"\S*/|0x\w+|[\d.]+")  # folders, addresses, line numbers and times


def only_old_failures(
    executor: Executor, suites: Sequence[Suite], commit: str, results: Sequence[GateResult]
) -> bool:
    failed = [result for result in results if result.outcome is Outcome.FAILED]
    is_lint = any(result.gate is Gate.LINT for result in failed)  # which fails only on what is new
    if not failed or is_lint or any(x.code not in _MAY_BE_OLD for f in failed for x in f.reasons):
        return False
    root = executor.project.root
    changed = [path for path in changed_files(root, commit) if not (root / path).is_dir()]
    at_base = dict.fromkeys(changed) | read_blobs(root, commit, changed)
    with runnable_copy(root, suites, at_base) as copy, executor.in_copy(copy.root, copy.env):
        return all(_is_old(executor, copy, suites, result) for result in failed)


def _is_old(executor: Executor, copy: Copy, suites: Sequence[Suite], result: GateResult) -> bool:
    kind = KINDS[result.gate]
    commands = [(suite, command) for suite in suites if (command := suite.commands[kind].command)]
    if result.gate is Gate.UNIT:
        return bool(result.runs) and all(
            _fails_alike(executor, copy, suite, command, run)
            for suite, command in commands
            for run in result.runs
            if run.folder == suite.folder and run.process.exit_status
        )
    logs = (executor.project.root / each.log for each in result.commands if each.exit_status)
    again = [executor.run_command(x, result.gate, suite.folder) for suite, x in commands]
    then = {line for run in again if run.exit_status for line in _lines(run.log)}
    return bool(then) and all(then.issuperset(_lines(log)) for log in logs)


def _fails_alike(executor: Executor, copy: Copy, suite: Suite, command: str, run: SuiteRun) -> bool:
    wanted = () if run.errors else failing(run.tests)
    only = narrowed(command, copy.root, suite.folder, run.runners, wanted)
    then = executor.run_tests(only.command or command, suite, env=only.env)
    return any(_failures(run)) and {*_failures(run)} <= {*_failures(then)}


def _failures(run: SuiteRun) -> Iterator[tuple[str | None, str]]:
    """With the kind of each error, since a copy may fail for reasons of its own."""
    for test in failing(run.tests):
        yield test.id, _VARYING.sub("", test.message.partition(":")[0])
    yield from ((error.file, _VARYING.sub("", error.message)) for error in run.errors)


def _lines(log: str | os.PathLike[str]) -> list[str]:
    return _VARYING.sub("", Path(log).read_text(errors="replace")).splitlines()
