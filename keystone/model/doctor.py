"""What `keystone doctor` finds. Field names are the keys of its `--json` output."""

from msgspec import Struct

from keystone.model.commands import Suite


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


class Checkup(Struct, frozen=True):
    suites: tuple[Suite, ...]
    missing: tuple[Missing, ...]
    hooks: tuple[Hooks, ...]
    evidence: tuple[Evidence, ...]

    @property
    def is_ready(self) -> bool:
        """Whether a gate has all that it needs to reach a verdict."""
        return not any(each.required for each in self.missing)
