"""`keystone gate`: choose the tier, run its gates or reuse their memo, and record the verdict."""

import shlex
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from keystone.evidence.memos import has_failing_tests, standing_memo
from keystone.gates.change import change_since, find_change
from keystone.gates.ignored_code import with_ignored_code
from keystone.gates.memos import commands_digest, settings_digest
from keystone.gates.record import log_event, record_run, report_of, with_history
from keystone.gates.requirements import requirement_findings
from keystone.gates.sequence import FULL_ONLY, KINDS, Gates
from keystone.gates.suites import find_suites
from keystone.gates.tiers import Scope, light_unless_escalated
from keystone.gates.unit import run_unit
from keystone.model.baseline import Comparison
from keystone.model.commands import Suite
from keystone.model.gates import Change, Gate, GateReport, GateResult, Memo, Outcome, Tier
from keystone.model.verdict import Code, Reason
from keystone.project.executor import Executor, Progress
from keystone.project.project import Project
from keystone.store.history import load_history
from keystone.text.secrets import mask, secret_values
from keystone.vcs.history import merge_base

_FETCH_THE_BASE = "Fetch it and its history; with actions/checkout, set `fetch-depth: 0`."


class Request(Struct, frozen=True):
    full: bool = False
    only: Gate | None = None
    fresh: bool = False
    base: str | None = None
    test_command: str | None = None
    trace: bool = False
    strength: bool = False
    for_agent: bool = False  # a stop hook will need to know whether the failures are old

    @property
    def command(self) -> str:
        """What a person types to ask the same again."""
        given = {
            "--tier": self.full and Tier.FULL,
            "--only": self.only,
            "--base": self.base,
            "--test-cmd": self.test_command,
        }
        secrets = secret_values(self.test_command or "")
        flags = (word for flag, x in given.items() if x for word in (flag, mask(x, secrets)))
        return shlex.join(("keystone", "gate", *flags, *["--strength"] * self.strength))


def run_gate(project: Project, request: Request, progress: Progress | None = None) -> GateReport:
    if not request.trace:
        return _gate(project, request, progress)
    from keystone.gates.trace import traced_plan, write_trace  # Markdown is slow to load

    plan = traced_plan(project)
    report = _gate(project, request, progress)
    write_trace(project, plan, report)
    return report


def _gate(project: Project, request: Request, progress: Progress | None) -> GateReport:
    suites = find_suites(project, KINDS.values(), request.test_command)
    memos = load_history(project.root)
    executor = Executor(project, progress=progress)
    tree = executor.watch.before.id
    forced = _forced_scope(project, request, memos, tree)
    memo = standing_memo(memos, tree, settings_digest(project.config, suites))
    if memo and _may_reuse(memo, request, suites, needs_full=forced is not None):
        return _from_memo(memo)

    if request.base is None:
        change = find_change(project, memos)
    elif commit := merge_base(project.root, request.base):
        change = change_since(project, commit, request.base)
    else:
        report = _without_base(request, tree)
        log_event(project, executor.id, report)
        return report
    scope = forced or light_unless_escalated(project, suites, change, memos)
    report = with_ignored_code(project.root, _run(executor, suites, change, scope, request), change)
    report = with_history(project, report)
    record_run(project, executor.id, suites, report, executor.secrets)
    log_event(project, executor.id, report)
    return report


def _forced_scope(
    project: Project, request: Request, memos: Sequence[Memo], tree: str
) -> Scope | None:
    """The full tier, when it is due whatever the change is."""
    if request.full or request.only in FULL_ONLY:
        return Scope(Tier.FULL)
    if request.base is not None:
        return Scope(Tier.FULL, "--base compares every test with the base's")
    if project.state and project.state.risk_level == "high":
        return Scope(Tier.FULL, "risk_level is high")
    if has_failing_tests([memo for memo in memos if memo.tier is Tier.FULL], tree):
        return Scope(Tier.FULL, "tests failed in the last full run on this tree")
    return None


def _may_reuse(memo: Memo, request: Request, suites: Sequence[Suite], needs_full: bool) -> bool:
    if request.fresh or request.only or request.base is not None or memo.ignored:
        return False
    return memo.commands == commands_digest(suites) and (memo.tier is Tier.FULL or not needs_full)


def _run(
    executor: Executor, suites: Sequence[Suite], change: Change, scope: Scope, request: Request
) -> GateReport:
    project = executor.project

    def unit() -> GateResult:
        result = run_unit(executor, suites, scope.selections, scope.since)
        if not any(run.counts.failed for run in result.runs):
            return result
        from keystone.gates.waivers import (
            gate_excuses,
            with_excuses,
        )  # the parsers are slow to load

        excuses = gate_excuses(project, change.commit, is_base=request.base is not None)
        return with_excuses(project.root, result, excuses)

    results = Gates(executor, suites, change, unit, scope.tier, request.only).run()
    comparison, strength = Comparison(), None
    if request.base is not None and change.commit and request.only in (None, Gate.UNIT):
        from keystone.gates.lost_tests import with_lost_tests  # the parsers are slow to load

        strict = request.strength or executor.project.config.strength
        results, comparison = with_lost_tests(executor, suites, change.commit, results, strict)
        if strict:
            from keystone.gates.strength.pull_request import with_strength

            results, strength, to_do = with_strength(executor, suites, change.commit, results)
            comparison = replace(comparison, findings=(*comparison.findings, *to_do))
    is_old = False
    is_red = any(result.outcome is Outcome.FAILED for result in results)
    if is_red and change.commit and (request.for_agent or request.base is not None):
        from keystone.gates.old_failures import only_old_failures

        is_old = only_old_failures(executor, suites, change.commit, results)
    tree, moved = executor.finish()
    report = report_of(results, scope.tier, tree, moved)
    touched = requirement_findings(executor.project.root, report.tests, [comparison], None)
    return replace(
        report,
        only=request.only,
        escalation=scope.escalation,
        base=change.commit,
        compared=request.base is not None,
        failed_at_base=is_old,
        findings=(*touched, *comparison.findings),
        waivers=comparison.waived,
        strength=strength,
    )


def _from_memo(memo: Memo) -> GateReport:
    gates = tuple(GateResult(*entry) for entry in memo.gates)
    report = GateReport(memo.verdict, memo.tier, memo.tree, gates, base=memo.base)
    return replace(report, counts=memo.counts, reused=memo.created)


def _without_base(request: Request, tree: str) -> GateReport:
    detail = f"--base {request.base} is unknown here, or shares no history with HEAD"
    gates = [GateResult(gate, Outcome.NOT_RUN, "no base") for gate in Gate]
    report = report_of(gates, Tier.FULL, tree, [Reason(Code.NO_BASE, detail, _FETCH_THE_BASE)])
    return replace(report, only=request.only)
