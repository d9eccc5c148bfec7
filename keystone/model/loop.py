"""An unattended run. The fields are the stored formats under `.keystone/loop/`."""

from enum import StrEnum

from msgspec import Struct

DEFAULT_STEPS = 25
MOST_STEPS = 100
DEFAULT_STEP_SECONDS = 1800


class StepStatus(StrEnum):
    """What became of a step: the `status` column of the results file."""

    BASELINE = "baseline"
    KEPT = "kept"
    UNDONE = "undone"
    DIAGNOSED = "diagnosed"
    SYNTAX_ERROR = "syntax_error"
    CRASH = "crash"
    TIMEOUT = "timeout"
    OUT_OF_MEMORY = "out_of_memory"
    AGENT_FAILED = "agent_failed"
    INTERRUPTED = "interrupted"
    USAGE_LIMIT = "usage_limit"


class Stop(StrEnum):
    PASS = "pass"
    OUT_OF_STEPS = "out_of_steps"
    OUT_OF_TIME = "out_of_time"
    FAIL_SPEC = "fail_spec"
    BLOCKED = "blocked"


class Ending(Struct, frozen=True):
    result: Stop
    detail: str
    fix: str = ""


class LastKept(Struct, frozen=True):
    """The latest commit that was scored and kept. A step that scores less goes back to it."""

    commit: str
    score: float
    shortcuts: int = 0


class Row(Struct, frozen=True):
    iteration: int
    stage: str
    commit: str
    metric: float | None  # None when the step was not scored
    delta: float | None
    status: StepStatus
    description: str
    timestamp: str
    evaluator_output: str = ""
    counted: bool = False  # towards the limit on steps
    ref: str | None = None  # where its commit is kept, if it was undone


class Run(Struct, frozen=True):
    id: str
    block: str
    agent: str  # a preset's name or a command, with secrets masked
    branch: str
    origin: str | None  # the branch that it started from
    head: str  # the commit of the last recorded step
    max_steps: int | None = DEFAULT_STEPS  # None for no limit
    step_seconds: float = DEFAULT_STEP_SECONDS
    ignored: tuple[str, ...] = ()  # what git ignored at the start, which is never committed
    standing: LastKept | None = None  # None until the tree has been scored
    stalled: int = 0  # attempts since the last progress
    repairs: int = 0  # attempts in a row that left the code crashing
    agent_failures: int = 0  # in a row
    rows: tuple[Row, ...] = ()
    ending: Ending | None = None
    version: int = 1
    strength: bool = False  # whatever the config says
    note: str = ""  # for every brief
    usage_limits: int = 0  # in a row
    wait_until: float | None = None  # when the agent's usage limit ends, in seconds since 1970

    @property
    def steps(self) -> int:
        return sum(row.counted for row in self.rows)

    def has_steps(self, wanted: int) -> bool:
        return self.max_steps is None or self.steps + wanted <= self.max_steps


# Contents by path from the project root, a byte to a character. None for a file that is absent.
Files = dict[str, str | None]


class Checkpoint(Struct, frozen=True):
    """What stood before the step that is under way."""

    run: str
    iteration: int
    stage: str
    vault: str  # a private folder outside the project, with copies of the `.env` files
    env_stamps: dict[str, tuple[int, int] | None]  # tell of a change, should that folder be gone
    records: Files  # Keystone's own
    settings: Files  # the config and the workflow
    documents: Files  # the plan and the contract
    concessions: tuple[str, ...]  # the waivers, exception and commands that those two held
    origin_tip: str | None
    version: int = 1
