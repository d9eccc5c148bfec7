"""Blocks follow their branches through whatever git does."""

import json
import random

import pytest

from keystone.errors import RefusedError
from keystone.project.project import open_project
from keystone.stages.approve import Approval, approve
from keystone.stages.check import check_verified
from keystone.stages.implement import finish_implementing
from keystone.stages.review import approve_review
from keystone.stages.verify.request import Request
from keystone.stages.verify.stage import verify
from keystone.store import parked
from keystone.store.blocks import load_block
from keystone.store.state_edit import init_state, set_by_hand

FILES = {
    ".keystone/config.toml": 'workflow = "lean"\n[commands]\ntest = "sh suite.sh"\n'
    '[reports]\nresults = ["out.tap"]\n',
    ".gitignore": "out.tap\n",
    "suite.sh": "printf 'TAP version 13\\n1..1\\nok 1 - works\\n' > out.tap\n",
}


@pytest.fixture
def repo(make_repo):
    repo = make_repo(FILES)
    init_state(repo.path, {})
    set_by_hand(repo.path, {"mine": "kept", "risk_level": "low", "telemetry_consent": "off"})
    repo.commit()
    return repo


def block_of(repo):
    return load_block(open_project(repo.path).root)


def begin(repo, name):
    """Approves a plan that is like no other."""
    words = "".join(random.Random(name).choices("abcdefghij ", k=30))
    repo.write({f"plans/{name}.md": f"## Done criteria\n- C1: A{words}z\n  - test: `works`\n"})
    return approve(open_project(repo.path), Approval(str(repo.path / f"plans/{name}.md"))).block


def passes(repo):
    finish_implementing(open_project(repo.path))
    receipt = verify(open_project(repo.path), Request(coverage=False)).receipt
    assert receipt.result == "pass", receipt.reasons


def has_fresh_pass(repo):
    try:
        check_verified(open_project(repo.path))
    except RefusedError:
        return False
    return True


class Week:
    """Random git and Keystone commands, beside a model of what each branch should have."""

    def __init__(self, repo, seed):
        self.repo, self.random, self.step = repo, random.Random(seed), 0
        self.branch, self.blocks = "main", {"main": None}  # the open block of each branch
        self.passed = set()  # each block with the code that it passed on

    def code(self):
        return tuple((x.name, x.read_text()) for x in sorted(self.repo.path.glob("*.txt")))

    def play(self):
        self.step += 1
        moves = [self.switch, self.switch, self.branch_off, self.edit]
        if self.blocks[self.branch]:
            moves += [self.verify, self.verify, self.catch_up, self.rename, self.detour]
        elif self.branch != "main":
            moves = [self.approve]
        self.random.choice(moves)()
        if self.random.random() < 0.7:  # git often moves twice before Keystone hears of it
            self.check()

    def check(self):
        block = block_of(self.repo)
        assert block.id == self.blocks[self.branch] == self.repo.state()["current_block"]
        assert not has_fresh_pass(self.repo) or (block.id, self.code()) in self.passed
        own = [self.repo.state()[key] for key in ("mine", "risk_level", "telemetry_consent")]
        assert own == ["kept", "low", "off"]

    def switch(self, branch=None):
        self.repo.commit()
        self.branch = branch or self.random.choice(sorted(self.blocks))
        self.repo.git("switch", "-q", self.branch)

    def branch_off(self):
        self.repo.commit()
        start = self.random.choice(["main", self.branch])
        self.branch = f"topic/{self.step}"
        self.repo.git("switch", "-qc", self.branch, start)
        self.blocks[self.branch] = self.blocks[start]

    def edit(self):
        self.repo.write({f"{self.step}.txt": "code\n"})

    def approve(self):
        self.blocks[self.branch] = begin(self.repo, str(self.step))

    def verify(self):
        passes(self.repo)
        self.passed.add((self.blocks[self.branch], self.code()))
        assert has_fresh_pass(self.repo)

    def catch_up(self):
        self.repo.commit()
        self.repo.git(*self.random.choice([("merge", "--no-edit"), ("rebase",)]), "-q", "main")

    def rename(self):
        old, self.branch = self.branch, f"renamed-{self.step}"
        self.repo.git("branch", "-m", self.branch)
        self.blocks[self.branch] = self.blocks.pop(old)

    def detour(self):
        self.repo.commit()
        self.repo.git("switch", "-q", "--detach", "main")
        assert block_of(self.repo).id is None
        self.switch(self.branch)


@pytest.mark.parametrize("seed", range(5))
def test_no_block_is_lost_and_no_pass_outlives_an_edit(repo, seed):
    week = Week(repo, seed)
    for _ in range(40):
        week.play()
    assert week.passed
    for branch in sorted(week.blocks):
        week.switch(branch)
        week.check()


def test_a_block_begun_on_main_goes_with_the_branch_that_commits_it(repo):
    first = begin(repo, "first")
    repo.git("switch", "-qc", "first")
    passes(repo)
    repo.commit()
    repo.git("switch", "-qc", "stacked")
    assert begin(repo, "stacked") != first
    repo.commit()
    repo.git("switch", "-q", "main")
    assert repo.keystone("state", "get", "current_block").stdout == "null\n"
    repo.git("switch", "-q", "first")
    assert block_of(repo).amendments == ()
    approve_review(open_project(repo.path))
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "first")
    assert (block_of(repo).id, has_fresh_pass(repo)) == (first, True)


def test_a_name_that_is_used_again_is_another_branch(repo):
    repo.git("switch", "-qc", "topic")
    begin(repo, "first")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("branch", "-qD", "topic")
    repo.commit()
    repo.git("switch", "-qc", "topic")
    assert block_of(repo).id is None


def test_a_switch_that_is_cut_off_is_finished_by_the_next_command(repo, monkeypatch):
    repo.git("switch", "-qc", "topic")
    first = begin(repo, "first")
    repo.commit()
    repo.git("switch", "-q", "main")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(parked, "write_values", lambda *_: 1 / 0)
        block_of(repo)
    repo.git("switch", "-q", "topic")
    assert block_of(repo).id == repo.state()["current_block"] == first


def test_nothing_is_recorded_if_the_branch_changes_while_the_tests_run(repo):
    repo.write({"suite.sh": f"git switch -qc other\n{FILES['suite.sh']}"})
    with pytest.raises(RefusedError, match="Another branch"):
        begin(repo, "first")
    assert block_of(repo).id is None


def test_a_block_and_an_ignore_file_of_the_first_release_go_on(repo):
    first = begin(repo, "first")
    block = json.loads(repo.read(".keystone/block.json"))
    del block["branch"], block["revision"]
    old_rules = repo.read(".keystone/.gitignore").partition("!plans/")[0]
    repo.write({".keystone/block.json": json.dumps(block), ".keystone/.gitignore": old_rules})
    repo.run("rm", "-r", ".keystone/branch.json", ".keystone/plans", expect=0)
    repo.git("switch", "-qc", "topic")
    passes(repo)
    assert approve_review(open_project(repo.path)).block == first
    repo.commit()
    assert first in repo.git("ls-files", ".keystone/requirements")
