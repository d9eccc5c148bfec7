"""Whatever a user's file holds, its parser gives a result or a `KeystoneError`."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from keystone.agents.hooks.shell import simple_commands
from keystone.ecosystems.commands.resolve import resolve_suites
from keystone.errors import KeystoneError
from keystone.model.commands import Kind
from keystone.model.config import Config
from keystone.model.plans import ContractRow, Link, LinkKind
from keystone.plans.contract import parse_contract
from keystone.plans.contract_edit import add_row
from keystone.plans.read import parse_plan

NOISE = [*"\n\n\n\t `*_|\\<>[](){}#:\"'$&;=é語\0", "\r\n", "```\n", "    ", "<!--", "-->", "---\n"]
MARKDOWN = [
    "\n## ",
    "\n- ",
    "\n  - ",
    "\n1. ",
    "\n|---|---|\n",
    "[x] ",
    "C1: ",
    "US-1",
    "Given ",
    "a",
]
PLAN = [
    *("\n## Done criteria\n", "\n## Verification\n", "Acceptance criteria:\n", "(keep)", "test: "),
    *("\nh2. ", "{code}", "\n||", "\n<task>", "<done>", "</done>", "\nmust_haves:\n  truths:"),
    *("### Requirement: ", "#### Scenario: ", "Feature: ", "Story 1.1", "run: ", "cite: a:1"),
]
CONTRACT = [
    "\n| Criterion | Evidence |\n",
    "\n## Waivers\n",
    "| C1 | `t` |",
    "Scenario 1: ",
    "run: ",
]
SHELL = [
    "cd ",
    "sh -c ",
    "$(",
    "<<E\n",
    "\nE\n",
    "&&",
    "A=",
    "npm test",
    "pytest",
    "make ",
    "uv run ",
]
KEYS = ["tasks", "subtasks", "testStrategy", "id", "acceptanceCriteria", "description", "status"]


def texts(*pieces):
    return st.lists(st.sampled_from([*NOISE, *pieces]), max_size=30).map("".join)


@settings(max_examples=600)
@given(texts(*MARKDOWN, *PLAN * 2), st.sampled_from(["", "", "Verification"]))
def test_plans(text, part):
    with suppress(KeystoneError):
        criteria = parse_plan(text, "plan.md", part=part).criteria
        assert all(each.id and "\n" not in each.text for each in criteria)
        saved_on_windows = text.replace("\r\n", "\n").replace("\n", "\r\n")
        assert parse_plan(saved_on_windows, "plan.md", part=part).criteria == criteria


@settings(max_examples=300)
@given(
    st.recursive(
        st.none() | st.just(1) | texts(*MARKDOWN),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
        max_leaves=12,
    ).map(json.dumps),
    st.sampled_from(["tasks.json", "issues.jsonl"]),
    st.sampled_from(["", "1"]),
)
def test_task_files(text, path, part):
    with suppress(KeystoneError):
        assert all(each.id for each in parse_plan(text, path, part=part).criteria)


@settings(max_examples=400)
@given(texts(*MARKDOWN, *CONTRACT * 2))
def test_a_link_added_to_any_contract_is_read_back_and_none_is_lost(text):
    row = ContractRow("C9", Link(LinkKind.TEST, "test_new"))
    with suppress(KeystoneError):
        before = parse_contract(text, "contract.md").rows
        assert {row, *before} <= set(parse_contract(add_row(text, row), "contract.md").rows)


@settings(max_examples=400)
@given(texts(*SHELL * 2))
def test_shell_words(text):
    for command in simple_commands(text.replace("\0", ""), "/project"):
        assert all(isinstance(word, str) for word in command.words)


@settings(max_examples=200)
@given(text=texts(*MARKDOWN, *SHELL * 2, "\n## Testing\n", "```sh\n"))
def test_instruction_files(tmp_path, text):
    (tmp_path / "AGENTS.md").write_text(text)
    with suppress(KeystoneError):
        [suite] = resolve_suites(tmp_path, Config(), Kind)
        assert all(found.command or found.reason for found in suite.commands.values())
