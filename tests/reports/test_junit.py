from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from keystone.model.verdict import Result
from keystone.reports.junit import junit_xml
from tests.support.receipts import FAILING, FILE, HOSTILE, MET, NOT_PASSING, PASSING, WAIVED, saying


def parsed(receipt):
    root = ElementTree.fromstring(junit_xml(receipt).encode())
    counted = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in (root, *root):
        for attribute, tag in counted.items():
            assert int(element.get(attribute)) == len(element.findall(f".//{tag}"))
    return root


def test_a_failure_is_told_by_its_reason_its_criterion_and_its_test():
    failed = parsed(FAILING).findall(".//testcase[failure]")
    assert [(case.get("classname"), case.get("name")) for case in failed] == [
        ("keystone.verdict", "test_failed"),
        ("keystone.criteria", "C2: Spaces become hyphens"),
        (FILE, "test_spaces"),
    ]
    assert (failed[2].get("file"), failed[2].get("line")) == (FILE, "8")
    assert failed[2][0].get("message") == "assert 'a--b' == 'a-b'"


@pytest.mark.parametrize("name", NOT_PASSING)
def test_what_did_not_pass_is_never_green(name):
    receipt = NOT_PASSING[name]
    assert parsed(receipt).get("errors" if receipt.result is Result.BLOCKED else "failures") != "0"


@pytest.mark.parametrize("receipt", [PASSING, WAIVED])
def test_a_pass_is_never_red(receipt):
    root = parsed(receipt)
    assert (root.get("failures"), root.get("errors")) == ("0", "0")


def test_what_was_excused_is_skipped_rather_than_passed():
    root = parsed(replace(WAIVED, criteria=(replace(MET, executed=False),), origin="ci-1"))
    assert [skip.get("message").partition(":")[0] for skip in root.iter("skipped")] == [
        "not executed",
        "waived failure",
    ]
    assert root.find(".//property[@name='keystone.origin']").get("value") == "ci-1"


@given(st.text(st.characters()))
@example(HOSTILE)
def test_any_text_gives_the_same_well_formed_elements(text):
    assert len(parsed(saying(text)).findall(".//testcase/failure")) == 3
