"""The text of Rust's test harness, which has no structured form on a stable toolchain.

Tests can print anything, so a summary counts only when it agrees with the number of tests that
were announced, and when each of them has been given an outcome by name.
"""

import re
from dataclasses import dataclass, field

from keystone.model.results import Status
from keystone.runners.formats.fields import first_line

MAX_KEPT_LINES = 200  # of each failure's output

ANNOUNCEMENT = re.compile(r"running (\d{1,9}) tests?")
_TEST = re.compile(r"test (\S+|\S.*? \(line \d+\))(?: - [a-z ]+)? \.\.\. ")
_OUTCOME_AT_START = re.compile(r"(ok|FAILED|ignored|bench:)(?:, (.*))?")
_OUTCOME_AT_END = re.compile(r"(ok|FAILED)$")
_SUMMARY = re.compile(
    r"test result: \w+\. (\d{1,9}) passed; (\d{1,9}) failed; (\d{1,9}) ignored; (\d{1,9}) measured"
)
_CAPTURED = re.compile(r"---- (.+) stdout ----")
_PANIC = re.compile(r"thread '(.*?)'(?: \(\d+\))? panicked at (.*)")
_STATUSES = {"FAILED": Status.FAILED, "ignored": Status.SKIPPED}


@dataclass
class Case:
    status: Status | None = None
    output: list[str] = field(default_factory=list)


@dataclass
class Harness:
    """One start of a test binary, read a line at a time."""

    announced: int
    cases: dict[str, Case] = field(default_factory=dict)
    ended: bool = False
    failures: int = 0  # as the summary counts them
    _waiting: Case | None = None  # named, but its own output came before its outcome
    _speaker: str = ""  # whose output these lines are
    _outcomes: int = 0
    _outputs: dict[str, list[str]] = field(default_factory=dict)

    def read(self, line: str) -> None:
        if summary := _SUMMARY.match(line):
            total = sum(map(int, summary.groups()))
            self.ended = total == self.announced <= self._outcomes
            self.failures = int(summary[2]) if self.ended else 0
        elif self._outcomes < self.announced and (test := _TEST.search(line)):
            self._waiting = self.cases[test[1]] = Case(output=self._output_of(test[1]))
            self._speaker = ""
            self._settle(line[test.end() :], first=True)
        elif captured := _CAPTURED.fullmatch(line):
            self._speaker = captured[1]
        elif not self._settle(line, first=False):
            self._keep(line)

    def _settle(self, text: str, first: bool) -> bool:
        found = _OUTCOME_AT_START.match(text) or _OUTCOME_AT_END.search(text)
        if self._waiting and found:
            self._waiting.status = _STATUSES.get(found[1], Status.PASSED)
            if found[1] == "ignored" and found[2]:
                self._waiting.output.append(found[2])
            self._waiting = None
            self._outcomes += 1
            return True
        if first:
            self._keep(text)
        return False

    def _keep(self, line: str) -> None:
        if self._outcomes < self.announced and (panic := _PANIC.search(line)):
            self._speaker = panic[1]  # under --nocapture, only the thread's name tells
        if self._speaker and len(output := self._output_of(self._speaker)) < MAX_KEPT_LINES:
            output.append(line)

    def _output_of(self, name: str) -> list[str]:
        return self._outputs.setdefault(name, [])


def message_of(output: str) -> str:
    """The text of the first panic, or else of the error that the test returned."""
    if panic := _PANIC.search(output):
        on_next_line = panic[2].endswith(":")
        return first_line(output[panic.end() :] if on_next_line else panic[2])
    returned = re.search(r"^(?:Error|error(?:\[\w+\])?|note): .*", output, re.M)
    return first_line(returned[0] if returned else output)
