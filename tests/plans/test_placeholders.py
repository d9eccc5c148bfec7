import pytest

from keystone.plans.template import new_plan
from tests.support.plans import plan_of, texts_of


@pytest.mark.parametrize(
    "text",
    [
        new_plan("Carts"),
        new_plan(""),
        "## Done criteria\n- [something to check]\n- TODO",
        "## Acceptance criteria\n1. WHEN [a] THEN the system SHALL {{b}}",
        "## Acceptance criteria\n- Given STATE, when EVENT, then SOME_RESULT",
        "## Acceptance criteria\n\n{{criteria}}",
        "### Requirement: <!-- a -->\n#### Scenario: <!-- b -->\n- **WHEN** <!-- c -->\n- **THEN**",
        "# Plan: [name]\n## Done criteria\n- [first]\n- The tests pass",
    ],
)
def test_unfilled(text):
    plan = plan_of(text)
    assert (plan.unfilled, plan.criteria) == (True, ())


def test_our_template_once_filled():
    filled = new_plan("Carts").replace("[what must be true when this work is done]", "It adds up")
    assert (plan_of(filled).title, texts_of(filled)) == ("Carts", {"C1": "It adds up"})


def test_brackets_do_not_make_a_template():
    assert texts_of("# Plan: [name]\n## Done criteria\n- `[a]` gives `<b>`") == {
        "C1": "`[a]` gives `<b>`"
    }


def test_a_blank_left_among_real_criteria_is_not_dropped():
    assert texts_of("## Done criteria\n- one\n- [two]") == {"C1": "one", "C2": "[two]"}
