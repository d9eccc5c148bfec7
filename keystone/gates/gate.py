"""`keystone gate`."""

from keystone.evidence.runs import judge_run
from keystone.evidence.verdict import decide, in_order
from keystone.gates.executor import Executor, Progress
from keystone.gates.project import Project
from keystone.model.commands import Kind
from keystone.model.gates import GateReport, Tier, Verdict
from keystone.model.results import Counts
from keystone.model.verdict import Code, Reason, Result
from keystone.stacks.resolve import resolve_suites

_VERDICTS = {Result.PASS: Verdict.VERIFIED, Result.FAIL_BUG: Verdict.NOT_VERIFIED}


def run_gate(project: Project, test_command: str | None, progress: Progress | None) -> GateReport:
    executor = Executor(project, progress=progress)
    runs, reasons = [], []
    for suite in resolve_suites(project.root, project.config, [Kind.TEST], test_command):
        found = suite.commands[Kind.TEST]
        if found.command:
            runs.append(executor.run_tests(found.command, suite))
            reasons += judge_run(runs[-1])
        else:
            reasons.append(Reason(Code.NO_COMMAND, found.reason or "", found.fix or ""))
    tree, moved = executor.finish()
    ordered = in_order([*reasons, *moved])
    verdict = _VERDICTS.get(decide(ordered), Verdict.INCONCLUSIVE)
    counts = sum((run.counts for run in runs), Counts())
    return GateReport(verdict, Tier.FULL, (), tree, ordered, counts, runs=tuple(runs))
