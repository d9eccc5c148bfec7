"""Finding the tests in source files, without running them."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from keystone.ecosystems.registry import is_test_file as is_test_file
from keystone.ecosystems.registry import language_of
from keystone.ecosystems.sources.assemble import assemble
from keystone.errors import KeystoneError
from keystone.model.sources import TestFile
from keystone.text.files import MAX_FILE_BYTES, encoding_of, read_bytes


def may_hold_tests(path: str) -> bool:
    language = language_of(path)
    return language is not None and (language.inline or is_test_file(path))


def may_focus(path: str, data: bytes) -> bool:
    """False when the file surely has no focus marker, so that it need not be parsed."""
    language = language_of(path)
    return bool(language and language.focus and re.search(language.focus, data))


def parse_tests(path: str, data: bytes, known: TestFile | None = None) -> TestFile:
    """Never raises: a file that is too large, too deeply nested or malformed is `unparsed`."""
    language, digest = language_of(path), hashlib.blake2b(data, digest_size=12).hexdigest()
    if known and known.digest == digest:
        return known
    if language is None:
        return TestFile(path, digest)
    if len(data) > MAX_FILE_BYTES:
        return TestFile(path, digest, unparsed=True)
    source = source_text(data)
    try:
        return assemble(path, digest, source, language.outline(path, source))
    except RecursionError:
        return TestFile(path, digest, unparsed=True)


def read_test_files(
    root: Path, paths: Iterable[str], known: Iterable[TestFile] = ()
) -> tuple[TestFile, ...]:
    """The files among `paths` that exist and may hold tests, sorted by path."""
    earlier = {file.path: file for file in known}
    files = []
    for path in sorted(set(filter(may_hold_tests, paths))):
        try:
            data = read_bytes(root / path, path)
        except KeystoneError:
            if (root / path).is_file():
                files.append(TestFile(path, "", unparsed=True))
            continue
        files.append(parse_tests(path, data, earlier.get(path)))
    return tuple(files)


def source_text(data: bytes) -> str:
    """Unlike a plan, source code in a legacy encoding is not ours to refuse."""
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        text = data.decode("latin-1")
    return text.replace("\r\n", "\n").replace("\r", "\n")
