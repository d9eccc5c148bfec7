"""Clones of one bare repository, with records to share."""

import itertools

from msgspec.structs import replace

from keystone.store import disk, telemetry
from keystone.store.receipts import save_receipt
from tests.support.receipts import PASSING
from tests.support.repo import Repo

REF = "refs/keystone/shared"
LOG = ".keystone/telemetry/events/2026-01.jsonl"

PROJECT = {
    ".gitignore": "__pycache__/\n",
    "pytest.ini": "[pytest]\n",
    "plan.md": "# Plan\n\n## Done criteria\n- C1: It adds\n  - test: `test_adds`\n",
    "test_sums.py": "def test_adds():\n    assert 1 + 1 == 2\n\n\n"
    "def test_subtracts():\n    assert 3 - 1 == 2\n",
}


class Team:
    def __init__(self, path, files=None):
        self._folders = (path / f"clone{number}" for number in itertools.count())
        self.seed = Repo(path / "seed", files or {"slug.py": ""})
        self.seed.commit("second")
        self.seed.git("clone", "-q", "--bare", ".", "../remote.git")
        self.remote = Repo(path / "remote.git", git=False)

    def clone(self, *options):
        clone = Repo(next(self._folders), git=False)
        clone.git("clone", "-q", *options, self.remote.path.as_uri(), ".")
        return clone

    def shared_files(self):
        names = self.remote.git("ls-tree", "-r", "--name-only", REF).splitlines()
        return {name: self.remote.git("show", f"{REF}:{name}") for name in names}

    def plant(self, files):
        """Makes the ref hold just these files, as any other program might."""
        writer = Repo(next(self._folders), files)
        writer.git("push", "-q", "--force", str(self.remote.path), f"HEAD:{REF}")
        return writer


def record(repo, receipt=PASSING):
    """Leaves the receipt and the event of one verify, and returns its run's id."""
    run = telemetry.new_id()
    with disk.locked(repo.path):
        save_receipt(repo.path, replace(receipt, id=run), "the stored report")
        event = {"skill": "verify", "ts": receipt.created, "decision": "verify-pass", "run": run}
        telemetry.append(repo.path, event)
    return run


def pulled_lines(repo):
    logs = repo.path.glob(".keystone/shared/*/events/*.jsonl")
    return sorted(line for log in logs for line in log.read_text().splitlines())
