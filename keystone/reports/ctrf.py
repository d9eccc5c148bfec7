"""A receipt in the Common Test Report Format, whose schema allows our own keys only in `extra`."""

from collections.abc import Collection
from datetime import datetime

from keystone.model.receipt import Receipt
from keystone.model.results import Status
from keystone.reports.cases import Case, facts, receipt_cases
from keystone.reports.verify_json import Document
from keystone.text.clean import printable

SPEC_VERSION = "0.0.0"


def ctrf_document(receipt: Receipt) -> Document:
    cases = receipt_cases(receipt)
    statuses = [case.status for case in cases]
    start = _epoch_milliseconds(receipt.created)
    summary = {
        "tests": len(cases),
        **{status.value: statuses.count(status) for status in Status},
        "pending": 0,
        "other": 0,
        "start": start,
        "stop": start + _milliseconds(receipt.duration),
    }
    flaky = set(receipt.flaky)
    return {
        "reportFormat": "CTRF",
        "specVersion": SPEC_VERSION,
        "generatedBy": "keystone",
        "results": {
            "tool": {"name": "keystone"},
            "summary": summary,
            "tests": [_test(case, flaky) for case in cases],
        },
        "extra": {"keystone.receipt": facts(receipt)},
    }


def _test(case: Case, flaky: Collection[str]) -> Document:
    # A blocked case is `failed` too: readers show a report with only `other` as green.
    entry: Document = {
        "name": case.name,
        "status": case.status.value,
        "duration": _milliseconds(case.test.duration) if case.test else 0,
        "suite": [f"keystone.{case.group}"],
    }
    optional: Document = {"message": case.message, "rawStatus": case.blocked and "blocked"}
    if test := case.test:
        file = printable(test.file or "")
        optional |= {"filePath": file, "line": test.line, "flaky": test.id in flaky}
    return entry | {key: value for key, value in optional.items() if value}


def _milliseconds(seconds: float) -> int:
    """A number that JSON can hold, whatever a runner claimed."""
    return round(min(max(seconds * 1000, 0), 2**53))


def _epoch_milliseconds(created: str) -> int:
    try:
        return _milliseconds(datetime.fromisoformat(created).timestamp())
    except ValueError:  # the field is required, and a pulled receipt may hold anything
        return 0
