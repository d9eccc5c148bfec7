"""The text of Rust's test harness, which has no structured form on a stable toolchain.

Tests can print anything, so a summary counts only when it agrees with the number of tests that
were announced, and when each of them has been given an outcome by name.
"""

import re

from msgspec import Struct

from keystone.ecosystems.running.formats.fields import first_line
from keystone.model.results import Status
from keystone.text.patterns import regex

MAX_KEPT_LINES = 200  # of each test's output, from each end

ANNOUNCEMENT = regex(r"running (\d{1,9}) tests?")
_TEST = regex(r"test (\S+|\S.*? \(line \d+\))(?: - [a-z ]+)? \.\.\. ")
_OUTCOME = regex(r"(ok|FAILED|ignored|bench)(?:, (.*)|: .*| [<(].*[>)])?")
# Output that is not captured can come between a test's name and its outcome, or beside either.
_CROWDED_OUTCOME = regex(r"(?:ok|FAILED)$|^ok")
_SUMMARY = regex(
    r"test result: \w+\. (\d{1,9}) passed; (\d{1,9}) failed; (\d{1,9}) ignored; (\d{1,9}) measured"
)
_CAPTURED = regex(r"---- (.+) stdout ----")
_PANIC = regex(r"thread '(.*?)'(?: \(\d+\))? panicked at (.*)")
_STATUSES = {"FAILED": Status.FAILED, "ignored": Status.SKIPPED}


class Harness(Struct):
    """One start of a test binary, read a line at a time."""

    announced: int
    statuses: dict[str, Status] = {}
    outputs: dict[str, list[str]] = {}
    ended: bool = False
    failures: int = 0  # as the summary counts them
    _section: str = ""  # empty while the tests are running
    _waiting: list[str] = []  # named, with no outcome yet
    _guessed: str = ""  # the last test, if its outcome was picked out of other output
    _speaker: str = ""  # whose output these lines are

    def read(self, line: str) -> None:
        all_named = len(self.statuses) >= self.announced
        if summary := _SUMMARY.match(line):
            if all_named and sum(map(int, summary.groups())) == self.announced:
                self.ended, self.failures = True, int(summary[2])
        elif all_named and line in ("failures:", "successes:"):
            self._section, self._speaker = line, ""
        elif self._section:
            self._read_section(line)
        elif not self.ended:
            self._read_progress(line)

    def _read_progress(self, line: str) -> None:
        if test := _TEST.search(line):
            self._waiting.append(test[1])
            self._guessed, self._speaker, line = "", test[1], line[test.end() :]
        exact = _OUTCOME.fullmatch(line) if test or line in ("ok", "FAILED") else None
        if exact and (self._waiting or self._guessed):
            name = self._waiting.pop() if self._waiting else self._guessed
            self.statuses[name] = _STATUSES.get(exact[1], Status.PASSED)
            self._keep(exact[2] or "")
            self._guessed = self._speaker = ""
            return
        if self._waiting and (crowded := _CROWDED_OUTCOME.search(line)):
            self._guessed = self._waiting.pop()
            self.statuses[self._guessed] = _STATUSES.get(crowded[0], Status.PASSED)
        elif panic := _PANIC.search(line):
            self._speaker = panic[1]  # a test's thread has its name
        self._keep(line)

    def _read_section(self, line: str) -> None:
        if captured := _CAPTURED.fullmatch(line):
            self._speaker = captured[1]
        elif self._speaker:
            self._keep(line)
        elif self._section == "failures:" and line.strip() in self.statuses:
            self.statuses[line.strip()] = Status.FAILED

    def _keep(self, line: str) -> None:
        if self._speaker and line:
            output = self.outputs.setdefault(self._speaker, [])
            output.append(line)
            if len(output) > 2 * MAX_KEPT_LINES:
                del output[MAX_KEPT_LINES]


def message_of(output: str) -> str:
    """The text of the first panic, or else of the error that the test returned."""
    if panic := _PANIC.search(output):
        on_next_line = panic[2].endswith(":")
        return first_line(output[panic.end() :] if on_next_line else panic[2])
    returned = re.search(r"^(?:Error|error(?:\[\w+\])?|note): .*", output, re.M)
    return first_line(returned[0] if returned else output)
