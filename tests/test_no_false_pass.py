"""Whatever people do, when `check` says pass the bare suite is green and each linked test passes.

Each seed is a walk of random edits, git operations and Keystone commands. To hunt for longer:
`WALK_SEEDS=100 WALK_STEPS=60 pytest tests/test_no_false_pass.py`.
"""

import os
import random
import re

import pytest

from keystone.cli import app
from keystone.errors import KeystoneError

SEEDS = int(os.environ.get("WALK_SEEDS", 4))
STEPS = int(os.environ.get("WALK_STEPS", 16))

HEAD = """import os, unittest
from shop import total


class Shop(unittest.TestCase):
    def test_multiplies(self):
        self.assertEqual(total(50, 2), 100)

    def test_data(self):
        for name in filter(os.path.exists, ("rate.json", "extra.json", "shared/rate.txt")):
            with open(name) as file:
                self.assertEqual(file.read(), "90")
"""
BULK = "\n    def test_bulk(self):\n        self.assertEqual(total(10, 10), 90)\n"
CODE = "def total(price, count):\n    return price * count * ({}) // 10\n"
PLAN = "## Done criteria\n- [{}] C1: Ten cost a tenth less\n  - test: `{}`\n"
SKIP = "    @unittest.skip('later')\n"

# The first version of each file is the finished work. None is no file.
VERSIONS = {
    "shop.py": [CODE.format(x) for x in ("10 - (count > 9)", "10 - (count < 9)", "10", "9")],
    "test_shop.py": [
        HEAD + BULK,
        HEAD,
        HEAD + BULK.replace("    def", f"{SKIP}    def"),
        HEAD.replace("    def test_mul", f"{SKIP}    def test_mul") + BULK,
        HEAD + BULK + "\n\nclass Other(unittest.TestCase):\n" + SKIP + BULK,
    ],
    "plan.md": [
        PLAN.format(*x) for x in ((" ", "test_bulk"), ("x", "test_bulk"), (" ", "test_no"))
    ],
    "rate.json": ["90", "80"],
    "extra.json": [None, "90", "80"],
    "shared/rate.txt": ["90", "80"],
    "test_more.py": [None, "import missing\n"],
}
GIT = [
    "add -A",
    "add -A && git commit -qm step",
    "commit -qam step",
    "commit -q --amend --no-edit",
    "stash -q",
    "stash -q --include-untracked",
    "stash pop -q || git reset -q",
    "switch -qc topic || git switch -q topic",
    "switch -q main",
    "switch -q --detach HEAD~",
    "merge -q --no-edit topic || git merge --abort",
    "rebase -q main || git rebase --abort",
    "reset -q --hard",
    "reset -q --soft HEAD~",
    "revert --no-edit HEAD || git revert --abort",
    "checkout -q HEAD -- shop.py",
    "rm -q --cached rate.json",
    "update-index --assume-unchanged shop.py",
    "update-index --skip-worktree rate.json",
    "clean -fq -- '*.py' '*.json' ':!.keystone'",
]
KEYSTONE = [
    "verify --no-coverage",
    "verify --no-coverage --full",
    "verify --no-coverage --base main",
    "verify --no-state --no-coverage",
    "gate",
    "gate --tier full",
    "gate --only unit",
    "plan approve",
    "test-first",
    "implement done",
    "review approve",
    "review reject --reason no",
    "state set verify_result pass last_decision verify-pass",
]


class Walk:
    def __init__(self, repo, seed):
        self.repo, self.random, self.trail, self.passes = repo, random.Random(seed), [], 0

    def step(self):
        moves = (self.edit, self.git, self.command, self.finish)
        self.random.choices(moves, weights=(4, 4, 3, 2))[0]()
        is_verified, is_gated = self.keystone("check") == 0, self.keystone("check --push") == 0
        if is_verified or is_gated:
            self.passes += 1
            bare = self.repo.run("python", "-B", "-m", "unittest", "-v")
            assert bare.returncode == 0, self.trail
            if is_verified:
                linked = re.search(r"`(\w+)`", self.repo.read("plan.md"))[1]
                endings = re.findall(rf"^{linked} .* \.\.\. (\w+)", bare.stderr, re.M)
                assert set(endings) == {"ok"}, self.trail

    def edit(self):
        name = self.random.choice(list(VERSIONS))
        self.write(name, self.random.randrange(len(VERSIONS[name])))

    def git(self):
        self.trail.append(f"git {self.random.choice(GIT)}")
        self.repo.run("sh", "-c", self.trail[-1])

    def command(self):
        self.trail.append(self.random.choice(KEYSTONE))
        self.keystone(self.trail[-1])

    def finish(self):
        """Few walks would reach a pass by chance."""
        for name in VERSIONS:
            self.write(name, 0)
        if self.random.random() < 0.3:
            self.edit()
        for command in ("implement done", "verify --no-coverage --full"):
            self.trail.append(command)
            self.keystone(command)

    def write(self, name, version):
        self.trail.append(f"{name} = {version}")
        if (text := VERSIONS[name][version]) is None:
            (self.repo.path / name).unlink(missing_ok=True)
        else:
            self.repo.write({name: text})

    def keystone(self, command):
        try:
            return app.run([*command.split(), "--project-root", str(self.repo.path)])
        except KeystoneError as error:
            return error.exit_code


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_pass_is_true_of_the_tree_as_it_is(make_repo, seed):
    repo = make_repo(
        {"shop.py": VERSIONS["shop.py"][2], "test_shop.py": HEAD, "rate.json": "90"}
        | {".keystone/config.toml": '[commands]\ntest = "python -m unittest"\n'}
    )
    (repo.path / "shared").symlink_to(make_repo({"rate.txt": "90"}, git=False).path)
    walk = Walk(repo, seed)
    walk.write("plan.md", 0)
    repo.commit()
    for command in ["init", "plan approve"] if seed % 2 else ["init --entry-mode build-ready"]:
        assert walk.keystone(command) == 0
    walk.write("test_shop.py", 0)
    walk.keystone("test-first")
    while not walk.passes and len(walk.trail) < 100:
        walk.finish()
        walk.step()
    for _ in range(STEPS):
        walk.step()
    assert walk.passes, f"the walk never reached a pass, so it showed nothing: {walk.trail}"
