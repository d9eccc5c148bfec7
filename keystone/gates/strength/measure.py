"""Measuring the strength of a plan's evidence, or of the tests that a change adds or edits."""

import time
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from keystone.ecosystems.mutation.suspects import suspects
from keystone.evidence.strength.claims import Claim
from keystone.evidence.strength.verdict import NO_CODE, Measurement
from keystone.gates.strength.attempt import Evidence
from keystone.gates.strength.change import ProductChange
from keystone.gates.strength.experiment import Experiment
from keystone.model.commands import Kind, Suite
from keystone.model.results import SuiteRun
from keystone.model.sources import TestFile
from keystone.model.strength import Remark
from keystone.project.executor import Executor


def measure(
    executor: Executor,
    suites: Sequence[Suite],
    runs: Sequence[SuiteRun],
    files: Sequence[TestFile],
    base: str,
    claims: Sequence[Claim],
    unmeasured: Sequence[Remark] = (),
) -> Measurement:
    """`runs` are those of the suites on the real tree. `unmeasured` is told if code changed."""
    project = executor.project
    deadline = time.monotonic() + project.config.strength_budget
    change = ProductChange(project, base, files)
    breakage = change.breakage
    found = tuple(suspects(change.parsed, [test for file in files for test in file.tests]))
    measured = Measurement(breakage, not_measured=tuple(unmeasured))
    if not breakage.has_code and not breakage.unread:
        measured = Measurement(exempt=(Remark("the change", NO_CODE),))
    elif breakage.has_code and claims:
        rejections = sorted({each.syntax.rejection for each in change.parsed} - {""})
        evidence = Evidence(project.root, list(_paired(suites, runs)), rejections, deadline)
        observed = Experiment(executor, evidence, change, claims).run()
        measured = replace(observed, not_measured=measured.not_measured)
    return replace(measured, suspects=found)


def _paired(suites: Sequence[Suite], runs: Sequence[SuiteRun]) -> Iterator[tuple[Suite, SuiteRun]]:
    """Two suites may share a folder, and then their runs come in their order."""
    left = [suite for suite in suites if suite.commands[Kind.TEST].command]
    for run in runs:
        if suite := next((each for each in left if each.folder == run.folder), None):
            left.remove(suite)
            yield suite, run
