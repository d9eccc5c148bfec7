"""A criterion's evidence, and what it made of one run on broken code."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto

from msgspec import Struct

from keystone.model.results import CommandRun, Status, SuiteRun, TestResult
from keystone.model.sources import SourceTest, TestFile


class Claim(Struct, frozen=True):
    """Evidence that passed, and is judged as one: a criterion's, or that of a whole change."""

    id: str
    tests: tuple[TestResult, ...]
    commands: tuple[str, ...] = ()  # `run:` lines
    files: tuple[str, ...] = ()  # where its tests are written


class Seen(Enum):
    NOTICED = auto()
    MISSED = auto()
    UNKNOWN = auto()  # it did not compile, did not load, or was not reached after a crash


class Attempt(Struct, frozen=True):
    """One run of some claims' evidence. A command that a compiler refused is left out."""

    runs: tuple[SuiteRun, ...]
    commands: Mapping[str, CommandRun]

    @property
    def processes(self) -> list[CommandRun]:
        return [*(run.process for run in self.runs), *self.commands.values()]

    @property
    def timed_out(self) -> bool:
        return any(process.timed_out for process in self.processes)


def edited_tests(then: Iterable[TestFile], now: Iterable[TestFile]) -> list[SourceTest]:
    """The new and the changed. One that was only renamed or moved is neither."""
    old = {(test.body, test.rows, test.values) for file in then for test in file.tests}
    return [x for file in now for x in file.tests if (x.body, x.rows, x.values) not in old]


def seen_by(claims: Sequence[Claim], attempt: Attempt) -> dict[str, Seen]:
    """Only a failed test is a sign. An exit status may be a linter's, or a threshold's."""
    results = [test for run in attempt.runs for test in run.tests]
    seen = {claim.id: _seen(claim, results, attempt.commands) for claim in claims}
    unknown = [name for name, each in seen.items() if each is Seen.UNKNOWN]
    if attempt.timed_out and len(unknown) == 1 and Seen.NOTICED not in seen.values():
        return seen | {unknown[0]: Seen.NOTICED}  # it was this one that never ended
    return seen


def _seen(claim: Claim, results: Sequence[TestResult], commands: Mapping[str, CommandRun]) -> Seen:
    ids, wanted = {test.id for test in claim.tests}, set(map(_definition, claim.tests))
    own = [test for test in results if test.id in ids]
    # A parameter's id may hold a path, or a value from the code that was broken.
    renamed = wanted - set(map(_definition, own))
    own += [test for test in results if _definition(test) in renamed]
    statuses = [commands[x].exit_status if x in commands else None for x in claim.commands]
    if any(statuses) or any(test.status is Status.FAILED for test in own):
        return Seen.NOTICED
    passed = {_definition(test) for test in own if test.status is Status.PASSED}
    return Seen.MISSED if passed == wanted and None not in statuses else Seen.UNKNOWN


def _definition(test: TestResult) -> tuple[object, ...]:
    return test.file, test.folder, test.groups, test.name
