"""The baseline table in every language, against real runners."""

import functools
import os

import pytest

from keystone.ecosystems.running.suite import run_suite
from keystone.gates.baseline import baseline_at, current_settings, current_tests, record_baseline
from keystone.model.baseline import Pin
from keystone.model.commands import Suite
from tests.support.repo import Repo
from tests.support.shortcuts import cmake, elixir, go, java, javascript, php, python, ruby, rust
from tests.support.shortcuts.model import CHANGED, FINDING, NOTHING, REWORKED
from tests.support.sources import compare

PROJECTS = {
    "pytest": python.PYTEST,
    "jest": javascript.JEST,
    "vitest": javascript.VITEST,
    "go": go.GO,
    "cargo": rust.CARGO,
    "rspec": ruby.RSPEC,
    "minitest": ruby.MINITEST,
    "maven": java.MAVEN,
    "phpunit": php.PHPUNIT,
    "exunit": elixir.EXUNIT,
    "ctest": cmake.CTEST,
}
CASES = [
    pytest.param(runner, name, marks=pytest.mark.toolchain(*project.toolchain))
    for runner, project in PROJECTS.items()
    for name in project.cases
]


def run_green(repo, project, files):
    """Leaves only `files` in the project, with no build products, and runs its tests."""
    repo.git("rm", "-rq", "--ignore-unmatch", ".")
    repo.git("clean", "-qfdx")
    repo.write(files)
    repo.commit()
    if "node_modules" in project.toolchain:
        (repo.path / "node_modules").symlink_to(os.environ["NODE_MODULES"])
    log = repo.path.with_name("run.log")
    suite = Suite("", ".", {})
    run = run_suite(project.command, suite, root=repo.path, log=log, timeout=600, coverage=False)
    assert run.process.exit_status == 0, log.read_text()
    return [run]


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    """All the edits of one runner are made at once, so its project runs only twice."""

    @functools.cache
    def comparisons(runner):
        project, repo = PROJECTS[runner], Repo(tmp_path_factory.mktemp(runner) / "project")
        runs = run_green(repo, project, project.before())
        base = repo.git("rev-parse", "HEAD")
        sealed = record_baseline(repo.path, base, runs)
        pins = [Pin("C1", test) for file in sealed.files for test in file.tests]
        runs = run_green(repo, project, project.after())
        today = current_tests(repo.path), current_settings(repo.path), runs
        return {
            "sealed": compare(sealed, *today),
            "base": compare(baseline_at(repo.path, base), *today),
            "pinned": compare(sealed, *today, pins),
        }

    return comparisons


def outcomes(comparison, number):
    codes = {reason.code for reason in comparison.reasons if number in " ".join(reason.subjects)}
    findings = [each for each in comparison.findings if each.kind != "runner_settings_changed"]
    return (
        codes
        or {FINDING for finding in findings if number in " ".join(finding.subjects)}
        or {NOTHING}
    )


@pytest.mark.parametrize(("runner", "name"), CASES)
def test_each_edit_has_its_outcome(compared, runner, name):
    project = PROJECTS[runner]
    wanted = project.cases[name].outcome
    older = NOTHING if wanted == REWORKED else wanted
    pinned = CHANGED if wanted in (REWORKED, FINDING) else wanted

    found = {way: outcomes(each, project.number(name)) for way, each in compared(runner).items()}

    assert found == {"sealed": {older}, "base": {older}, "pinned": {pinned}}
