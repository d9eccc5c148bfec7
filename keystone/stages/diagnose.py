"""`diagnose`: what went wrong, and the judgement whether the code or the plan is at fault."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from enum import StrEnum
from pathlib import Path

from keystone.errors import KeystoneError
from keystone.model.outcomes import Failure, Step
from keystone.model.receipt import Receipt
from keystone.model.results import Frame, Status
from keystone.model.verdict import Result
from keystone.model.workflow import Builtin, Decision
from keystone.project.project import Project
from keystone.stages.work import Entry, Work, deciding, record
from keystone.store.blocks import load_baseline
from keystone.store.events import read_events
from keystone.text.clean import one_line
from keystone.text.files import read_text
from keystone.vcs.changes import changed_lines
from keystone.vcs.history import commit_or_head


class Fault(StrEnum):
    BUG = "bug"
    SPEC = "spec"
    UNKNOWN = "unknown"


# The decision, the stored result, and the verdict that the judgement overturns.
_OUTCOMES = {
    Fault.BUG: (Decision.ROOT_CAUSE, "found", Result.FAIL_SPEC),
    Fault.SPEC: (Decision.SPEC_AT_FAULT, "found", Result.FAIL_BUG),
    Fault.UNKNOWN: (Decision.CAUSE_UNKNOWN, "unknown", None),
}


def diagnose(project: Project, fault: Fault, cause: str, by: str | None = None) -> Step:
    if not cause.strip():
        raise KeystoneError("The cause is empty.", "Say in a line what went wrong, with `--cause`.")
    decision, result, overturns = _OUTCOMES[fault]
    actor = project.actor(by)
    with deciding(project) as work:
        work.enter(Builtin.DIAGNOSE)
        state = {"diagnose_result": result, "diagnose_loops": work.state.diagnose_loops + 1}
        reclassified = overturns is not None and work.state.verify_result == overturns
        event = {"note": one_line(cause, 1000), "reclassified": reclassified}
        return record(
            work, Entry(Builtin.DIAGNOSE, decision, actor, cause, work.block, state, event)
        )


def failures(work: Work, receipt: Receipt) -> tuple[Failure, ...]:
    root, seal = work.project.root, work.block.seal
    changed = changed_lines(root, commit_or_head(root, receipt.base))
    before = load_baseline(root, seal.baseline).results if seal and seal.baseline else None
    earlier = Counter(
        test
        for event in read_events(root)
        if event.run != receipt.id
        for test in event.failed_tests
    )
    broken = defaultdict(list)
    for criterion in receipt.criteria:
        for test_id in criterion.tests:
            broken[test_id].append(criterion.id)
    failed = (
        Failure(
            test.id,
            test.message,
            tuple(broken[test.id]),
            _changed_frames(root, test.trace, changed),
            None if before is None else before.get(test.id, "absent"),
            earlier[test.id],
        )
        for test in receipt.tests
        if test.status is Status.FAILED
    )
    unloaded = (
        Failure(
            x.file or "the run", x.message, (), _changed_frames(root, x.trace, changed), None, 0
        )
        for x in receipt.errors
    )
    return (*unloaded, *failed)


def _changed_frames(
    root: Path, trace: Iterable[Frame], changed: Mapping[str, Container[int]]
) -> tuple[str, ...]:
    frames = dict.fromkeys(frame for frame in trace if frame.line in changed.get(frame.file, ()))
    return tuple(f"{frame.file}:{frame.line}: {_code_at(root, frame)}" for frame in frames)


def _code_at(root: Path, frame: Frame) -> str:
    try:
        return one_line(read_text(root / frame.file).split("\n")[frame.line - 1], 120)
    except (KeystoneError, IndexError):
        return ""
