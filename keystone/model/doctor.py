"""What `keystone doctor` finds. Field names are the keys of its `--json` output."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Missing:
    suite: str
    kind: str
    reason: str
    fix: str
    required: bool  # a gate is INCONCLUSIVE without it


@dataclass(frozen=True)
class Hooks:
    host: str
    can_start: bool
    problem: str = ""
    fix: str = ""


@dataclass(frozen=True)
class Evidence:
    """One kind of evidence that a suite gets, or does not."""

    suite: str
    kind: str
    available: bool
    detail: str
