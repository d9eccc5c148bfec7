"""What `keystone doctor` finds. Field names are the keys of its `--json` output."""

from msgspec import Struct


class Missing(Struct, frozen=True):
    suite: str
    kind: str
    reason: str
    fix: str
    required: bool  # a gate is INCONCLUSIVE without it


class Hooks(Struct, frozen=True):
    host: str
    can_start: bool
    problem: str = ""
    fix: str = ""


class Evidence(Struct, frozen=True):
    """One kind of evidence that a suite gets, or does not."""

    suite: str
    kind: str
    available: bool
    detail: str
