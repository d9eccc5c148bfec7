"""A receipt as an in-toto statement with the test-result predicate. It is not signed."""

import hashlib

from keystone.model.receipt import Receipt
from keystone.model.results import Status
from keystone.model.verdict import Result
from keystone.reports.cases import Case, Group, facts, receipt_cases
from keystone.reports.verify_json import Document
from keystone.store.records import encode
from keystone.text.clean import printable


def intoto_statement(receipt: Receipt, *, tested_commit: bool = False) -> Document:
    """`tested_commit` says that the tree held just what the receipt's commit holds."""
    cases = receipt_cases(receipt)
    warned = [case.name for case in cases if _is_warning(case)]
    return {
        "_type": "https://in-toto.io/Statement/v1",
        "subject": [{**_subject(receipt, tested_commit), "annotations": facts(receipt)}],
        "predicateType": "https://in-toto.io/attestation/test-result/v0.1",
        "predicate": {
            "result": _result(receipt, bool(warned)),
            "configuration": [
                {"name": printable(ran.command), "digest": _sha256(printable(ran.command).encode())}
                for ran in receipt.commands
            ],
            "passedTests": [case.name for case in cases if case.status is Status.PASSED],
            "warnedTests": warned,
            "failedTests": [case.name for case in cases if case.status is Status.FAILED],
        },
    }


def _result(receipt: Receipt, warned: bool) -> str:
    """The predicate has no word for blocked, and what was not checked is never a pass."""
    if receipt.result is not Result.PASS:
        return "FAILED"
    return "WARNED" if warned or receipt.waivers or receipt.exception else "PASSED"


def _is_warning(case: Case) -> bool:
    """A criterion that was not executed, or a waived failure; a plain skip has no place."""
    excused = case.group is Group.CRITERIA or (case.test and case.test.status is Status.FAILED)
    return case.status is Status.SKIPPED and bool(excused)


def _subject(receipt: Receipt, tested_commit: bool) -> Document:
    if not receipt.tree:  # nothing was run, so the statement can speak of no source
        return {"name": "receipt.json", "digest": _sha256(encode(receipt))}
    algorithm, _, value = printable(receipt.tree).rpartition(":")
    digest = {algorithm or "gitTree": value}
    if tested_commit and receipt.commit:
        digest["gitCommit"] = receipt.commit
    return {"name": "source", "digest": digest}


def _sha256(data: bytes) -> dict[str, str]:
    return {"sha256": hashlib.sha256(data).hexdigest()}
