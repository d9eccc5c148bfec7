"""Asking a toolchain about the project's packages."""

import subprocess

from keystone.gates.affected.protocol import DoubtError
from keystone.runners.environment import project_env
from keystone.stacks.folder import Folder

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
