"""`action.yml` and the workflow in `docs/ci.md`. Only the step that installs is not run here."""

import re
from pathlib import Path

import pytest
import yaml

from keystone.stages.share import pull
from tests.support.repo import KEYSTONE
from tests.support.team import PROJECT, Team

ROOT = Path(__file__).parent.parent
ACTION_TEXT = (ROOT / "action.yml").read_text()
ACTION = yaml.safe_load(ACTION_TEXT)
(RECIPE,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)

LOSES_A_TEST = {"test_sums.py": "def test_adds():\n    assert 1 + 1 == 2\n"}


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path, PROJECT)


def run_step(repo, step, expect=0, **inputs):
    """As the runner does: the expressions in `env` are filled in, and bash gets the script."""
    defaults = {name: facts["default"] for name, facts in ACTION["inputs"].items()}
    given = defaults | {"base": "origin/main", "keystone": KEYSTONE}
    given |= {"base.sha": "", "head.sha": ""} | inputs
    env = {
        name: given[re.fullmatch(r"\$\{\{ \S+?\.([\w-]+|\w+\.sha) }}", expression)[1]]
        for name, expression in step["env"].items()
    }
    env |= {"CI": "true", "GITHUB_ACTIONS": "true", "GIT_CONFIG_GLOBAL": "/dev/null"}
    env |= {"GITHUB_BASE_REF": "main"}
    env |= {"RUNNER_TEMP": repo.path.parent, "GITHUB_STEP_SUMMARY": repo.path.parent / "summary.md"}
    return repo.run("bash", "-eo", "pipefail", "-c", step["run"], env=env, expect=expect)


def run_action(repo, expect=0, **inputs):
    return run_step(repo, ACTION["runs"]["steps"][1], expect, **inputs)


@pytest.mark.toolchain("actionlint")
def test_actionlint_accepts_the_recipe_and_knows_the_actions_inputs(make_repo):
    workflow, local = ".github/workflows/verify.yml", RECIPE.replace("OWNER/keystone@main", "./")
    repo = make_repo({"action.yml": ACTION_TEXT, workflow: local})
    repo.run("actionlint", expect=0)
    repo.edit(workflow, "record:", "recorded:")
    assert 'input "recorded" is not defined' in repo.run("actionlint", expect=1).stdout


@pytest.mark.toolchain("actionlint")
def test_actionlint_accepts_the_actions_steps(make_repo):
    """It reads steps only in a workflow, so they are put in one with the same inputs."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}
    make_repo({".github/workflows/a.yml": yaml.safe_dump(workflow)}).run("actionlint", expect=0)


def test_no_input_is_pasted_into_a_script():
    assert ["${{" in step["run"] for step in ACTION["runs"]["steps"]] == [False, False]


@pytest.mark.parametrize("command", ["verify", "gate"])
def test_a_branch_that_loses_a_test_fails_the_job(team, tmp_path, command):
    repo = team.clone()
    repo.write(LOSES_A_TEST)
    repo.commit()
    done = run_action(repo, expect=10, command=command)
    assert "::error title=Keystone%3A test_lost::" in done.stderr
    assert "test_subtracts" in (tmp_path / "summary.md").read_text()
    assert repo.git("status", "--porcelain") == ""


def test_the_recipe_reports_and_shares_from_a_fresh_clone(team, tmp_path):
    *_, action, report, share = yaml.safe_load(RECIPE)["jobs"]["verify"]["steps"]
    repo, reader = team.clone(), team.clone()
    run_action(repo, **{name: str(value).lower() for name, value in action["with"].items()})
    run_step(repo, report)
    run_step(repo, share)
    assert (tmp_path / "summary.md").read_text().startswith("## Keystone: PASS")
    assert 'name="test_adds"' in (tmp_path / "keystone.xml").read_text()
    got = pull(reader.path)
    assert (got.receipts, got.events, got.origins[0][:3]) == (1, 1, "ci-")


def test_a_base_that_the_clone_lacks_blocks_and_is_only_text(team):
    repo = team.clone("--depth=1")
    assert "no_base" in run_action(repo, expect=12, base="$(touch made) --json").stdout
    assert not (repo.path / "made").exists()


@pytest.mark.parametrize(
    ("inputs", "said"),
    [
        ({"record": "true"}, "Remove .keystone/state.json"),
        ({"command": "status"}, "must be verify or gate"),
    ],
)
def test_committed_records_and_bad_inputs_are_refused(make_repo, inputs, said):
    repo = make_repo({".keystone/block.json": "{}"})
    assert said in run_action(repo, expect=2, **inputs).stderr


@pytest.mark.parametrize("checkout", ["merge", "head"])
@pytest.mark.parametrize(("loser", "status"), [("main", 0), ("topic", 10)])
def test_only_the_pull_requests_own_loss_counts_when_the_events_base_is_old(
    make_repo, checkout, loser, status
):
    repo = make_repo(PROJECT)
    old = repo.git("rev-parse", "HEAD").strip()
    for branch in ("main", "topic"):
        repo.git("checkout", "-qB", branch)
        repo.write(LOSES_A_TEST if branch == loser else {"notes.txt": branch})
        repo.commit()
    head = repo.git("rev-parse", "HEAD").strip()
    if checkout == "merge":
        repo.git("checkout", "-q", "--detach", "main")
        repo.git("merge", "-q", "--no-ff", "-m", "merge", "topic")
    else:
        repo.git("update-ref", "refs/remotes/origin/main", "main")
    run_action(repo, status, command="gate", base=old, **{"base.sha": old, "head.sha": head})
