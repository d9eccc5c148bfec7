import pytest

from tests.support.plans import plan_of, texts_of

SPEC_KIT = """
    # Feature Specification: Carts
    ### User Story 1 - Pay (Priority: P1)
    **Independent Test**: pay once
    **Acceptance Scenarios**:
    1. **Given** a, **Then** b
    1a. **Given** c, **Then** d
    ### User Story 3 - Refund (Priority: P2)
    **Acceptance Scenarios**:
    1. **Given** e, **Then** f
    ### Edge Cases
    - What if it rains?
    ### Functional Requirements
    - **FR-001**: It MUST add up
"""
KIRO = """
    ### Requirement 1: Pay
    #### Acceptance Criteria
    1. WHEN a THEN b
    1. WHEN c THEN d
    ### 要件2：返金
    **受入基準：**
    2.1 WHEN e THEN f
    2.2 WHEN g THEN h
    ### 需求 4
    #### 验收标准
    1、当付款时显示收据
"""
BMAD = """
    # Story 3.1: Pay
    ## Acceptance Criteria (ACs)
    1. **Totals**
       - add up
    2. Receipts print
    ## Tasks / Subtasks
    - [ ] Task 1 (AC: 1)
    ### Acceptance Criteria
    - [x] Totals
"""
EPIC = """
    ### Story 1.1: Pay
    **Acceptance Criteria:**

    **Given** a
    **Then** b

    **Prerequisites:** none
    ### Story 1.2: Refund
    **Acceptance Criteria:**
    1. c
"""
BACKLOG = """
    ## Acceptance Criteria
    <!-- AC:BEGIN -->
    - [x] #1 one
    - [ ] #3 three
    <!-- AC:END -->
    ## Definition of Done
    - [ ] #1 lint is clean
"""
OPENSPEC = """
    ## ADDED Requirements
    ### Requirement: Paying
    #### Scenario: By card
    - **WHEN** a
    - **THEN** b
    ### Requirement: Refunds
    It SHALL refund.
    ## REMOVED Requirements
    ### Requirement: Cheques
"""
SCENARIOS = """
    ## Goals
    1. Sell things
    ### Scenario S-002: Paying (keep)
    - **Given** a
    ### S-010 — Refunds
"""


@pytest.mark.parametrize(
    ("text", "format", "wanted"),
    [
        (
            SPEC_KIT,
            "spec-kit",
            {"US1.1": "Given a, Then b", "US1.1a": "Given c, Then d", "US3.1": "Given e, Then f"},
        ),
        (
            KIRO,
            "kiro",
            {
                "1.1": "WHEN a THEN b",
                "1.2": "WHEN c THEN d",
                "2.1": "WHEN e THEN f",
                "2.2": "WHEN g THEN h",
                "4.1": "当付款时显示收据",
            },
        ),
        (BMAD, "bmad", {"1": "Totals; add up", "2": "Receipts print"}),
        (EPIC, "bmad", {"1.1.1": "Given a Then b", "1.2.1": "c"}),
        (BACKLOG, "backlog.md", {"#1": "one", "#3": "three", "DoD1": "lint is clean"}),
        (
            OPENSPEC,
            "openspec",
            {"C1": "By card; WHEN a; THEN b", "C2": "Refunds; It SHALL refund."},
        ),
        (SCENARIOS, "scenario-spec", {"S-002": "Paying; Given a", "S-010": "Refunds"}),
    ],
    ids=["spec-kit", "kiro", "bmad", "epic", "backlog", "openspec", "scenarios"],
)
def test_format(text, format, wanted):
    assert (plan_of(text).format, texts_of(text)) == (format, wanted)


def test_spec_kit_without_scenarios_has_its_requirements():
    text = SPEC_KIT.replace("Acceptance Scenarios", "Ideas")
    assert texts_of(text) == {"FR-001": "It MUST add up"}


@pytest.mark.parametrize("text", [SPEC_KIT, KIRO, BMAD, BACKLOG, OPENSPEC, SCENARIOS])
def test_our_own_list_is_never_passed_over(text):
    assert "mine" in texts_of(text + "    ## Done criteria\n    - mine\n").values()


def test_links_work_under_a_scenario():
    criterion = plan_of(SCENARIOS + "    - test: `test_refund`\n").criteria[-1]
    assert (criterion.text, criterion.links[0].target) == ("Refunds", "test_refund")


WITHOUT_IDS = """
    # Carts
    ## Scenarios
    ### Scenario: Pay
    - **Given** a
    - **Then** b
    ### Scenario: Refund
    ## Proposed surface
    ### Scenario: only an example
"""


def test_scenarios_need_no_ids():
    assert texts_of(WITHOUT_IDS) == {"C1": "Pay; Given a; Then b", "C2": "Refund"}


def test_a_scenario_without_an_id_counts_beside_those_with_one():
    plan = plan_of(WITHOUT_IDS.replace("Scenario: Pay", "Scenario S-001: Pay"))
    assert [criterion.id for criterion in plan.criteria] == ["S-001", "C1"]


def test_scenarios_without_ids_give_way_to_a_list_of_criteria():
    assert texts_of(WITHOUT_IDS + "    ## Acceptance criteria\n    - It pays\n") == {
        "C1": "It pays"
    }
