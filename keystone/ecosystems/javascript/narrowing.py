"""Only some tests of jest, vitest, mocha, bun or node:test."""

import os
import re
from collections.abc import Sequence

from keystone.ecosystems.affected.protocol import Selection, Target
from keystone.model.results import TestResult


def only(target: Target, runner: str, tests: Sequence[TestResult]) -> Selection | None:
    words = target.words
    paths = {target.folder.root / test.file for test in tests if test.file}
    files = sorted(os.path.relpath(path, target.step.folder.path) for path in paths)
    titles = "|".join(sorted({f"{_escaped(test.name)}$" for test in tests}))
    by_program = {
        "jest": ["--coverage=false", f"--testNamePattern={titles}", *map(_escaped, files)],
        "vitest": ["--coverage.enabled=false", f"--testNamePattern={titles}", *files],
        "mocha": [f"--grep={titles}"],
        "bun": [f"--test-name-pattern={titles}", *(f"./{file}" for file in files)],
    }
    if words[:1] == (runner,) and runner in by_program:
        return Selection(target.with_arguments(by_program[runner]))
    if runner == "node:test" and "--test" in words and words[-1].startswith("--"):
        return Selection(target.with_arguments(files))  # it names no files of its own
    return None


def _escaped(text: str) -> str:
    return re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", text)
