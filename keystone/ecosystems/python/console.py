"""What pytest and unittest print, for a run in a container or the like."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from keystone.ecosystems.running.summaries import Summary, read_counts
from keystone.model.results import Counts
from keystone.text.patterns import regex

_ITEM = r"\d+ [a-z]+(?: [a-z]+)?"
_START = regex(r"=+ test session starts =+")
_COLLECTED = regex(r"(?:collected (\d{1,9}) items?)(?:.* (\d{1,9}) selected)?.*")
_END = regex(
    rf"(?:=+ )?((?:{_ITEM}(?:, {_ITEM})*|no tests ran) in [\d.]+s)(?: \([\d:]+\))?(?: =+)?"
)
_UNFINISHED = Summary("pytest", "", Counts(), "pytest started, but printed no summary")
_UNITTEST_RAN = regex(r"Ran (\d{1,9}) tests? in [\d.]+s")
_UNITTEST_END = regex(r"(?:OK|FAILED|NO TESTS RAN)(?: \(.*\))?")


def read_console(lines: Iterable[str]) -> Iterator[Summary]:
    started, expected, previous = False, None, ""
    for line in lines:
        if _START.fullmatch(line):
            yield from [_UNFINISHED] * started
            started, expected = True, None
        elif started and (collected := _COLLECTED.fullmatch(line)):
            expected = int(collected[2] or collected[1])
        elif end := _END.fullmatch(line):
            yield _checked(Summary("pytest", end[1], read_counts(end[1])), expected)
            started, expected = False, None
        elif _UNITTEST_END.fullmatch(line) and (ran := _UNITTEST_RAN.fullmatch(previous)):
            details = line.replace("expected failures", "pending").replace("successes", "failures")
            counts = read_counts(f"tests: {ran[1]}, assertions: 0, {details}")
            yield Summary("unittest", previous, counts)
        previous = line
    yield from [_UNFINISHED] * started


def _checked(summary: Summary, expected: int | None) -> Summary:
    counts = summary.counts
    if expected is None or counts.failed or counts.passed <= expected <= counts.total:
        return summary
    mismatch = f"pytest collected {expected} tests, but its summary counts {counts.total}"
    return replace(summary, incomplete=mismatch)
