"""A telemetry event. Its fields are the stored format of a line; empty ones are left out."""

from msgspec import Struct


class Event(Struct, frozen=True):
    """`skill` is a stage, or `gate`, `waive`, `fleet` or `state` (a routing key set by hand)."""

    skill: str
    ts: str  # UTC, as `2026-01-31T09:30:00Z`
    decision: str
    confidence: float | None = None
    version: int | None = None  # None on a line that a shell script appended
    id: str | None = None  # random; the same event in two places has the same id
    block: str | None = None
    actor: str | None = None
    next_skill: str | None = None
    note: str | None = None  # a cause, a risk, a reason, or the keys that were set
    escalate: bool = False

    # verify and gate
    verify_result: str | None = None
    test_pass: int | None = None
    test_fail: int | None = None
    test_skip: int | None = None
    reasons: tuple[str, ...] = ()  # codes, the deciding one first
    failed_tests: tuple[str, ...] = ()
    flaky_tests: tuple[str, ...] = ()
    unproven: tuple[str, ...] = ()  # criteria without evidence, as `C1: text`
    coverage: float | None = None  # per cent
    test_seconds: float | None = None
    run: str | None = None
    tree: str | None = None
    tier: str | None = None

    # writing-plan
    amendment: bool = False
    exception: str | None = None

    # diagnose: it named another kind of fault than the verify before it
    reclassified: bool = False

    # waive
    test: str | None = None

    # fleet: how a job ended, with its id as the note
    job_stage: str | None = None
    job_steps: int | None = None
    job_seconds: float | None = None  # since a worker first took it
