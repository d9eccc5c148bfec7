import pytest
from msgspec.structs import replace

from keystone.evidence.loop_rules import status_of_code, status_of_tests
from keystone.evidence.score import score
from keystone.model.loop import LastKept, Run, StepStatus
from keystone.model.results import LoadError
from keystone.model.verdict import Code
from tests.support.scored import receipt_with

HALF_WAY = receipt_with(Code.TEST_FAILED, linked="PF")
RUN = Run(
    "id", "block", "agent", "branch", None, "head", standing=LastKept("head", score(HALF_WAY))
)
UNLOADABLE = receipt_with(Code.COMMAND_FAILED, errors=(LoadError("SyntaxError"),))


@pytest.mark.parametrize(
    ("receipt", "status"),
    [
        (HALF_WAY, StepStatus.KEPT),
        (receipt_with(Code.TEST_FAILED, linked="FF"), StepStatus.UNDONE),
        (receipt_with(Code.NO_COVERAGE), StepStatus.UNDONE),
        (receipt_with(Code.NO_TESTS_RAN), StepStatus.UNDONE),
        (receipt_with(Code.TEST_LOST, Code.ENVIRONMENT, linked="PP"), StepStatus.UNDONE),
        (receipt_with(Code.ENVIRONMENT, linked="FF"), StepStatus.KEPT),
        (receipt_with(Code.TIMEOUT), StepStatus.TIMEOUT),
        (receipt_with(Code.RUN_INCOMPLETE), StepStatus.CRASH),
        (
            receipt_with(Code.TEST_FAILED, linked="FF", message="MemoryError"),
            StepStatus.OUT_OF_MEMORY,
        ),
        (UNLOADABLE, StepStatus.SYNTAX_ERROR),
    ],
)
def test_what_becomes_of_a_step(receipt, status):
    assert status_of_code(RUN, receipt) is status


def test_a_crash_is_undone_once_it_can_no_longer_be_fixed():
    assert status_of_code(replace(RUN, repairs=3), UNLOADABLE) is StepStatus.UNDONE
    assert (
        status_of_code(replace(RUN, max_steps=1), receipt_with(Code.RUN_INCOMPLETE))
        is StepStatus.UNDONE
    )


def test_tests_written_first_may_fail_in_any_honest_way():
    assert status_of_tests(RUN, UNLOADABLE) is StepStatus.KEPT
    assert status_of_tests(RUN, receipt_with(Code.FOCUS_LEFT, linked="F")) is StepStatus.UNDONE
    assert status_of_tests(RUN, receipt_with(Code.TIMEOUT)) is StepStatus.TIMEOUT
