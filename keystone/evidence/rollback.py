"""Which files go back to the base when evidence is tried without the change."""

from collections.abc import Collection
from pathlib import PurePosixPath

_TEST_FOLDERS = frozenset(
    ("test", "tests", "spec", "testdata", "fixtures", "__tests__", "__snapshots__", "__mocks__")
)
_RUST_TESTS = b"#[cfg(test)]"
_ABSENT_MODULE = b'raise ModuleNotFoundError(f"No module named {__name__!r} at the base commit")\n'

# A syntax error in every language that we read.
BROKEN = b"\n) this file is broken on purpose ]\n"


def is_test_data(path: str) -> bool:
    return not _TEST_FOLDERS.isdisjoint(PurePosixPath(path).parts[:-1])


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
