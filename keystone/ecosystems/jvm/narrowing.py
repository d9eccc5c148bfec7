"""Only some test classes of Maven or Gradle. A method may be reported by its display name."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from keystone.ecosystems.affected.protocol import Selection, Target
from keystone.model.results import TestResult


def only(target: Target, runner: str, tests: Sequence[TestResult]) -> Selection | None:
    if not target.is_direct or not all(test.file for test in tests):
        return None
    classes = sorted({f"{PurePosixPath(str(test.file)).stem}*" for test in tests})
    if runner == "maven":
        options = [f"-Dtest={','.join(classes)}", "-Dsurefire.failIfNoSpecifiedTests=false"]
        return Selection(target.with_arguments(options))
    if runner == "gradle" and target.words[-1].endswith("test"):  # the option is that task's
        return Selection(target.with_arguments(f"--tests={name}" for name in classes))
    return None
