import json
import re
import shutil
from pathlib import Path

import pytest

from keystone.reports.retro.text import retro_text
from tests.support.history import Log, known_history, shell_line

WEEK = ("--since", "2026-02-16", "--until", "2026-02-22")


@pytest.fixture
def project(make_repo):
    repo = make_repo(git=False)
    known_history(repo.path)
    return repo


def test_the_terminal_sets_the_periods_side_by_side_and_ends_with_advice(project):
    said = project.keystone("retro", *WEEK).stdout
    assert said.startswith(
        "Keystone retro: 2026-02-16 to 2026-02-22\n"
        "34 events. Before: 2026-02-09 to 2026-02-15. 1 damaged line skipped.\n"
    )
    assert re.search(r"Passed first try +1 of 3 +0 of 1\n", said)
    assert re.search(r"t::a +2 +1\n", said)
    assert said.partition("\nObservations\n")[2].count("fix:") == 3


def test_a_scripts_history_gets_advice_and_no_empty_columns(tmp_path):
    log = Log(tmp_path)
    for day in range(10, 20):
        log.raw(shell_line("fail_bug", f"2026-02-{day}T09:00:00Z"))
    said = retro_text(log.retro())
    assert "[often_failed]" in said and "–" not in said


def test_a_copy_of_a_project_adds_nothing(project, tmp_path):
    shutil.copytree(project.path, tmp_path / "copy")
    found = project.json("retro", ".", ".keystone", str(tmp_path / "copy"))
    assert (found["events"], found["duplicates"], found["damaged_lines"]) == (42, 42, 1)
    assert found["verify"] == {"pass": 4, "fail_bug": 4, "fail_spec": 2, "blocked": 1}
    assert len(found["projects"]) == 2


def test_the_page_draws_the_projects_workflow_beside_another_form(project):
    project.write({".keystone/config.toml": 'workflow = "lean"'})
    said = project.keystone("retro", "--block", "last", "--markdown", "--html", "out/r.html").stdout
    assert said.startswith("# Keystone retro: block 20260218")
    assert "Workflow: lean" in project.read("out/r.html")


def test_broken_settings_do_not_stop_a_retro(project):
    project.write({".keystone/state.json": "{"})
    assert project.keystone("retro", "--html", "r.html").stdout.endswith("Wrote r.html\n")


def test_an_empty_history_says_how_to_get_one_and_writes_nothing(make_repo):
    repo = make_repo(git=False)
    assert "keystone gate" in repo.keystone("retro").stdout
    assert repo.json("retro")["verify"] == {"pass": 0, "fail_bug": 0, "fail_spec": 0, "blocked": 0}
    assert list(repo.path.iterdir()) == []


def test_an_empty_period_and_a_newer_format_are_explained(project):
    Log(project.path).raw(shell_line(version=2))
    said = project.keystone("retro", "--until", "2020-01-01").stdout
    assert "42 events outside" in said and "2 damaged lines" in said and "upgrade Keystone" in said


@pytest.mark.parametrize(
    ("args", "status", "said"),
    [
        (("--json", "--markdown"), 2, "Give one of them"),
        (("--block", "last", "--since", "7d"), 2, "its own period"),
        (("missing",), 1, "missing is not a folder"),
        (("--html", "."), 1, "Cannot write"),
    ],
)
def test_bad_arguments_are_named(project, args, status, said):
    assert said in project.keystone("retro", *args, expect=status).stderr


@pytest.mark.toolchain("jq")
def test_the_manuals_jq_query_agrees(project):
    manual = (Path(__file__).parents[2] / "docs/retro.md").read_text()
    query = re.search(r"```sh\n(jq .*?)```", manual, re.DOTALL)[1]
    counted = json.loads(project.run("sh", "-c", query, expect=0).stdout)
    assert counted == project.json("retro")["failed_tests"] != []
