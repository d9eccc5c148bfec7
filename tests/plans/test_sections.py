import pytest

from tests.support.plans import plan_of, texts_of


@pytest.mark.parametrize(
    "title",
    [
        "Definition of Done (DoD)",
        "4.2 Acceptance Criteria",
        "Phase 1 acceptance criteria",
        "Acceptance criteria for the cart",
        "**Acceptance Criteria** ✅ all met",
        "Success criteria",
        "完了条件",
        "三、验收标准",
        "驗收標準 / Acceptance Criteria",
        "Critères d’acceptation",
    ],
)
def test_headings(title):
    assert texts_of(f"## {title}\n- one\n## Later\n- two") == {"C1": "one"}


@pytest.mark.parametrize(
    "title",
    ["Acceptance criteria verification", "Task 1 (AC: 1, 2)", "Tests for acceptance criteria"],
)
def test_headings_that_only_mention_criteria(title):
    assert texts_of(f"## {title}\n- one") == {}


def test_a_configured_heading():
    assert texts_of("## Klart när\n- one", headings=("klart NÄR",)) == {"C1": "one"}


def test_what_does_not_count_beside_a_real_list():
    plan = """
        ## Steps
        - Write it
          - Definition of done: it compiles
        ```markdown
        ## Done criteria
        - an example
        ```
        ## Done criteria
        - one
        ## Success criteria
        - more sales
        ## QA Results
        ### Acceptance criteria
        - one was met
    """
    assert texts_of(plan) == {"C1": "one"}


def test_an_inner_heading_hides_nothing():
    plan = "## Acceptance criteria\n### Speed\n- one\n### Definition of done\n- two"
    assert texts_of(plan) == {"C1": "one", "C2": "two"}


def test_a_label_ends_at_the_next_label():
    plan = "**Acceptance criteria:**\n- one\n\n**Files:**\n- a.py"
    assert texts_of(plan) == {"C1": "one"}


STORIES = """
    ## Stories and acceptance criteria
    ### US-1: Pay
    - a remark
    **Acceptance criteria:**
    - {0}: one
    ### US-2: Refund
    **Acceptance criteria:**
    - {0}: two
"""


def test_ids_that_start_again_are_told_apart():
    assert texts_of(STORIES.format("AC1")) == {"US-1.AC1": "one", "US-2.AC1": "two"}


def test_our_own_ids_never_start_again():
    assert [criterion.id for criterion in plan_of(STORIES.format("C1")).criteria] == ["C1", "C1"]
