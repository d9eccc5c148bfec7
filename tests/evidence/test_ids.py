import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.evidence.ids import IdFinder

FINDER = IdFinder(["C1", "C10", "S-001", "FR-001", "US-001.2", "US1.1", "2.3", "4", "#7", "DoD1"])


@pytest.mark.parametrize(
    ("labels", "ids"),
    [
        ("test_c1_joins", {"C1"}),
        ("TestC1Joins", {"C1"}),
        ("test_c10", {"C10"}),
        ("Covers C1, c10.", {"C1", "C10"}),
        ("test_s001_x", {"S-001"}),
        ("test_s_001", {"S-001"}),
        ("[S-001] joins", {"S-001"}),
        ("US-001.2", {"US-001.2"}),
        ("test_us1_1_x", {"US1.1"}),
        ("Requirements: 1.9, 2.3", {"2.3"}),
        ("test_req_2_3_albums", {"2.3"}),
        ("name\n2.3", {"2.3"}),
        ("joins words (2.3)", {"2.3"}),
        ("test_ac4_lists", {"4"}),
        ("AC #7", {"#7"}),
        ("# AC 4: lists", {"4"}),
        ("dod1", {"DoD1"}),
        ("test_dod1_x", {"DoD1"}),
        ("DoD1", {"DoD1"}),
    ],
)
def test_an_id_is_found_in_the_spellings_of_code(labels, ids):
    assert FINDER.ids_in(labels) == ids


@pytest.mark.parametrize(
    "labels",
    [
        "test_abc1",
        "test_c11",
        "test_c_1",
        "commit 9c1f",
        "C1.2",
        "NFR-001",
        "S-0011",
        "test_returns_4",
        "4 items fit",
        "see ticket #7",
        "costs 2.3 times as much",
        "1.2.3",
        "2.3.1",
    ],
)
def test_a_lookalike_links_nothing(labels):
    assert FINDER.ids_in(labels) == set()


@given(st.lists(st.text(max_size=8)), st.text())
def test_only_the_plans_ids_are_ever_found(ids, labels):
    assert IdFinder(ids).ids_in(labels) <= set(ids)
