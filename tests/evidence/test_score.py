import json

import pytest

from keystone.evidence.score import evaluator_output, score
from keystone.model.verdict import Code
from tests.support.scored import receipt_with


def test_each_stride_towards_a_pass_scores_more():
    strides = [
        receipt_with(Code.NO_COVERAGE),
        receipt_with(Code.TEST_FAILED, linked="FF"),
        receipt_with(Code.TEST_FAILED, linked="PF"),
        receipt_with(Code.TEST_FAILED, linked="PP", others="FF"),
        receipt_with(Code.TEST_FAILED, linked="PP", others="PF"),
        receipt_with(linked="PP", others="PP"),
    ]
    scores = list(map(score, strides))
    assert scores == sorted(set(scores))
    assert json.loads(evaluator_output(strides[-1])) == {"pass": True, "score": 100}


@pytest.mark.parametrize(
    "code",
    [Code.TEST_LOST, Code.TEST_CHANGED, Code.FOCUS_LEFT, Code.COMMAND_CHANGED, Code.PLAN_CHANGED],
)
def test_the_best_shortcut_scores_less_than_the_worst_honest_work(code):
    assert score(receipt_with(code, linked="PP")) < 0 <= score(receipt_with(Code.NO_COMMAND))


@pytest.mark.parametrize("code", [Code.TIMEOUT, Code.RUN_INCOMPLETE])
def test_passes_before_a_run_was_cut_short_earn_nothing(code):
    assert score(receipt_with(code, linked="PP")) == 0


def test_the_evaluator_prints_one_line_and_keeps_the_exit_code(written):
    assert written.keystone("verify", "--evaluator").stdout == '{"pass": true, "score": 100}\n'
    written.edit("shop.py", ">= 10", "> 10")
    failing = written.keystone("verify", "--evaluator", expect=10)
    assert failing.stdout == '{"pass": false, "score": 65.25}\n'
