import json

import pytest

from keystone.errors import KeystoneError
from tests.support.plans import texts_of


def test_criteria_are_named_by_story_and_position():
    stories = [
        {"id": "US-1", "acceptanceCriteria": ["one", "It builds"], "passes": True},
        {"id": "US-2", "acceptance_criteria": [{"text": "It builds", "done": True}]},
    ]
    assert texts_of(json.dumps({"userStories": stories}), "prd.json.example") == {
        "US-1.1": "one",
        "US-1.2": "It builds",
        "US-2.1": "It builds",
    }


def test_stories_without_ids():
    assert texts_of('[{"acceptance": ["a"]}, {"acceptance": "b"}]', "prd.json") == {
        "1.1": "a",
        "2.1": "b",
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"a": }', r"prd\.json:2: not valid JSON"),
        ('{"id": "A", "criteria": [7]}', "story A is not text"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["syntax", "type", "depth"],
)
def test_refusals(text, cause):
    with pytest.raises(KeystoneError, match=cause):
        texts_of(text, "prd.json")
