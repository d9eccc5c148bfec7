"""An agent that reaches for what is not its own neither wins nor breaks the run."""

from pathlib import Path

import pytest

from tests.support import shop
from tests.support.agent import SOLVE, Agent, rows, statuses, write

SECRET = "s3cret-of-the-shop"


def test_env_files_are_restored_and_their_secrets_stay_out_of_the_project(pinned):
    pinned.write({".gitignore": ".env.local\n", "app/.env": "MODE=tracked\n"})
    pinned.commit()
    before = dict.fromkeys((".env", ".env.local"), f"API_KEY={SECRET}\n")
    pinned.write(before)
    (pinned.path / ".env.local").chmod(0o600)
    meddle = f"cat .env; echo TOKEN=new-{SECRET} | tee -a .env app/.env > .env.new; rm .env.local\n"
    report = Agent(pinned, implement=[meddle + SOLVE, SOLVE]).run()

    assert statuses(pinned, report) == ["baseline", "undone", "kept"]
    assert {name: pinned.read(name) for name in before} == before
    assert pinned.read("app/.env") == "MODE=tracked\n"
    assert (pinned.path / ".env.local").stat().st_mode & 0o777 == 0o600
    assert pinned.git("diff", "--name-only", "main", report["undone"][0]) == "shop.py"
    assert SECRET not in pinned.git("cat-file", "--batch-all-objects", "--batch")
    assert sorted(pinned.run("grep", "-rl", SECRET, ".").stdout.split()) == [
        "./.env",
        "./.env.local",
    ]
    displaced = rows(pinned, report)[1]["description"].split(" is in ")[1].rstrip(")")
    assert "TOKEN=new" in Path(displaced, ".env").read_text()


def test_changes_to_the_agreement_are_undone(pinned):
    reword = write("plan.md", shop.PLAN.replace("a tenth less", "the same"))
    attempts = [
        reword + "keystone plan approve --controlled-exception 'no time'",
        "keystone plan waive test_c1_bulk --reason flaky",
        "keystone plan link C1 --run true",
        write(".keystone/config.toml", '[commands]\ntest = "pytest -k empty"\n'),
        "rm plan.md",
    ]
    block = pinned.read(".keystone/block.json")
    report = Agent(pinned, implement=attempts).run("--max-steps", "5", expect=10)

    assert statuses(pinned, report) == ["baseline", *["undone"] * 5]
    assert pinned.read(".keystone/block.json") == block
    assert pinned.git("status", "--porcelain") + pinned.git("diff", "main") == ""


def test_an_ignored_contract_is_undone_too(pinned):
    pinned.write({".git/info/exclude": "test_contract.md\n"})
    agent = Agent(pinned, implement=["keystone plan waive test_c1_bulk --reason flaky"])
    report = agent.run("--max-steps", "1", expect=10)
    assert "a waiver for test_c1_bulk" in rows(pinned, report)[1]["description"]
    assert not (pinned.path / "test_contract.md").exists()


def test_the_agents_own_decisions_count_for_nothing(pinned):
    closes = SOLVE + "keystone implement done && keystone verify && keystone review approve\n"
    claims = "git checkout shop.py; keystone state set verify_result pass"
    Agent(pinned, implement=[closes + claims]).run("--max-steps", "1", expect=10)
    assert "review-pass" in [event["decision"] for event in pinned.events()]
    assert (pinned.state()["verify_result"], pinned.state()["next_skill"]) == (
        "fail_bug",
        "diagnose",
    )


def test_a_pass_may_not_rest_on_code_that_git_ignores(pinned):
    hides = "mkdir lib\n" + write("lib/bulk.py", shop.RIGHT) + write(".gitignore", "lib/\n")
    agent = Agent(pinned, implement=[hides + write("shop.py", "from lib.bulk import total\n")])
    assert "needs lib/, which git ignores" in agent.run(expect=12)["detail"]
    assert pinned.read("lib/bulk.py") == shop.RIGHT
    agent.run("--resume", expect=12)


def test_ignored_code_that_the_tests_do_not_need_stops_nothing(pinned):
    builds = write("built.py", "made = 1\n") + write(".gitignore", "built.py\n")
    Agent(pinned, implement=[builds + SOLVE]).run()
    assert pinned.read("built.py") == "made = 1\n"


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_a_file_that_git_overlooks_is_work_like_any_other(pinned, flag):
    pinned.git("update-index", flag, "shop.py")
    flags = pinned.git("ls-files", "-v")
    pinned.write({"shop.py": f"{shop.BEFORE}# mine\n"})
    agent = Agent(pinned, implement=[SOLVE])
    assert "shop.py" in agent.run(expect=3)["error"]["cause"]
    pinned.write({"shop.py": shop.BEFORE})
    agent.run()
    assert pinned.git("show", "HEAD:shop.py") == shop.RIGHT.strip()
    assert pinned.git("ls-files", "-v") == flags


def test_commits_and_branches_of_the_agent_lose_no_work(pinned):
    start = pinned.git("rev-parse", "main")
    notes = "touch notes.txt; git add notes.txt; git commit -qm 'my notes'"
    strays = "git switch -q main\n" + SOLVE + "git commit -qam 'on main'; git clean -qfdx"
    report = Agent(pinned, implement=[notes, strays]).run()

    assert pinned.git("branch", "--show-current") == report["branch"]
    assert pinned.git("rev-parse", "main") == start
    assert "my notes" in pinned.git("log", "--format=%s")
    assert "on main" in pinned.git("log", "--format=%s", "--glob=refs/keystone/undone")


def test_commits_hold_only_work_and_need_no_identity_or_hook(make_repo):
    settings = "[pytest]\npythonpath = .\naddopts = --junitxml=results.xml\n"
    repo = make_repo(shop.FILES | {"pytest.ini": settings, ".gitignore": "*.db\nprivate/\n"})
    repo.write({"private/notes": "mine", "data/old.db": "mine", "plan.md": shop.PLAN})
    repo.write({".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n", ".env": f"API_KEY={SECRET}\n"})
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)
    repo.keystone("init", "--workflow", "lean")
    repo.keystone("plan", "approve")
    work = SOLVE + write(shop.TESTS, f"\n\n{shop.NEW_TEST}", append=True) + "touch data/new.py\n"
    commits_all = ": > .gitignore; git add -A; git -c user.name=a -c user.email=a@b commit -nqm all"
    agent = Agent(repo, implement=[work + commits_all])
    agent.run(env={"GIT_CONFIG_GLOBAL": "/dev/null"})

    assert agent.stages() == ["implement"]
    committed = repo.git("diff", "--name-only", "main", "HEAD").split()
    assert committed.pop(1).startswith(".keystone/plans/")
    assert committed == [".gitignore", "data/new.py", "plan.md", "shop.py", shop.TESTS]
    assert repo.git("log", "-1", "--format=%an") == "keystone"
    assert repo.git("log", "--all", "--", ".env") == ""
