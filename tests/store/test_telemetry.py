import pytest

from keystone.store.events import read_events


@pytest.mark.parametrize(("consent", "logged"), [("off", 0), ("anonymous", 1), ("null", 1)])
def test_consent_decides_whether_an_event_is_logged(make_repo, consent, logged):
    repo = make_repo(git=False)
    repo.keystone("state", "init")
    repo.keystone("state", "set", "telemetry_consent", consent, "exit_code", "paused")
    before = len(list(read_events(repo.path)))
    repo.keystone("state", "set", "next_skill", "review", "exit_code", "advisory")
    assert len(list(read_events(repo.path))) - before == logged
