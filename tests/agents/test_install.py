import json
import re
from pathlib import Path

import pytest

from keystone.agents.hosts.registry import HOSTS
from keystone.agents.install import install, uninstall
from keystone.errors import KeystoneError
from tests.support.hosts import event, files
from tests.support.repo import Repo

CLAUDE = ".claude/settings.json"
SHARED_SKILL = ".agents/skills/keystone/SKILL.md"
SHARING = {name: host for name, host in HOSTS.items() if not host.own_file()}
THEIRS = {"type": "command", "command": "make lint"}
SETTINGS = [
    "",
    "{}",
    '{"version": 1, "hooks": {}}',
    '{"hooks": null}',
    '{"hooks": {"Stop": [], "stop": [], "AfterAgent": []}}',
    '{\n    "allow": ["a", "é"],\n    "big": 1.0e400, "a": 1, "a": 2\n}\n',
    '\ufeff{\r\n\t"hooks": {"enabled": true, "Stop": [{"hooks": [{"type": "prompt"}]}, 3]}\r\n}',
]


def settings(repo, path=CLAUDE):
    return json.loads(repo.read(path).lstrip("\ufeff"))


def test_each_host_gets_settings_in_its_own_shape(make_repo):
    repo = make_repo(git=False)
    hooks = {}
    for name, host in SHARING.items():
        install(repo.path, name, dry_run=False)
        hooks[name] = settings(repo, host.settings)["hooks"]
    stop = {"type": "command", "command": HOSTS["claude"].command("stop"), "timeout": 60}
    assert hooks["claude"]["Stop"] == [{"hooks": [stop]}]
    assert hooks["codex"]["PreToolUse"][0]["matcher"] == "Bash|apply_patch"
    assert list(hooks["gemini"]) == ["SessionStart", "AfterAgent", "BeforeTool"]
    assert hooks["gemini"]["AfterAgent"][0]["hooks"][0]["timeout"] == 60_000
    assert hooks["cursor"]["stop"] == [stop | {"command": HOSTS["cursor"].command("stop")}]
    assert settings(repo, ".cursor/hooks.json")["version"] == 1
    assert re.match(r"---\nname: keystone\ndescription: .{1,1024}\n---\n", repo.read(SHARED_SKILL))


def test_the_installed_command_runs_as_it_is_written(implemented):
    implemented.keystone("install", "claude")
    command = settings(implemented)["hooks"]["Stop"][0]["hooks"][0]["command"]
    stdin = json.dumps(event("claude", implemented.path))
    done = implemented.run("sh", "-c", command, stdin=stdin, expect=0)
    assert json.loads(done.stdout)["decision"] == "block"


@pytest.mark.parametrize("name", SHARING)
@pytest.mark.parametrize("text", [None, *SETTINGS])
def test_it_is_idempotent_and_uninstall_restores_every_byte(make_repo, name, text):
    path = HOSTS[name].settings
    repo = make_repo({} if text is None else {path: text}, git=False)
    before = files(repo)
    assert uninstall(repo.path, name, dry_run=False).changes == ()
    planned = install(repo.path, name, dry_run=True).changes
    assert files(repo) == before
    assert install(repo.path, name, dry_run=False).changes == planned
    assert json.dumps(settings(repo, path)).count(f"keystone hook {name}") == 3
    installed = files(repo)
    assert install(repo.path, name, dry_run=False).changes == ()
    assert uninstall(repo.path, name, dry_run=True).changes
    assert files(repo) == installed
    uninstall(repo.path, name, dry_run=False)
    assert files(repo) == before


@pytest.mark.parametrize("text", ["{}", '{"hooks": {"Stop": []}}'])
def test_uninstall_keeps_what_was_added_since(make_repo, text):
    repo = make_repo({CLAUDE: text}, git=False)
    install(repo.path, "claude", dry_run=False)
    changed = settings(repo) | {"model": "large"}
    changed["hooks"]["Stop"][0]["hooks"].append(THEIRS)
    repo.write({CLAUDE: json.dumps(changed)})
    uninstall(repo.path, "claude", dry_run=False)
    assert settings(repo) == {"hooks": {"Stop": [{"hooks": [THEIRS]}]}, "model": "large"}
    assert list(files(repo)) == [".claude", CLAUDE]


def test_a_command_that_its_user_adapted_is_still_ours(make_repo):
    repo = make_repo(git=False)
    install(repo.path, "claude", dry_run=False)
    repo.edit(CLAUDE, HOSTS["claude"].command("stop"), "uv run keystone hook claude stop")
    repo.edit(CLAUDE, "keystone hook claude start", "uv run keystone hook claude start")
    assert install(repo.path, "claude", dry_run=False).changes == ()
    uninstall(repo.path, "claude", dry_run=False)
    assert files(repo) == {}


def test_the_first_releases_hooks_are_upgraded_in_place(make_repo):
    repo = make_repo(git=False)
    install(repo.path, "claude", dry_run=False)
    current = files(repo)
    repo.edit(CLAUDE, "|Monitor", "")
    for name in ("start", "stop", "pre-tool"):
        repo.edit(CLAUDE, HOSTS["claude"].command(name), f"keystone hook claude {name}")
    install(repo.path, "claude", dry_run=False)
    assert files(repo) == current


@pytest.mark.parametrize("name", sorted(HOSTS.keys() - {"opencode"}))
def test_without_keystone_a_hook_does_nothing(make_repo, name):
    command = HOSTS[name].command("pre-tool")
    done = make_repo(git=False).run("/bin/sh", "-c", command, env={"PATH": "/usr/bin:/bin"})
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("name", sorted(HOSTS.keys() - SHARING))
def test_a_file_of_our_own_comes_and_goes_whole(make_repo, name):
    repo = make_repo(git=False)
    assert HOSTS[name].after_install in install(repo.path, name, dry_run=False).notes
    assert install(repo.path, name, dry_run=False).changes == ()
    uninstall(repo.path, name, dry_run=False)
    assert files(repo) == {}
    repo.write({HOSTS[name].settings: "theirs"})
    with pytest.raises(KeystoneError, match="not Keystone's"):
        install(repo.path, name, dry_run=False)


def test_the_plugin_has_what_install_writes(make_repo):
    checkout, repo = Path(__file__).parents[2], make_repo(git=False)
    install(repo.path, "claude", dry_run=False)
    [entry] = json.loads((checkout / ".claude-plugin/marketplace.json").read_text())["plugins"]
    plugin = Repo(checkout / entry["source"], git=False)
    assert settings(plugin, ".claude-plugin/plugin.json")["name"] == entry["name"]
    assert settings(plugin, "hooks/hooks.json") == settings(repo)
    assert plugin.read("skills/keystone/SKILL.md") == repo.read(".claude/skills/keystone/SKILL.md")
    assert settings(plugin, ".mcp.json")["mcpServers"]["keystone"]["args"] == ["mcp"]


def test_a_shared_skill_stays_until_its_last_host_goes(make_repo):
    repo = make_repo(git=False)
    for name in ("codex", "gemini", "claude"):
        install(repo.path, name, dry_run=False)
    uninstall(repo.path, "codex", dry_run=False)
    uninstall(repo.path, "cursor", dry_run=False)
    assert SHARED_SKILL in files(repo)
    uninstall(repo.path, "gemini", dry_run=False)
    assert {name.partition("/")[0] for name in files(repo)} == {".claude"}


def test_a_skill_of_the_users_own_is_left_alone(make_repo):
    repo = make_repo({SHARED_SKILL: "mine"}, git=False)
    assert "your own" in install(repo.path, "codex", dry_run=False).notes[0]
    uninstall(repo.path, "codex", dry_run=False)
    assert repo.read(SHARED_SKILL) == "mine"


def test_a_linked_settings_file_stays_a_link(make_repo):
    repo = make_repo({"team.json": '{"a": 1}', ".claude/other": ""}, git=False)
    (repo.path / CLAUDE).symlink_to("../team.json")
    install(repo.path, "claude", dry_run=False)
    assert "hooks" in settings(repo, "team.json")
    uninstall(repo.path, "claude", dry_run=False)
    assert (repo.path / CLAUDE).is_symlink()
    assert repo.read("team.json") == '{"a": 1}'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n  // why\n  "a": 1\n}', ":2: not valid JSON: a comment"),
        ('{"a": ', ":1: not valid JSON"),
        ("[]", "does not hold a JSON object"),
        ('{"hooks": []}', "`hooks` is not an object"),
        ('{"hooks": {"Stop": {}}}', "`hooks.Stop` is not a list"),
        pytest.param("[" * 100_000, "cannot be read", id="deep"),
    ],
)
def test_damaged_settings_are_named_and_left_alone(make_repo, text, cause):
    repo = make_repo({CLAUDE: text}, git=False)
    before = files(repo)
    with pytest.raises(KeystoneError, match=f"{CLAUDE}.*{cause}"):
        install(repo.path, "claude", dry_run=False)
    assert files(repo) == before


def test_the_commands_report_as_json(make_repo):
    repo = make_repo()
    planned = repo.json("install", "git", "--dry-run")
    assert list(planned) == ["host", "dry_run", "changes", "notes"]
    assert repo.json("install", "git")["changes"] == planned["changes"] != []
    assert "removed" in repo.keystone("uninstall", "git").stdout
    assert "opencode, git" in repo.keystone("install", "vim", expect=2).stderr
