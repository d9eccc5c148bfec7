import os
import subprocess

import pytest

from keystone.ecosystems.running.protocol import Launch
from keystone.ecosystems.running.shims.keep import keep_entry


@pytest.mark.parametrize(
    ("command", "value"),
    [
        ("printenv LIBS", "/ours:inherited"),
        ("LIBS=own /usr/bin/env printenv LIBS", "/ours:own"),
        ("""sh -c 'LIBS="$LIBS:own" printenv LIBS'""", "/ours:/ours:inherited:own"),
        ("unset LIBS; printenv LIBS", "/ours"),
        ("name=LIBS; export $name=own; printenv LIBS", "/ours:own"),
        ('shim=$(command -v printenv); unset LIBS; PATH=/absent "$shim" LIBS', "/ours"),
    ],
)
def test_our_entry_survives_what_the_command_does_to_the_variable(tmp_path, command, value):
    env = {"PATH": os.environ["PATH"], "LIBS": "inherited"}
    launch = Launch(command, tmp_path, tmp_path, env, tmp_path, tmp_path / "log", False)

    launch = keep_entry(launch, "LIBS", "/ours", ":", ["printenv"])

    assert subprocess.check_output(launch.command, shell=True, env=launch.env, text=True) == (
        f"{value}\n"
    )
