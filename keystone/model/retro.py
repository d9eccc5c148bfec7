"""The figures of a retro. Field names are the keys of `keystone retro --json`."""

from msgspec import Struct

from keystone.model.verdict import Code, Result
from keystone.model.workflow import Builtin, Decision

MIN_SAMPLE = 10  # fewer cases are shown as a count, never as a rate

NOT_STAGES = frozenset({"gate", "waive", "state", "fleet"})

SHORTCUTS = frozenset(
    {Code.TEST_LOST, Code.TEST_CHANGED, Code.FOCUS_LEFT, Code.PLAN_CHANGED, Code.COMMAND_CHANGED}
)

_RESULTS: dict[str | None, Result] = {
    Decision.PASS: Result.PASS,
    Decision.FAIL_BUG: Result.FAIL_BUG,
    Decision.FAIL_SPEC: Result.FAIL_SPEC,
    Decision.BLOCKED: Result.BLOCKED,
    **{result: result for result in Result},
}


def result_of(decision: str, verify_result: str | None) -> Result | None:
    """How a verify ended. A script may have filled in only one of the two fields."""
    return _RESULTS.get(decision) or _RESULTS.get(verify_result)


def is_loop(stage: str, decision: str, verify_result: str | None = None) -> bool:
    """Whether the decision sends the work back."""
    if stage == Builtin.VERIFY:
        return result_of(decision, verify_result) in (Result.FAIL_BUG, Result.FAIL_SPEC)
    return decision in (Decision.REJECTED, f"{stage}-fail")


class Count(Struct, frozen=True):
    name: str
    count: int


class Share(Struct, frozen=True):
    count: int
    of: int

    @property
    def rate(self) -> float | None:
        """Per cent; None for a small sample."""
        return 100 * self.count / self.of if self.of >= MIN_SAMPLE else None


class Mean(Struct, frozen=True):
    mean: float
    runs: int


class BlockFigures(Struct, frozen=True):
    id: str
    title: str
    began: str
    last: str  # when its last stage ended
    seconds: int
    done: bool
    verifies: int
    loops: int


class Blocks(Struct, frozen=True):
    count: int
    done: int
    loops: int
    median_seconds: float | None  # of those that are done
    most_loops: tuple[BlockFigures, ...]
    latest: tuple[BlockFigures, ...]


class StageFigures(Struct, frozen=True):
    stage: str
    runs: int
    loops: int
    median_seconds: float | None  # since the block's stage before
    total_seconds: float | None


class Move(Struct, frozen=True):
    stage: str
    decision: str
    next_skill: str | None
    count: int


class Point(Struct, frozen=True):
    """A day, a week or a month of the trend."""

    start: str
    verify: dict[str, int]
    coverage: Mean | None
    test_seconds: Mean | None


class Trend(Struct, frozen=True):
    unit: str
    points: tuple[Point, ...]


class FleetFigures(Struct, frozen=True):
    """A job that was retried counts each time that it ended."""

    outcomes: dict[str, int]  # by status
    hours: float  # in which any job was under way
    passes_per_hour: float | None
    steps_per_pass: float | None  # the median
    median_seconds: float | None  # from a job's start to its pass
    stopped_at: tuple[Count, ...]  # as `failed at implement`


class Figures(Struct, frozen=True):
    """Those of one period or one block. Lists of counts start with the largest."""

    since: str | None
    until: str | None  # the first moment that is left out
    block: str | None
    events: int
    first_day: str | None
    last_day: str | None
    verify: dict[str, int]  # by result
    reasons: dict[str, tuple[Count, ...]]  # by result, the deciding reason of each verify
    gate: dict[str, int]
    first_try: Share  # of the blocks with a verify that was not blocked
    blocks: Blocks
    stages: tuple[StageFigures, ...]
    moves: tuple[Move, ...]
    failed_tests: tuple[Count, ...]
    flaky_tests: tuple[Count, ...]
    unproven: tuple[Count, ...]
    shortcuts: tuple[Count, ...]
    waivers: int
    waived_tests: tuple[Count, ...]
    exceptions: int
    amendments: int
    set_by_hand: int
    reclassified: Share  # of the diagnoses
    coverage: Mean | None  # of passing runs of the whole suite
    test_seconds: Mean | None
    trend: Trend
    fleet: FleetFigures | None = None

    @property
    def verifies(self) -> int:
        return sum(self.verify.values())

    @property
    def shortcuts_caught(self) -> int:
        return sum(shortcut.count for shortcut in self.shortcuts)


class Step(Struct, frozen=True):
    stage: str
    decision: str
    seconds: float  # since the step before


class Timeline(Struct, frozen=True):
    block: BlockFigures
    steps: tuple[Step, ...]
    later_steps: int  # how many were left out


class Observation(Struct, frozen=True):
    rule: str
    finding: str
    advice: str


class Retro(Struct, frozen=True):
    projects: tuple[str, ...]
    figures: Figures
    before: Figures | None
    observations: tuple[Observation, ...]
    other_events: int  # outside the period or the block
    duplicates: int
    damaged_lines: int
    newer_lines: int  # the damaged lines that a newer Keystone wrote
