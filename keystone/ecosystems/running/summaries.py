"""The summary lines that test runners print."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from keystone.model.results import Counts

MAX_SUMMARY_CHARACTERS = 300


@dataclass(frozen=True)
class Summary:
    runner: str
    text: str
    counts: Counts
    incomplete: str = ""

    @property
    def is_native(self) -> bool:
        """Whether this is a runner that we would have seen start."""
        return self.runner not in OTHER_RUNNERS


_ITEMS = r"\d+ [a-z]+(?: [a-z]+)?(?:(?:, | \| )\d+ [a-z]+(?: [a-z]+)?)*"
_NATIVE = {
    "pytest": rf"(?:=+ )?(?P<text>(?:{_ITEMS}|no tests ran) in [\d.]+s)(?: \([\d:]+\))?(?: =+)?",
    "jest": rf"(?P<text>Tests: +{_ITEMS})",
    "vitest": rf"(?P<text>Tests +{_ITEMS} \(\d+\))",
    "mocha": r"(?P<text>\d+ (?:passing \(\w+\)|failing|pending))",
    "rspec": rf"(?P<text>\d+ examples?, {_ITEMS}.*)",
    "minitest": rf"(?P<text>\d+ runs, \d+ assertions, {_ITEMS})",
    "cargo": r"(?P<text>test result: \w+\. \d+ passed; \d+ failed; \d+ ignored).*",
}
_OTHER = {
    "dotnet": r"(?P<text>(?:Passed|Failed)! +- Failed: +\d+, Passed: +\d+, Skipped: +\d+).*",
    "phpunit": r"(?P<text>OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: .*)",
    "ctest": r"(?P<text>\d+% tests passed, \d+ tests failed out of \d+)",
    "deno": r"(?P<text>(?:ok|FAILED) \| \d+ passed.*)",
    "script": r"(?:[A-Za-z ]{1,20}: +)?(?P<text>(?:\d+ doctests?, )?\d+ (?:tests?|specs?|passed)"
    r"(?:, \d+ [a-z]+)*, \d+ fail(?:ed|ures?)(?:, \d+ [a-z]+)*)\.?",
}
OTHER_RUNNERS = frozenset(_OTHER)
_DIALECTS = {runner: re.compile(pattern) for runner, pattern in (_NATIVE | _OTHER).items()}

_WORDS = {
    "passed": "passed passing xpassed",
    "failed": "failed failing failure failures error errors",
    "skipped": "skipped skips pending todo xfailed ignored excluded incomplete",
    "total": "test tests doctest doctests spec specs example examples runs total",
}
_MEANING = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
_NUMBER_FIRST = re.compile(r"(?P<number>\d{1,9}) (?P<word>[a-z]+)")
_WORD_FIRST = re.compile(r"(?P<word>[a-z]+)(?:: +|=)(?P<number>\d{1,9})")
_PYTEST_START = re.compile(r"=+ test session starts =+")
_PYTEST_COLLECTED = re.compile(r"(?:collected (\d{1,9}) items?)(?:.* (\d{1,9}) selected)?.*")
_UNITTEST_RAN = re.compile(r"Ran (\d{1,9}) tests? in [\d.]+s")
_UNITTEST_END = re.compile(r"(?:OK|FAILED|NO TESTS RAN)(?: \(.*\))?")


def read_summaries(lines: Iterable[str]) -> Iterator[Summary]:
    """Each summary in a log, and an incomplete one for a pytest session that gave none."""
    session: _PytestSession | None = None
    previous = ""
    for line in filter(None, (line.strip()[:MAX_SUMMARY_CHARACTERS] for line in lines)):
        if _PYTEST_START.fullmatch(line):
            yield from session.unfinished() if session else ()
            session = _PytestSession()
        elif session and (collected := _PYTEST_COLLECTED.fullmatch(line)):
            session.expected = int(collected[2] or collected[1])
        elif summary := _summary(line) or _unittest_summary(previous, line):
            if session and summary.runner == "pytest":
                summary, session = session.checked(summary), None
            yield summary
        previous = line
    yield from session.unfinished() if session else ()


@dataclass
class _PytestSession:
    expected: int | None = None

    def unfinished(self) -> list[Summary]:
        return [Summary("pytest", "", Counts(), "pytest started, but printed no summary")]

    def checked(self, summary: Summary) -> Summary:
        counts = summary.counts
        if self.expected is None or counts.failed or counts.passed <= self.expected <= counts.total:
            return summary
        mismatch = f"pytest collected {self.expected} tests, but its summary counts {counts.total}"
        return replace(summary, incomplete=mismatch)


def _summary(line: str) -> Summary | None:
    for runner, pattern in _DIALECTS.items():
        if found := pattern.fullmatch(line):
            return Summary(runner, found["text"], _counts(runner, found["text"].lower()))
    return None


def _counts(runner: str, text: str) -> Counts:
    if runner == "ctest":
        _, failed, total = map(int, re.findall(r"\d{1,9}", text)[-3:])
        return Counts(max(0, total - failed), failed)
    seen: Counter[str] = Counter()
    word_first = runner == "dotnet" or ", assertions: " in text
    for found in (_WORD_FIRST if word_first else _NUMBER_FIRST).finditer(text):
        seen[_MEANING.get(found["word"], "")] += int(found["number"])
    rest = max(0, seen["total"] - seen["failed"] - seen["skipped"])
    return Counts(seen.get("passed", rest), seen["failed"], seen["skipped"])


def _unittest_summary(previous: str, line: str) -> Summary | None:
    if not (_UNITTEST_END.fullmatch(line) and (ran := _UNITTEST_RAN.fullmatch(previous))):
        return None
    details = line.replace("expected failures", "pending").replace("successes", "failures")
    counts = _counts("unittest", f"tests: {ran[1]}, assertions: 0, {details}")
    return Summary("unittest", previous, counts)
