"""Looking through the project's files for a sign, without parsing them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from keystone.ecosystems.affected.protocol import DoubtError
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
