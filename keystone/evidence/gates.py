"""What the gates' results amount to."""

from collections.abc import Sequence

from keystone.evidence.verdict import decide, in_order
from keystone.model.commands import Command, Obstacle
from keystone.model.gates import Gate, GateResult, Outcome, Verdict
from keystone.model.receipt import CommandEvidence
from keystone.model.verdict import Code, Reason, Result

# When suites differ, the first of these stands for the gate.
_WEIGHTIEST_FIRST = (
    Outcome.FAILED,
    Outcome.INCONCLUSIVE,
    Outcome.PASSED,
    Outcome.NOT_APPLICABLE,
    Outcome.NOT_RUN,
)


def outcome_of(reasons: Sequence[Reason]) -> Outcome:
    known = {Result.PASS: Outcome.PASSED, Result.BLOCKED: Outcome.INCONCLUSIVE}
    return known.get(decide(reasons), Outcome.FAILED)


def judged(
    gate: Gate, reasons: Sequence[Reason], success: str = "", *commands: CommandEvidence
) -> GateResult:
    """`success` is the detail when there are no reasons."""
    reasons = in_order(reasons)
    detail = reasons[0].detail if reasons else success
    return GateResult(gate, outcome_of(reasons), detail, reasons, commands)


def merged(parts: Sequence[tuple[str, GateResult]]) -> GateResult:
    """One gate's results, each with its suite's name, as one."""
    results = [result for _, result in parts]
    outcome = min((result.outcome for result in results), key=_WEIGHTIEST_FIRST.index)
    details = [(name, result.detail) for name, result in parts if result.outcome is outcome]
    if outcome in _WEIGHTIEST_FIRST[:2]:  # the parts that passed are reported too
        details += [(name, x.detail) for name, x in parts if name and x.outcome is Outcome.PASSED]
    if len(details) == len(parts) and len({detail for _, detail in details}) == 1:
        details = [("", details[0][1])]
    return GateResult(
        results[0].gate,
        outcome,
        "; ".join(f"{name}: {detail}" if name else detail for name, detail in details),
        failures_first([reason for result in results for reason in result.reasons]),
        tuple(command for result in results for command in result.commands),
        tuple(run for result in results for run in result.runs),
        tuple(problem for result in results for problem in result.problems),
    )


def failures_first(reasons: Sequence[Reason]) -> tuple[Reason, ...]:
    """A gate that failed says more than another that could not run."""
    unique = dict.fromkeys(reasons)
    return tuple(sorted(unique, key=lambda reason: outcome_of([reason]) is not Outcome.FAILED))


def verdict_of(reasons: Sequence[Reason]) -> Verdict:
    known = {Outcome.PASSED: Verdict.VERIFIED, Outcome.FAILED: Verdict.NOT_VERIFIED}
    return known.get(outcome_of(failures_first(reasons)[:1]), Verdict.INCONCLUSIVE)


def cannot_run(gate: Gate, found: Command) -> GateResult:
    code = Code.RUNNER_MISSING if found.obstacle is Obstacle.TOOL_MISSING else Code.NO_COMMAND
    subject = f"`{found.declared}` ({found.origin}) cannot run: " if found.declared else ""
    return judged(gate, [Reason(code, f"{subject}{found.reason}", found.fix or "")])
