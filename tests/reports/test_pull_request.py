import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec.structs import replace

from keystone.model.verdict import Finding
from keystone.reports.pull_request import pull_request_markdown
from tests.support.receipts import (
    FAILING,
    HOSTILE,
    MET,
    NOT_PASSING,
    PASSING,
    UNPROVEN,
    WAIVED,
    saying,
)

GITHUB_COMMENT_LIMIT = 65_536


def structure(markdown):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    inline = [child for token in tokens for child in token.children or ()]
    marked = [token.type for token in inline if token.type not in ("text", "code_inline")]
    return [token.type for token in tokens], marked


def test_the_verdict_comes_first_and_unmet_criteria_before_the_met():
    lines = pull_request_markdown(FAILING).splitlines()
    assert lines[0] == "## Keystone: FAIL (fail_bug) — Slugs"
    assert lines[2] == "Criteria: 1 of 2 met. Tests: 1 passed, 1 failed, 0 skipped."
    assert lines[6:8] == [
        "| FAIL | C2 | Spaces become hyphens | test_spaces failed |",
        "| PASS | C1 | Accents are folded | test_folds passed |",
    ]


@pytest.mark.parametrize("name", NOT_PASSING)
def test_what_did_not_pass_says_so_and_why(name):
    markdown = pull_request_markdown(NOT_PASSING[name])
    assert markdown.startswith(("## Keystone: FAIL", "## Keystone: BLOCKED"))
    assert all(reason.detail in markdown for reason in NOT_PASSING[name].reasons)


def test_a_pass_discloses_what_it_rests_on():
    markdown = pull_request_markdown(
        replace(
            WAIVED,
            criteria=(replace(MET, executed=False),),
            exception="no test rig",
            findings=(Finding("assertions_changed", "it asserts less", "a.py:3"),),
            actor="tester",
            implementer="tester",
            origin="ci-0a1b2c3d",
        )
    )
    for disclosed in (
        "| PASS (not executed) | C1 |",
        "test_spaces: red before this work — tester",
        "### Controlled exception\n\n- no test rig",
        "- a.py:3: it asserts less",
        "- changed and not run: slug.py:7",
        "tester (also the implementer)",
        "Pulled from ci-0a1b2c3d",
    ):
        assert disclosed in markdown


def test_a_huge_receipt_fits_in_a_comment_and_keeps_its_unmet_criterion():
    one = saying("界&" * 2000)
    many = {name: getattr(one, name) * 300 for name in ("reasons", "findings", "tests", "waivers")}
    met = replace(MET, text="界&" * 2000)
    huge = replace(one, **many, flaky=one.flaky * 300, criteria=(*[met] * 300, UNPROVEN))
    markdown = pull_request_markdown(huge)
    assert len(markdown.encode()) < GITHUB_COMMENT_LIMIT
    assert "| NO_COVERAGE | C2 |" in markdown
    assert markdown.count(" more.\n") == 6


def test_empty_sections_are_left_out():
    assert pull_request_markdown(PASSING).count("###") == 1  # coverage


@given(st.text("<>|`*_[]()!#&\\\n\r-=~1. a", max_size=30))
@example(HOSTILE)
def test_users_text_adds_no_markup(text):
    plain = structure(pull_request_markdown(saying("plain")))
    assert structure(pull_request_markdown(saying(f"{text}x"))) == plain
