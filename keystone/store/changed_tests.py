"""The tests that the latest run named under `behaviour_changed`, for one command to accept."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from keystone.errors import RefusedError
from keystone.model.verdict import Code, Finding, Reason
from keystone.store import layout, records

FILE = f"{layout.HOME}/behaviour_changed.json"


class _Changed(Struct, frozen=True):
    tests: tuple[str, ...] = ()
    version: int = 1


def save_changed_tests(root: Path, reasons: Iterable[Reason], findings: Iterable[Finding]) -> None:
    named = [each.subjects for each in reasons if each.code is Code.BEHAVIOUR_CHANGED]
    named += [each.subjects for each in findings if each.kind == Code.BEHAVIOUR_CHANGED]
    tests = tuple(dict.fromkeys(test for subjects in named for test in subjects))
    if tests or (root / FILE).exists():
        records.save(root, FILE, _Changed(tests))


def changed_tests(root: Path) -> tuple[str, ...]:
    if tests := (records.load(root, FILE, _Changed) or _Changed()).tests:
        return tests
    raise RefusedError(
        "The latest recorded run names no test under behaviour_changed.",
        "Name the tests, or first run `keystone gate --base REF`, or `keystone verify` in a block.",
    )
