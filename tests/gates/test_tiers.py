import pytest

from tests.support.gates import SHOP, add_remote, gate, touch


def test_light_runs_only_the_tests_that_reach_the_change_unless_the_risk_is_high(make_repo):
    repo = make_repo(SHOP)
    touch(repo, "shop/price.py")
    report = gate(repo)
    assert (report["tier"], report["escalation"], report["tests"]["passed"]) == ("light", None, 1)
    assert "note" not in repo.events()[-1]
    repo.keystone("state", "init")
    repo.keystone("state", "set", "risk_level", "high")
    assert gate(repo)["escalation"] == "risk_level is high"  # despite the light memo


def test_no_affected_test_is_not_applicable_on_light_only(make_repo):
    repo = make_repo(SHOP)
    repo.write({"README.md": "# Shop\n\nMore.\n"})
    assert " unit=n.a " in gate(repo)["memo"]
    assert " unit=t " in gate(repo, "--tier", "full")["memo"]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"shop/auth.py": ""}, "shop/auth.py is authentication"),
        ({"shop/rates.csv": ""}, "any test may read shop/rates.csv"),
    ],
)
def test_asking_for_light_does_not_stop_an_escalation(make_repo, files, said):
    repo = make_repo(SHOP)
    repo.write(files)
    report = gate(repo, "--tier", "light")
    assert (report["tier"], report["tests"]["passed"]) == ("full", 2)
    assert said in report["escalation"] and said in repo.events()[-1]["note"]


@pytest.mark.parametrize("start", [add_remote, lambda repo: repo.git("switch", "-qc", "work")])
def test_commits_since_the_branch_began_are_part_of_the_change(make_repo, start):
    repo = make_repo(SHOP)
    start(repo)
    repo.edit("shop/price.py", "- 1", "- 2")
    repo.commit()
    repo.write({"README.md": "More.\n"})
    report = gate(repo)
    assert (report["tier"], report["verdict"]) == ("light", "NOT VERIFIED")


@pytest.mark.parametrize("flags", [(), ("--amend",)])
def test_with_no_remote_a_commit_since_the_last_gate_is_part_of_the_change(make_repo, flags):
    repo = make_repo(SHOP)
    gate(repo)
    repo.edit("shop/price.py", "- 1", "- 2")
    repo.git("commit", "-qam", "step", *flags)
    repo.write({"README.md": "More.\n"})
    assert gate(repo)["verdict"] == "NOT VERIFIED"


def test_a_gated_commit_no_longer_escalates_the_next_step(make_repo):
    repo = make_repo(SHOP)
    repo.git("switch", "-qc", "work")
    repo.write({"shop/auth.py": ""})
    assert gate(repo)["tier"] == "full"
    repo.commit()
    touch(repo, "shop/names.py")
    assert gate(repo)["tier"] == "light"


def test_committing_a_red_tree_does_not_hide_it_from_the_next_gate(make_repo):
    repo = make_repo(SHOP)
    repo.edit("shop/price.py", "- 1", "- 2")
    repo.commit()
    assert gate(repo)["verdict"] == "NOT VERIFIED"
    repo.write({"README.md": "More.\n"})
    repo.commit()
    assert gate(repo)["verdict"] == "NOT VERIFIED"


def test_a_light_gate_cannot_pass_a_tree_on_which_the_full_one_failed(make_repo):
    repo = make_repo(SHOP | {"tests/test_red.py": "def test_red():\n    assert 0\n"})
    touch(repo, "shop/price.py")
    gate(repo, "--tier", "full")
    report = gate(repo)
    assert (report["tier"], report["verdict"]) == ("full", "NOT VERIFIED")


def test_an_edit_to_a_committed_file_that_a_run_once_made_is_part_of_the_change(make_repo):
    snapshot = (
        "from pathlib import Path\n\n\ndef test_it():\n    saved = Path('out.snap')\n"
        "    saved.exists() or saved.write_text('1')\n    assert saved.read_text() == '1'\n"
    )
    repo = make_repo({"test_snapshot.py": snapshot})
    gate(repo)
    repo.commit()
    repo.write({"out.snap": "22", "README.md": "More.\n"})
    assert gate(repo)["verdict"] == "NOT VERIFIED"


def test_without_git_everything_runs(make_repo):
    report = gate(make_repo(SHOP, git=False))
    assert (report["tier"], report["verdict"]) == ("full", "VERIFIED")


def test_a_threshold_that_only_the_whole_suite_meets_is_no_failure(make_repo):
    threshold = (
        "def pytest_sessionfinish(session):\n    session.exitstatus = 2 - session.testscollected\n"
    )
    repo = make_repo(SHOP | {"tests/conftest.py": threshold})
    touch(repo, "shop/price.py")
    report = gate(repo)
    assert (report["verdict"], report["tests"]["passed"]) == ("VERIFIED", 2)


def test_nor_is_an_option_of_ours_that_the_runner_refuses(make_repo):
    repo = make_repo(SHOP | {"tox.ini": "[testenv]\ncommands = pytest --cov\n"})
    touch(repo, "shop/price.py")
    assert gate(repo, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})["verdict"] == "VERIFIED"
