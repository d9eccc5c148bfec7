"""What the change took out of the product. A test that goes with its code is not lost."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from posixpath import basename, splitext

from keystone.evidence.baseline.test_files import TEST_WORDS, belongs_to_tests
from keystone.model.baseline import Diff
from keystone.model.sources import Definition, Offered, SourceTest, TestFile
from keystone.text.patterns import regex
from keystone.text.words import words_of

RENAMED = 0.7  # the share of its words that a definition keeps under a new name
MOVED = 0.4  # the same, where it keeps its name under a new owner
TOPIC = 3  # how often a file uses a word that stands for one of its features

_COMMENT = regex(r"^\s*(#(?!\[)|//|/?\*).*", re.MULTILINE)

Placed = tuple[str, Definition]  # with its file


class Retired:
    """`later` are today's test files."""

    def __init__(self, diff: Diff, later: Sequence[TestFile]) -> None:
        self._diff, self._later = diff, {file.path: file for file in later}
        self._users: dict[str, set[str]] = {}

    def subject_of(self, test: SourceTest) -> Placed | None:
        """Retired code that the test used, as a test of it would."""
        lines = _lines(self._diff.before.get(test.file, ""))[test.lines[0] - 1 : test.lines[1]]
        own = lines if lines[:1] and lines[0].startswith(test.heading) else []
        said = "\n".join((*own, *test.groups, *test.calls, *test.values))
        found = self.named_in(_COMMENT.sub("", said), test.file)
        return found or self._module_of(test) or self._topic_of(test)

    def named_in(self, said: str, file: str) -> Placed | None:
        """`said` is some of the source of a test in `file`."""
        around = self._diff.before.get(file, "")
        for placed in self._removed:
            path, each = placed
            ending = r"\s*[=:](?!=)" if each.kind is Offered.OPTION else ""
            if not _mentions(said, each.name, ending) or not self._is_gone(placed):
                continue
            users = self._users_of(each.name)
            if not users:
                return placed
            # Something else has this name too, so only its owner can tell which one is meant.
            is_meant = _has_words(around if each.owner == _stem(path) else said, each.owner)
            near = {x for x in self._users_of(each.owner) if _suffix(x) == _suffix(path)} | {path}
            others = {x for x, kept in self._diff.offers if kept.name == each.name}
            if is_meant and each.kind is not Offered.ENTRY and users & near <= others:
                return placed
        return None

    def was_renamed(self, name: str) -> bool:
        return any(x.name == name and self._new_name(x) for _, x in self._removed)

    def _module_of(self, test: SourceTest) -> Placed | None:
        """A file that went with the one that it is named after, however it reached the code."""
        modules = (each for each in self._removed if each[1].kind is Offered.MODULE)
        named = (each for each in modules if _is_named_after(test.file, each[0]))
        return None if test.file in self._diff.after else next(filter(self._is_gone, named), None)

    def _topic_of(self, test: SourceTest) -> Placed | None:
        """A word of its title that the file it is named after had much of, and has no more."""
        for path in self._diff.before.keys() & self._diff.after.keys():
            if _is_named_after(test.file, path) and path in self._product:
                then = _words(_COMMENT.sub("", self._diff.before[path]))
                for word in words_of(test.name):
                    if then[word] >= TOPIC and self._has_left(word):
                        return path, Definition(Offered.CODE, _stem(path), word)
        return None

    def _has_left(self, word: str) -> bool:
        changed = (self._product.get(path, "") for path in self._diff.after)
        holders = (each for each in self._removed if word in words_of(each[1].name))
        is_left = not any(word in _words(code) for code in changed)
        return is_left and word.isalpha() and all(map(self._is_gone, holders))

    def _is_gone(self, placed: Placed) -> bool:
        """Not if it turns up elsewhere, whole or in parts, or under another name."""
        path, old = placed
        inside = (x for file, x in self._removed if (file, x.owner) == (path, old.name))
        members = [each for each in inside if each.kind is Offered.CODE]
        moved = sum(self._has_moved(x, path) for x in members)
        return not (self._has_moved(old, path) or self._new_name(old) or moved * 2 > len(members))

    def _has_moved(self, old: Definition, path: str) -> bool:
        is_free = old.kind is Offered.CODE and old.owner == _stem(path)
        return any(
            is_free or new.owner == old.owner or (old.text and _kept(old, new) >= MOVED)
            for new in self._added[old.kind]
            if new.name == old.name
        )

    def _new_name(self, old: Definition) -> str:
        is_small = old.kind in (Offered.ENTRY, Offered.OPTION)
        for new in self._added[old.kind]:
            is_near = new.owner == old.owner or not is_small
            if is_near and new.name != old.name and _kept(old, new) >= RENAMED:
                return new.name
        return ""

    def _users_of(self, name: str) -> set[str]:
        if name not in self._users:
            self._users[name] = {x for x, code in self._product.items() if _mentions(code, name)}
        return self._users[name]

    @cached_property
    def _product(self) -> dict[str, str]:
        """Today's code, without its comments and the tests that stand in it."""
        found = {}
        for path, source in (*self._diff.unchanged.items(), *self._diff.after.items()):
            if not belongs_to_tests(path):
                lines = source.split("\n")
                for test in self._later[path].tests if path in self._later else ():
                    first, last = test.lines
                    lines[first - 1 : last] = [""] * (last + 1 - first)
                found[path] = _COMMENT.sub("", "\n".join(lines))
        return found

    @cached_property
    def _removed(self) -> list[Placed]:
        """The largest first, since it says most about what went."""
        return sorted(
            _lacking(self._diff.offered, self._diff.offers), key=lambda each: -len(each[1].text)
        )

    @cached_property
    def _added(self) -> dict[Offered, list[Definition]]:
        added = defaultdict(list)
        for _, each in _lacking(self._diff.offers, self._diff.offered):
            added[each.kind].append(each)
        return added


def _lacking(these: Iterable[Placed], there: Iterable[Placed]) -> list[Placed]:
    present = set(there)
    return [each for each in dict.fromkeys(these) if each not in present]


def _kept(old: Definition, new: Definition) -> float:
    """How much of their words two definitions share, apart from their names."""
    own = set(words_of(old.name)).symmetric_difference(words_of(new.name))
    first, second = _words(old.text), _words(new.text)
    both, either = first & second, first + second
    shared, total = (counts.total() - sum(counts[x] for x in own) for counts in (both, either))
    return 2 * shared / total if total else 1.0


@lru_cache(maxsize=1)
def _lines(source: str) -> list[str]:
    return source.split("\n")


@lru_cache(maxsize=4096)
def _words(text: str) -> Counter[str]:
    return Counter(words_of(text))


def _mentions(code: str, name: str, ending: str = "") -> bool:
    pattern = rf"(?<!\w){re.escape(name)}(?!\w){ending}"
    return name in code and re.search(pattern, code) is not None


def _has_words(code: str, name: str) -> bool:
    """`Van` is in `make_van()`, and not in `advance()`."""
    return f" {' '.join(words_of(name))} " in f" {' '.join(words_of(code))} "


def _is_named_after(tests: str, code: str) -> bool:
    first, second = (set(words_of(splitext(basename(path))[0])) for path in (tests, code))
    return first - TEST_WORDS == second


def _suffix(path: str) -> str:
    return splitext(path)[1]


def _stem(path: str) -> str:
    return basename(path).partition(".")[0]
