"""Following each earlier test to the test that stands for it now."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence

from keystone.model.sources import SourceTest, words_of

# Shares of an earlier test's distinctive features that a later one must hold to stand for it.
RENAMED_SHARE = 0.4  # for a new test; likeness of names counts towards it
MERGED_SHARE = 0.6  # for a test that stands for another one too
NAME_WEIGHT = 0.5

_FILLER = {"test", "tests", "it", "should", "the", "a", "an"}
# Ever weaker ways of being the same test. A same body counts for more than a same name.
_SAMENESS: tuple[Callable[[SourceTest], Hashable], ...] = (
    lambda test: (test.key, test.body, test.rows),
    lambda test: (test.key, test.body),
    lambda test: (test.name, test.body, test.rows),
    lambda test: (test.body, test.rows) if test.assertions or test.calls else test.key,
    lambda test: test.key,
    lambda test: (test.name, test.body),
)


class Heirs:
    """Pairs tests by place, then by body, then by what they hold.

    `may_inherit` keeps a loose likeness from passing off a trivial test as an edit. A `reserved`
    test is known to have been written for another purpose, so it needs more than a likeness.
    """

    def __init__(
        self,
        earlier: Sequence[SourceTest],
        later: Sequence[SourceTest],
        may_inherit: Callable[[SourceTest, SourceTest], bool],
        reserved: Collection[str] = (),
    ) -> None:
        self._heirs: dict[int, SourceTest] = {}
        missing, unclaimed = list(earlier), list(later)
        for sameness in _SAMENESS:
            missing, unclaimed = self._pair(missing, unclaimed, sameness)
        # What each new or edited test has gained is where a missing test may have gone.
        self._gains = [(test, features(test)) for test in unclaimed]
        for old in earlier:
            if (new := self.of(old)) and (new.body, new.rows) != (old.body, old.rows):
                self._gains.append((new, features(new) - features(old)))
        self.gained: set[str] = set().union(*(gain for _, gain in self._gains))
        if missing:
            free = {id(test) for test in unclaimed if test.key not in reserved}
            self._pair_by_likeness(missing, free, _weights(earlier), may_inherit)
        claimed = set(map(id, self._heirs.values()))
        self.newcomers = [test for test in unclaimed if id(test) not in claimed]

    def of(self, old: SourceTest) -> SourceTest | None:
        return self._heirs.get(id(old))

    def _pair(
        self,
        earlier: list[SourceTest],
        later: list[SourceTest],
        sameness: Callable[[SourceTest], Hashable],
    ) -> tuple[list[SourceTest], list[SourceTest]]:
        """Returns the tests left over on each side."""
        waiting: dict[Hashable, deque[SourceTest]] = defaultdict(deque)
        # Of two alike, one that runs is taken first, and by one that ran.
        for test in sorted(later, key=lambda test: bool(test.skip)):
            waiting[sameness(test)].append(test)
        for old in sorted(earlier, key=lambda test: bool(test.skip)):
            if alike := waiting.get(sameness(old)):
                self._heirs[id(old)] = alike.popleft()
        left = {id(test) for tests in waiting.values() for test in tests}
        return [x for x in earlier if not self.of(x)], [x for x in later if id(x) in left]

    def _pair_by_likeness(
        self,
        missing: list[SourceTest],
        free: set[int],
        weights: dict[str, float],
        may_inherit: Callable[[SourceTest, SourceTest], bool],
    ) -> None:
        holders: dict[str, list[int]] = defaultdict(list)
        for index, (_, gain) in enumerate(self._gains):
            for feature in gain:
                holders[feature].append(index)
        offers = []
        for old in missing:
            wanted = features(old)
            whole = sum(weights[feature] for feature in sorted(wanted))
            shares: dict[int, float] = defaultdict(float)
            for feature in sorted(wanted):
                for index in holders.get(feature, ()):
                    shares[index] += weights[feature] / whole
            for index in sorted(shares, key=shares.__getitem__, reverse=True)[:10]:
                new = self._gains[index][0]
                score = shares[index] + NAME_WEIGHT * _name_likeness(old, new)
                offers.append((score, old, new))
        for score, old, new in sorted(offers, key=lambda offer: -offer[0]):
            if self.of(old) or not may_inherit(old, new):
                continue
            renamed = id(new) in free and (score >= RENAMED_SHARE or features(old) <= self.gained)
            if renamed or _is_merged(old, new, weights):
                self._heirs[id(old)] = new
                free.discard(id(new))


def features(test: SourceTest) -> set[str]:
    return {
        *(f"assertion {each.digest}" for each in test.assertions),
        *(f"row {row.digest}" for row in test.rows),
        *(f"value {value}" for value in test.values),
        *(f"call {name}" for name in test.calls),
    }


def _weights(tests: Iterable[SourceTest]) -> dict[str, float]:
    """A feature that many tests have says little about any one of them."""
    counts = Counter(feature for test in tests for feature in features(test))
    return {feature: count**-0.5 for feature, count in counts.items()}


def _is_merged(old: SourceTest, new: SourceTest, weights: dict[str, float]) -> bool:
    """Merging turns assertions into rows, so it is the values that must all be there."""
    wanted, held = features(old), features(new)
    share = sum(weights[x] for x in sorted(wanted & held)) / sum(weights[x] for x in sorted(wanted))
    has_values = set(old.values) <= set(new.values)
    return has_values and (share >= MERGED_SHARE or bool(old.values and new.rows))


def _name_likeness(old: SourceTest, new: SourceTest) -> float:
    """Words may also have moved between the title and the groups around it."""
    titles = [
        " ".join([*(group for group in test.groups if group not in other.groups), test.name])
        for test, other in ((old, new), (new, old))
    ]
    return max(_shared_words(old.name, new.name), _shared_words(*titles))


def _shared_words(first: str, second: str) -> float:
    before, after = set(words_of(first)) - _FILLER, set(words_of(second)) - _FILLER
    return 2 * len(before & after) / (len(before) + len(after) or 1)
