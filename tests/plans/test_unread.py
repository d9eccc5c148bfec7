import pytest

from keystone.plans.read import parse_plan

STEPS = "## Changes\n- Saw\n  Verification: look\n\n## Verification\n### By hand\n1. It stands\n"
PROSE = "## Validation and Acceptance\nLoad it with:\n\n    weigh 9\n    ok\n\nIt holds.\n"
STORIES = "".join(f"US-{n}\nTitle: Shelf\nAcceptance criteria:\n- Fits {n}\n\n" for n in (1, 2))


@pytest.mark.parametrize(
    ("text", "part", "criteria", "read", "unread"),
    [
        (STEPS, "", ["It stands"], ("Verification",), ()),
        (f"{STEPS}## Done criteria\n- Level", "", ["Level"], ("Done criteria",), ("Verification",)),
        (PROSE, "", ["Load it with: `weigh 9`", "It holds."], ("Validation and Acceptance",), ()),
        (f"## Stories\n{STORIES}", "", ["Fits 1", "Fits 2"], ("Stories",), ()),
        ("## Ideas\n- Paint\n## Story\nOnce.\n", "", [], (), ("Ideas",)),
        (
            f"## 2. Обещания\n- Ровно\n{STEPS}",
            "обещания",
            ["Ровно"],
            ("2. Обещания",),
            ("Verification",),
        ),
    ],
)
def test_what_is_read_and_what_is_left(text, part, criteria, read, unread):
    plan = parse_plan(f"# Shelf\n{text}", "plan.md", part=part)
    assert ([x.text for x in plan.criteria], plan.sections, plan.unread) == (criteria, read, unread)
