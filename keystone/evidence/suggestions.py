"""The tests that a criterion is likeliest to be about. A suggestion is never evidence."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from keystone.model.sources import SourceTest
from keystone.text.patterns import regex
from keystone.text.words import words_of

_ENDING = regex(r"(?<=\w{3})(?:ing|ed|es|s|e)$")
_FILLER = frozenset(
    """a an and are as at be by can for from given has in is it its not of on or shall should
    test tests that the then to when with""".split()  # noqa: SIM905
)
_CHANGED_WEIGHT = 2.0
MOST = 3


class Suggester:
    def __init__(self, tests: Sequence[SourceTest], changed: Collection[str]) -> None:
        """`changed` holds the keys of the tests that this work added or edited."""
        self._tests = tests
        self._changed = [at for at, test in enumerate(tests) if test.key in changed]
        self._is_changed = set(self._changed)
        self._holders: dict[str, list[int]] = defaultdict(list)
        for at, test in enumerate(tests):
            for stem in _stems(f"{test.name} {test.labels}"):
                self._holders[stem].append(at)

    def suggest(self, text: str) -> list[SourceTest]:
        """By the rarer words that they share; a changed test counts double, and comes anyway."""
        scores: Counter[int] = Counter(dict.fromkeys(self._changed[:MOST], 1))
        for stem in _stems(text):
            holders = self._holders.get(stem, ())
            for at in holders:
                rarity = math.log(1 + len(self._tests) / len(holders))
                scores[at] += round(
                    100 * rarity * (_CHANGED_WEIGHT if at in self._is_changed else 1)
                )
        best = sorted(scores, key=lambda at: (-scores[at], at))[:MOST]
        return [self._tests[at] for at in best]


def _stems(text: str) -> set[str]:
    return {_ENDING.sub("", word) for word in words_of(text) if word not in _FILLER}
