import pytest

from keystone.errors import KeystoneError
from tests.support.plans import plan_of, texts_of

FEATURE = """
    @approved
    Feature: Carts
      Background:
        Given a shop

      @S-007 @manual
      Scenario: Paying
        When I pay

      # Scenario: Not yet
      Rule: Refunds
        @SHOP-123
        Scenario Outline: By <way>
          Then I get it back
          Examples:
            | way  |
            | card |

        @SHOP-123
        Scenario: Twice
"""


def test_scenarios_outlines_rules_and_tags():
    plan = plan_of(FEATURE, "cart.feature")
    assert (plan.title, plan.status) == ("Carts", "approved")
    assert [criterion.manual for criterion in plan.criteria] == [True, False, False]
    assert texts_of(FEATURE, "cart.feature") == {
        "S-007": "Paying; When I pay",
        "C1": "By <way>; Then I get it back; card",
        "C2": "Twice",
    }


def test_other_languages():
    assert texts_of("# language: ja\n機能: 買い物\n  シナリオ: 支払う", "a.feature") == {
        "C1": "支払う"
    }


def test_a_syntax_error_names_its_line():
    with pytest.raises(KeystoneError, match=r"a\.feature:4: not valid Gherkin"):
        plan_of("Feature: a\n  Scenario: b\n    Given c\n  nonsense", "a.feature")
