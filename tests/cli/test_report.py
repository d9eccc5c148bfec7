import json
import os
import re

import pytest
from msgspec.structs import replace

from keystone.model.receipt import Binding
from keystone.project.project import open_project
from keystone.stages.report import Format, find_receipt, render
from keystone.store.receipts import save_receipt
from keystone.store.shared import save_pulled_receipt
from tests.support.receipts import FAILING, HOSTILE, PASSING, saying
from tests.support.team import PROJECT

LATEST = replace(FAILING, id="20260131-101500-d4e5f6")
PULLED = replace(PASSING, id="20260301-080000-0f0f0f")


@pytest.fixture
def repo(make_repo):
    repo = make_repo({"slug.py": "", "plan.md": "# Plan\n"})
    save_receipt(repo.path, PASSING, "")
    os.utime(repo.path / f".keystone/runs/{PASSING.id}/receipt.json", (0, 0))
    save_receipt(repo.path, LATEST, "")
    save_pulled_receipt(repo.path, "ci-0a1b2c3d", PULLED)
    return repo


def test_the_default_is_our_own_latest_receipt_as_markdown(repo):
    assert repo.keystone("report").stdout.startswith("## Keystone: FAIL (fail_bug)")


def test_a_pass_that_has_expired_comes_with_a_warning(make_repo):
    repo = make_repo(PROJECT)
    repo.keystone("init", "--entry-mode", "build-ready")
    repo.keystone("verify")
    assert repo.keystone("report").stderr == ""
    repo.write({"sums.py": ""})
    assert "Files have changed" in repo.keystone("report").stderr


@pytest.mark.parametrize(
    "run", [PASSING.id, "20260131-09", f".keystone/runs/{PASSING.id}/receipt.json"]
)
def test_a_run_is_named_by_id_prefix_or_path(repo, run):
    document = repo.json("report", run)
    assert (document["run"], document["result"], document["origin"]) == (PASSING.id, "pass", None)
    assert document["report"].startswith("## Keystone: PASS")


@pytest.mark.parametrize("form", Format)
def test_a_pulled_receipt_names_its_origin_in_every_format(repo, form):
    assert "ci-0a1b2c3d" in render(repo.path, find_receipt(repo.path, "202603"), form)


@pytest.mark.parametrize(
    ("run", "said"),
    [
        ("20260131", f"could be {PASSING.id}, {LATEST.id}"),
        ("nothing", "There is no run or file nothing"),
        ("plan.md", "plan.md is damaged"),
        ("newer.json", "newer than this Keystone"),
    ],
)
def test_what_names_no_one_receipt_is_an_error(repo, run, said):
    repo.write({"newer.json": '{"version": 2}'})
    assert said in repo.keystone("report", run, expect=1).stderr


@pytest.mark.parametrize("form", ["markdown", "html", "junit", "ctrf"])
def test_a_report_in_a_jobs_log_holds_no_workflow_command(repo, form):
    save_receipt(repo.path, replace(saying(HOSTILE), id=LATEST.id), "")
    printed = repo.keystone("report", "--format", form, env={"GITHUB_ACTIONS": "true"}).stdout
    assert "error" in printed
    assert not re.search(r"^\s*::|##\[", printed, re.MULTILINE)


def test_without_a_receipt_it_says_how_to_get_one(make_repo):
    assert "keystone verify" in make_repo().json("report", expect=1)["error"]["fix"]


def test_the_output_is_a_file_whose_ending_may_choose_the_format(repo):
    document = repo.json("report", "--output", "out/results.xml")
    assert (document["format"], document["output"]) == ("junit", "out/results.xml")
    assert repo.read("out/results.xml").startswith("<?xml")
    assert "--format ctrf" in repo.keystone("report", "--output", "a.json", expect=2).stderr
    assert "Cannot write out" in repo.keystone("report", "--output", "out", expect=1).stderr


def test_in_toto_names_the_commit_only_if_that_is_what_was_tested(repo):
    def attested():
        tree, commit = open_project(repo.path).fingerprint(), repo.git("rev-parse", "HEAD")
        receipt = replace(LATEST, tree=tree, commit=commit, binding=Binding(plan="plan.md"))
        save_receipt(repo.path, receipt, "")
        statement = json.loads(repo.keystone("report", "--format", "in-toto").stdout)
        return statement["subject"][0]["digest"].get("gitCommit")

    assert attested() == repo.git("rev-parse", "HEAD")
    repo.write({"slug.py": "edited"})
    assert attested() is None
