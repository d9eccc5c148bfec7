"""Only some of pytest's or unittest's tests."""

import json
import os
from collections.abc import Sequence

from keystone.ecosystems.affected.protocol import Selection, Target
from keystone.model.results import TestResult

ONLY = "KEYSTONE_RUN_ONLY"  # read by `injected/keystone_reporter/selection.py`


def only(target: Target, runner: str, tests: Sequence[TestResult]) -> Selection | None:
    if runner == "pytest" and all(test.file for test in tests):
        chosen = [(str(target.folder.root / str(test.file)), test.name) for test in tests]
        # To rewrite a long test file's assertions takes longer than to run a few of its tests.
        options = f"{os.environ.get('PYTEST_ADDOPTS', '')} --assert=plain --tb=no"
        return Selection(target.command, {ONLY: json.dumps(chosen), "PYTEST_ADDOPTS": options})
    if runner == "unittest" and (target.words[:1] == ("unittest",) or "test" in target.words):
        return Selection(target.with_arguments(sorted({f"-k*.{test.name}" for test in tests})))
    return None
