from dataclasses import replace

import pytest

from keystone.evidence.rulings import fate_of_code, fate_of_tests
from keystone.evidence.score import score
from keystone.model.loop import Fate, Run, Standing
from keystone.model.results import LoadError
from keystone.model.verdict import Code
from tests.support.scored import receipt_with

HALF_WAY = receipt_with(Code.TEST_FAILED, linked="PF")
RUN = Run(
    "id", "block", "agent", "branch", None, "head", standing=Standing("head", score(HALF_WAY))
)
UNLOADABLE = receipt_with(Code.COMMAND_FAILED, errors=(LoadError("SyntaxError"),))


@pytest.mark.parametrize(
    ("receipt", "fate"),
    [
        (HALF_WAY, Fate.KEPT),
        (receipt_with(Code.TEST_FAILED, linked="FF"), Fate.UNDONE),
        (receipt_with(Code.NO_COVERAGE), Fate.UNDONE),
        (receipt_with(Code.NO_TESTS_RAN), Fate.UNDONE),
        (receipt_with(Code.TEST_LOST, Code.ENVIRONMENT, linked="PP"), Fate.UNDONE),
        (receipt_with(Code.ENVIRONMENT, linked="FF"), Fate.KEPT),
        (receipt_with(Code.TIMEOUT), Fate.TIMEOUT),
        (receipt_with(Code.RUN_INCOMPLETE), Fate.CRASH),
        (receipt_with(Code.TEST_FAILED, linked="FF", message="MemoryError"), Fate.OUT_OF_MEMORY),
        (UNLOADABLE, Fate.SYNTAX_ERROR),
    ],
)
def test_what_becomes_of_a_step(receipt, fate):
    assert fate_of_code(RUN, receipt) is fate


def test_a_crash_is_undone_once_it_can_no_longer_be_mended():
    assert fate_of_code(replace(RUN, repairs=3), UNLOADABLE) is Fate.UNDONE
    assert fate_of_code(replace(RUN, max_steps=1), receipt_with(Code.RUN_INCOMPLETE)) is Fate.UNDONE


def test_tests_written_first_may_fail_in_any_honest_way():
    assert fate_of_tests(RUN, UNLOADABLE) is Fate.KEPT
    assert fate_of_tests(RUN, receipt_with(Code.FOCUS_LEFT, linked="F")) is Fate.UNDONE
    assert fate_of_tests(RUN, receipt_with(Code.TIMEOUT)) is Fate.TIMEOUT
