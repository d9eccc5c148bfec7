import contextlib
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.model.plans import Link, LinkKind
from keystone.plans.markdown import MAX_LINES
from keystone.plans.read import MAX_CRITERIA, is_approved, parse_plan, read_plan
from tests.support.plans import done, plan_of

PLAN = """\
# Plan: shopping cart

Status: Approved

## Done criteria
- [ ] C1: A coupon lowers the total of the café's order
  - test: `tests/test_cart.py::test_coupon[a_b*]`
- [ ] C2: The command prints its help (keep)
  - run: `cart --help`
- [ ] The guide shows a refund (manual)

## Steps
- write the code
"""


def said(plan):
    return plan.title, plan.status, [replace(criterion, line=0) for criterion in plan.criteria]


def test_our_own_format():
    plan = plan_of(PLAN)
    first, second, third = plan.criteria
    assert (plan.title, plan.status, plan.unfilled) == ("shopping cart", "approved", False)
    assert (first.id, first.line) == ("C1", 6)
    assert first.links == (Link(LinkKind.TEST, "tests/test_cart.py::test_coupon[a_b*]"),)
    assert (second.text, second.keep) == ("The command prints its help", True)
    assert second.links == (Link(LinkKind.RUN, "cart --help"),)
    assert (third.id, third.manual, third.keep, third.links) == ("C3", True, False, ())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_encodings_and_line_ends_change_nothing(tmp_path, encoding):
    (tmp_path / "plan.md").write_bytes(PLAN.replace("\n", "\r\n").encode(encoding))
    assert read_plan(tmp_path, "plan.md") == plan_of(PLAN)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[ ]", "[x]"),
        ("[ ] ", ""),
        ("[ ]", "✅"),
        ("- [", "* ["),
        ("- [", "+ ["),
        ("- [", "1. ["),
        ("- [", "1) ["),
        ("- [", "• ["),
        ("- [", "-["),
        ("- [ ] ", "・"),
        ("  - ", "\t- "),
        ("  - ", "\u3000- "),
        ("  - ", " - "),
        ("  - ", "- "),
        ("  - ", "  "),
        ("\n", "  \n"),
        ("\n", "\n\n"),
        ("\n-", "\n    -"),
        (" lowers ", "\n  lowers "),
        (" lowers ", "\nlowers "),
        (" lowers ", "\u00a0lowers  "),
        ("coupon lowers", "**coupon** _lowers_"),
        ("é", "e\u0301"),
        ("C1:", "**C1:**"),
        ("C1:", "**C1**:"),
        ("C1:", "[C1]"),
        ("C1:", "C1."),
        ("C1:", "C1 —"),
        ("C1: ", "**C1：**"),
        (": ", "："),
        ("test:", "**Test**:"),
        ("(keep)", "（Keep）"),
        ("(keep)", "*(keep)* <!-- for now -->"),
        ("## Done criteria", "### 2. ✅ DONE CRITERIA:"),
        ("## Done criteria", "**Done criteria**"),
        ("## Done criteria", "Done criteria:"),
        ("## Done criteria", "##Done criteria"),
        ("## Done criteria", "Done criteria\n-------------"),
        ("## Done criteria", "## Done criteria\n<details>\n<summary>Three</summary>"),
        ("\n## Steps", "\nC1 and C2 come first.\n\n## Steps"),
        ("\n## Steps", "**Notes:**"),
    ],
)
def test_retyping_changes_nothing(old, new):
    retyped = PLAN.replace(old, new)
    if new == "\n    -":
        retyped = retyped.replace("\n  -", "\n      -")
    assert retyped != PLAN
    assert said(parse_plan(retyped, "plan.md")) == said(plan_of(PLAN))


def test_wrapping_japanese_adds_no_space():
    assert done("- 空白は一つの\n  ハイフンになる")[0].text == "空白は一つのハイフンになる"


@given(
    st.lists(
        st.sampled_from(["the", "cart", "`a_b  c`", "**is full**", "x*y", "3.5", "é"]), min_size=1
    ),
    st.integers(10, 60),
)
def test_rewrapping_changes_nothing(words, width):
    text = "- C1: " + " ".join(words)
    wrapped = textwrap.fill(text, width, subsequent_indent="  ", break_long_words=False)
    assert done(wrapped) == done(text)


FRAGMENTS = [
    *'\n\n\n`|*_[]():："<>\\\t',
    *("## Acceptance criteria\n", "### Requirement 1\n", "### Requirement: a\n", "# Story 1.1\n"),
    *("#### Scenario: b\n", "### Scenario S-001\n", "**Acceptance Scenarios**:\n", "Status: "),
    *("- ", "  - ", "1. ", "[ ] ", "C1", "AC2: ", "Given a ", "test: ", "run: ", "cite: a.py:1 "),
    *("(keep)", "```\n", "---\n", "|-|-|\n", "| ID | Test |\n", "<!--", "-->", "word ", "語"),
]


@given(
    st.lists(st.sampled_from(FRAGMENTS), max_size=40), st.sampled_from(["md", "json", "feature"])
)
def test_any_text_is_read_or_refused(fragments, suffix):
    with contextlib.suppress(KeystoneError):
        plan = parse_plan("## Done criteria\n" + "".join(fragments), f"plan.{suffix}")
        assert all(criterion.id and "\n" not in criterion.text for criterion in plan.criteria)


def test_no_criteria_is_no_error():
    plan = plan_of("# Ideas\n\n- [ ] a step\n")
    assert (plan.criteria, plan.unfilled) == ((), False)


def test_terminal_escapes_are_dropped():
    assert done("- a \x1b[31mred\x1b[0m word")[0].text == "a red word"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n" * (MAX_LINES + 1), "limit of 100,000 lines"),
        ("## Done criteria\n|Criterion|\n|-|\n" + "|a|\n" * (MAX_CRITERIA + 1), "20,000 criteria"),
        ("".join("  " * depth + "- a\n" for depth in range(40)), "plan.md:21: nested"),
        ("> " * 100 + "a", "plan.md:1: nested"),
        ("## Done criteria\n- a\n```\n- b\n", "plan.md:3: this code fence is never closed"),
        ("```\ncode\n\n## Done criteria\n- a\n", "plan.md:1: this code fence is never closed"),
    ],
    ids=["lines", "criteria", "list", "quotation", "fence within", "fence before"],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(KeystoneError, match=cause):
        parse_plan(text, "plan.md")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ('---\nStatus: "Draft" # for now\n---\n# A', "draft"),
        ("# A\n**Owner**: me\n**Status**: Approved\n**Due**: soon", "approved"),
        ("# A\n- Status: In review", "in review"),
        ("# A\n## Story\ntext\n## Status\n\nDone\n", "done"),
        ("# A\n## Status: Approved", "approved"),
        ("# A\n\n| Field | Value |\n|-|-|\n| Status | Approved |", "approved"),
        ("# A\n## Review\n**Status:** Approved", None),
        ("# A\n```\nstatus: approved\n```", None),
    ],
)
def test_status(text, status):
    assert plan_of(text).status == status


@pytest.mark.parametrize("status", ["approved", "Implemented", "✅ approved (in May)", "承認済み"])
def test_approved(status):
    assert is_approved(status)


@pytest.mark.parametrize(
    "status", [None, "draft", "not approved", "unapproved", "approved?", "approved | draft"]
)
def test_not_approved(status):
    assert not is_approved(status)
