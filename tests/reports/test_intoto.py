import hashlib

import pytest
from msgspec.structs import replace

from keystone.reports.intoto import intoto_statement
from keystone.store.records import encode
from tests.support.receipts import GREEN, MET, NOT_PASSING, PASSING, RED, WAIVED


def digest(receipt, **options):
    (subject,) = intoto_statement(receipt, **options)["subject"]
    return subject["digest"]


def test_a_pass_is_a_test_result_statement():
    statement = intoto_statement(PASSING)
    assert statement["_type"] == "https://in-toto.io/Statement/v1"
    assert statement["predicateType"] == "https://in-toto.io/attestation/test-result/v0.1"
    assert statement["predicate"] == {
        "result": "PASSED",
        "configuration": [
            {"name": "pytest", "digest": {"sha256": hashlib.sha256(b"pytest").hexdigest()}}
        ],
        "passedTests": ["C1: Accents are folded", GREEN.id],
        "warnedTests": [],
        "failedTests": [],
    }


@pytest.mark.parametrize("name", NOT_PASSING)
def test_what_did_not_pass_has_failed(name):
    statement = intoto_statement(NOT_PASSING[name])
    assert statement["predicate"]["result"] == "FAILED"
    assert statement["predicate"]["failedTests"]
    assert statement["subject"][0]["annotations"]["result"] == NOT_PASSING[name].result


@pytest.mark.parametrize(
    ("receipt", "warned"),
    [
        (WAIVED, [RED.id]),
        (replace(PASSING, criteria=(replace(MET, executed=False),)), ["C1: Accents are folded"]),
        (replace(PASSING, exception="no test rig"), []),
    ],
)
def test_a_pass_that_rests_on_an_excuse_is_warned(receipt, warned):
    predicate = intoto_statement(receipt)["predicate"]
    assert (predicate["result"], predicate["warnedTests"]) == ("WARNED", warned)


def test_the_subject_is_what_was_tested():
    assert digest(PASSING) == {"gitTree": PASSING.tree}
    assert digest(PASSING, tested_commit=True)["gitCommit"] == PASSING.commit
    assert digest(replace(PASSING, tree="sha256:" + "a" * 64)) == {"sha256": "a" * 64}


def test_with_nothing_tested_the_subject_is_the_receipt():
    receipt = NOT_PASSING["nothing ran"]
    assert digest(receipt) == {"sha256": hashlib.sha256(encode(receipt)).hexdigest()}
