"""Which files go back to the base when evidence is tried without the change."""

from collections.abc import Collection
from pathlib import PurePosixPath

_TEST_FOLDERS = frozenset(("test", "tests", "testdata", "__tests__", "__snapshots__", "__mocks__"))
# Deeper in the tree these may hold real code, such as a league's fixtures.
_TOP_TEST_FOLDERS = ("spec", "specs", "fixtures", "e2e")
_RUST_TESTS = b"#[cfg(test)]"
_ABSENT_MODULE = b'raise ModuleNotFoundError(f"No module named {__name__!r} at the base commit")\n'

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
    if path.endswith(".rs") and now and _RUST_TESTS in now:
        return (then or b"").partition(_RUST_TESTS)[0] + now[now.index(_RUST_TESTS) :]
    if then is None and path.endswith(".py") and _is_top_level(path, at_base):
        return _ABSENT_MODULE  # were it merely missing, an editable install would supply today's
    return then


def _is_top_level(path: str, at_base: Collection[str]) -> bool:
    """Below a package that the base has, Python looks only in that package's own folder."""
    file = PurePosixPath(path)
    parent = file.parent.parent if file.name == "__init__.py" else file.parent
    return str(parent / "__init__.py") not in at_base
