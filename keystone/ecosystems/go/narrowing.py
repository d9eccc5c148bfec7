"""Only some tests of `go test`."""

import os
import shlex
from collections.abc import Sequence

from keystone.ecosystems.affected.protocol import Selection, Target
from keystone.model.results import TestResult


def only(target: Target, runner: str, tests: Sequence[TestResult]) -> Selection | None:
    if runner != "go":
        return None
    command = target.command
    if target.is_direct and all(test.folder for test in tests):
        paths = {target.folder.root / str(test.folder) for test in tests}
        packages = sorted(f"./{os.path.relpath(x, target.step.folder.path)}" for x in paths)
        command = command.replace(" ./...", f" {shlex.join(packages)}", 1)
    names = "|".join(sorted({test.name for test in tests}))
    # Vet would refuse a mutant's constant condition.
    flags = f"{os.environ.get('GOFLAGS', '')} -run=^({names})$ -vet=off"
    return Selection(command, {"GOFLAGS": flags.strip()})
