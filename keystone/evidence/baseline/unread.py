"""Tests whose source we cannot read, such as doctests: only their ids, or their number, tell."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from keystone.evidence.baseline.old_tests import OldTests
from keystone.evidence.baseline.results import CurrentResults
from keystone.evidence.baseline.wording import Alarm
from keystone.evidence.matching import plain_name
from keystone.model.baseline import WHOLE_SUITE, Baseline
from keystone.model.citations import Citation
from keystone.model.plans import Waiver
from keystone.model.results import Status
from keystone.model.sources import SourceTest
from keystone.model.verdict import Code, Finding
from keystone.text.clean import listed
from keystone.text.patterns import regex

_LINE = regex(r"\(line \d+\)")  # a Rust doctest's id holds its line
_SUITE = SourceTest("", (), WHOLE_SUITE, (0, 0))


def lost_by_id(passed: list[str], known: set[str], now: CurrentResults) -> Iterator[Alarm]:
    """A missing id is taken as moved if its name is new elsewhere, or renamed if its file grew."""
    fresh = [
        result.id
        for result in now.by_id.values()
        if result.id not in known and result.status is not Status.SKIPPED
    ]
    names = Counter(_name(result_id) for result_id in fresh)
    places = Counter(_place(result_id) for result_id in fresh if result_id not in now.sources)
    missing = []
    for result_id in passed:
        result = now.by_id.get(result_id)
        if result and result.status is Status.SKIPPED:
            yield _alarm(Code.TEST_LOST, result_id, "it is skipped")
        elif not result and names[_name(result_id)] > 0:
            names[_name(result_id)] -= 1
            places[_place(result_id)] -= 1
        elif not result:
            missing.append(result_id)
    for result_id in missing:
        places[_place(result_id)] -= 1
        if places[_place(result_id)] >= 0:
            yield _alarm("test_replaced", result_id, "another name runs in its place")
        elif now.green or any(_place(ran) == _place(result_id) for ran in now.by_id):
            yield _alarm(Code.TEST_LOST, result_id, "it does not run")


def lost_by_count(
    pairs: Sequence[tuple[SourceTest, SourceTest | None]], baseline: Baseline, now: CurrentResults
) -> Iterator[Alarm]:
    """With only a summary to go by, fewer passes than the sources explain are a loss."""
    intact = all(
        new and (new.body, new.rows, new.skip) == (x.body, x.rows, x.skip) for x, new in pairs
    )
    if now.passed < baseline.passed and intact and now.green:
        was = f"had {baseline.passed} passing tests at the baseline"
        yield Alarm(Code.TEST_LOST, _SUITE, was, f"it has {now.passed}", ids=(WHOLE_SUITE,))


def changed_behaviour(
    old: OldTests, now: CurrentResults, linked: Collection[str]
) -> Iterator[Alarm]:
    for result, edit in old.failures_without_source():
        today = now.by_id.get(result.id)
        if today and today.status is Status.PASSED and today.id not in linked:
            yield _alarm(Code.BEHAVIOUR_CHANGED, result.id, edit.now)
    if now.green and (failure := old.suite_failure()):
        yield Alarm(Code.BEHAVIOUR_CHANGED, _SUITE, failure.was, failure.now, ids=(WHOLE_SUITE,))


def file_findings(paths: Sequence[str], waivers: Sequence[Waiver]) -> Iterator[Finding]:
    waived = {plain_name(waiver.test) for waiver in waivers}
    if paths := [path for path in paths if path not in waived]:
        defect = (
            f"Tests changed in {listed(paths)}, whose language Keystone cannot read."
            " Whether they still assert as much was not compared."
        )
        yield Finding("not_compared", defect, paths[0], Citation(paths[0]), tuple(paths))


def _place(result_id: str) -> str:
    return result_id.partition("::")[0] if "::" in result_id else ""


def _name(result_id: str) -> str:
    return _LINE.sub("", result_id.rpartition("::")[2])


def _alarm(kind: Code | str, result_id: str, now: str) -> Alarm:
    test = SourceTest("", (), result_id.rpartition("::")[2], (0, 0))
    ids = (result_id, _place(result_id), test.name.partition("[")[0])
    return Alarm(kind, test, "passed at the baseline", now, ids=ids)
