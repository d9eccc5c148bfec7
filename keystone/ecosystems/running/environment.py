"""The environment that a project's commands run in."""

import os
import subprocess
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from keystone.ecosystems.registry import ECOSYSTEMS, names
from keystone.model.git import REPOSITORY_VARIABLES

ASK_SECONDS = 120

# A test that runs Keystone on a project of its own would be sent to this one instead.
OUR_ROOT = ("KEYSTONE_PROJECT_ROOT",)
# Set when Keystone is itself started by a test. They tell a runner that it is only a worker.
OUTER_RUN = ("KEYSTONE_RUN_COVERAGE", "KEYSTONE_RUN_JOURNALS", *names(lambda x: x.running.withheld))


def project_env(folder: Path, root: Path) -> dict[str, str]:
    """Ours, changed so that a program's bare name means the project's own."""
    withheld = {*REPOSITORY_VARIABLES, *OUR_ROOT, *OUTER_RUN}
    env = {name: text for name, text in os.environ.items() if name not in withheld}
    for each in ECOSYSTEMS:
        env |= {**each.running.variables, **(each.running.environment(env, folder, root) or {})}
    return env


def survey_env(tests: Collection[str] = ()) -> dict[str, str]:
    """Asks for a run that goes on past failures. Given the names of `tests`, no other need run."""
    asked = (each.running.survey(tests) or {} for each in ECOSYSTEMS)
    return {name: value for variables in asked for name, value in variables.items()}


def ask(argv: Sequence[str], folder: Path, env: Mapping[str, str]) -> str | None:
    """What one of the project's programs prints. None unless it succeeds."""
    try:
        done = subprocess.run(
            argv, cwd=folder, env=env, input=b"", capture_output=True, timeout=ASK_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return None if done.returncode else os.fsdecode(done.stdout)
