"""The verdicts, and what each leaves behind."""

import json
import sys

import pytest

from tests.support import shop, tiny
from tests.support.shop import add_test, findings, reasons, results


def test_a_pass_is_recorded_in_state_receipt_report_and_telemetry(implemented):
    implemented.write({"shop.py": shop.RIGHT + "\n\ndef refund():\n    return 0\n"})
    report = implemented.json("verify")

    assert list(report)[:11] == [
        *("verdict", "blocking_reasons", "commands", "conformance", "criteria", "findings"),
        *("verify_result", "next_skill", "tests", "coverage", "tree"),
    ]
    assert report["tests"] == {"passed": 3, "failed": 0, "skipped": 0}
    assert report["conformance"] == "not assessed: no spec supplied"
    assert report["coverage"]["total_lines"] == 6
    assert report["coverage"]["uncovered_changed_lines"] == {"shop.py": [8]}
    cited = report["criteria"][0]["citations"][0]
    assert (cited["symbol"], cited["quote"]) == ("test_c1_bulk", "def test_c1_bulk():")
    assert (
        implemented.state().items()
        >= {
            "current_stage": "verify",
            "last_decision": "verify-pass",
            "verify_result": "pass",
            "next_skill": "review",
        }.items()
    )
    assert implemented.events()[-1].items() >= {"test_pass": 3, "test_fail": 0}.items()
    written = implemented.read(report["report"])
    assert "| Done Criterion | Expected | Actual | Result |" in written
    assert "the implementer and the verifier are the same" in written
    assert written.endswith("**verify_result**: pass\n")


def test_three_failures_in_a_row_escalate_and_a_pass_resets_the_count(implemented):
    implemented.write({"shop.py": shop.OFF_BY_ONE})
    outputs = [implemented.keystone("verify", expect=10).stdout for _ in range(3)]
    assert ["escalate:" in output for output in outputs] == [False, False, True]
    assert len(outputs[-1]) < 1100
    assert (implemented.state()["escalate"], implemented.state()["next_skill"]) == (
        True,
        "diagnose",
    )
    implemented.write({"shop.py": shop.RIGHT})
    implemented.keystone("verify")
    assert implemented.state()["verify_failure_count"] == 0


def test_blocked_clears_an_earlier_pass(implemented):
    implemented.keystone("verify")
    report = implemented.json("verify", "--base", "nowhere", expect=12)
    assert (reasons(report), report["verify_result"]) == (["no_base"], None)
    assert (implemented.state()["verify_result"], implemented.state()["exit_code"]) == (
        None,
        "deferred",
    )
    implemented.keystone("check", expect=3)


def test_a_verify_too_early_unlocks_nothing(approved):
    add_test(approved)
    for _ in range(2):
        report = approved.json("verify", expect=12)
        assert (reasons(report), report["next_skill"]) == (["not_implemented"], "test-first")
    assert "keystone test-first" in approved.keystone("implement", "done", expect=3).stderr
    approved.keystone("test-first")
    approved.keystone("verify", expect=12)
    approved.keystone("implement", "done")


def test_without_state_it_writes_only_the_report_that_was_asked_for(written):
    before = written.git("status", "--porcelain", "--ignored")
    written.keystone("verify")
    assert written.git("status", "--porcelain", "--ignored") == before
    written.keystone("verify", "--report", "out/report.md")
    assert written.read("out/report.md").startswith("## Verification Report")


def test_a_report_in_the_project_does_not_expire_its_own_receipt(implemented):
    implemented.keystone("verify", "--report", "report.md")
    implemented.keystone("check")


def test_no_state_leaves_the_workflow_alone(approved):
    add_test(approved)
    before = approved.state(), approved.events()
    approved.keystone("verify", "--no-state", expect=10)
    assert (approved.state(), approved.events()) == before


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({}, ["no_command", "no_plan"]),
        ({**shop.FILES, "plan.md": "# Notes\n"}, ["no_criteria"]),
        (
            {"plan.md": shop.PLAN, ".keystone/config.toml": '[commands]\ntest = "no-such-runner"'},
            ["runner_missing"],
        ),
    ],
)
def test_every_reason_to_run_nothing_is_given(make_repo, files, wanted):
    report = make_repo(files).json("verify", expect=12)
    assert reasons(report) == wanted
    assert report["commands"][0]["evidence"].startswith("skipped: ")


def test_a_workflow_with_no_links_is_sent_to_plan_link(make_repo):
    repo = make_repo({**shop.FILES, "plan.md": "## Done criteria\n- Totals multiply\n"})
    repo.keystone("init", "--entry-mode", "build-ready")
    [reason] = repo.json("verify", expect=12)["blocking_reasons"]
    assert reason["reason"] == "no_contract"
    assert "plan link" in reason["fix"]


@pytest.mark.parametrize(
    ("test", "status", "wanted"),
    [
        ("def test_db():\n    os.environ['DATABASE_URL']\n", 12, "environment"),
        ("def test_leaves():\n    os._exit(0)\n", 12, "run_incomplete"),
        ("def test_edits():\n    open('shop.py', 'a').write('#')\n", 12, "tree_changed"),
        ("def test_plans():\n    open('plan.md', 'a').write('- More')\n", 12, "tree_changed"),
        ("import nowhere\n", 10, "command_failed"),
    ],
)
def test_a_run_that_proves_nothing_is_never_a_pass(written, test, status, wanted):
    add_test(written, test)
    assert reasons(written.json("verify", expect=status))[0] == wanted


def test_the_suite_runs_once_and_a_declared_coverage_command_decides_nothing(written, tmp_path):
    add_test(
        written, f"def test_counts():\n    assert open({str(tmp_path / 'n')!r}, 'a').write('x')\n"
    )
    written.keystone("verify")
    assert (tmp_path / "n").read_text() == "x"
    declared = "python -m pytest --cov=shop --cov-fail-under=101"
    report = written.json("verify", env={"PROJECT_COVERAGE_CMD": declared})
    assert [each["command"] for each in report["commands"]] == ["python -m pytest", declared]
    off = written.json("verify", "--no-coverage", env={"PROJECT_COVERAGE_CMD": declared})
    assert (off["coverage"], len(off["commands"])) == (None, 1)
    assert "--no-coverage" in off["coverage_unavailable"]


def test_unittest_projects_verify_too(make_repo):
    repo = make_repo(tiny.project())
    report = repo.json("verify", "--test-cmd", f"{sys.executable} -m unittest discover")
    assert results(report) == {"C1": "PASS"}


def test_a_test_that_fails_then_passes_on_one_tree_is_flaky(implemented, tmp_path):
    add_test(
        implemented, f"def test_moody():\n    assert os.path.exists({str(tmp_path / 'ok')!r})\n"
    )
    implemented.keystone("verify", expect=10)
    (tmp_path / "ok").touch()
    report = implemented.json("verify")
    assert (report["flaky"], findings(report)) == ([f"{shop.TESTS}::test_moody"], ["flaky"])


def test_secrets_reach_no_stored_file(implemented):
    add_test(implemented, "def test_leaks():\n    assert os.environ['API_TOKEN'] == 'other'\n")
    done = implemented.keystone("verify", expect=10, env={"API_TOKEN": "tok-12345678"})
    stored = [
        path.read_text() for path in implemented.path.glob(".keystone/**/*") if path.is_file()
    ]
    assert any("***" in text for text in stored)
    assert not any("tok-12345678" in text for text in (*stored, done.stdout))


def test_full_runs_the_tests_once_and_authorises_a_push(implemented, tmp_path):
    add_test(
        implemented,
        f"def test_counts():\n    assert open({str(tmp_path / 'n')!r}, 'a').write('x')\n",
    )
    implemented.write({".keystone/config.toml": '[commands]\ntypecheck = "false"\n'})
    assert reasons(implemented.json("verify", "--full", expect=10)) == ["command_failed"]
    implemented.keystone("check", "--push", expect=3)
    implemented.write({".keystone/config.toml": '[commands]\ntypecheck = "true"\n'})
    implemented.keystone("verify", "--full")
    implemented.keystone("check", "--push")
    assert (tmp_path / "n").read_text() == "xx"


def test_an_error_with_json_is_one_document(written):
    done = written.keystone("verify", "--evidence", "C9=seen", "--json", expect=1)
    assert "no criterion C9" in json.loads(done.stdout)["error"]["cause"]


def test_a_report_never_replaces_another_file(written):
    assert (
        "not an earlier report"
        in written.keystone("verify", "--report", "plan.md", expect=1).stderr
    )
    assert written.read("plan.md") == shop.PLAN
