"""What went wrong, as the annotations that GitHub shows beside a pull request's lines."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from keystone.model.receipt import Receipt
from keystone.model.results import LoadError, Status, TestResult
from keystone.model.verdict import Finding, Reason
from keystone.text.clean import one_line

LONGEST_TITLE = 200
LONGEST_LINE = 1000

_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


class Annotation(Struct, frozen=True):
    level: Literal["error", "warning"]
    title: str
    message: str
    file: str | None = None  # relative to the project root
    line: int | None = None


def receipt_annotations(receipt: Receipt) -> list[Annotation]:
    """The deciding reason comes first, since GitHub shows only the first few."""
    reasons = reason_annotations(receipt.reasons)
    # A passing receipt may hold a waived failure, which is nobody's error.
    failures = failure_annotations(receipt.tests, receipt.errors) if reasons else []
    return [*reasons[:1], *failures, *reasons[1:], *finding_annotations(receipt.findings)]


def reason_annotations(reasons: Iterable[Reason]) -> list[Annotation]:
    return [
        Annotation("error", f"Keystone: {reason.code}", explanation(reason)) for reason in reasons
    ]


def failure_annotations(
    tests: Iterable[TestResult], errors: Iterable[LoadError] = ()
) -> list[Annotation]:
    """One for each file that did not load, and each of `tests` that failed."""
    unloaded = [Annotation("error", "Did not load", e.message, *place(e, None)) for e in errors]
    return unloaded + [
        Annotation("error", test.id, test.message or "failed", *place(test, test.line))
        for test in tests
        if test.status is Status.FAILED
    ]


def finding_annotations(findings: Iterable[Finding]) -> list[Annotation]:
    annotations = []
    for finding in findings:
        cited = finding.evidence
        file, lines = (cited.path, cited.lines) if cited else (None, None)
        title = f"Keystone: {finding.kind}"
        message = "\n".join(filter(None, (finding.defect, finding.fix)))
        annotations.append(Annotation("warning", title, message, file, lines and lines[0]))
    return annotations


def explanation(reason: Reason) -> str:
    return f"{reason.detail}\nfix: {reason.fix}" if reason.fix else reason.detail


def place(failure: TestResult | LoadError, declared: int | None) -> tuple[str | None, int | None]:
    """The line of its own file that failed, else where it is declared, else any line it reached."""
    own = [frame for frame in failure.trace if frame.file == failure.file]
    frames = own if failure.file else failure.trace
    return (frames[-1].file, frames[-1].line) if frames else (failure.file, declared)


def workflow_command(annotation: Annotation) -> str:
    """One line, in which nothing of the user's can end the command or start another."""
    properties = {
        "title": one_line(annotation.title, LONGEST_TITLE),
        "file": one_line(annotation.file or "", LONGEST_LINE),
        "line": str(annotation.line) if annotation.file and annotation.line else "",
    }
    given = ",".join(f"{k}={v.translate(_IN_PROPERTY)}" for k, v in properties.items() if v)
    message = "\n".join(one_line(line, LONGEST_LINE) for line in annotation.message.splitlines())
    return f"::{annotation.level} {given}::{message.translate(_IN_MESSAGE)}"
