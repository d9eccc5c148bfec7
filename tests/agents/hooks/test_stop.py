import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import shop
from tests.support.hosts import edit, event, files, hook, refusal
from tests.support.repo import Repo

WITH_STAGE = """extends = "default"
[stages.implement.routes]
implement-complete = "audit"
[stages.audit]
{kind}
routes = {{ pass = "verify", fail = "implement" }}
"""


def verify(repo, expect=0):
    repo.keystone("verify", "--no-coverage", expect=expect)


def test_it_names_the_command_that_is_due_at_each_stage(approved):
    assert refusal(approved) is None  # nothing has changed since the block began
    shop.add_test(approved)
    assert "`keystone test-first`" in refusal(approved, session="a")
    approved.keystone("test-first")
    approved.write({"shop.py": shop.OFF_BY_ONE})
    assert "`keystone implement done`" in refusal(approved, session="b")
    approved.keystone("implement", "done")
    assert "Run `keystone verify`" in refusal(approved, session="c")
    verify(approved, expect=10)
    reason = refusal(approved, session="d")
    assert "`keystone diagnose`" in reason
    assert "test_c1_bulk" in reason


def test_a_pass_lets_it_stop_until_the_pass_goes_stale(implemented):
    verify(implemented)
    implemented.commit()
    assert hook(implemented, "claude", "stop") is None
    implemented.write({"shop.py": shop.OFF_BY_ONE})
    reason = refusal(implemented)
    assert "Files have changed" in reason
    assert "Run `keystone verify`" in reason


def test_a_closed_block_asks_for_nothing(implemented):
    verify(implemented)
    implemented.keystone("review", "approve")
    implemented.write({"shop.py": shop.OFF_BY_ONE})
    assert refusal(implemented) is None


@pytest.mark.parametrize("decision", ["verify-pass", "review-pass"])
def test_a_pass_set_by_hand_is_no_pass(implemented, decision):
    implemented.keystone("state", "set", "verify_result", "pass", "last_decision", decision)
    assert "is a claim" in refusal(implemented)


def test_it_may_stop_for_a_plan_to_approve(written):
    written.keystone("init")
    verify(written, expect=12)
    assert refusal(written) is None


def test_it_may_stop_on_fail_spec(implemented):
    implemented.edit("plan.md", "a tenth", "a fifth")
    verify(implemented, expect=11)
    assert refusal(implemented) is None


def test_it_may_stop_when_blocked_by_something_else_than_its_own_work(implemented):
    implemented.keystone("verify", "--base", "nowhere", expect=12)
    assert refusal(implemented) is None


def test_verifying_too_early_is_no_way_out(approved):
    shop.add_test(approved)
    verify(approved, expect=12)
    assert "`keystone test-first`" in refusal(approved)


def test_work_with_no_links_is_sent_to_link_them(make_repo):
    repo = make_repo(shop.FILES | {"plan.md": "# Plan\n\n## Done criteria\n- C1: It works\n"})
    for command in ("init --workflow lean", "plan approve", "implement done"):
        repo.keystone(*command.split())
    verify(repo, expect=12)
    assert "`keystone plan link`" in refusal(repo)


def test_it_may_stop_when_escalated_aborted_or_driven_by_run(implemented):
    assert hook(implemented, "cursor", "stop", status="aborted") is None
    assert refusal(implemented, env={"KEYSTONE_STAGE": "implement"}) is None
    assert refusal(implemented)
    implemented.keystone("state", "set", "escalate", "true")
    assert refusal(implemented) is None


@pytest.mark.parametrize("kind", ["wait = true", 'run = "true"'])
def test_an_added_stage_is_due_unless_it_waits_for_a_person(implemented, kind):
    implemented.write({".keystone/workflow.toml": WITH_STAGE.format(kind=kind)})
    implemented.keystone("init", "--workflow", ".keystone/workflow.toml")
    reason = refusal(implemented)
    assert reason is None if "wait" in kind else "`keystone stage run audit`" in reason


def test_a_session_that_changed_nothing_may_stop(implemented):
    hook(implemented, "claude", "start", source="startup")
    assert refusal(implemented) is None
    edit(implemented, {"shop.py": shop.OFF_BY_ONE})
    hook(implemented, "claude", "start", source="resume")
    assert refusal(implemented)
    hook(implemented, "claude", "start", source="compact", session="other")
    assert refusal(implemented, session="other")


def test_three_refusals_in_a_row_are_the_most(implemented):
    assert all(refusal(implemented) for _ in range(3))
    assert list(hook(implemented, "claude", "stop")) == ["systemMessage"]
    assert hook(implemented, "claude", "stop") is None
    assert refusal(implemented, session="other")
    edit(implemented, {"shop.py": shop.OFF_BY_ONE})
    assert refusal(implemented)


def test_a_pass_starts_the_count_again(implemented):
    assert all(refusal(implemented) for _ in range(3))
    verify(implemented)
    assert refusal(implemented) is None
    edit(implemented, {"shop.py": shop.OFF_BY_ONE})
    assert refusal(implemented)


def test_only_the_session_that_edited_is_held(implemented):
    for session in ("editor", "shell", "tester", "reader"):
        hook(implemented, "claude", "start", session=session)
    for session, command in (("reader", "git diff | head"), ("tester", "pytest"), ("shell", "./x")):
        shell = {"tool_name": "Bash", "tool_input": {"command": command}}
        hook(implemented, "claude", "pre-tool", session=session, **shell)
    (implemented.path / "pytest.ini").unlink()
    edit(implemented, {"shop.py": shop.OFF_BY_ONE}, session="editor")
    held = [x for x in ("reader", "tester", "shell", "editor") if refusal(implemented, session=x)]
    assert held == ["shell", "editor"]


def test_waiting_for_work_in_the_background_uses_up_no_refusal(implemented):
    def waiting(**task):
        return refusal(implemented, background_tasks=[{"id": "t", "status": "running", **task}])

    assert waiting(type="shell", command="keystone verify") is None
    assert waiting(type="subagent") is None
    assert [bool(waiting(type="shell", command="make")) for _ in range(4)] == [1, 1, 1, 0]
    assert refusal(implemented)


def test_a_stop_that_cursor_sends_to_both_hooks_counts_once(implemented):
    from_cursor = event("cursor", implemented.path) | {"cwd": None, "session_id": None}
    for is_refused in (True, True, True, False):
        assert bool(hook(implemented, "cursor", "stop")) == is_refused
        assert bool(refusal(implemented, **from_cursor)) == is_refused


def test_nothing_is_written_through_a_link_in_the_temporary_folder(implemented, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / f"keystone-sessions-{os.getuid()}").symlink_to(tmp_path / "elsewhere")
    done = implemented.keystone("hook", "claude", "stop", stdin="{}", env={"TMPDIR": tmp_path})
    assert (done.stdout, os.listdir(tmp_path / "elsewhere")) == ("", [])
    assert "not a private folder" in done.stderr


def test_two_worktrees_run_side_by_side(make_repo):
    first = make_repo(shop.FILES | {"plan.md": shop.PLAN, ".gitignore": ".claude/\n"})
    first.git("worktree", "add", "-q", ".claude/worktrees/second")
    second = Repo(first.path / ".claude/worktrees/second", git=False)

    def work(repo, code, expect):
        repo.keystone("init", "--workflow", "lean")
        repo.keystone("plan", "approve")
        shop.add_test(repo)
        repo.write({"shop.py": code})
        repo.keystone("implement", "done")
        verify(repo, expect)

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, (first, second), (shop.RIGHT, shop.OFF_BY_ONE), (0, 10)))
    before = files(first)
    assert refusal(first) is None
    assert "`keystone diagnose`" in refusal(second, cwd=str(second.path / "tests"))
    assert files(first) == before
    for repo, result in ((first, "pass"), (second, "fail_bug")):
        assert repo.state()["verify_result"] == result
        assert {each.get("block") for each in repo.events()} <= {
            None,
            repo.state()["current_block"],
        }
