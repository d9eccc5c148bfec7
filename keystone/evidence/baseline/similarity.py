"""Telling a test that was renamed and edited, or merged, from a new one that resembles it.

The thresholds were set with `benchmarks/replay.py`, which measures both kinds of mistake.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from keystone.evidence.baseline.fakes import is_tool
from keystone.model.sources import SourceTest
from keystone.text.words import words_of

# A score is the share of the earlier test's features that the later one holds, plus a part for
# the words that their names share.
NAME_WEIGHT = 0.5
RENAMED_IN_PLACE = 0.4
RENAMED_ELSEWHERE = 0.7
RENAMED_SURELY = 1.1  # however like it its neighbours are
SIMILAR_NAME = 0.5
MERGED_SHARE = 0.6
SAME_SUBJECT = 0.35
SMALL_TEST_VALUES = 4
SMALL_TEST_CALLS = 3
TELLING_VALUE = 5  # characters; shorter ones recur by chance
LONG_VALUE = 24  # characters; a shorter value that differs at all is another value
MOST_CANDIDATES = 10  # for each missing test
MOST_HOLDERS = 100  # to look at every holder of a commoner feature would take quadratic time

_FILLER = {"test", "tests", "it", "should", "the", "a", "an"}


def features(test: SourceTest) -> set[str]:
    return {
        *(f"assertion {each.digest}" for each in test.assertions),
        *(f"assertion {digest}" for digest in test.helper_assertions),
        *(f"row {row.digest}" for row in test.rows),
        *(f"value {value}" for value in test.values),
        *(f"call {name}" for name in test.calls),
    }


class Index:
    """Tests by their features."""

    def __init__(self, entries: Iterable[tuple[SourceTest, set[str]]]) -> None:
        self._tests: list[SourceTest] = []
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, (test, held) in enumerate(entries):
            self._tests.append(test)
            for feature in held:
                self._holders[feature].append(number)

    def likest(self, wanted: Mapping[str, float]) -> list[SourceTest]:
        """The tests that hold most of these features, by weight."""
        held: dict[int, float] = defaultdict(float)
        for feature, weight in wanted.items():
            holders = self._holders.get(feature, ())
            for number in holders if len(holders) <= MOST_HOLDERS else ():
                held[number] += weight
        best = sorted(held, key=held.__getitem__, reverse=True)
        return [self._tests[number] for number in best[:MOST_CANDIDATES]]


class Similarity:
    """`staying` pairs each earlier test that is plainly still there with what it is now.

    `gains` has the features that each new or edited test has gained.
    """

    def __init__(
        self,
        earlier: Sequence[SourceTest],
        later: Sequence[SourceTest],
        staying: Sequence[tuple[SourceTest, SourceTest]],
        gains: Sequence[tuple[SourceTest, set[str]]],
    ) -> None:
        counts = Counter(feature for test in earlier for feature in features(test))
        # A feature that many tests have says little about any one of them.
        self._weights: dict[str, float] = {x: count**-0.5 for x, count in counts.items()}
        by_file = defaultdict(list)
        for old, _ in staying:
            by_file[old.file].append((old, features(old)))
        self._neighbours = {file: Index(entries) for file, entries in by_file.items()}
        self._neighbours_values = {(x.file, value) for x, _ in staying for value in x.values}
        self._places = _places(earlier, {id(old): old.key for old, _ in staying})
        self._places |= _places(later, {id(new): old.key for old, new in staying})
        self._gains = Index(gains)
        self._in_turn = {self._places.get(id(new)): new for new, _ in gains}

    def candidates(self, old: SourceTest) -> list[SourceTest]:
        """The tests that it may have become: those most like it, and the one in its place."""
        found = self._gains.likest(self._weighed(old))
        heir = self._in_turn.get(self._places[id(old)])
        return [heir, *found] if heir and heir not in found and self._share(old, heir) else found

    def score(self, old: SourceTest, new: SourceTest) -> float:
        return self._share(old, new) + NAME_WEIGHT * _name_similarity(old, new)

    def is_renamed(self, old: SourceTest, new: SourceTest) -> bool:
        """Tests in one file are often alike, so it must be as like it as its neighbours are."""
        same_input = bool(old.inputs) and (old.inputs, old.calls) == (new.inputs, new.calls)
        if self._is_another_case(old, new) and not (same_input and self._is_in_place(old, new)):
            return False
        in_turn = self._places[id(old)] == self._places.get(id(new))
        if in_turn and self._keeps_own_value(old, new):
            return True
        score = self.score(old, new)
        if score < (RENAMED_IN_PLACE if in_turn else RENAMED_ELSEWHERE):
            return False
        neighbours = self._neighbours.get(old.file)
        others = neighbours.likest(self._weighed(old)) if neighbours else ()
        return score >= RENAMED_SURELY or all(score >= self.score(old, each) for each in others)

    def is_rewritten(self, old: SourceTest, new: SourceTest) -> bool:
        """Whether it may be a new test of the same thing, in the old one's place or words."""
        is_near = self._is_in_place(old, new) or _name_similarity(old, new) >= SIMILAR_NAME
        calls = {name for name in old.calls if not is_tool(name)}
        return is_near and (not calls or not calls.isdisjoint(new.calls))

    def is_merged(self, old: SourceTest, new: SourceTest) -> bool:
        """Merging turns assertions into rows, so it is the values that must all be there."""
        if not old.values or not set(old.values) <= set(new.values):
            return False
        if self._is_another_case(old, new):
            return False
        holds_more = len(new.values) > len(old.values) or len(new.assertions) > 1
        return bool(new.rows) or (holds_more and self._share(old, new) >= MERGED_SHARE)

    def _is_in_place(self, old: SourceTest, new: SourceTest) -> bool:
        return self._places[id(old)][0] == self._places.get(id(new), ("",))[0]

    def _keeps_own_value(self, old: SourceTest, new: SourceTest) -> bool:
        """Whether it has a value that set the old test apart from the rest of its file."""
        kept = set(old.values).intersection(new.values)
        own = (value for value in kept if (old.file, value) not in self._neighbours_values)
        is_alike = self._share(old, new) >= SAME_SUBJECT
        return is_alike and any(len(value) >= TELLING_VALUE for value in own)

    def _is_another_case(self, old: SourceTest, new: SourceTest) -> bool:
        """A test as small as `assert f(x) == y` is nothing but its values and its calls."""
        if not 0 < len(old.values) <= SMALL_TEST_VALUES or len(old.assertions) != 1:
            return False
        if sum(not is_tool(name) for name in old.calls) > SMALL_TEST_CALLS:
            return False
        added = set(new.values).difference(old.values)
        gone = set(old.values).difference(new.values, new.helper_values)
        if not all(_is_retouched(value, added) for value in gone):
            return True
        calls_others = bool(old.imported) and set(old.imported).isdisjoint(new.calls)
        return calls_others and not new.helper_assertions

    def _weighed(self, old: SourceTest) -> dict[str, float]:
        return {feature: self._weights[feature] for feature in sorted(features(old))}

    def _share(self, old: SourceTest, new: SourceTest) -> float:
        wanted, held = self._weighed(old), features(new)
        if old.assertions and {x.digest for x in old.assertions} <= set(new.helper_assertions):
            held |= {f"value {value}" for value in new.helper_values}  # its body became a helper
        shared = sum(weight for feature, weight in wanted.items() if feature in held)
        return shared / (sum(wanted.values()) or 1)


def _is_retouched(value: str, added: set[str]) -> bool:
    return len(value) >= LONG_VALUE and bool(get_close_matches(value, added, 1))


def _places(tests: Sequence[SourceTest], staying: dict[int, str]) -> dict[int, tuple[str, int]]:
    """For each other test, the staying test above it or else its file, and how far below it is."""
    places, above, below = {}, {}, Counter[str]()
    for test in tests:
        if id(test) in staying:
            above[test.file] = staying[id(test)]
        else:
            below[place := above.get(test.file, test.file)] += 1
            places[id(test)] = place, below[place]
    return places


def _name_similarity(old: SourceTest, new: SourceTest) -> float:
    """Words may also have moved between the title and the groups around it."""
    titles = [
        " ".join([*(group for group in test.groups if group not in other.groups), test.name])
        for test, other in ((old, new), (new, old))
    ]
    return max(_shared_words(old.name, new.name), _shared_words(*titles))


def _shared_words(first: str, second: str) -> float:
    before, after = set(words_of(first)) - _FILLER, set(words_of(second)) - _FILLER
    return 2 * len(before & after) / (len(before) + len(after) or 1)
