"""The words that the change replaced in the product, which its tests may follow."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from msgspec.structs import replace

from keystone.evidence.baseline.test_files import belongs_to_tests
from keystone.model.baseline import Diff
from keystone.model.sources import Snippet, SourceTest
from keystone.text.words import WORD

MAX_LINE = 200  # characters; a longer one is not written by hand


class Renames:
    def __init__(self, diff: Diff) -> None:
        self._diff = diff

    def applied(self, test: SourceTest) -> SourceTest:
        """The test in the product's new words. Only two such results can be compared."""
        return replace(
            test,
            assertions=tuple(Snippet(self._reworded(x.text), x.digest) for x in test.assertions),
            values=tuple(sorted(set(map(self._reworded, test.values)))),
            calls=tuple(sorted(set(map(self._reworded, test.calls)))),
        )

    def _reworded(self, text: str) -> str:
        def word(found: re.Match[str]) -> str:
            return self._words.get(found[0].lower(), found[0])

        return WORD.sub(word, text) if self._words else text

    @cached_property
    def _words(self) -> dict[str, str]:
        """From lines that differ in one word, where the product now has less of the old one."""
        before, after = _lines(self._diff.before), _lines(self._diff.after)
        removed, added = _split(before - after), _split(after - before)
        fillers = defaultdict(set)
        for line in added:
            for word, rest in _gaps(line):
                fillers[rest].add(word)
        swaps = Counter(
            (old, new) for line in removed for old, rest in _gaps(line) for new in fillers[rest]
        )
        fewer = Counter(x for line in removed for x in line)
        fewer.subtract(x for line in added for x in line)
        found: dict[str, str] = {}
        for old, new in sorted(swaps, key=lambda swap: (-swaps[swap], swap)):
            if fewer[old] > 0 > fewer[new] and old not in found:
                found |= {old: new, new: new}
        return found


def _lines(sources: Mapping[str, str]) -> Counter[str]:
    code = (source for path, source in sources.items() if not belongs_to_tests(path))
    return Counter(line for source in code for line in source.split("\n") if len(line) <= MAX_LINE)


def _split(lines: Counter[str]) -> list[tuple[str, ...]]:
    return [tuple(word.lower() for word in WORD.findall(line)) for line in lines.elements()]


def _gaps(line: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each word, with the line as it is without it."""
    words = {word for word in line if not word[0].isdigit()}
    for word in words if len(set(line)) > 1 else ():
        yield word, tuple("" if each == word else each for each in line)
