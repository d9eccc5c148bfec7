"""What a step came to, and the run once that is entered."""

from dataclasses import dataclass, replace

from keystone.evidence.rulings import TO_MEND
from keystone.evidence.score import evaluator_output, score, shortcuts
from keystone.model.loop import Ending, Fate, Row, Run, Standing
from keystone.model.receipt import Receipt
from keystone.model.workflow import Builtin
from keystone.text.clean import one_line

_UNCOUNTED = (Fate.BASELINE, Fate.SYNTAX_ERROR, Fate.INTERRUPTED)


@dataclass(frozen=True)
class Outcome:
    fate: Fate
    description: str
    commit: str  # the step's own
    head: str  # where the branch is now
    receipt: Receipt | None = None
    ref: str | None = None
    new_baseline: bool = False  # the score is not to be compared with earlier ones
    agent_failed: bool = False
    ending: Ending | None = None


def entered(run: Run, stage: str, outcome: Outcome, timestamp: str) -> Run:
    fate, receipt, standing = outcome.fate, outcome.receipt, run.standing
    metric = delta = None
    if receipt:
        metric = score(receipt)
        delta = 0 if outcome.new_baseline or not standing else round(metric - standing.score, 3)
        if fate in (Fate.KEPT, Fate.BASELINE):
            standing = Standing(outcome.head, metric, shortcuts(receipt))
    is_attempt = stage in (Builtin.TEST_FIRST, Builtin.IMPLEMENT) and fate not in _UNCOUNTED
    improved = fate is Fate.KEPT and (outcome.new_baseline or (delta or 0) > 0)
    row = Row(
        len(run.rows),
        stage,
        outcome.commit,
        metric,
        delta,
        fate,
        one_line(outcome.description, 900),
        timestamp,
        evaluator_output(receipt) if receipt else "",
        counted=is_attempt or (stage == Builtin.DIAGNOSE and fate not in _UNCOUNTED),
        ref=outcome.ref,
    )
    return replace(
        run,
        head=outcome.head,
        standing=standing,
        stalled=0 if improved else run.stalled + is_attempt,
        repairs=run.repairs + 1 if fate in TO_MEND else 0 if receipt else run.repairs,
        agent_failures=run.agent_failures + 1 if outcome.agent_failed else 0,
        rows=(*run.rows, row),
        ending=outcome.ending,
    )
