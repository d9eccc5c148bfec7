"""Running a test command once, and gathering everything that it told us."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.commands.expand import expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.protocol import Ecosystem
from keystone.ecosystems.registry import language_of
from keystone.ecosystems.running.environment import project_env
from keystone.ecosystems.running.merge import merge_coverage, merge_reports
from keystone.ecosystems.running.nested import without_nested
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.runners import collect, ecosystems_in, prepare
from keystone.errors import KeystoneError
from keystone.model.commands import Kind, Source, Suite
from keystone.model.results import Channel, Counts, LineCoverage, SuiteRun
from keystone.system.process import Progress, run_process
from keystone.text.files import read_bytes
from keystone.text.secrets import mask, secret_values
from keystone.vcs.files import project_files

_CUT_SHORT = "tests in a git worktree inside the project failed, and may have stopped the rest"


def run_suite(
    command: str,
    suite: Suite,
    *,
    root: Path,
    log: Path,
    timeout: float,
    coverage: bool,
    env: Mapping[str, str] | None = None,
    progress: Progress | None = None,
) -> SuiteRun:
    """Runs `command` in the suite's folder. `env` holds variables to add to the project's."""
    root = root.absolute()
    folder = root / suite.folder
    variables = project_env(folder, root) | dict(env or {})
    secrets = secret_values(command, env=variables)
    with _prepared(command, root, folder, variables, log, coverage) as (launch, ecosystems):
        # File times come from a coarser clock than ours, so the start is a file's time too.
        started_ns = launch.scratch.stat().st_mtime_ns
        process = run_process(
            launch.command, cwd=folder, env=launch.env, log=log, timeout=timeout, progress=progress
        )
        process = replace(process, command=mask(command, secrets))
        reports, failed_elsewhere = without_nested(list(collect(launch, ecosystems)), root)
        if reports or suite.result_files:
            channel = Channel.RUNNER if reports else Channel.REPORT_FILE
            reports += _from_files(launch, suite, started_ns, reports)
            run = merge_reports(process, reports, channel, _true_secrets(secrets, reports, root))
        else:
            from keystone.ecosystems.running.console import read_console

            run = read_console(process, launch, _is_written_down(suite))
        lines = _coverage(launch, suite, reports, started_ns) if coverage else run.coverage
    if failed_elsewhere and (run.stopped_early or len(expand(command, Folder(root, folder))) > 1):
        run = replace(run, incomplete=run.incomplete or _CUT_SHORT)
    return replace(run, folder=suite.folder, coverage=lines, failed_elsewhere=failed_elsewhere)


def _is_written_down(suite: Suite) -> bool:
    test = suite.commands.get(Kind.TEST)
    return test is not None and test.source not in (Source.FLAG, Source.ENV, Source.STACK)


@contextmanager
def _prepared(
    command: str, root: Path, folder: Path, env: dict[str, str], log: Path, coverage: bool
) -> Iterator[tuple[Launch, list[Ecosystem]]]:
    with ExitStack() as stack:
        try:
            scratch = tempfile.TemporaryDirectory(prefix="keystone-", ignore_cleanup_errors=True)
            launch = Launch(
                command, root, folder, env, Path(stack.enter_context(scratch)), log, coverage
            )
            ecosystems = ecosystems_in(launch)
            launch = prepare(launch, ecosystems)
        except OSError as error:
            cause = f"Cannot write to the temporary folder: {error.strerror}."
            raise KeystoneError(cause, "Free some disk space, or set TMPDIR.") from error
        yield launch, ecosystems


def _true_secrets(
    secrets: tuple[str, ...], reports: Sequence[Report], root: Path
) -> tuple[str, ...]:
    """A password such as `postgres` may also be a test's parameter, whose id must not change.

    What the project's code spells out is no secret.
    """
    ids = "\n".join(test.id for report in reports for test in report.tests) if secrets else ""
    return tuple(word for word in secrets if word not in ids or not _is_in_code(word, root))


def _is_in_code(word: str, root: Path) -> bool:
    whole_word = re.compile(rb"(?<!\w)%b(?!\w)" % re.escape(os.fsencode(word)))
    for path in filter(language_of, project_files(root)):
        with suppress(KeystoneError):
            if whole_word.search(read_bytes(root / path, path)):
                return True
    return False


def _from_files(
    launch: Launch, suite: Suite, started_ns: int, native: Sequence[Report]
) -> list[Report]:
    """The config's report files, less those with a runner's own counts: it wrote them too."""
    if not suite.result_files:
        return []
    from keystone.ecosystems.running.formats.results import read_result_files

    reports = list(read_result_files(launch, suite.result_files, started_ns))
    heard = [*(Counts.of(report.tests) for report in native), _total(native)] if native else []
    all_heard = _total(reports) in heard
    return [
        report
        for report in reports
        if report.incomplete or report.errors or not (all_heard or Counts.of(report.tests) in heard)
    ]


def _total(reports: Sequence[Report]) -> Counts:
    return sum((Counts.of(report.tests) for report in reports), Counts())


def _coverage(
    launch: Launch, suite: Suite, reports: Sequence[Report], started_ns: int
) -> LineCoverage:
    """The files that the config names are the project's own choice, so they come first."""
    if suite.coverage_files:
        from keystone.ecosystems.running.formats.coverage import read_coverage_files

        return read_coverage_files(launch, suite.coverage_files, started_ns)
    return merge_coverage([report.coverage for report in reports if report.coverage])
