"""Running the base's version of the changed tests on today's code, in a scratch copy."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct

from keystone.ecosystems.registry import language_of
from keystone.ecosystems.running.environment import survey_env
from keystone.ecosystems.running.narrowing import narrowed
from keystone.ecosystems.sources.settings.read import may_hold_settings
from keystone.evidence.baseline import test_files
from keystone.evidence.matching import match_sources
from keystone.evidence.rollback import without_change
from keystone.model.baseline import OldRun, Today
from keystone.model.commands import Kind, Suite
from keystone.model.results import SuiteRun, TestResult
from keystone.model.sources import WILDCARD, SourceTest, TestFile
from keystone.project.copies import runnable_copy
from keystone.project.executor import Executor
from keystone.project.scratch import Overlay

# Each changed file as it was and as it is; None where there is none.
Versions = Mapping[str, tuple[bytes | None, bytes | None]]


class _Job(Struct, frozen=True):
    suite: Suite
    names: Collection[str]  # of the tests to run; none for all
    runners: Sequence[str]
    results: Sequence[TestResult]  # today's, if they name each of those tests


def run_old_tests(
    executor: Executor,
    suites: Sequence[Suite],
    changed: Versions,
    earlier: Sequence[TestFile],
    today: Today,
) -> OldRun | None:
    """None when the change only adds tests, since then each older one has just run as it was."""
    before, after = ({file.path: file for file in files} for files in (earlier, today.files))
    overlay = _old_tests(changed, before)
    files, shared = [], []
    for path, then in overlay.items():
        now = changed[path][1] or b""
        if then is None:
            shared += [path] * may_hold_settings(path)  # a new file that reaches older tests
        elif path in before and before[path].tests:
            grew = test_files.only_grew(then, now)
            files += [path] * (
                not (grew and test_files.keeps_its_tests(before[path], after.get(path)))
            )
        elif not (test_files.is_unread_test(path) and test_files.only_grew(then, now)):
            shared.append(path)
    if not (files or shared):
        return None
    wanted = [] if shared else [test for path in files for test in before[path].tests]
    jobs = list(_jobs(suites, wanted, today))
    runs = _run(executor, jobs, overlay)
    control: tuple[SuiteRun, ...] = ()
    if any(run.process.exit_status != 0 or run.counts.failed for run in runs):
        control = _run(executor, jobs, {path: then for path, (then, _) in changed.items()})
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


def _jobs(suites: Sequence[Suite], wanted: Sequence[SourceTest], today: Today) -> Iterator[_Job]:
    """With no tests `wanted` in particular, every suite runs whole."""
    touched = [each for each in suites if any(_is_in(each.folder, x.file) for x in wanted)]
    lasting = {x.key for file in today.files for x in file.tests if WILDCARD not in x.name}
    keys = {test.key for test in wanted}
    for suite in touched or suites:
        runs = [run for run in today.runs if run.folder == suite.folder]
        ran = [test for run in runs for test in run.tests] if keys and keys <= lasting else []
        sources = match_sources(ran, today.files)
        results = [test for test in ran if test.id in sources and sources[test.id].key in keys]
        runners = [name for run in runs for name in run.runners]
        yield _Job(suite, {test.name for test in wanted}, runners, results)


def _run(executor: Executor, jobs: Sequence[_Job], overlay: Overlay) -> tuple[SuiteRun, ...]:
    runs = []
    with (
        runnable_copy(executor.project.root, [job.suite for job in jobs], overlay) as copy,
        executor.in_copy(copy.root, copy.env),
    ):
        for job in jobs:
            if command := job.suite.commands[Kind.TEST].command:
                only = narrowed(command, copy.root, job.suite.folder, job.runners, job.results)
                env = {**only.env, **survey_env(job.names)}
                runs.append(executor.run_tests(only.command or command, job.suite, env=env))
    return tuple(runs)


def _is_in(folder: str, path: str) -> bool:
    return folder == "." or path.startswith(f"{folder}/")
