"""What is pulled may have been written by anyone."""

import pytest
from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.stages import share, share_ref
from keystone.stages.share import pull, push
from keystone.store.records import encode
from tests.support.receipts import PASSING
from tests.support.team import REF, Team, pulled_lines, record

MONTH = "root/2026-01"
EVENT = '{"skill":"verify","ts":"2026-01-05T10:00:00Z","decision":"verify-pass","id":"e1"}'


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


def receipt(run, **changes):
    return encode(replace(PASSING, id=run, **changes))


def test_what_is_odd_is_skipped_and_the_rest_is_pulled(team, monkeypatch):
    monkeypatch.setattr(share_ref, "MAX_FILE_BYTES", 5000)
    odd = {
        "root/notes.txt": "",
        "root/2026-13/a.jsonl": EVENT,
        f"{MONTH}/...jsonl": EVENT,
        f"{MONTH}/a....json": receipt(".."),
        f"{MONTH}/Upper.jsonl": EVENT,
        f"{MONTH}/line\nbreak.jsonl": EVENT,
        f"{MONTH}/folder.jsonl/inner": "",
        f"{MONTH}/large.jsonl": f"{EVENT}\n" * 100,
        f"{MONTH}/a.cut.json": receipt("cut")[:50],
        f"{MONTH}/a.newer.json": receipt("newer", version=2),
        f"{MONTH}/a.other.json": receipt("../../../runs/other"),
        f"{MONTH}/a.vast.json": receipt("vast").replace(b'"line":4', b'"line":' + b"9" * 30),
    }
    sound = {
        f"{MONTH}/a.jsonl": f'{EVENT}\n{EVENT}\n[1]\n{{"version":2}}\n{EVENT[:30]}',
        f"{MONTH}/a.good.json": receipt("good", origin="someone-else"),
    }
    writer = team.plant({"format": "1\n", **odd, **sound})
    (writer.path / MONTH / "link.jsonl").symlink_to("a.jsonl")
    writer.git("push", "-q", str(team.remote.path), f"{writer.commit()}:{REF}")

    repo = team.clone()
    got = pull(repo.path)
    assert len(got.skipped) == len(odd) + 2
    assert f"{MONTH}/a.jsonl has 3 lines damaged, or newer than this Keystone" in got.skipped
    assert pulled_lines(repo) == [EVENT]
    home = repo.path / ".keystone"
    assert {str(path.relative_to(home)) for path in home.rglob("*.json*")} == {
        "shared/a/events/2026-01.jsonl",
        "shared/a/runs/good/receipt.json",
    }
    assert '"origin":"a"' in repo.read(".keystone/shared/a/runs/good/receipt.json")


def test_a_push_keeps_what_it_does_not_understand(team):
    theirs = {"format": "1", "later/x": "kept", f"{MONTH}/a.newer.json": '{"version":2}'}
    team.plant(theirs)
    repo = team.clone()
    record(repo)
    push(repo.path)
    files = team.shared_files()
    assert files.items() >= theirs.items()
    assert len(files) == len(theirs) + 2


@pytest.mark.parametrize("step", [push, pull])
@pytest.mark.parametrize(
    ("files", "said"), [({"format": "2\n"}, "newer than this"), ({"other": ""}, "no `format` file")]
)
def test_a_ref_of_another_format_is_left_as_it_is(team, step, files, said):
    planted = team.plant(files).git("rev-parse", "HEAD")
    repo = team.clone()
    record(repo)
    with pytest.raises(KeystoneError, match=said):
        step(repo.path)
    assert team.remote.git("rev-parse", REF) == planted


@pytest.mark.parametrize(
    ("module", "limit"),
    [(share_ref, "MAX_FILES"), (share_ref, "MAX_MONTHS"), (share, "MAX_PULL_BYTES")],
)
def test_a_ref_over_a_limit_writes_nothing(team, monkeypatch, module, limit):
    team.plant({"format": "1", f"{MONTH}/a.jsonl": EVENT, "root/2026-02/a.jsonl": EVENT})
    monkeypatch.setattr(module, limit, 1)
    repo = team.clone()
    with pytest.raises(KeystoneError, match="holds more than"):
        pull(repo.path)
    assert not (repo.path / ".keystone").exists()


def test_a_ref_that_was_started_afresh_is_filled_again_and_takes_nothing_away(team):
    first, second = team.clone(), team.clone()
    record(first)
    push(first.path)
    pull(second.path)
    first.git("push", "origin", "--delete", REF)
    assert pull(second.path).events == 0
    assert push(first.path).events == 1
    assert pull(second.path).events == 0
    assert len(pulled_lines(second)) == 1
