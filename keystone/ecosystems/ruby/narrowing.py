"""Only some tests of RSpec or minitest. The variables also reach a runner behind rake."""

import os
import re
import shlex
from collections.abc import Sequence

from keystone.ecosystems.affected.protocol import Selection, Target
from keystone.model.results import TestResult


def only(target: Target, runner: str, tests: Sequence[TestResult]) -> Selection | None:
    names = sorted({test.name for test in tests})
    if runner == "rspec" and not any(name.startswith("example ") for name in names):
        options = shlex.join(f"--example={name}" for name in names)
        return Selection(target.command, {"SPEC_OPTS": _after("SPEC_OPTS", options)})
    if runner == "minitest":
        pattern = "|".join(re.sub(r"\W", ".", name) for name in names)
        options = shlex.quote(f"--name=/{pattern}/")
        return Selection(target.command, {"TESTOPTS": _after("TESTOPTS", options)})
    return None


def _after(variable: str, options: str) -> str:
    return f"{os.environ.get(variable, '')} {options}".strip()
