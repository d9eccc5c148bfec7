"""Steps, status, briefs and the log as terminal text."""

from collections.abc import Iterable, Sequence

from keystone.model.events import Event
from keystone.model.outcomes import Briefing, CriterionLine, Failure, Status, Step
from keystone.model.workflow import DONE, Builtin
from keystone.reports.phrases import capped, waiver_line
from keystone.text.clean import counted, one_line

REVIEWING = "to review it: `keystone verify`, then `keystone review approve --share`"

_MOST_CRITERIA = 40
_MOST_FAILURES = 10
_MOST_ITEMS = 20
_AT_BASELINE = {
    "passed": "it passed at the baseline",
    "failed": "it failed at the baseline too",
    "skipped": "it was skipped at the baseline",
    "absent": "it is new since the baseline",
}
_FIRST: dict[str, str] = {
    Builtin.PLAN: "write or fix the plan, then ",
    Builtin.TEST_FIRST: "write the failing tests, then ",
    Builtin.IMPLEMENT: "change the code, then ",
}


def step_text(step: Step) -> str:
    return "\n".join([step.decision, *(one_line(x, 400) for x in step.notes), *next_lines(step)])


def next_lines(step: Step) -> list[str]:
    escalation = [f"escalate: {step.escalation}"] if step.escalation else []
    return [*escalation, next_line(step.next_skill, step.next_command)]


def status_text(status: Status) -> str:
    before = f" (after {status.current_stage}: {status.last_decision})"
    lines = [
        f"stage: {status.next_skill}{before if status.last_decision else ''}",
        f"block: {status.block or 'none yet'}, in the workflow {status.workflow}",
        f"plan: {status.plan or 'none'}",
        *capped([_criterion(each) for each in status.criteria], _MOST_ITEMS),
        f"evidence: {status.evidence}. {status.detail}",
        *([one_line(f"review: {status.shared_review}", 500)] if status.shared_review else []),
        *(["under a controlled exception"] if status.controlled_exception else []),
        *(["escalate: a person should look at this work"] if status.escalate else []),
        next_line(status.next_skill, status.next_command),
    ]
    return "\n".join(lines)


def briefing_text(briefing: Briefing) -> str:
    shows_evidence = briefing.stage == Builtin.REVIEW
    criteria = [_criterion(each, shows_evidence) for each in briefing.criteria]
    changes = [f"{each.path} +{each.added} -{each.removed}" for each in briefing.changes]
    failures = [_failure(each) for each in briefing.failures]
    parts = [
        [f"stage: {briefing.stage}", briefing.brief],
        _titled(f"criteria in {briefing.plan or 'the plan'}", criteria, _MOST_CRITERIA),
        _titled("failures", failures, _MOST_FAILURES),
        _titled("changes", _lines(changes)),
        _titled("changed lines that no test ran", _lines(briefing.uncovered_changed_lines)),
        _titled("findings", _lines(briefing.findings)),
        _titled("waivers", _lines(map(waiver_line, briefing.waivers))),
        capped(_lines(briefing.notes), _MOST_ITEMS, ""),
        ["next: " + "\n  or: ".join(briefing.commands)],
    ]
    return "\n\n".join("\n".join(filter(None, part)) for part in parts if part)


def event_line(event: Event) -> str:
    counts = f"{event.test_pass} passed, {event.test_fail or 0} failed"
    said = (counts if event.test_pass is not None else "", ", ".join(event.reasons), event.note)
    details = one_line("; ".join(filter(None, said)), 120)
    skill, decision = one_line(event.skill), one_line(event.decision)
    return f"{event.ts}  {skill:<12}  {decision:<22}  {details}".rstrip()


def next_line(stage: str, command: str) -> str:
    if stage == DONE:
        return "done: the block is closed. The next `keystone plan approve` starts a new one."
    return f"next: {_FIRST.get(stage, '')}`{command}`"


def _criterion(criterion: CriterionLine, with_evidence: bool = False) -> str:
    line = one_line(f"{criterion.result or ''} {criterion.id}: {criterion.text}", 400)
    has_evidence = with_evidence and criterion.evidence
    return f"{line}\n      {one_line(criterion.evidence, 300)}" if has_evidence else line


def _failure(failure: Failure) -> str:
    history = [_AT_BASELINE[failure.at_baseline]] if failure.at_baseline else []
    if failure.earlier_failures:
        history.append(f"it failed in {counted(failure.earlier_failures, 'earlier run')}")
    details = [
        failure.message,
        f"breaks: {', '.join(failure.criteria) or 'no criterion names it'}",
        *(f"changed: {line}" for line in failure.changed_lines[:5]),
        f"before: {'; '.join(history) or 'no earlier failure is recorded'}",
    ]
    return "\n      ".join(_lines([failure.test, *details]))


def _titled(title: str, lines: Sequence[str], most: int = _MOST_ITEMS) -> list[str]:
    return [f"{title}:", *capped(lines, most)] if lines else []


def _lines(texts: Iterable[str]) -> list[str]:
    return [one_line(text, 500) for text in texts]
