"""The watchers' common machinery, tried on a script that stands in for `cargo`."""

import os
import shlex
import subprocess

import pytest

from keystone.ecosystems import rust
from keystone.ecosystems.running.runners import prepare
from keystone.ecosystems.running.shims.records import records
from tests.support.launches import launch_in

ECHO = '#!/bin/sh\necho "$@"\necho "inside: ${KEYSTONE_RUN_JOURNALS:+reporting}"\nexit 3\n'


def watch_cargo(launch):
    return prepare(launch, [rust.ECOSYSTEM])


def prepared(tmp_path, command, program=ECHO):
    path = f"{tmp_path}/project/sdk:{os.defpath}"
    launch = launch_in(tmp_path, {"sdk/cargo": program}, command=command, env={"PATH": path})
    (launch.root / "sdk/cargo").chmod(0o755)
    return watch_cargo(launch)


def run(launch):
    return subprocess.run(
        ["bash", "-c", launch.command],
        cwd=launch.folder,
        env=launch.env,
        capture_output=True,
        timeout=60,
    )


@pytest.mark.parametrize(
    "command",
    [
        "cargo test 'a b'",
        "sdk/cargo test 'a b'",
        "cd sdk && A='x y' ./cargo test 'a b'",
        "export PATH=$PWD/sdk:$PATH; cargo test 'a b'",
        "PATH=/absent:$PATH cargo test 'a b'",
        "sh -c \"cargo test 'a b'\"",
    ],
)
def test_run_of_the_tests_is_recorded_and_passed_on(tmp_path, command):
    launch = prepared(tmp_path, command)

    done = run(launch)

    assert (done.returncode, done.stdout) == (3, b"test a b\ninside: \n")
    (record,) = records(launch, "cargo")
    assert (record.exit_status, list(record.lines())) == (3, ["test a b", "inside: "])


@pytest.mark.parametrize(
    "command",
    ["cargo build -p test", "cargo test --no-run", "env -u KEYSTONE_RUN_JOURNALS cargo test"],
)
def test_other_calls_go_straight_through(tmp_path, command):
    launch = prepared(tmp_path, command)
    assert run(launch).returncode == 3
    assert not records(launch, "cargo")


@pytest.mark.parametrize(
    "command",
    ["ssh host 'cd x && ./cargo test'", "ls sdk/cargo", "cat <<END\n./cargo test\nEND"],
)
def test_path_that_is_not_run_here_is_left_alone(tmp_path, command):
    assert prepared(tmp_path, command).command == command


def test_program_that_is_not_installed_gets_no_shim(tmp_path):
    launch = launch_in(tmp_path, {}, command="command -v cargo", env={"PATH": str(tmp_path)})
    assert watch_cargo(launch).env["PATH"] == str(tmp_path)


def test_missing_program_still_exits_127(tmp_path):
    launch = prepared(tmp_path, "./absent/cargo test")
    assert run(launch).returncode == 127
    assert not records(launch, "cargo")


def test_shim_of_an_outer_run_stands_aside(tmp_path):
    outer = prepared(tmp_path / "outer", "")
    inner = watch_cargo(launch_in(tmp_path / "inner", {}, command="cargo test", env=outer.env))
    assert run(inner).returncode == 3
    assert (len(records(inner, "cargo")), len(records(outer, "cargo"))) == (1, 0)


def test_record_is_whole_when_the_reader_leaves_early(tmp_path):
    launch = prepared(tmp_path, "cargo test | head -1", "#!/bin/sh\nseq 100000; printf 'a\\0b'\n")
    assert run(launch).stdout == b"1\n"
    (record,) = records(launch, "cargo")
    assert list(record.lines())[-2:] == ["100000", "a\0b"]


def test_process_left_running_does_not_hold_the_run(tmp_path):
    gate = tmp_path / "gate"
    os.mkfifo(gate)
    launch = prepared(tmp_path, "cargo test", f"#!/bin/sh\ncat {shlex.quote(str(gate))} &\n")
    try:
        assert run(launch).returncode == 0
    finally:
        os.close(os.open(gate, os.O_RDWR))  # unlike a write, this waits for no reader
