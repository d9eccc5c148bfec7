import re

import pytest

from tests.support.gates import FULL, SHOP, config, gate, reasons, statuses, touch

PLAN = "# Plan\r\n\r\n## Done criteria\r\n- C1: Totals add up\r\n"


def test_a_bare_project_is_gated_without_a_trace_in_git_or_any_state(make_repo):
    repo = make_repo(SHOP)
    text = repo.keystone("gate").stdout
    assert text.startswith("VERIFIED (full tier)") and len(text) < 1024
    assert re.search(
        r"(?m)^GATE [0-9a-f]{7} tier=full lint=n\.a typecheck=n\.a build=- unit=t e2e=n\.a$", text
    )
    assert repo.git("status", "--porcelain") == ""
    assert not (repo.path / ".keystone/state.json").exists()
    [event] = repo.events()
    assert (event["skill"], event["decision"], event["test_pass"]) == ("gate", "gate-verified", 2)
    assert "nothing has changed" in event["note"]


def test_the_gates_run_in_order_and_light_leaves_out_build_and_e2e(make_repo, tmp_path):
    log = tmp_path / "order"
    commands = {name: f"echo {name} >> {log}" for name in ("lint", "typecheck", "build", "e2e")}
    repo = make_repo(SHOP | config(test=f"echo unit >> {log}; python -m pytest", **commands))
    repo.write({"web/page.css": "a {}\n"})
    assert gate(repo)["memo"].endswith("tier=light lint=t typecheck=t build=- unit=t e2e=-")
    assert gate(repo, *FULL)["memo"].endswith("tier=full lint=t typecheck=t build=t unit=t e2e=t")
    assert log.read_text().split() == "lint typecheck unit lint typecheck build unit e2e".split()  # noqa: SIM905


def test_e2e_says_why_a_backend_change_does_not_run_it(make_repo):
    repo = make_repo(SHOP | config(e2e="false"))
    touch(repo, "shop/price.py")
    e2e = gate(repo, *FULL)["gates"]["e2e"]
    assert e2e["status"] == "not_applicable" and "no front-end code" in e2e["detail"]
    assert gate(repo, "--only", "e2e")["verdict"] == "NOT VERIFIED"


def test_a_failure_outweighs_a_missing_tool_and_is_named_everywhere(make_repo, tmp_path):
    repo = make_repo(SHOP | config(typecheck="no-such-checker"))
    repo.edit("shop/price.py", "- 1", "- 2")
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    done = repo.keystone("gate", expect=10, env=env)
    text = done.stdout
    assert "tests/test_cart.py::test_total" in text and "GATE" not in text and len(text) < 1024
    assert "test_total" in repo.read(re.search(r"(?m)^log: (.*)", text)[1])
    assert repo.events()[-1]["failed_tests"] == ["tests/test_cart.py::test_total"]
    assert "file=tests/test_cart.py,line=5" in done.stderr
    assert "| unit | fail |" in (tmp_path / "summary").read_text()


@pytest.mark.parametrize(
    ("files", "args", "reason", "fix"),
    [
        ({"notes.txt": ""}, (), "no_command", "`test = "),
        (SHOP | config(typecheck="no-such-checker"), (), "runner_missing", "Install no-such"),
        (SHOP | config('[gate]\nrequire = ["build"]'), (), "no_command", "`build = "),
        (SHOP, ("--only", "lint"), "no_command", "`lint = "),
        (SHOP, ("--base", "origin/gone"), "no_base", "fetch-depth"),
        (SHOP, ("--test-cmd", "true"), "no_tests_ran", "runs tests"),
    ],
)
def test_a_gate_that_cannot_run_is_inconclusive_with_the_fix(make_repo, files, args, reason, fix):
    report = gate(make_repo(files), *args)
    assert (report["verdict"], reasons(report), report["memo"]) == ("INCONCLUSIVE", [reason], None)
    assert fix in report["blocking_reasons"][0]["fix"]


def test_a_blocked_gate_names_its_command_and_how_to_ask_again(make_repo):
    repo = make_repo(SHOP | config(typecheck="no-such-checker"))
    text = repo.keystone("gate", "--only", "typecheck", "--base", "main", expect=12).stdout
    assert "`no-such-checker` (.keystone/config.toml:2) cannot run: " in text
    assert text.endswith("next: keystone gate --only typecheck --base main\n")


def test_a_build_that_rewrites_a_tracked_file_is_not_green(make_repo):
    report = gate(make_repo(SHOP | config(build="echo '# built' >> shop/names.py")))
    assert reasons(report) == ["tree_changed"]
    assert "shop/names.py" in report["blocking_reasons"][0]["detail"]


def test_a_project_that_commits_dist_is_built_in_a_copy(make_repo):
    repo = make_repo(SHOP | config(build="echo new > dist/app.js") | {"dist/app.js": "old"})
    assert (gate(repo)["verdict"], repo.read("dist/app.js")) == ("VERIFIED", "old")


@pytest.mark.parametrize(
    ("command", "wanted"), [("python -m pytest -q journey.py", ["no_tests_ran"]), ("true", [])]
)
def test_e2e_is_judged_by_its_runner_or_else_by_its_exit_status(make_repo, command, wanted):
    journey = {"journey.py": "import pytest\ndef test_buys(): pytest.skip()\n"}
    repo = make_repo(SHOP | journey | config(e2e=command))
    assert reasons(gate(repo, "--only", "e2e")) == wanted


@pytest.mark.toolchain("go")
def test_go_build_leaves_a_committed_binary_alone(make_repo):
    files = {"go.mod": "module app\n", "main.go": "package main\n\nfunc main() {}\n", "app": ""}
    repo = make_repo(files)
    assert gate(repo, "--only", "build")["verdict"] == "VERIFIED"
    assert repo.git("status", "--porcelain") == ""


def test_a_green_tree_is_not_run_again_until_something_differs(make_repo):
    repo = make_repo(SHOP)
    touch(repo, "shop/price.py")
    assert not gate(repo)["reused"]
    assert "nothing was run again" in repo.keystone("gate").stdout
    full = gate(repo, *FULL)
    assert not full["reused"]
    repo.commit()
    again = gate(repo)
    assert again["reused"] and (again["memo"], again["tests"]) == (full["memo"], full["tests"])
    assert not gate(repo, "--fresh")["reused"]
    assert not gate(repo, "--test-cmd", "python -m pytest -q")["reused"]


def test_a_test_that_fails_and_then_passes_on_one_tree_is_flaky(make_repo):
    test = "import os\n\n\ndef test_moody():\n    assert not os.environ.get('MOODY')\n"
    repo = make_repo({"test_moody.py": test})
    assert gate(repo, env={"MOODY": "1"})["verdict"] == "NOT VERIFIED"
    assert gate(repo)["flaky"] == repo.events()[-1]["flaky_tests"] == ["test_moody.py::test_moody"]


def test_several_suites_give_one_verdict_and_light_skips_the_untouched(make_repo):
    suites = '[[suite]]\nfolder = "left"\n[[suite]]\nfolder = "right"\n'
    repo = make_repo(
        {f"left/{name}": text for name, text in SHOP.items()}
        | {"right/test_red.py": "def test_red():\n    assert 0\n", ".keystone/config.toml": suites}
    )
    touch(repo, "left/shop/price.py")
    assert gate(repo)["tests"] == {"passed": 1, "failed": 0, "skipped": 0}
    full = gate(repo, *FULL)
    assert (full["verdict"], full["tests"]["passed"]) == ("NOT VERIFIED", 2)
    assert full["gates"]["unit"]["detail"].startswith("right: ")


def test_base_finds_a_deleted_test_and_only_a_new_waiver_excuses_it(make_repo):
    contract = "## Waivers\n\n| Test | Reason | By |\n|---|---|---|\n| `test_title` | old | a |\n"
    repo = make_repo(SHOP | {"test_contract.md": contract})
    repo.git("switch", "-qc", "work")
    repo.git("rm", "-q", "tests/test_names.py")
    repo.commit()
    lost = gate(repo, "--base", "main")
    assert (reasons(lost), statuses(lost)["unit"]) == (["test_lost"], "failed")
    repo.edit("test_contract.md", "| old |", "| titles are gone |")
    waived = gate(repo, "--base", "main")
    assert (waived["verdict"], waived["waivers"][0]["reason"]) == ("VERIFIED", "titles are gone")


def test_trace_appends_to_its_section_and_expires_nothing(make_repo):
    repo = make_repo(SHOP | {"plan.md": PLAN})
    first = gate(repo, "--trace")["memo"]
    assert gate(repo, "--trace")["reused"]
    repo.write({"plan.md": (repo.path / "plan.md").read_bytes() + b"\r\n## Notes\r\n"})
    touch(repo, "shop/price.py")
    second = gate(repo, "--trace")["memo"]
    log = "LOG full gate: nothing has changed since HEAD, so all is checked"
    expected = f"{PLAN}\r\n## Trace\r\n\r\n{log}\r\n{first}\r\n{second}\r\n\r\n## Notes\r\n"
    assert (repo.path / "plan.md").read_bytes() == expected.encode()


def test_trace_without_a_plan_is_an_error_before_anything_runs(make_repo):
    repo = make_repo(SHOP)
    assert "needs a plan" in repo.keystone("gate", "--trace", expect=1).stderr
    assert repo.events() == []
