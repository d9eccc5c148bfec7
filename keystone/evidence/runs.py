"""What one run of a command or a suite amounts to."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from keystone.ecosystems.registry import pattern
from keystone.model.results import Channel, CommandRun, Counts, LoadError, Status, SuiteRun
from keystone.model.verdict import Code, Reason
from keystone.text.clean import counted, listed, one_line
from keystone.text.patterns import regex

CANNOT_EXECUTE = (126, 127)  # the shell's codes for "not executable" and "not found"

FIXES = {
    Code.RUNNER_MISSING: "Install it in the project's environment, or correct the command.",
    Code.TEST_FAILED: "Fix the code until the test passes.",
    Code.COMMAND_FAILED: "Fix the error; the log has the full output.",
    Code.FOCUS_LEFT: "Remove the focus marker, so that every test runs.",
    Code.ENVIRONMENT: "Start the service or set the variable that it names, then run again.",
    Code.TIMEOUT: "Find what hangs, or raise `run.timeout` in .keystone/config.toml.",
    Code.RUN_INCOMPLETE: "Find what ended the run early, such as an exit call in a test.",
    Code.NO_TESTS_RAN: "Check that the command finds the tests, and that they are not skipped.",
}
WEAKER = {
    Channel.CONSOLE: "read from the console: weaker evidence",
    Channel.EXIT_CODE: "only its exit code is known: weaker evidence",
}
UNKNOWN_RUNNER_FIX = (
    "Use a command that runs tests, or name its report file in .keystone/config.toml."
)

_NOT_THIS_CODE = "the tests did not run this checkout's code: they loaded "
_INSTALL_IT = "Install this checkout, editable or linked, in an environment of its own."
_MISSING_PROGRAM = regex(
    r"(?:sh|make(?:\[\d+\])?|env): (?:line \d+: |\d+: )?\S+: "
    r"(?:(?:command )?not found|No such file or directory)$"
    rf"|{pattern(lambda each: each.running.not_installed)}"
)
_VARIABLE = r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+"
_SETTING = r"[A-Z0-9_]*_(?:URL|URI|DSN|HOST|PORT|TOKEN|SECRET|PASSWORD|(?:API|ACCESS|SECRET)_KEY)"
_ABSENT = r"(?:not (?:set|defined|found|present|configured)|unset|missing|required|must be set)"
# A comparison quotes values, and a value may say anything.
_COMPARISON = regex(
    r"\bassert |\bexpect\(|\bexpected\b|\bactual\b| [!=]==? |DID NOT RAISE|\bnot raised"
    r"|\bnot found in\b|\bunexpectedly\b|\bdoes not match\b|\bRegex pattern\b|\bwant\b"
    r"|^(?:NameError|ReferenceError|AttributeError|ImportError|SyntaxError)\b",
    re.I,
)
_ENVIRONMENTAL = regex(
    r"\b(?:ECONNREFUSED|EADDRINUSE|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH)\b"
    r"|\b(?:ConnectionRefusedError|UnknownHostException|gaierror|NotPresent)\b"
    r"|(?i:connection refused|address already in use|name or service not known|no such host"
    r"|failure in name resolution|could not (?:translate|resolve) host|network is unreachable"
    r"|(?:could not|cannot|can't|unable to|failed to) connect to|is the server running"
    r"|failed to establish a new connection|\bport \d+ is (?:already )?in use"
    rf"|\benv(?:ironment)? var(?:iable)?s?\b.{{0,60}}{_ABSENT}"
    r"|\b(?:missing|unset|set the \S+|required) env(?:ironment)? var)"
    rf"|\b{_VARIABLE}\W{{0,2}} (?:is |was )?(?:not set|unset|must be set)\b"
    rf"|\b{_SETTING}\W{{0,2}} (?:is |was )?{_ABSENT}"
    rf"|(?:KeyError|key not found|[Mm]issing):? \W?{_SETTING}\b"
)


def is_environmental(message: str) -> bool:
    """Whether a first error line names a missing service, port or environment variable."""
    return bool(_ENVIRONMENTAL.search(message)) and not _COMPARISON.search(message)


def judge_command(run: CommandRun) -> tuple[Reason, ...]:
    """Why a plain command did not succeed; empty when it did."""
    if run.timed_out:
        return (_timeout(run),)
    if run.exit_status == 0:
        return ()
    said = _explanation(run)
    code = Code.COMMAND_FAILED
    if run.exit_status in CANNOT_EXECUTE or _MISSING_PROGRAM.search(said):
        code = Code.RUNNER_MISSING
    elif is_environmental(said):
        code = Code.ENVIRONMENT
    return (_reason(code, f"`{run.command}` exited {run.exit_status}: {said}"),)


def judge_run(run: SuiteRun) -> tuple[Reason, ...]:
    """Why a run of the tests is not green, in the verdict table's order; empty when it is."""
    if run.other_copies:  # its failures say as little as its passes
        return (Reason(Code.ENVIRONMENT, _NOT_THIS_CODE + listed(run.other_copies), _INSTALL_IT),)
    reasons = [*_failures(run)]
    if run.focus:
        reasons.append(_reason(Code.FOCUS_LEFT, f"a focus marker hid tests: {listed(run.focus)}"))
    if run.process.timed_out:
        reasons.append(_timeout(run.process))
    elif run.incomplete:
        reasons.append(_reason(Code.RUN_INCOMPLETE, run.incomplete))
    if not reasons or (run.channel is Channel.REPORT_FILE and not run.tests and not run.errors):
        reasons += [new for new in _exit_reasons(run) if new.code not in {r.code for r in reasons}]
    return tuple(sorted(reasons, key=lambda reason: list(Code).index(reason.code)))


def as_evidence(run: SuiteRun) -> CommandRun:
    """A `run:` line that starts a test runner is held to what the runner reported."""
    reasons = judge_run(run) if run.runners and run.process.exit_status == 0 else ()
    return replace(run.process, unproven=reasons[0].detail if reasons else "")


def evidence_line(run: SuiteRun | CommandRun) -> str:
    """The `pass:`, `fail:` or `skipped:` line for a run."""
    process = run.process if isinstance(run, SuiteRun) else run
    reasons = judge_run(run) if isinstance(run, SuiteRun) else judge_command(run)
    ending = "timed out" if process.timed_out else f"exit {process.exit_status}"
    head = f"{one_line(process.command)} -> {ending}"
    weakness = WEAKER.get(run.channel) if isinstance(run, SuiteRun) else None
    label = f" ({weakness})" if weakness else ""
    label += " (it left a process running, which was ended)" if process.leaked else ""
    if process.unproven:
        return f"skipped: {head}: {process.unproven}"
    if not reasons:
        counts = run.counts if isinstance(run, SuiteRun) else Counts()
        summary = _tally(counts) if counts.total else process.last_line or "no output"
        return f"pass: {head}: {summary}{label}"
    word = "skipped" if reasons[0].code in (Code.NO_TESTS_RAN, Code.RUNNER_MISSING) else "fail"
    detail = reasons[0].detail.removeprefix(f"`{process.command}` ")
    return f"{word}: {head}: {detail.removeprefix(f'exited {process.exit_status}: ')}{label}"


def _failures(run: SuiteRun) -> Iterator[Reason]:
    failed = [test for test in run.tests if test.status is Status.FAILED]
    found: dict[Code, list[tuple[str, str]]] = {}
    for test in failed:
        code = Code.ENVIRONMENT if is_environmental(test.message) else Code.TEST_FAILED
        found.setdefault(code, []).append((test.id, f"{test.id} -- {test.message or 'failed'}"))
    for error in run.errors:
        code = Code.ENVIRONMENT if is_environmental(error.message) else Code.COMMAND_FAILED
        found.setdefault(code, []).append(("", _described(error)))
    for code, entries in found.items():
        subjects = [subject for subject, _ in entries if subject]
        more = f" (and {len(entries) - 1} more)" if len(entries) > 1 else ""
        yield _reason(code, entries[0][1] + more, subjects)
    if run.counts.failed and not failed:  # only a console summary was seen
        said = _explanation(run.process)
        is_setting = run.counts.failed == 1 and is_environmental(said)
        code = Code.ENVIRONMENT if is_setting else Code.TEST_FAILED
        yield _reason(code, f"{counted(run.counts.failed, 'test')} failed -- {said}")


def _exit_reasons(run: SuiteRun) -> tuple[Reason, ...]:
    """What is left to judge when no report shows a fault: the exit status, and that a test ran."""
    reasons = () if run.failed_elsewhere else judge_command(run.process)
    if run.channel is Channel.EXIT_CODE:
        return reasons
    if run.counts.passed or (reasons and not (run.found_no_tests or run.counts.skipped)):
        return reasons
    if run.incomplete:
        return ()
    if run.counts.skipped:
        return (_reason(Code.NO_TESTS_RAN, f"no test ran: {run.counts.skipped} skipped"),)
    if run.channel is Channel.NONE and not run.found_no_tests:
        return (Reason(Code.NO_TESTS_RAN, "no test runner reported", UNKNOWN_RUNNER_FIX),)
    return (_reason(Code.NO_TESTS_RAN, "no test ran"),)


def _reason(code: Code, detail: str, subjects: Sequence[str] = ()) -> Reason:
    return Reason(code, one_line(detail, 500), FIXES[code], tuple(subjects))


def _timeout(run: CommandRun) -> Reason:
    last = f"; its last output: {run.last_line}" if run.last_line else ""
    return _reason(Code.TIMEOUT, f"`{run.command}` was stopped after {run.duration:.0f} s{last}")


def _explanation(run: CommandRun) -> str:
    return run.first_error or run.last_line or "no output"


def _described(error: LoadError) -> str:
    return f"{error.file} -- {error.message}" if error.file else error.message


def _tally(counts: Counts) -> str:
    return f"{counts.passed} passed" + (f", {counts.skipped} skipped" if counts.skipped else "")
