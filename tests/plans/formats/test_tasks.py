import json

import pytest

from keystone.errors import KeystoneError
from keystone.plans.read import parse_plan

SEEDS = {"id": 4, "title": "Seeds", "testStrategy": "1. Peas sprout 2. Beans climb", "subtasks": []}
WATER = {
    "id": "41",
    "testStrategy": "The can empties.",
    "subtasks": [{"id": 1, "testStrategy": "The tap turns"}, {"id": 2, "testStrategy": None}],
}
GARDEN = json.dumps({"master": {"tasks": [SEEDS, WATER]}})
TWO_TAGS = json.dumps({"master": {"tasks": [SEEDS, WATER]}, "spring": {"tasks": [SEEDS]}})
ISSUES = "\n\n".join(
    json.dumps(issue)
    for issue in (
        {"id": "g-1", "status": "closed", "acceptance_criteria": "- [x] Frost is logged"},
        {
            "id": "g-1.1",
            "description": "Steps:\n- Dig\n\nAcceptance criteria:\n- Rows are straight",
        },
        {"id": "g-2", "description": "- Ponder"},
    )
)
STORIES = json.dumps({"stories": [{"id": x, "acceptanceCriteria": [f"{x} works"]} for x in "AB"]})


@pytest.mark.parametrize(
    ("text", "path", "part", "expected"),
    [
        (GARDEN, "tasks.json", "4", ["Peas sprout", "Beans climb"]),
        (GARDEN, "tasks.json", "41", ["The can empties."]),
        (GARDEN, "tasks.json", "41.1", ["The tap turns"]),
        (json.dumps({"tasks": [WATER]}), "tasks.json", "41", ["The can empties."]),
        (TWO_TAGS, "tasks.json", "41", ["The can empties."]),
        (TWO_TAGS, "tasks.json", "spring/4", ["Peas sprout", "Beans climb"]),
        (ISSUES, "issues.jsonl", "G-1", ["Frost is logged"]),
        (ISSUES, "issues.jsonl", "g-1.1", ["Rows are straight"]),
        (ISSUES, "issues.jsonl", "g-2", []),
        (STORIES, "prd.json", "B", ["B works"]),
    ],
)
def test_an_id_picks_one_task(text, path, part, expected):
    plan = parse_plan(text, path, part=part)
    assert ([each.text for each in plan.criteria], plan.path) == (expected, f"{path}#{part}")


def test_subtasks_that_were_not_read_are_named():
    assert parse_plan(GARDEN, "tasks.json", part="41").unread == ("#41.1",)


def test_without_an_id_the_open_tasks_are_offered_first():
    plan = parse_plan(ISSUES, "issues.jsonl")
    assert (plan.criteria, plan.tasks) == ((), ("g-1.1", "g-2", "g-1"))


@pytest.mark.parametrize(
    ("text", "path", "part", "said"),
    [
        (GARDEN, "tasks.json", "9", "no task 9. Choose one with `tasks.json#ID`: 4, 41"),
        (TWO_TAGS, "tasks.json", "4", "master/4, spring/4"),
        (ISSUES + "\n{", "issues.jsonl", "g-1", "issues.jsonl:6: not valid JSON"),
        ("Feature: x", "a.feature", "1", "read whole"),
        ("# Shed\n## Tools\n", "plan.md", "Paint", 'no section "Paint"'),
    ],
)
def test_a_choice_that_cannot_be_made_is_explained(text, path, part, said):
    with pytest.raises(KeystoneError) as raised:
        parse_plan(text, path, part=part)
    assert said in f"{raised.value.cause} {raised.value.fix}"
