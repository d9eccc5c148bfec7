"""Several reports as the one account of a run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from keystone.ecosystems.running.protocol import Report
from keystone.model.results import (
    Channel,
    CommandRun,
    Counts,
    FileCoverage,
    LineCoverage,
    SuiteRun,
    TestResult,
)
from keystone.text.clean import printable
from keystone.text.secrets import MIN_SECRET_LENGTH, mask


def merge_reports(
    process: CommandRun, reports: Sequence[Report], channel: Channel, secrets: tuple[str, ...]
) -> SuiteRun:
    tests = tuple(_numbered(_masked(test, secrets) for each in reports for test in each.tests))
    errors = dict.fromkeys(error for report in reports for error in report.errors)
    # A runner that failed without telling its reporter why has said so on the console.
    unexplained = process.first_error or process.last_line or "the runner failed"
    return SuiteRun(
        process=process,
        runners=tuple(dict.fromkeys(report.runner for report in reports)),
        channel=channel,
        tests=tests,
        counts=Counts.of(tests),
        errors=tuple(
            replace(e, message=_masked_message(e.message, secrets) or unexplained) for e in errors
        ),
        incomplete=mask(next((r.incomplete for r in reports if r.incomplete), ""), secrets),
        found_no_tests=any(report.found_no_tests for report in reports),
        stopped_early=any(report.stopped_early for report in reports),
        focus=tuple(dict.fromkeys(place for report in reports for place in report.focus)),
        other_copies=tuple(dict.fromkeys(x for report in reports for x in report.other_copies)),
    )


def merge_coverage(parts: Sequence[LineCoverage]) -> LineCoverage:
    """A line is covered if any part says so. With no lines at all, the first reason is given."""
    files: dict[str, FileCoverage] = {}
    for part in parts:
        for name, lines in part.files.items():
            if (known := files.setdefault(name, lines)) is not lines:
                covered = known.covered | lines.covered
                files[name] = FileCoverage(covered, (known.missed | lines.missed) - covered)
    if files:
        return LineCoverage(files)
    reasons = (part.unavailable for part in parts if part.unavailable)
    return LineCoverage(unavailable=next(reasons, "this runner gives no line coverage"))


def _masked(test: TestResult, secrets: tuple[str, ...]) -> TestResult:
    """Only the parameter of an id is masked: a password such as `postgres` may be in a name."""
    stem, bracket, parameter = test.id.partition("[")
    safe_id = printable(stem + bracket + mask(parameter, secrets)).replace("\n", " ")
    message = _masked_message(test.message, secrets)
    if (safe_id, message) == (test.id, test.message):
        return test
    return replace(test, id=safe_id, message=message)


def _masked_message(message: str, secrets: tuple[str, ...]) -> str:
    """A long message has been shortened, perhaps in the middle of a secret."""
    starts: tuple[str, ...] = ()
    if message.endswith("…"):
        lengths = range(len(message), MIN_SECRET_LENGTH - 1, -1)
        starts = tuple(f"{secret[:length]}…" for secret in secrets for length in lengths)
    return mask(message, secrets + starts)


def _numbered(tests: Iterable[TestResult]) -> Iterator[TestResult]:
    """A test that ran twice, or a name used twice, is kept both times: `id`, then `id[#2]`."""
    seen: Counter[str] = Counter()
    for test in tests:
        unique = test.id
        while unique in seen:
            seen[test.id] += 1
            unique = f"{test.id}[#{seen[test.id]}]"
        seen[unique] = 1
        yield test if unique == test.id else replace(test, id=unique)
