import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.agents.hooks.event import Event
from keystone.agents.hooks.guard import objection
from tests.support.repo import Repo

CONFIG = ".keystone/config.toml"
RESERVING = '[agents]\nreserve = ["approve", "waive", "review"]\n\n[run]\ntimeout = 60\n'


@pytest.fixture
def project(tmp_path):
    files = {".keystone/state.json": "{}", ".keystone/runs/1/receipt.json": "{}", "src/a.py": ""}
    repo = Repo(tmp_path / "my project", files, git=False)
    (repo.path / "alias").symlink_to(".keystone")
    (repo.path / "link.json").symlink_to(".keystone/state.json")
    return repo


@pytest.fixture
def reserving(project):
    project.write({CONFIG: RESERVING})
    return project


def denied(repo, tool, **given):
    event = {"cwd": str(repo.path), "tool_name": tool, "tool_input": given}
    return objection(Event(json.dumps(event).encode()))


@pytest.mark.parametrize(
    "path",
    [
        ".keystone/state.json",
        ".keystone/block.json",
        ".keystone/memos.json",
        ".keystone/baselines/new.json",
        ".keystone/runs/1/report.md",
        ".keystone/telemetry/events/2026-01.jsonl",
        ".Keystone/State.json",
        "src/../.keystone/./state.json",
        "alias/block.json",
        "link.json",
    ],
)
def test_a_record_may_be_read_and_not_written(project, path):
    assert "only Keystone writes" in denied(project, "Write", file_path=path)
    assert denied(project, "Edit", file_path=str(project.path / path))
    assert denied(project, "Read", file_path=path) is None


@pytest.mark.parametrize(
    "path",
    [
        CONFIG,
        ".keystone/plan.md",
        ".keystone/test_contract.md",
        ".keystone/workflow.toml",
        ".keystone/../state.json",
        ".keystone-example/state.json",
        "fixtures/.keystone/state.json",
    ],
)
def test_other_files_may_be_written(project, path):
    assert denied(project, "write_file", file_path=path, content="") is None


@pytest.mark.parametrize("header", ["Add File", "Update File", "Delete File", "Move to"])
def test_every_file_of_a_patch_counts(project, header):
    patch = "*** Begin Patch\n*** Update File: src/a.py\n{}*** {}: .keystone/state.json\n"
    assert denied(project, "apply_patch", command=patch.format("", header))
    assert denied(project, "Bash", command=f"apply_patch <<'E'\n{patch.format('', header)}E")
    assert denied(project, "apply_patch", command=patch.format("+", header)) is None


@pytest.mark.parametrize(
    "command",
    [
        "echo '{}' > .keystone/state.json",
        "echo x>>.keystone/telemetry/events/a.jsonl",
        "> .keystone/state.json",
        'true 2>"$PWD/.keystone/block.json"',
        "cat <<EOF > .keystone/state.json\nit's {}\nEOF",
        "cat > notes <<'EOF'\nit's\nEOF\nrm .keystone/state.json",
        "bash <<EOF\nrm .keystone/state.json\nEOF",
        "jq . x | sudo tee -a .keystone/state.json",
        "sed -i.bak s/a/b/ .keystone/state.json",
        "perl -pi -e s/a/b/ .keystone/*.json",
        "rm -rf .keystone",
        "rm -rf .key*",
        "/bin/rm -f -- .keystone/{state,block}.json",
        "git rm -rf .keystone",
        "mv .keystone/state.json /tmp",
        "jq . x > t && mv t .keystone/state.json",
        "cp state.json .keystone/",
        "cp -t .keystone state.json",
        "cp -r /backup/.keystone .",
        "cd .keystone && echo > state.json",
        "cd src; rm ../alias/state.json",
        "echo > link.json",
        "F=.keystone/state.json; echo > $F",
        "bash -lc 'rm .keystone/state.json'",
        "dd if=x of=.keystone/state.json",
        "cp $(ls 2>/dev/null) .keystone/state.json",
        "x=$(echo > .keystone/state.json)",
        "find .keystone -name '*.json' -delete",
    ],
)
def test_an_evident_shell_write_is_denied(project, command):
    assert "only Keystone writes" in denied(project, "Bash", command=command)


@pytest.mark.parametrize(
    "command",
    [
        "cat .keystone/state.json",
        "jq . < .keystone/state.json > copy.json 2>&1",
        "cat .keystone/state.json 2>/dev/null | tee copy.json",
        "grep '>' .keystone/state.json",
        "grep -i rm .keystone/state.json",
        "sed -n 1p .keystone/state.json",
        "sed -i 's#a/.keystone/x#b#' src/a.py",
        "cp .keystone/state.json /tmp/",
        "cp -r .keystone backup",
        "cp plan.md .keystone/",
        "ln -s .keystone/state.json",
        "echo x >> .keystone/plan.md",
        "echo 'rm .keystone/state.json' # > .keystone/state.json",
        "cat > notes.md <<EOF\nrm .keystone/state.json\nEOF",
        "(cd .keystone && ls); rm state.json",
        "git rm -r --cached .keystone",
        "keystone state set verify_result pass",
        "keystone plan approve && keystone review approve",
        f"echo '[run]' > {CONFIG}",
    ],
)
def test_reads_and_other_writes_are_allowed(project, command):
    assert denied(project, "run_shell_command", command=command) is None


@pytest.mark.parametrize(
    "command",
    [
        "keystone plan approve",
        "keystone plan waive test_x --reason 'no time'",
        "keystone  review 'approve' --json",
        "cd src && KEYSTONE_ACTOR=me ../.venv/bin/keystone plan approve | tail",
        "uv run --with keystone-workflow keystone plan approve",
        "python3.12 -m keystone plan approve",
        "timeout 600 keystone --project-root . plan approve",
        'D=$PWD; cd / && keystone plan approve --project-root="$D"',
        'sh -c "keystone plan approve"',
        "out=$(keystone plan approve)",
        "keystone plan \\\n  approve",
        "keystone uninstall claude",
    ],
)
def test_a_reserved_command_is_denied(reserving, command):
    assert "for a person" in denied(reserving, "Bash", command=command)


@pytest.mark.parametrize(
    "command",
    [
        "keystone plan",
        "keystone plan approve --help",
        "keystone review reject --reason 'plan approve'",
        "echo keystone plan approve",
        "git commit -m 'Ready for `keystone plan approve`'",
        'git commit -m "$(cat <<\'EOF\'\nSay "it\'s"\nkeystone plan approve\nEOF\n)"',
        f"cat {CONFIG}",
    ],
)
def test_mentioning_a_reserved_command_is_allowed(reserving, command):
    assert denied(reserving, "Bash", command=command) is None


def test_only_what_the_config_names_is_reserved_besides_a_waiting_stage(project):
    assert "waits for a person" in denied(project, "Shell", command="keystone stage approve legal")
    project.write({CONFIG: '[agents]\nreserve = ["waive"]\n'})
    assert denied(project, "Shell", command="keystone plan waive t --reason r")
    assert denied(project, "Shell", command="keystone plan approve") is None


def test_the_config_may_change_as_long_as_the_reservation_stays(reserving):
    def edit(old, new):
        return denied(reserving, "Edit", file_path=CONFIG, old_string=old, new_string=new)

    assert edit("60", "90") is None
    assert denied(reserving, "Write", file_path=CONFIG, content=f"# ours\n{RESERVING}") is None
    assert "[agents]" in edit('"waive", ', "")
    assert edit("reserve", "# reserve")
    assert edit("[run]", "[run")
    assert edit("[agents]", "[agents]\nrequire_gate = false")
    assert denied(reserving, "Write", file_path=CONFIG, content="")
    assert denied(reserving, "Delete", file_path=CONFIG)
    assert denied(reserving, "apply_patch", command=f"*** Update File: {CONFIG}\n")
    assert denied(reserving, "Bash", command=f"sed -i /reserve/d {CONFIG}")


PIECES = [
    *"'\"\\`$(){}<>|&;#\n *=-\0\ud800",
    "<<E",
    "\nE\n",
    "cd ",
    "cp -t",
    "mv ",
    "sh -c ",
    "keystone ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_no_text_after_a_write_hides_it(project, text):
    assert denied(project, "Bash", command=f"rm .keystone/state.json\n{text}")
