"""The build gate, which keeps what a build makes away from the files that git tracks."""

import re
import shlex
import tempfile
from contextlib import nullcontext

from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.evidence.gates import judged
from keystone.evidence.runs import judge_command
from keystone.gates.suites import evidence_of
from keystone.model.commands import Suite
from keystone.model.gates import Gate, GateResult
from keystone.project.executor import Executor
from keystone.project.scratch import scratch_copy
from keystone.vcs.files import project_files
from keystone.vcs.git import ask

# The usual builds, each with a way to send what it makes to a scratch folder.
_REDIRECTED = {usual: form for each in ECOSYSTEMS for usual, form in each.commands.builds.items()}


def run_build(executor: Executor, suite: Suite, command: str) -> GateResult:
    """One that still changes a tracked file is caught by the executor's watch, and is not green."""
    forms = (form for usual, form in _REDIRECTED.items() if re.fullmatch(usual, command))
    form = next(forms, "{command}")
    root = executor.project.root
    commits_its_output = ask(root / suite.folder, "ls-files", "--", "dist")
    place = scratch_copy(root, project_files(root), {}) if commits_its_output else nullcontext(root)
    with place as copy, tempfile.TemporaryDirectory(prefix="keystone-build-") as scratch:
        redirected = form.format(command=command, scratch=shlex.quote(scratch))
        run = executor.run_command(redirected, Gate.BUILD, str(copy / suite.folder))
    shown = run.command if redirected == command else command
    return judged(Gate.BUILD, judge_command(run), shown, evidence_of(executor, run))
