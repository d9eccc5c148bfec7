import pytest

from tests.support.plans import done


def said(body):
    return [(criterion.id, criterion.text) for criterion in done(body)]


def test_given_ids_pass_over_written_ones():
    assert said("- one\n- c1: two\n- three") == [("C2", "one"), ("c1", "two"), ("C3", "three")]


def test_an_id_written_twice_stays():
    assert said("- AC1: one\n- AC1: two") == [("AC1", "one"), ("AC1", "two")]


@pytest.mark.parametrize(
    "text",
    [
        "UTF-8: is read",
        "P1: comes first",
        "S3 uploads work",
        "1.5 MB is enough",
        "`__init__` runs",
        "__init__ runs",
    ],
)
def test_not_an_id_and_not_markup(text):
    assert said(f"- {text}") == [("C1", text)]


def test_tags_stand_at_either_end():
    first, second, third = done("- (minor) one\n- two (keep, manual).\n- a (manual) gearbox")
    assert (first.text, first.minor) == ("one", True)
    assert (second.text, second.keep, second.manual) == ("two.", True, True)
    assert (third.text, third.manual) == ("a (manual) gearbox", False)


@pytest.mark.parametrize(
    "body",
    [
        "### AC1: one\n- more\n### AC2: two",
        "**AC1: one**\n- more\n\n**AC2: two**",
        "AC1: one\n- more\nAC2: two",
        "- Basics:\n  - AC1: one\n    - more\n  - AC2: two",
        "### First\n- AC 1: one\n  - more\n### Notes\n- not one\n### Second\n- AC #2: two",
    ],
)
def test_shapes_with_ids(body):
    assert said(body) == [("AC1", "one; more"), ("AC2", "two")]


@pytest.mark.parametrize(
    "body",
    [
        "**Given** a\n**When** b\n**Then** c\n\n**Given** d\n**Then** e",
        "- Given a\n- When b\n- Then c\n- Given d\n- Then e",
        "Given a\n\nWhen b\n\nThen c\n\nGiven d\n\nThen e",
    ],
)
def test_steps_make_one_criterion(body):
    texts = [text.replace(";", "") for _, text in said(body)]
    assert texts == ["Given a When b Then c", "Given d Then e"]


def test_a_list_may_carry_on_after_a_label():
    assert [text for _, text in said("**A:**\n1. one\n**B:**\n2. two\n3. three")] == [
        "one",
        "two",
        "three",
    ]


def test_a_mention_of_an_id_is_a_detail():
    assert said("- one\n  - FR-2 applies") == [("C1", "one; FR-2 applies")]


def test_a_table_in_any_column_order():
    first, second = done("""
        Agreed on Monday
        | Test | Owner | **Criterion** | ID |
        |---|---|---|---|
        | `test_a` | me | one (keep) | AC-1 |
        | by eye | me | `a | b` works | AC-2 |
    """)
    assert (first.id, first.text, first.keep, first.links[0].target) == (
        "AC-1",
        "one",
        True,
        "test_a",
    )
    assert (second.id, second.text, second.links) == ("AC-2", "`a | b` works", ())


def test_a_scorecard_adds_nothing():
    assert said("- one\n\n| Criterion | Status |\n|-|-|\n| one | PASS |") == [("C1", "one")]


def test_ticking_the_only_table_changes_nothing():
    table = "| Criterion | Status |\n|-|-|\n| one | {} |"
    assert said(table.format("✅")) == said(table.format("open")) == [("C1", "one")]
