"""Gradle, by its wrapper where there is one."""

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found
from keystone.model.commands import Kind

_SCRIPTS = ("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
# The `build` task would run the tests a second time.
_TASKS = {Kind.TEST: "test", Kind.BUILD: "assemble"}
_MULTIPLATFORM = r"""(?i)^[^/\n]*kotlin[("'.]*multiplatform"""


def find(folder: Folder, kind: Kind) -> Found | None:
    origin = folder.sign(*_SCRIPTS)
    if not origin or kind not in _TASKS:
        return None
    scripts = ("build.gradle*", "*/build.gradle*")
    is_multiplatform = kind is Kind.TEST and folder.search(_MULTIPLATFORM, *scripts)
    task = "check" if is_multiplatform else _TASKS[kind]  # which has no `test` task
    return Found(f"{'./gradlew' if folder.has('gradlew') else 'gradle'} {task}", origin)
