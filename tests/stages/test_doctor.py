import json
import os
import tomllib

from tests.support import shop
from tests.support.commands import package
from tests.support.repo import KEYSTONE

CONFIG = ".keystone/config.toml"
WITHOUT_KEYSTONE = {"PATH": os.defpath}
PARTS = {
    "api/pyproject.toml": "[tool.pytest.ini_options]\n",
    "api/test_api.py": "def test_api(): ...\n",
    "web/package.json": package({"test": 'node --test "a b"'})["package.json"],
    "web/web.test.js": "",
    "Makefile": "lint:\n\ttrue\n",
}


def evidence(report):
    return {each["kind"]: each["available"] for each in report["evidence"]}


def runnable(report):
    return {
        (suite["folder"], kind): command["command"]
        for suite in report["suites"]
        for kind, command in suite.items()
        if isinstance(command, dict) and command["command"]
    }


def test_a_healthy_project_is_ready_and_is_left_untouched(make_repo):
    repo = make_repo(shop.FILES)
    report = repo.json("doctor")
    assert (report["ready"], report["missing"], report["hooks"]) == (True, [], [])
    assert all(evidence(report).values())
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_an_unknown_runner_is_named_with_its_install_line_and_weaker_evidence(make_repo):
    notes = "## Testing\n\nRun all tests with:\n\n```sh\nbazel test //...\n```\n"
    repo = make_repo(shop.FILES | {"AGENTS.md": notes})
    text = repo.keystone("doctor").stdout
    assert "bazel test //...  (the instructions say so at AGENTS.md:6; not run)" in text
    assert "test: `bazel` is not on PATH\n    fix: Run `npm install -g @bazel/bazelisk`" in text
    assert "results    no: only the console or the exit code" in text
    assert text.endswith("next: fix what is missing, then keystone gate\n")


def test_a_guessed_tool_is_optional_until_the_config_requires_its_gate(make_repo):
    repo = make_repo(shop.FILES | {"pyrightconfig.json": "{}"})
    report = repo.json("doctor")
    assert report["ready"]
    assert [(x["kind"], x["required"]) for x in report["missing"]] == [("typecheck", False)]
    repo.write({CONFIG: '[gate]\nrequire = ["typecheck"]\n'})
    assert not repo.json("doctor")["ready"]


def test_an_empty_folder_lacks_a_test_command(make_repo):
    report = make_repo({}).json("doctor")
    assert [each["kind"] for each in report["missing"]] == ["test"]
    assert (report["ready"], report["evidence"]) == (False, [])


def test_hooks_are_asked_whether_they_can_start(make_repo):
    repo = make_repo(shop.FILES)
    repo.keystone("install", "claude")
    repo.keystone("install", "git")

    def hooks(**options):
        return {each["host"]: each["problem"] for each in repo.json("doctor", **options)["hooks"]}

    assert hooks() == {"claude": "", "git": ""}
    lost = "in place, but cannot start `keystone`"
    assert hooks(env=WITHOUT_KEYSTONE) == {"claude": lost, "git": ""}
    repo.edit(".git/hooks/pre-push", f"python={os.path.dirname(KEYSTONE)}", "python=/gone")
    assert hooks(env=WITHOUT_KEYSTONE)["git"] == lost

    settings = json.loads(repo.read(".claude/settings.json"))
    del settings["hooks"]["Stop"]
    repo.write({".claude/settings.json": json.dumps(settings)})
    (repo.path / ".git/hooks/pre-push").chmod(0o644)
    assert hooks() == {"claude": "no hook on Stop", "git": "the pre-push hook is not executable"}


def test_the_written_config_gives_the_same_commands_and_is_never_overwritten(make_repo):
    repo = make_repo(PARTS)
    found = repo.json("doctor", "--write-config")
    written = repo.read(CONFIG)
    assert [suite["folder"] for suite in tomllib.loads(written)["suite"]] == ["api", "web", "."]
    assert "# from web/package.json:3\n" in written
    assert runnable(repo.json("doctor")) == runnable(found)
    assert "was left as it is" in repo.keystone("doctor", "--write-config", expect=3).stderr
    assert repo.read(CONFIG) == written


def test_a_command_from_the_environment_is_only_a_comment_without_its_secret(make_repo):
    repo = make_repo(shop.FILES)
    env = {"PROJECT_TEST_CMD": "API_TOKEN=hunter2hunter2 python -m pytest"}
    repo.keystone("doctor", "--write-config", env=env)
    assert "hunter2" not in repo.read(CONFIG)
    assert "test" not in tomllib.loads(repo.read(CONFIG))["commands"]
