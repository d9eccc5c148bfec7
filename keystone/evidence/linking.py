"""Which tests are each criterion's evidence: those it names, those that carry its id, its pins."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from keystone.ecosystems.registry import language_of
from keystone.evidence.ids import IdFinder
from keystone.evidence.matching import TestIndex, match_sources, plain_name
from keystone.model.baseline import Pin
from keystone.model.block import IdLink
from keystone.model.plans import Criterion, Link, LinkKind
from keystone.model.requirements import KeptTest
from keystone.model.results import Status, TestResult
from keystone.model.sources import SourceTest, TestFile


class Past(Struct, frozen=True):
    """What ties links to their block, so that last month's `C1` proves nothing today."""

    changed: frozenset[str] | None = None  # files changed since the base; None without a base
    base_tests: tuple[SourceTest, ...] = ()  # what those files held at the base
    retired: tuple[IdLink, ...] = ()
    pins: tuple[Pin, ...] = ()
    baseline_tests: tuple[SourceTest, ...] = ()
    baseline_ids: Collection[str] | None = None
    criteria: Mapping[str, str] = {}  # the base's, as texts by id
    others_tests: tuple[SourceTest, ...] = ()  # those that a merge or a rebase has brought
    others_files: frozenset[str] = frozenset()  # likewise, unless this work has edited them
    delivered: Mapping[str, tuple[KeptTest, ...]] = {}  # by criterion, what proved it earlier


class TestLink(Struct, frozen=True):
    """One link, with the definitions and the results that it resolves to."""

    name: str
    sources: tuple[SourceTest, ...]
    results: tuple[TestResult, ...]
    by_id: bool = False

    def has(self, status: Status) -> bool:
        return any(result.status is status for result in self.results)


class SourceIndex:
    """Definitions by the names that users give tests."""

    def __init__(self, tests: Iterable[SourceTest]) -> None:
        self._tests = {test.key: test for test in tests}
        self._index = TestIndex(
            TestResult(key, test.name, Status.SKIPPED, test.file, test.groups)
            for key, test in self._tests.items()
        )

    def __contains__(self, test: SourceTest) -> bool:
        return test.key in self._tests

    def named(self, name: str) -> tuple[SourceTest, ...]:
        found = self._index.named(name) or self._index.named(name.partition("[")[0])
        return tuple(self._tests[result.id] for result in found)


class Linker:
    """Before a run there are no `results`, and links resolve to definitions alone."""

    def __init__(
        self,
        criteria: Sequence[Criterion],
        files: Sequence[TestFile],
        past: Past,
        results: Sequence[TestResult] = (),
    ) -> None:
        self._criteria = criteria
        self._past = past
        self._results = results
        self.tests = [test for file in files for test in file.tests]
        self.source_of = match_sources(results, files)
        self._results_of: dict[str, list[TestResult]] = defaultdict(list)
        for result in results:
            if source := self.source_of.get(result.id):
                self._results_of[source.key].append(result)
        self.ran = TestIndex(results, self.source_of)

    def links(self, criterion: Criterion) -> tuple[TestLink, ...]:
        names = (link.target for link in criterion.links if link.kind is LinkKind.TEST)
        named = [link for name in names for link in self._apart(self._named(name))]
        found = [*named, *self._carriers.get(criterion.id, ())]
        seen = {source.key for link in found for source in link.sources}
        pinned = (now for pin in self._pins[criterion.id] for now in self.today(pin.test))
        found += (self._link(test) for test in pinned if test.key not in seen)
        earlier = (self._kept(test) for test in self._past.delivered.get(criterion.id, ()))
        seen = {source.key for link in found for source in link.sources}
        return (*found, *(x for x in earlier if x and seen.isdisjoint(s.key for s in x.sources)))

    def today(self, test: SourceTest) -> tuple[SourceTest, ...]:
        """What has become of an earlier test: itself, or its body under a new name."""
        if same := self._by_key.get(test.key):
            return (same,)
        return tuple(self._newly_named.get(test.body, ()))

    def is_renamed(self, link: Link, criterion: Criterion) -> bool:
        """Whether the tests that a dropped link named are still linked, under whatever name."""
        earlier = self._former.named(link.target) if link.kind is LinkKind.TEST else ()
        linked = {source.key for each in self.links(criterion) for source in each.sources}
        return bool(earlier) and all(
            any(now.key in linked for now in self.today(test)) for test in earlier
        )

    def id_links(self) -> tuple[IdLink, ...]:
        return tuple(
            IdLink(criterion.id, criterion.text, source.body)
            for criterion in self._criteria
            for link in self._carriers.get(criterion.id, ())
            for source in link.sources
        )

    @cached_property
    def candidates(self) -> list[SourceTest]:
        """The tests in which an id may count."""
        changed = self._past.changed
        return [test for test in self.tests if changed is None or test.file in changed]

    def _named(self, name: str) -> TestLink:
        if results := self.ran.named(name):
            sources = (self.source_of.get(result.id) for result in results)
            return TestLink(name, tuple({s.key: s for s in sources if s}.values()), results)
        if defined := self._defined.named(name):
            return TestLink(name, defined, ())
        moved = tuple(now for test in self._former.named(name) for now in self.today(test))
        return TestLink(name, moved, tuple(r for now in moved for r in self._results_of[now.key]))

    def _kept(self, test: KeptTest) -> TestLink | None:
        """None for one that is gone, since the baseline comparison judges a loss."""
        if not test.body:
            results = self.ran.named(test.name)
            return TestLink(test.name, (), results) if results else None
        same_body = (each for each in self.tests if each.body == test.body)
        today = self._by_key.get(test.name) or next(same_body, None)
        return self._link(today) if today else None

    def _apart(self, link: TestLink) -> list[TestLink]:
        """Tests that share a name are a link each, so that none can stand in for another."""
        name = plain_name(link.name)
        if any(result.name != name for result in link.results):
            return [link]  # it names a file, a group or a parameter
        tests: dict[object, list[TestResult]] = defaultdict(list)
        for result in link.results:
            source = self.source_of.get(result.id)
            tests[source or (result.file, result.folder, result.groups)].append(result)
        # One that this work wrote is surely meant, even if it did not run.
        written = self._newly_defined.get(name, ()) if tests else ()
        tests |= {test: [] for test in written if test not in tests}
        if len(tests) < 2:
            return [link]
        return [
            TestLink(test.key, (test,), tuple(results))
            if isinstance(test, SourceTest)
            else TestLink(results[0].id, (), tuple(results))
            for test, results in tests.items()
        ]

    def _link(self, test: SourceTest, by_id: bool = False) -> TestLink:
        return TestLink(test.key, (test,), tuple(self._results_of[test.key]), by_id)

    @cached_property
    def _carriers(self) -> dict[str, list[TestLink]]:
        finder = IdFinder(criterion.id for criterion in self._criteria)
        texts = {criterion.id: criterion.text for criterion in self._criteria}
        # An id that a test carried at the base is earlier work's, unless that had this criterion.
        carried = [(x, t) for t in self._past.base_tests for x in finder.ids_in(t.labels)]
        old = {(name, test.body) for name, test in carried}
        old |= {(x, t.key) for x, t in carried if self._past.criteria.get(x) != texts[x]}
        old |= {
            (x.criterion, x.body) for x in self._past.retired if texts.get(x.criterion) != x.text
        }
        for test in self._past.others_tests:
            old |= {(x, y) for x in finder.ids_in(test.labels) for y in (test.body, test.key)}
        carriers = defaultdict(list)
        for test in self.candidates:
            for name in finder.ids_in(test.labels):
                if old.isdisjoint(((name, test.body), (name, test.key))):
                    carriers[name].append(self._link(test, by_id=True))
        for result in self._results:
            for name in finder.ids_in(self._names_unseen_in_source(result)):
                carriers[name].append(TestLink(result.id, (), (result,), by_id=True))
        return carriers

    def _names_unseen_in_source(self, result: TestResult) -> str:
        """The names that only a run shows: a subtest's, or all where we read no source."""
        source = self.source_of.get(result.id)
        if source is None:
            names = "\n".join((*result.groups, result.name))
            return names if self._is_new(result.id, result.file) else ""
        language = language_of(source.file)
        if not (language and language.subtests) or (source.key, source.body) in self._at_base:
            return ""
        subtest = result.id.partition(f"{result.name}/")[2]
        return subtest if self._is_new(result.id, source.file) else ""

    def _is_new(self, result_id: str, file: str | None) -> bool:
        past = self._past
        if file in past.others_files:
            return False
        if past.baseline_ids is not None and past.changed is not None:
            return result_id not in past.baseline_ids
        return past.changed is None or file in past.changed

    @cached_property
    def _at_base(self) -> set[tuple[str, str]]:
        return {(x.key, x.body) for x in (*self._past.base_tests, *self._past.others_tests)}

    @cached_property
    def _pins(self) -> dict[str, list[Pin]]:
        pins = defaultdict(list)
        for pin in self._past.pins:
            pins[pin.criterion].append(pin)
        return pins

    @cached_property
    def _by_key(self) -> dict[str, SourceTest]:
        return {test.key: test for test in self.tests}

    @cached_property
    def _defined(self) -> SourceIndex:
        return SourceIndex(self.tests)

    @cached_property
    def _former(self) -> SourceIndex:
        past = self._past
        return SourceIndex((*past.base_tests, *past.baseline_tests, *(p.test for p in past.pins)))

    @cached_property
    def _newly_defined(self) -> dict[str, list[SourceTest]]:
        by_name = defaultdict(list)
        for test in self.candidates if self._past.changed is not None else ():
            if (test.key, test.body) not in self._at_base and not test.shared:
                by_name[test.name].append(test)
        return by_name

    @cached_property
    def _newly_named(self) -> dict[str, list[SourceTest]]:
        by_body = defaultdict(list)
        for test in self.candidates:
            if test not in self._former:
                by_body[test.body].append(test)
        return by_body
