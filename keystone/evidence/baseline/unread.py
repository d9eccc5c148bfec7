"""Losses among tests whose source we cannot read, such as doctests: only their ids tell."""

import re
from collections import Counter
from collections.abc import Iterator

from keystone.evidence.baseline.results import CurrentResults
from keystone.evidence.baseline.wording import Alarm
from keystone.model.baseline import Baseline
from keystone.model.results import Status
from keystone.model.sources import SourceTest
from keystone.model.verdict import Code

_LINE = re.compile(r"\(line \d+\)")  # a Rust doctest's id holds its line


def unread_alarms(passed: list[str], baseline: Baseline, now: CurrentResults) -> Iterator[Alarm]:
    """A missing id is taken as moved if its name is new elsewhere, or renamed if its file grew."""
    known = baseline.results or {}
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


def _place(result_id: str) -> str:
    return result_id.partition("::")[0] if "::" in result_id else ""


def _name(result_id: str) -> str:
    return _LINE.sub("", result_id.rpartition("::")[2])


def _alarm(kind: Code | str, result_id: str, now: str) -> Alarm:
    test = SourceTest("", (), result_id.rpartition("::")[2], (0, 0))
    ids = (result_id, _place(result_id), test.name.partition("[")[0])
    return Alarm(kind, test, "passed at the baseline", now, ids=ids)
