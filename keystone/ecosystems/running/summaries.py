"""The summary lines that test runners print."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.ecosystems.running.formats.lines import read_lines
from keystone.model.results import Counts
from keystone.text.patterns import regex

MAX_SUMMARY_CHARACTERS = 300


class Summary(Struct, frozen=True):
    runner: str
    text: str
    counts: Counts
    incomplete: str = ""

    @property
    def is_native(self) -> bool:
        """Whether this is a runner that we would have seen start."""
        return self.runner not in OTHER_RUNNERS


_NATIVE = {name: form for x in ECOSYSTEMS for name, form in x.running.summaries.items()}
_OTHER = {
    "deno": r"(?P<text>(?:ok|FAILED) \| \d+ passed.*)",
    "script": r"(?:[A-Za-z ]{1,20}: +)?(?P<text>(?:\d+ doctests?, )?\d+ (?:tests?|specs?|passed)"
    r"(?:, \d+ [a-z]+)*, \d+ fail(?:ed|ures?)(?:, \d+ [a-z]+)*)\.?",
}
OTHER_RUNNERS = frozenset(_OTHER)
_DIALECTS = {runner: regex(pattern) for runner, pattern in (_NATIVE | _OTHER).items()}

_WORDS = {
    "passed": "passed passing xpassed",
    "failed": "failed failing failure failures error errors",
    "skipped": "skipped skips pending todo xfailed ignored excluded incomplete",
    "total": "test tests doctest doctests spec specs example examples runs total",
}
_MEANING = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
_NUMBER_FIRST = regex(r"(?P<number>\d{1,9}) (?:tests? (?=[a-z]))?(?P<word>[a-z]+)")
_WORD_FIRST = regex(r"(?P<word>[a-z]+)(?:: +|=)(?P<number>\d{1,9})")


def read_summaries(log: Path) -> Iterator[Summary]:
    def lines() -> Iterator[str]:
        return filter(None, (line.strip()[:MAX_SUMMARY_CHARACTERS] for line in read_lines(log)))

    yield from filter(None, map(_summary, lines()))
    for each in ECOSYSTEMS:
        yield from each.running.read_console(lines()) or ()


def _summary(line: str) -> Summary | None:
    for runner, pattern in _DIALECTS.items():
        if found := pattern.fullmatch(line):
            return Summary(runner, found["text"], read_counts(found["text"].lower()))
    return None


def read_counts(text: str) -> Counts:
    seen: Counter[str] = Counter()
    word_first = len(_WORD_FIRST.findall(text)) > 1
    for found in (_WORD_FIRST if word_first else _NUMBER_FIRST).finditer(text):
        seen[_MEANING.get(found["word"], "")] += int(found["number"])
    rest = max(0, seen["total"] - seen["failed"] - seen["skipped"])
    return Counts(seen.get("passed", rest), seen["failed"], seen["skipped"])
