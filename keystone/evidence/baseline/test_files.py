"""Which changed files are the tests' own, and which of them may have changed an expectation."""

from posixpath import basename, splitext

from msgspec.structs import replace

from keystone.ecosystems.registry import SUFFIXES, is_test_file, language_of
from keystone.evidence.rollback import is_in_test_folder
from keystone.model.sources import SourceTest, TestFile
from keystone.text.patterns import regex
from keystone.text.words import words_of

_TOKEN = regex(rb"\w+|\S")
_EXPECTED_OUTPUT = regex(r"\.(snap|golden|ambr|approved(\.\w+)?)$|/_*\w*snap(shot)?s_*/")
_SPECIFICATION = regex(r"specs?/.*\.md")  # beside a folder of tests that has the same name
TEST_WORDS = {"test", "tests", "spec"}
_OTHER_CODE = (".swift", ".clj", ".hs", ".lua", ".pl", ".sh", ".zig")
_ONLY_TESTS = (".t", ".bats", ".feature")


def belongs_to_tests(path: str) -> bool:
    """Tests, with their helpers, fixtures and snapshots."""
    if _SPECIFICATION.fullmatch(path):
        return False
    is_placed = is_in_test_folder(path) or _EXPECTED_OUTPUT.search(path) is not None
    return is_placed or is_test_file(path) or is_unread_test(path)


def is_unread_test(path: str) -> bool:
    """A file of tests in a language that we cannot read."""
    stem, suffix = splitext(basename(path))
    words = words_of(stem)
    is_named = not TEST_WORDS.isdisjoint((*words[:1], *words[-1:]))
    is_code = suffix in (*SUFFIXES, *_OTHER_CODE) and not language_of(basename(path))
    return suffix in _ONLY_TESTS or (is_code and is_named)


def only_grew(then: bytes, now: bytes) -> bool:
    tokens = iter(_TOKEN.findall(now))
    return all(token in tokens for token in _TOKEN.findall(then))


def keeps_its_tests(old: TestFile, new: TestFile | None) -> bool:
    """Whether each is as it was, with all that it uses. It may have more cases."""
    today = {test.key: test for test in new.tests} if new else {}
    return all(test.key in today and _is_kept(test, today[test.key]) for test in old.tests)


def _is_kept(old: SourceTest, new: SourceTest) -> bool:
    placed = replace(new, lines=old.lines, heading=old.heading, labels=old.labels)
    same = replace(placed, rows=old.rows, values=old.values, inputs=old.inputs)
    return same == old and {*old.rows, *old.values} <= {*new.rows, *new.values}
