"""Which files go back to the base when evidence is tried without the change."""

from collections.abc import Collection
from pathlib import PurePosixPath

from keystone.ecosystems.registry import language_of

_TEST_FOLDERS = frozenset(("test", "tests", "testdata", "__tests__", "__snapshots__", "__mocks__"))
# Deeper in the tree these may hold real code, such as a league's fixtures.
_TOP_TEST_FOLDERS = ("spec", "specs", "fixtures", "e2e")

# A syntax error in every language that we read.
BROKEN = b"\n) this file is broken on purpose ]\n"


def is_in_test_folder(path: str) -> bool:
    folders = PurePosixPath(path).parts[:-1]
    return not _TEST_FOLDERS.isdisjoint(folders) or path.partition("/")[0] in _TOP_TEST_FOLDERS


def is_mentioned(paths: Collection[str], sources: Collection[bytes]) -> bool:
    """Whether a test could load any of these files, or a copy of them, by name."""
    names = {part.partition(".")[0] for path in paths for part in PurePosixPath(path).parts}
    return any(name.encode(errors="replace") in source for name in names for source in sources)


def without_change(
    path: str, then: bytes | None, now: bytes | None, at_base: Collection[str]
) -> bytes | None:
    """A changed file as the base had it, with today's tests where they share the file."""
    language = language_of(path)
    return (language and language.without_change(path, then, now, at_base)) or then
