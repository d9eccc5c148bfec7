"""The vocabulary of a verdict."""

from enum import StrEnum

from msgspec import Struct

from keystone.model.citations import Citation


class Result(StrEnum):
    PASS = "pass"
    FAIL_BUG = "fail_bug"
    FAIL_SPEC = "fail_spec"
    BLOCKED = "blocked"


class Code(StrEnum):
    """Every reason not to pass, in the order of the verdict table."""

    SPEC_NOT_APPROVED = "spec_not_approved"
    NO_COMMAND = "no_command"
    RUNNER_MISSING = "runner_missing"
    NO_PLAN = "no_plan"
    NO_CRITERIA = "no_criteria"
    NO_CONTRACT = "no_contract"
    NOT_IMPLEMENTED = "not_implemented"
    NO_BASE = "no_base"

    PLAN_CHANGED = "plan_changed"
    COMMAND_CHANGED = "command_changed"
    PLAN_INCONSISTENT = "plan_inconsistent"

    TEST_FAILED = "test_failed"
    COMMAND_FAILED = "command_failed"
    TEST_LOST = "test_lost"
    TEST_CHANGED = "test_changed"
    FOCUS_LEFT = "focus_left"
    CONFORMANCE_FIX = "conformance_fix"

    ENVIRONMENT = "environment"
    TIMEOUT = "timeout"
    RUN_INCOMPLETE = "run_incomplete"
    NO_TESTS_RAN = "no_tests_ran"
    TREE_CHANGED = "tree_changed"
    BASELINE_RED = "baseline_red"

    NO_COVERAGE = "no_coverage"
    WEAK_EVIDENCE = "weak_evidence"
    BEHAVIOUR_CHANGED = "behaviour_changed"

    @classmethod
    def _missing_(cls, value: object) -> "Code":
        """A later release's reason is read as it stands, though it has no row in our table."""
        code = str.__new__(cls, value)
        code._name_, code._value_ = str(value).upper(), str(value)
        return code


class Reason(Struct, frozen=True):
    """One reason not to pass. `subjects` are the test ids or criterion ids that it is about."""

    code: Code
    detail: str
    fix: str = ""
    subjects: tuple[str, ...] = ()


class Finding(Struct, frozen=True):
    """Something for a reviewer to look at. It never changes the verdict."""

    kind: str  # a stable snake_case name, such as `assertions_changed`
    defect: str
    where: str = ""
    evidence: Citation | None = None
    subjects: tuple[str, ...] = ()  # the tests that it is about
    details: tuple[str, ...] = ()  # a sentence for each, where there are several
    fix: str = ""  # how to accept it, where a command can
