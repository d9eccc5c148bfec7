"""Asking a toolchain about the project's packages."""

import subprocess

from keystone.ecosystems.affected.protocol import DoubtError
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.running.environment import project_env

QUERY_SECONDS = 120


def query(folder: Folder, *argv: str) -> str:
    try:
        return subprocess.run(
            argv,
            cwd=folder.path,
            env=project_env(folder.path, folder.root),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="surrogateescape",
            timeout=QUERY_SECONDS,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        raise DoubtError(f"`{' '.join(argv[:2])}` could not list the packages") from error
