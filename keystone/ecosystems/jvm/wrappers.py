"""Reaching a `./gradlew` or `./mvnw` that a script or a Makefile starts.

Such a wrapper is not on PATH, but it starts `java`, from JAVA_HOME or else from PATH.
"""

import os
import shlex
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.running.protocol import Launch
from keystone.ecosystems.running.shims.watch import intercept, watch_folder, write_watcher

INJECTED = Path(__file__).with_name("injected")
WRAPPERS = ("gradlew", "mvnw")


def reach_wrappers(launch: Launch) -> Launch:
    if not _has_wrapper(launch):
        return launch
    launch = intercept(launch, INJECTED / "java.sh", "java")
    home = Path(launch.env.get("JAVA_HOME", ""))
    if not (home.is_absolute() and os.path.isfile(home / "bin" / "java")):
        return launch
    mirror = watch_folder(launch) / "java-home"
    _link_all_but("bin", home, mirror)
    _link_all_but("java", home / "bin", mirror / "bin")
    restore = f'JAVA_HOME={shlex.quote(str(home))}; ks_program="$JAVA_HOME/bin/java"'
    write_watcher(launch, mirror / "bin" / "java", INJECTED / "java.sh", f"export {restore}")
    return replace(launch, env=launch.env | {"JAVA_HOME": str(mirror)})


def _has_wrapper(launch: Launch) -> bool:
    _, below, _ = next(os.walk(launch.folder), ("", [], []))
    folders = [launch.root, launch.folder, *(launch.folder / name for name in below)]
    return any(os.path.isfile(os.path.join(at, name)) for at in folders for name in WRAPPERS)


def _link_all_but(left_out: str, folder: Path, mirror: Path) -> None:
    mirror.mkdir(parents=True)
    for entry in folder.iterdir():
        if entry.name != left_out:
            (mirror / entry.name).symlink_to(entry)
