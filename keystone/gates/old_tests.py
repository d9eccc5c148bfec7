"""Running the base's version of the changed tests on today's code, in a scratch copy."""

from collections.abc import Collection, Mapping, Sequence

from keystone.ecosystems.registry import language_of
from keystone.ecosystems.running.environment import survey_env
from keystone.ecosystems.sources.settings.read import may_hold_settings
from keystone.evidence.baseline import test_files
from keystone.evidence.rollback import without_change
from keystone.model.baseline import OldRun
from keystone.model.commands import Kind, Suite
from keystone.model.results import SuiteRun
from keystone.model.sources import TestFile
from keystone.project.copies import runnable_copy
from keystone.project.executor import Executor
from keystone.project.scratch import Overlay

# Each changed file as it was and as it is; None where there is none.
Versions = Mapping[str, tuple[bytes | None, bytes | None]]


def run_old_tests(
    executor: Executor,
    suites: Sequence[Suite],
    changed: Versions,
    earlier: Sequence[TestFile],
    later: Sequence[TestFile],
) -> OldRun | None:
    """None when the change only adds tests, since then each older one has just run as it was."""
    before, after = ({file.path: file for file in files} for files in (earlier, later))
    overlay = _old_tests(changed, before)
    files, shared = [], []
    for path, then in overlay.items():
        now = changed[path][1]
        if then is None or then == now:
            shared += [path] * (then is None and may_hold_settings(path))  # it reaches older tests
        elif not (path in before and before[path].tests):
            grew = test_files.is_unread_test(path) and test_files.only_grew(then, now or b"")
            shared += [path] * (not grew)
        elif not (
            test_files.only_grew(then, now or b"")
            and test_files.keeps_its_tests(before[path], after.get(path))
        ):
            files.append(path)
    if not (files or shared):
        return None
    names = set() if shared else {test.name for path in files for test in before[path].tests}
    touched = [x for x in suites if any(_is_in(x.folder, path) for path in files)]
    suites = suites if shared else touched or suites
    runs = _run(executor, suites, overlay, names)
    control: tuple[SuiteRun, ...] = ()
    if any(run.process.exit_status != 0 or run.counts.failed for run in runs):
        control = _run(executor, suites, {path: then for path, (then, _) in changed.items()}, names)
    return OldRun(runs, control, tuple(files), tuple(shared))


def _old_tests(changed: Versions, before: Mapping[str, TestFile]) -> dict[str, bytes | None]:
    overlay: dict[str, bytes | None] = {}
    for path, (then, now) in changed.items():
        language = language_of(path)
        if not test_files.belongs_to_tests(path):
            if now and path in before and before[path].tests:  # they share a file with the code
                overlay[path] = without_change(path, now, then, ())
        elif then is not None or not (language and language.inline):  # today's code may name it
            overlay[path] = then
    return overlay


def _run(
    executor: Executor, suites: Sequence[Suite], overlay: Overlay, names: Collection[str]
) -> tuple[SuiteRun, ...]:
    with (
        runnable_copy(executor.project.root, suites, overlay) as copy,
        executor.in_copy(copy.root, copy.env),
    ):
        return tuple(
            executor.run_tests(command, suite, env=survey_env(names))
            for suite in suites
            if (command := suite.commands[Kind.TEST].command)
        )


def _is_in(folder: str, path: str) -> bool:
    return folder == "." or path.startswith(f"{folder}/")
