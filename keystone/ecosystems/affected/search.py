"""Looking for a sign in the project's files, or asking its toolchain. A failure is a doubt."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from keystone.ecosystems.affected.protocol import DoubtError
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.running.environment import ask, project_env
from keystone.ecosystems.sources.read import source_text
from keystone.errors import KeystoneError
from keystone.text.files import read_bytes


def text_of(root: Path, path: str) -> str:
    try:
        return source_text(read_bytes(root / path, path))
    except KeystoneError as error:
        raise DoubtError(error.cause.removesuffix(".")) from error


def holding(root: Path, paths: Iterable[str], pattern: str) -> Iterator[str]:
    """Those of `paths` in which a regular expression matches."""
    sign = re.compile(pattern, re.M)
    return (path for path in paths if sign.search(text_of(root, path)))


def query(folder: Folder, *argv: str) -> str:
    answer = ask(argv, folder.path, project_env(folder.path, folder.root))
    if answer is None:
        raise DoubtError(f"`{' '.join(argv[:2])}` could not list the packages")
    return answer
