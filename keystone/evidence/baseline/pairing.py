"""Following each earlier test to the test that stands for it now."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Sequence
from posixpath import basename

from msgspec.structs import replace

from keystone.evidence.baseline.similarity import Similarity, features
from keystone.model.sources import SourceTest

# Ever weaker ways of being the same test. A same body counts for more than a same name.
_SAMENESS: tuple[Callable[[SourceTest], Hashable], ...] = (
    lambda test: (test.key, test.body, test.rows),
    lambda test: (test.key, test.body),
    lambda test: (test.name, test.body, test.rows),
    lambda test: (test.body, test.rows) if test.assertions or test.calls else test.key,
    lambda test: test.key,
    lambda test: (test.name, test.body),
    lambda test: (basename(test.file), test.groups, test.name),
)


def content(test: SourceTest) -> Hashable:
    """What it asserts, as written, with all that it calls and uses."""
    texts = tuple(each.text for each in test.assertions)
    return (texts, test.values, test.calls) if texts else test.key


def _all_but_name(test: SourceTest) -> Hashable:
    """A test that asserts nothing is told from another by its name alone."""
    return replace(test, name="", lines=(0, 0), heading="", labels="") if test.assertions else test


class Pairing:
    """Pairs tests by place, then by body, then by what they hold.

    `may_replace` keeps a loose similarity from passing off a trivial test as an edit. A `reserved`
    test is known to have been written for another purpose, so it needs more than a similarity.
    A rewrite that `hid_nothing` needs less.
    """

    def __init__(
        self,
        earlier: Sequence[SourceTest],
        later: Sequence[SourceTest],
        may_replace: Callable[[SourceTest, SourceTest], bool],
        reserved: Collection[str] = (),
        renamed: Callable[[SourceTest], SourceTest] = lambda test: test,
        hid_nothing: Callable[[SourceTest, SourceTest], bool] = lambda old, new: False,
    ) -> None:
        self._pairs: dict[int, SourceTest] = {}
        missing, unclaimed = list(earlier), list(later)
        self._hid_nothing = hid_nothing
        lasting = {(x.file, x.groups) for x in earlier} & {(x.file, x.groups) for x in later}

        def title_in_renamed_group(test: SourceTest) -> Hashable:
            return test.key if (test.file, test.groups) in lasting else (test.file, test.name)

        for sameness in (*_SAMENESS, lambda x: content(renamed(x)), title_in_renamed_group):
            if missing and unclaimed:
                missing, unclaimed = self._pair(missing, unclaimed, sameness)
        # Of two tests that were the same in all but name, the one that stays stands for both.
        twins = {_all_but_name(old): self.of(old) for old in earlier if missing and self.of(old)}
        self._pairs |= {id(old): new for old in missing if (new := twins.get(_all_but_name(old)))}
        missing = [old for old in missing if not self.of(old)]
        # What each new or edited test has gained is where a missing test may have gone.
        gains = [(test, features(test)) for test in unclaimed]
        for old in earlier:
            if (new := self.of(old)) and (new.body, new.rows) != (old.body, old.rows):
                gains.append((new, features(new) - features(old)))
        self.gained: set[str] = set().union(*(gain for _, gain in gains))
        self._guessed = set(map(id, missing))
        if missing:
            free = {id(test) for test in unclaimed if test.key not in reserved}
            staying = [(old, new) for old in earlier if (new := self.of(old))]
            similarity = Similarity(earlier, later, staying, gains)
            self._pair_by_similarity(missing, free, similarity, may_replace)
        claimed = set(map(id, self._pairs.values()))
        self.added = [test for test in unclaimed if id(test) not in claimed]

    def of(self, old: SourceTest) -> SourceTest | None:
        return self._pairs.get(id(old))

    def is_guess(self, old: SourceTest) -> bool:
        """Whether only a similarity ties it to its new version: neither its name nor its body."""
        return id(old) in self._guessed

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
                self._pairs[id(old)] = alike.popleft()
        left = {id(test) for tests in waiting.values() for test in tests}
        return [x for x in earlier if not self.of(x)], [x for x in later if id(x) in left]

    def _pair_by_similarity(
        self,
        missing: list[SourceTest],
        free: set[int],
        similarity: Similarity,
        may_replace: Callable[[SourceTest, SourceTest], bool],
    ) -> None:
        offers = [
            (similarity.score(old, new), old, new)
            for old in missing
            for new in similarity.candidates(old)
        ]
        for _, old, new in sorted(offers, key=lambda offer: -offer[0]):
            if self.of(old) or not may_replace(old, new):
                continue
            is_split = features(old) <= self.gained and bool(old.assertions)
            is_rewritten = self._hid_nothing(old, new) and similarity.is_rewritten(old, new)
            is_like = is_split or is_rewritten or similarity.is_renamed(old, new)
            is_renamed = id(new) in free and is_like
            if is_renamed or similarity.is_merged(old, new):
                self._pairs[id(old)] = new
                free.discard(id(new))
