"""The build gate. A build that rewrites what git tracks has not built the tree that was asked."""

import re
import shlex
import tempfile

from keystone.evidence.gates import judged
from keystone.evidence.runs import judge_command
from keystone.gates.executor import Executor
from keystone.model.commands import Suite
from keystone.model.gates import Gate, GateResult

# The usual builds, each with a way to send what it makes to a scratch folder.
_REDIRECTED = (
    (re.compile(r"go build \./\.\.\."), "go build -o /dev/null ./..."),
    (re.compile(r"python3? -m build"), "{command} --outdir {scratch}"),
    (re.compile(r"uv build"), "{command} --out-dir {scratch}"),
)


def run_build(executor: Executor, suite: Suite, command: str) -> GateResult:
    """The executor's watch sees to it that a build which changed a tracked file is not green."""
    form = next((form for usual, form in _REDIRECTED if usual.fullmatch(command)), "{command}")
    with tempfile.TemporaryDirectory(prefix="keystone-build-") as scratch:
        redirected = form.format(command=command, scratch=shlex.quote(scratch))
        run = executor.run_command(redirected, Gate.BUILD, suite.folder)
    shown = run.command if redirected == command else command
    return judged(Gate.BUILD, judge_command(run), shown, executor.evidence(run))
