"""Gradle, by its wrapper where there is one."""

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found
from keystone.model.commands import Kind

_SCRIPTS = ("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
# The `build` task would run the tests a second time.
_TASKS = {Kind.TEST: "test", Kind.BUILD: "assemble"}


def find(folder: Folder, kind: Kind) -> Found | None:
    origin = folder.sign(*_SCRIPTS)
    if not origin or kind not in _TASKS:
        return None
    return Found(f"{'./gradlew' if folder.has('gradlew') else 'gradle'} {_TASKS[kind]}", origin)
