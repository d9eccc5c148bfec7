"""Which source defines each test that ran, and which tests a user's name for one means."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from posixpath import basename, dirname, normpath, splitext

from keystone.model.results import TestResult
from keystone.model.sources import WILDCARD, SourceTest, TestFile
from keystone.text.patterns import regex

_PARAMETER = regex(r"[\[(/].*|::case_\d+.*", re.DOTALL)
_WORD = regex(r"\w+")
_SPEC_NUMBER = regex(r"^test_\d{4}_")  # minitest numbers its `it` blocks
_SUITE_METHOD = regex(r"\bTest\w*/(Test\w*)")  # testify runs them as subtests


def match_sources(
    results: Iterable[TestResult], files: Iterable[TestFile]
) -> dict[str, SourceTest]:
    """By result id. A result that no one source explains, such as a doctest's, is left out."""
    sources = _Sources(files)
    return {result.id: test for result in results if (test := sources.of(result))}


class _Sources:
    def __init__(self, files: Iterable[TestFile]) -> None:
        self._placed: dict[tuple[str, str], list[SourceTest]] = defaultdict(list)
        self._shared: dict[str, list[SourceTest]] = defaultdict(list)
        self._templates: dict[str, list[SourceTest]] = defaultdict(list)
        self._turns: dict[tuple[str, tuple[str, ...]], int] = defaultdict(int)
        for test in (test for file in files for test in file.tests):
            places = {test.file, f"{dirname(test.file) or '.'}/", *test.groups[-1:], ""}
            for place in places:
                if WILDCARD in test.name and (place or test.name != WILDCARD):
                    self._templates[place].append(test)
                for name in filter(None, {test.name, test.title}):
                    self._placed[place, name].append(test)
            if test.shared:
                self._shared[test.name].append(test)

    def of(self, result: TestResult) -> SourceTest | None:
        for candidates in self._candidates(result):
            if candidates:
                return self._likeliest(result, candidates)
        return None

    def _candidates(self, result: TestResult) -> Iterator[list[SourceTest]]:
        """Ever looser guesses, ending with a method that is inherited from another file."""
        names = (result.name, _PARAMETER.sub("", _SPEC_NUMBER.sub("", result.name)))
        if result.folder is not None and (method := _SUITE_METHOD.search(result.id)):
            yield _within(result, self._shared.get(method[1], []))
        places = [result.file] if result.file else _places_without_file(result)
        for place in places:
            named = _within(result, self._placed.get((place, result.name), []))
            yield [test for test in named if test.groups == result.groups]
            templates = self._templates.get(place, [])
            fitting = [
                x for x in templates if _fits(x.name, result.name) and _shares_groups(x, result)
            ]
            yield [test for test in fitting if named and test.groups == result.groups]
            yield named
            yield [test for test in fitting if test.name != WILDCARD]
            yield _within(result, self._placed.get((place, names[1]), []))
            # An rstest or test-case function becomes a module with a test for each row.
            parents = self._placed.get((place, result.groups[-1]), []) if result.groups else []
            yield [test for test in _within(result, parents) if test.rows]
            yield fitting
        if result.groups:
            yield from (self._shared.get(name, []) for name in names)

    def _likeliest(self, result: TestResult, candidates: list[SourceTest]) -> SourceTest:
        if len(candidates) == 1:
            return candidates[0]
        scores = [_closeness(test, result) for test in candidates]
        top = max(scores)
        best = [test for test, score in zip(candidates, scores, strict=True) if score == top]
        # Tests that share a title are reported in the order that they are written in.
        turn = (best[0].key, result.groups)
        self._turns[turn] += 1
        return best[(self._turns[turn] - 1) % len(best)]


def _places_without_file(result: TestResult) -> list[str]:
    folder = [] if result.folder is None else [f"{normpath(result.folder)}/"]
    return [*(folder if not result.groups else result.groups[-1:]), ""]


def _within(result: TestResult, tests: list[SourceTest]) -> list[SourceTest]:
    if result.file or result.folder is None or normpath(result.folder) == ".":
        return tests
    return [test for test in tests if test.file.startswith(f"{normpath(result.folder)}/")]


def _fits(template: str, title: str) -> bool:
    if WILDCARD not in template:
        return template == title
    first, *middle, last = template.split(WILDCARD)
    position = len(first) if title.startswith(first) else -1
    for piece in middle:
        if position < 0 or (found := title.find(piece, position)) < 0:
            return False
        position = found + len(piece)
    return position >= 0 and title.endswith(last, position)


def _shares_groups(test: SourceTest, result: TestResult) -> bool:
    """Keeps a title that is all wildcard from claiming the results of other groups."""
    if test.shared or not result.groups or test.name.strip(WILDCARD + " "):
        return True
    return all(any(_fits(group, ran) for ran in result.groups) for group in test.groups)


def _closeness(test: SourceTest, result: TestResult) -> tuple[int, ...]:
    path = {*splitext(test.file)[0].split("/"), *test.groups}
    same_depth = len(test.groups) == len(result.groups)
    return (
        test.groups == result.groups,
        same_depth and all(map(_fits, test.groups, result.groups)),
        sum(group in path for group in result.groups),
        sum(word in path for word in set(re.split(r"[^\w-]+", result.id))),
        -sum(group not in result.groups for group in test.groups),
        result.line is not None and test.lines[0] <= result.line <= test.lines[1],
        len(test.name.replace(WILDCARD, "")),
        (result.status == "skipped") == bool(test.skip),
    )


def spellings(file: str | None, groups: tuple[str, ...], name: str) -> set[str]:
    """The ways in which a user may name a test, its groups or its file."""
    found: set[str] = set()
    chain = (*groups, name)
    for start in range(len(chain)):
        for end in range(start + 1, len(chain) + 1):
            found.update(glue.join(chain[start:end]) for glue in ("::", ".", "#", " ", " > "))
    if file is None:
        return found
    inside = {"::".join(chain[:end]) for end in range(1, len(chain) + 1)} | {name, " ".join(chain)}
    for path in {file, basename(file)}:
        found.add(path)
        found.update(f"{path}::{part}" for part in inside)
    found.add(".".join((splitext(file)[0].replace("/", "."), *chain)))
    found.add(" > ".join((file, *chain)))
    return found


def plain_name(name: str) -> str:
    """A user's name for a test, without what a shell or an editor adds."""
    return name.strip().removeprefix("./").removesuffix("()")


class TestIndex:
    """Results by the names that links and waivers give them.

    With `sources`, from `match_sources`, a test also answers to its file and its name there,
    which a runner such as Go's does not report.
    """

    def __init__(
        self, results: Iterable[TestResult], sources: dict[str, SourceTest] | None = None
    ) -> None:
        self._results = tuple(results)
        self._sources = sources or {}
        self._exact: dict[str, list[TestResult]] = defaultdict(list)
        for result in self._results:
            for name in {result.id, result.name}:
                self._exact[name].append(result)

    def named(self, name: str) -> tuple[TestResult, ...]:
        """Tests of that very name come before a group or a file that shares it."""
        name = plain_name(name)
        if name in self._exact:
            return tuple(self._exact[name])
        # A result that answers to the name has each of its words, so the rarest one will do.
        holders = (self._by_word.get(word, ()) for word in _WORD.findall(name))
        candidates = min(holders, key=len, default=self._results)
        return tuple(result for result in candidates if self._answers(result, name))

    @cached_property
    def _by_word(self) -> dict[str, Sequence[TestResult]]:
        found: dict[str, list[TestResult]] = defaultdict(list)
        for result in self._results:
            source = self._sources.get(result.id)
            places = (result.file or "", *result.groups, source.key if source else "")
            for word in set(_WORD.findall(" ".join((result.id, result.name, *places)))):
                found[word].append(result)
        return dict(found)

    def _answers(self, result: TestResult, name: str) -> bool:
        source = self._sources.get(result.id)
        if result.id.endswith((f"::{name}", f".{name}")) and name.startswith(result.name):
            return True  # one parameter or subtest
        return (
            result.id.startswith((f"{name}[", f"{name}/"))
            or name in spellings(result.file, result.groups, result.name)
            or (source is not None and name in spellings(source.file, source.groups, source.name))
        )
