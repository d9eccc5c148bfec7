"""Adding jobs, and bad input. These need no worker, so they run in this process."""

import sqlite3
import sys

import pytest

from keystone.errors import KeystoneError
from keystone.fleet import backlog
from keystone.fleet.context import open_fleet


@pytest.fixture
def fleet(laptop, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", laptop.env["XDG_CACHE_HOME"])
    return open_fleet(laptop.path)


@pytest.mark.parametrize(
    ("given", "base", "after", "code", "said"),
    [
        (["plans/two.md", "empty.md"], None, None, 12, "empty.md"),
        (["plans/two.md", "missing.md"], None, None, 12, "missing.md"),
        (["twice.md"], None, None, 12, "C1"),
        (["../outside.md"], None, None, 12, "outside the project"),
        (["plans/two.md"], "nowhere", None, 1, "no commit nowhere"),
        (["plans/two.md"], None, "nobody", 1, "no job nobody"),
        (["plans/two.md"], "main", "one", 2, "--base and --after"),
        (["plans/two.md"], None, "plans/two.md", 1, "cycle"),
        (["plans/one.md"], None, "three", 1, "cycle"),
    ],
)
def test_bad_input_queues_nothing(laptop, fleet, given, base, after, code, said):
    laptop.write({"empty.md": "# Thoughts\n", "../outside.md": laptop.read("plans/one.md")})
    laptop.write({"twice.md": "## Done criteria\n- C1: This holds\n- C1: That holds\n"})
    known = backlog.add(fleet, ["plans/one.md"], None, None)
    known += backlog.add(fleet, ["plans/three.md"], None, "one")
    with pytest.raises(KeystoneError, match=said) as caught:
        backlog.add(fleet, given, base, after)
    assert (caught.value.exit_code, fleet.jobs()) == (code, known)


def test_adding_a_plan_again_keeps_its_job_unless_it_has_changed(laptop, fleet):
    [first] = backlog.add(fleet, ["plans/one.md"], None, None)
    assert backlog.add(fleet, ["plans/one.md", "plans/two.md"], None, None)[0] == first
    laptop.edit("plans/one.md", "exclaims", "shouts")
    assert backlog.add(fleet, ["plans/one.md"], None, None) != [first]
    with pytest.raises(KeystoneError, match="could be"):
        fleet.find(["one"])
    with pytest.raises(KeystoneError, match="nothing to retry"):
        backlog.retry(fleet, first)


@pytest.mark.parametrize(
    "url", ["mysql://a:hunter22@db/x", "hunter22", "postgres://a:b@hunter22@db/x"]
)
def test_a_bad_url_is_not_quoted(laptop, monkeypatch, url):
    monkeypatch.setenv("KEYSTONE_FLEET_DB", url)
    with pytest.raises(KeystoneError, match="not a Postgres URL") as caught:
        open_fleet(laptop.path)
    assert "hunter22" not in repr(caught.value)


def test_a_newer_database_is_left_alone(laptop, fleet):
    fleet.create()
    with sqlite3.connect(fleet.database.file) as db:
        db.execute("UPDATE keystone_fleet SET version = 2")
    with pytest.raises(KeystoneError, match="newer than this Keystone"):
        open_fleet(laptop.path)


def test_only_fleet_commands_need_the_extra(laptop):
    hidden = "import sys; sys.modules.update(dbos=None, sqlalchemy=None)"
    keystone = (sys.executable, "-c", f"{hidden}; import keystone.__main__")
    assert "fleet" in laptop.run(*keystone, "--help", expect=0).stdout
    assert "'.[fleet]'" in laptop.run(*keystone, "fleet", "status", expect=1).stderr
