import json
import sys

import pytest

from tests.support.hosts import HOSTS, event, files, hook

HEAVY = {"dataclasses", "typing", "pathlib", "subprocess", "typer", "transitions", "markdown_it"}
LIST_IMPORTS = """
import sys
before = set(sys.modules)
from keystone.cli.entry import main
main()
print(*set(sys.modules) - before)
"""


def imports(repo, name, **fields):
    stdin = json.dumps(event("claude", repo.path) | fields)
    argv = (sys.executable, "-c", LIST_IMPORTS, "hook", "claude", name)
    return set(repo.run(*argv, stdin=stdin, expect=0).stdout.split())


def test_each_host_is_sent_back_as_its_contract_defines(implemented):
    before = files(implemented)
    answers = {host: hook(implemented, host, "stop") for host in HOSTS}
    reason = answers["claude"]["reason"]
    assert "`keystone verify`" in reason
    assert answers == {
        "claude": {"decision": "block", "reason": reason},
        "codex": {"decision": "block", "reason": reason},
        "gemini": {"decision": "deny", "reason": reason},
        "cursor": {"followup_message": reason},
    }
    assert files(implemented) == before


def test_each_host_is_denied_as_its_contract_defines(approved):
    def answer(host, tool, **given):
        return hook(approved, host, "pre-tool", tool_name=tool, tool_input=given)

    path = ".keystone/state.json"
    claude = answer("claude", "Write", file_path=path)
    reason = claude["hookSpecificOutput"]["permissionDecisionReason"]
    assert claude["hookSpecificOutput"] == {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": reason,
    }
    assert answer("codex", "apply_patch", command=f"*** Update File: {path}\n") == claude
    assert answer("gemini", "replace", file_path=path) == {"decision": "deny", "reason": reason}
    assert answer("cursor", "Delete", file_path=path) == {
        "permission": "deny",
        "user_message": reason,
        "agent_message": reason,
    }


def test_the_hosts_own_event_names_work_in_any_spelling(approved):
    write = {"tool_name": "Write", "tool_input": {"file_path": ".keystone/block.json"}}
    for name in ("PreToolUse", "pre-tool-use", "BeforeTool", "pre-edit", "PRE_TOOL"):
        assert "permissionDecision" in hook(approved, "claude", name, **write)["hookSpecificOutput"]
    approved.write({"shop.py": "changed = True\n"})
    assert hook(approved, "gemini", "AfterAgent")["decision"] == "deny"
    assert "additional_context" in hook(approved, "cursor", "session-start")


@pytest.mark.parametrize("name", ["start", "stop", "pre-tool"])
def test_silent_where_keystone_is_not_in_use(make_repo, name):
    repo = make_repo()
    write = {"tool_name": "Write", "tool_input": {"file_path": ".keystone/state.json"}}
    assert hook(repo, "claude", name, **write) is None
    assert files(repo) == {}


@pytest.mark.parametrize(
    ("args", "stdin"),
    [
        ((), "{}"),
        (("claude",), "{}"),
        (("vim", "stop"), "{}"),
        (("claude", "--json"), "{}"),
        (("claude", "stop"), ""),
        (("claude", "stop"), "[1]"),
        pytest.param(("claude", "stop"), "[" * 100_000, id="deep"),
        (("claude", "stop"), '{"cwd": "\\u0000"}'),
    ],
)
def test_bad_input_blocks_nothing(implemented, args, stdin):
    done = implemented.keystone("hook", *args, stdin=stdin)
    assert done.stdout == ""
    assert "nothing was checked" in done.stderr


@pytest.mark.parametrize("name", ["state.json", "block.json", "config.toml"])
def test_a_damaged_record_blocks_nothing(implemented, name):
    implemented.write({f".keystone/{name}": "{broken"})
    done = implemented.keystone("hook", "claude", "stop", stdin="{}")
    assert done.stdout == ""
    assert "nothing was checked" in done.stderr


def test_a_hook_with_nothing_to_do_loads_nothing_heavy(make_repo, approved):
    idle = make_repo()
    idle.keystone("init")
    edit = {"tool_name": "Edit", "tool_input": {"file_path": "shop.py"}}
    shell = {"tool_name": "Bash", "tool_input": {"command": "pytest -q > out.txt"}}
    assert not HEAVY & imports(make_repo(), "start")
    assert not HEAVY & imports(idle, "stop")
    assert not HEAVY & imports(approved, "pre-tool", **edit)
    assert not HEAVY & imports(approved, "pre-tool", **shell)


def test_a_fresh_pass_is_found_without_the_workflow_or_the_parsers(implemented):
    implemented.keystone("verify", "--no-coverage")
    loaded = imports(implemented, "stop")
    assert "keystone.stages.freshness" in loaded
    assert not {"typer", "transitions", "markdown_it"} & loaded
