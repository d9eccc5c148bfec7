"""What a run says about the requirements that earlier blocks delivered."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from keystone.evidence.linking import SourceIndex
from keystone.evidence.matching import TestIndex, match_sources
from keystone.model.gates import TreeResults
from keystone.model.plans import Waiver
from keystone.model.requirements import TOUCHED, Delivery, KeptTest, Listed, Requirement, Standing
from keystone.model.results import Status, TestResult
from keystone.model.sources import SourceTest, TestFile
from keystone.model.verdict import Finding
from keystone.text.clean import listed

_WORST_FIRST = tuple(Standing)


class Follower:
    """Finds kept tests in a run. The sources are read only if one is not there under its name."""

    def __init__(
        self, results: Sequence[TestResult], files: Callable[[], Sequence[TestFile]]
    ) -> None:
        self._results, self._files = results, files
        self._by_name: dict[str, list[TestResult]] = defaultdict(list)
        for each in results:
            for name in {each.id, "::".join((each.file or "", *each.groups, each.name))}:
                self._by_name[name].append(each)

    def find(self, kept: KeptTest) -> tuple[str, Sequence[TestResult]]:
        """Its name today, and its results."""
        if kept.name in self._by_name or not kept.body:
            return kept.name, self._by_name.get(kept.name, ())
        sources, ran = self._sources
        twins = sources.get(kept.name) or sources.get(kept.body, [])
        name = next((key for key in twins if key in ran), twins[0] if twins else kept.name)
        return name, ran.get(name, ())

    @cached_property
    def _sources(self) -> tuple[dict[str, list[str]], dict[str, list[TestResult]]]:
        """Today's keys by key and by body, and the results by key."""
        files = self._files()
        keys: dict[str, list[str]] = defaultdict(list)
        for test in (test for file in files for test in file.tests):
            keys[test.key].append(test.key)
            keys[test.body].append(test.key)
        matched, ran = match_sources(self._results, files), defaultdict(list)
        for each in self._results:
            ran[matched[each.id].key if each.id in matched else ""].append(each)
        return keys, ran


def kept_tests(ids: Iterable[str], sources: dict[str, SourceTest]) -> tuple[KeptTest, ...]:
    """One for each definition, however many parameters it ran with."""
    found = (KeptTest(x.key, x.body) if (x := sources.get(id)) else KeptTest(id) for id in ids)
    return tuple(dict.fromkeys(found))


def listing(deliveries: Iterable[Delivery], run: TreeResults, follower: Follower) -> list[Listed]:
    entries = []
    for delivery in deliveries:
        for each in delivery.requirements:
            found = dict(map(follower.find, each.tests))
            standings = (_standing(results, run.is_whole) for results in found.values())
            worst = min(standings, key=_WORST_FIRST.index, default=Standing.UNCHECKED)
            status = Standing.RETIRED if each.retired else worst
            note = each.retired.reason if each.retired else each.evidence
            place = (delivery.block, tuple(found), status, delivery.title)
            entries.append(Listed(each.id, each.text, *place, bool(each.tests), note))
    return entries


def _standing(results: Sequence[TestResult], is_whole: bool) -> Standing:
    seen = {result.status for result in results}
    if Status.FAILED in seen:
        return Standing.FAILING
    if Status.PASSED in seen:
        return Standing.PROVEN
    return Standing.LOST if seen or is_whole else Standing.UNCHECKED


def freed(requirements: Sequence[Requirement], earlier: Iterable[SourceTest]) -> Iterator[Waiver]:
    """Those of a baseline's tests that only retired requirements hold, which may therefore go."""
    holders: dict[str, list[Requirement]] = defaultdict(list)
    for each in requirements:
        for sign in {sign for test in each.tests for sign in (test.name, test.body) if sign}:
            holders[sign].append(each)
    for test in earlier:
        held = [*holders.get(test.key, ()), *holders.get(test.body, ())]
        if held and all(each.retired for each in held) and (retired := held[0].retired):
            yield Waiver(test.key, f"{held[0].id} is retired: {retired.reason}", retired.by)


def touched(
    requirements: Iterable[Requirement], follower: Follower, names: Iterable[str], how: str
) -> Iterator[Finding]:
    """The requirements whose tests `names` mean: ids, keys, or names as a person gives them."""
    holders: dict[str, list[Requirement]] = defaultdict(list)
    results: dict[TestResult, str] = {}
    for each in (each for each in requirements if not each.retired):
        for test in each.tests:
            name, ran = follower.find(test)
            results |= dict.fromkeys(ran, name)
            for key in {name, test.name}:
                holders[key].append(each)
    ran_index, index = TestIndex(results), SourceIndex(map(_as_source, holders))
    hit: dict[Requirement, dict[str, None]] = defaultdict(dict)
    for name in names:
        keys = [results[x] for x in ran_index.named(name)] or [x.key for x in index.named(name)]
        for key in keys:
            for each in holders.get(key, ()):
                hit[each][key] = None
    for each, tests in hit.items():
        defect = f'"{each.text}" ({each.id}) rests on {listed(list(tests), 1)}, which {how}'
        yield Finding(TOUCHED, defect, subjects=tuple(tests))


def _as_source(key: str) -> SourceTest:
    file, *groups = key.split("::")
    return SourceTest(file, tuple(groups[:-1]), "".join(groups[-1:]), (0, 0))
