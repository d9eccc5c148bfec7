import json
import sys
import tempfile
from pathlib import Path

import pytest

from keystone.cli import entry


@pytest.fixture
def crash(monkeypatch, capsys):
    def broken(args):
        raise ValueError("no row for\namber-falcon")

    def run(folder, *args):
        monkeypatch.setenv("API_TOKEN", "amber-falcon")
        monkeypatch.setattr(tempfile, "tempdir", str(folder))
        monkeypatch.setattr(entry, "_dispatch", broken)
        monkeypatch.setattr(entry.gc, "set_threshold", lambda count: None)
        monkeypatch.setattr(entry.gc, "freeze", lambda: None)
        monkeypatch.setattr(sys, "argv", ["keystone", *args])
        assert entry.main() == 1
        return capsys.readouterr()

    return run


def test_the_user_gets_one_line_and_the_log_gets_the_traceback(crash, tmp_path):
    cause, fix = crash(tmp_path, "status").err.splitlines()
    assert cause == "error: Unexpected ValueError: no row for ***"
    log = Path(fix.split()[-1]).read_text()
    assert "keystone status" in log
    assert "in broken" in log
    assert "falcon" not in log


def test_json_stays_json_even_where_no_log_can_be_written(crash, tmp_path):
    error = json.loads(crash(tmp_path / "absent", "status", "--json").out)["error"]
    assert "could not be written" in error["fix"]
