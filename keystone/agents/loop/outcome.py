"""What a step came to, and the run once that is its latest row."""

from msgspec import Struct
from msgspec.structs import replace

from keystone.evidence.loop_rules import TO_FIX
from keystone.evidence.score import evaluator_output, score, shortcuts
from keystone.model.loop import Ending, LastKept, Row, Run, StepStatus
from keystone.model.receipt import Receipt
from keystone.model.workflow import Builtin
from keystone.text.clean import one_line

_UNCOUNTED = (
    StepStatus.BASELINE,
    StepStatus.SYNTAX_ERROR,
    StepStatus.INTERRUPTED,
    StepStatus.USAGE_LIMIT,
)


class Outcome(Struct, frozen=True):
    status: StepStatus
    description: str
    commit: str  # the step's own
    head: str  # where the branch is now
    receipt: Receipt | None = None
    ref: str | None = None
    new_baseline: bool = False  # the score is not to be compared with earlier ones
    agent_failed: bool = False
    ending: Ending | None = None
    wait_until: float | None = None


def with_row(run: Run, stage: str, outcome: Outcome, timestamp: str) -> Run:
    status, receipt, standing = outcome.status, outcome.receipt, run.standing
    metric = delta = None
    if receipt:
        metric = score(receipt)
        delta = 0 if outcome.new_baseline or not standing else round(metric - standing.score, 3)
        if status in (StepStatus.KEPT, StepStatus.BASELINE):
            standing = LastKept(outcome.head, metric, shortcuts(receipt))
    is_attempt = stage in (Builtin.TEST_FIRST, Builtin.IMPLEMENT) and status not in _UNCOUNTED
    improved = status is StepStatus.KEPT and (outcome.new_baseline or (delta or 0) > 0)
    row = Row(
        len(run.rows),
        stage,
        outcome.commit,
        metric,
        delta,
        status,
        one_line(outcome.description, 900),
        timestamp,
        evaluator_output(receipt) if receipt else "",
        counted=is_attempt or (stage == Builtin.DIAGNOSE and status not in _UNCOUNTED),
        ref=outcome.ref,
    )
    return replace(
        run,
        head=outcome.head,
        standing=standing,
        stalled=0 if improved else run.stalled + is_attempt,
        repairs=run.repairs + 1 if status in TO_FIX else 0 if receipt else run.repairs,
        agent_failures=run.agent_failures + 1 if outcome.agent_failed else 0,
        usage_limits=run.usage_limits + 1 if outcome.wait_until else 0,
        wait_until=outcome.wait_until,
        rows=(*run.rows, row),
        ending=outcome.ending,
    )
