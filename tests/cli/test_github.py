import json
import subprocess
import sys

import pytest
from msgspec.structs import replace

from keystone.cli.github import MOST_ANNOTATIONS, inert_json, inert_text, publish, publish_receipt
from keystone.reports.annotations import Annotation
from tests.support.receipts import FAILING, FILE, HOSTILE, PASSING, saying


@pytest.fixture
def summary(tmp_path, monkeypatch):
    path = tmp_path / "summary.md"
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(path))
    return path


def test_elsewhere_nothing_is_written(summary, monkeypatch, capsys, tmp_path):
    monkeypatch.delenv("GITHUB_ACTIONS")
    publish_receipt(FAILING, tmp_path)
    publish("text", [Annotation("error", "title", "message")])
    assert capsys.readouterr() == ("", "")
    assert not summary.exists()
    assert inert_text(HOSTILE) == HOSTILE


def test_importing_it_loads_no_renderer():
    code = "import sys, keystone.cli.github; sys.exit('keystone.reports' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_summary_is_appended_and_stdout_is_left_alone(summary, capsys, tmp_path):
    summary.write_text("earlier\n")
    publish_receipt(FAILING, tmp_path)
    out, err = capsys.readouterr()
    assert summary.read_text().startswith("earlier\n## Keystone: FAIL")
    assert out == ""
    assert f"file={FILE},line=9::" in err


def test_files_are_named_from_the_top_of_the_repository(summary, capsys, make_repo, tmp_path):
    publish_receipt(FAILING, make_repo().path / "api")
    assert f"file=api/{FILE}," in capsys.readouterr().err
    publish_receipt(FAILING, tmp_path / "no-git")
    assert f"file=no-git/{FILE}," in capsys.readouterr().err


def test_a_file_outside_the_repository_is_not_named(summary, capsys, tmp_path):
    publish("", [Annotation("error", "title", "message", "../other.py", 3)], tmp_path)
    assert capsys.readouterr().err == "::error title=title::message\n"


def test_errors_do_not_crowd_out_warnings(summary, capsys, tmp_path):
    error = Annotation("error", "title", "message")
    publish("", [*[error] * 50, replace(error, level="warning")], tmp_path)
    levels = [line.split()[0] for line in capsys.readouterr().err.splitlines()]
    assert levels == ["::error"] * MOST_ANNOTATIONS + ["::warning"]


def test_a_name_that_looks_like_a_command_starts_no_line(summary, capsys, tmp_path):
    publish_receipt(saying(HOSTILE), tmp_path)
    starts = [line.partition("=")[0] for line in capsys.readouterr().err.splitlines()]
    assert starts == ["::error title", "::error title", "::warning title"]


def test_secrets_are_masked(summary, capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("API_TOKEN", "s3cret:50%,x")
    publish("s3cret:50%,x", [Annotation("error", "s3cret:50%,x", "s3cret:50%,x")], tmp_path)
    assert "s3cret" not in summary.read_text() + capsys.readouterr().err


def test_a_summary_that_cannot_be_written_is_only_a_warning(summary, capsys, tmp_path):
    summary.mkdir()
    publish_receipt(PASSING, tmp_path)
    assert capsys.readouterr().err.startswith("warning: cannot write the step summary")


def test_text_for_the_log_holds_no_command(summary):
    text = "a.py::test_x\n  ::add-mask::a\nFAIL test[##[error]b]"
    assert inert_text(text) == "a.py::test_x\n  : :add-mask::a\nFAIL test[## [error]b]"


def test_json_for_the_log_holds_no_command_and_means_the_same(summary):
    text = inert_json(json.dumps([HOSTILE], indent=2))
    assert "##[" not in text
    assert json.loads(text) == [HOSTILE]


def test_the_summary_stays_within_githubs_limit(summary, tmp_path):
    summary.write_text("earlier\n" * 1000)
    for _ in range(2):
        publish("## VERIFIED\n" + "- é finding\n" * 100_000, [], tmp_path)
    assert summary.stat().st_size <= 1024 * 1024
    assert "earlier\n## VERIFIED\n" in summary.read_text()
    assert summary.read_text().endswith("did not fit in a step summary.\n")
