"""Only some tests of `cargo test` or `cargo nextest run`."""

from collections.abc import Sequence

from keystone.ecosystems.affected.protocol import Selection, Target
from keystone.model.results import TestResult


def only(target: Target, runner: str, tests: Sequence[TestResult]) -> Selection | None:
    if runner not in ("cargo", "nextest") or target.words[:1] != ("cargo",):
        return None
    names = sorted({test.name.removesuffix(" (example)") for test in tests})
    separator = [] if "--" in target.words else ["--"]
    return Selection(target.with_arguments([*separator, *names]))
