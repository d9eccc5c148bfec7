"""Handing a brief to the agent, and reading what it says."""

import re
import shutil
from functools import partial
from pathlib import Path

from msgspec import Struct

from keystone.agents.hosts.protocol import STAGE_VARIABLES
from keystone.agents.loop.presets import PRESETS, preset_of
from keystone.ecosystems.running.environment import project_env
from keystone.errors import KeystoneError, UsageError
from keystone.model.results import CommandRun
from keystone.project.executor import Progress
from keystone.stages.diagnose import Fault
from keystone.store.step_folder import StepFolder
from keystone.system.process import run_process
from keystone.text.clean import one_line, strip_ansi
from keystone.text.patterns import regex
from keystone.text.secrets import mask, secret_values

ACTOR = "agent"
ANSWER_CHARACTERS = 64 * 1024  # the end of the output, which is searched for a diagnosis

_DIAGNOSIS = regex(r"[\s>*_`#-]*(?:diagnosis\W+)?(bug|spec)[*_`]*:[\s*_`]+(\S.*)", re.I)


class Diagnosis(Struct, frozen=True):
    fault: Fault
    cause: str


def check_agent(root: Path, agent: str) -> None:
    if not agent.strip():
        fix = f"Give a command that reads a brief on stdin, or one of {', '.join(PRESETS)}."
        raise UsageError("No agent is named with `--agent`.", fix)
    if agent in PRESETS:
        program = PRESETS[agent].command.split()[0]
        if not shutil.which(program, path=project_env(root, root)["PATH"]):
            cause = f"The preset {agent} runs `{program}`, which is not on PATH."
            raise KeystoneError(cause, "Install it, or give `--agent` the whole command.")


def call_agent(
    root: Path,
    agent: str,
    stage: str,
    brief: str,
    private: StepFolder,
    seconds: float,
    progress: Progress | None,
) -> CommandRun:
    """The output goes to the private folder, since it may quote a `.env` file."""
    told = dict.fromkeys(STAGE_VARIABLES, stage) | {"KEYSTONE_ACTOR": ACTOR}
    return run_process(
        preset_of(agent).command,
        cwd=root,
        env=project_env(root, root) | told,
        log=private.log,
        timeout=seconds,
        stdin=brief.encode(errors="replace"),
        progress=progress and partial(progress, stage),
        lock=private.pid_file,
    )


def without_secrets(agent: str) -> str:
    return mask(agent, secret_values(agent))


def read_diagnosis(output: str, brief: str) -> Diagnosis | None:
    """The last `bug:` or `spec:` line. One that only echoes the brief says nothing."""
    echoed = {line.strip() for line in brief.splitlines()}
    for line in reversed(strip_ansi(output[-ANSWER_CHARACTERS:]).splitlines()):
        if line.strip() not in echoed and (said := _DIAGNOSIS.match(line)):
            return Diagnosis(Fault(said[1].casefold()), one_line(said[2], 500))
    return None
