"""The suites of one table of the config."""

import os

from msgspec.structs import replace

from keystone.ecosystems.commands.candidates import Candidate
from keystone.ecosystems.commands.discover import Discovery
from keystone.ecosystems.commands.expand import leading_cd
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.outcome import Outcomes
from keystone.ecosystems.commands.protocol import Found
from keystone.errors import KeystoneError
from keystone.model.commands import Command, Kind, Obstacle, Source, Suite
from keystone.model.config import CONFIG_FILE, SuiteConfig

ELSEWHERE = Command(None, None, Source.CONFIG, "", Obstacle.ABSENT, "another suite runs it")

Overrides = dict[Kind, tuple[Source, Found]]


class Entry:
    """One table of the config. Where it leaves the tests to us, it may be several suites."""

    def __init__(self, discovery: Discovery, entry: SuiteConfig, overrides: Overrides) -> None:
        self._discovery, self._entry, self._overrides = discovery, entry, overrides
        self._top = discovery.layout.root.below(entry.folder)
        if not os.path.isdir(self._top.path):
            cause = (
                f"{CONFIG_FILE}: the folder of suite `{entry.name}`, {entry.folder}, is missing."
            )
            raise KeystoneError(cause, "Give `folder` as a path from the project's root.")

    def suites(self, kinds: tuple[Kind, ...]) -> list[Suite]:
        entry, top = self._entry, self._top
        is_open = Kind.TEST in kinds and Kind.TEST not in (*self._overrides, *entry.commands)
        has_reports = entry.result_files or entry.coverage_files
        parts = self._discovery.layout.parts if is_open and not (entry.name or has_reports) else []
        tests = self._discovery.tests(top, parts) if is_open else []
        in_browser = [part for part in parts if part.first("playwright.config.*")]
        if tests[1:] or any(each.folder != top for each in tests):
            tests.sort(key=lambda each: _home(each) != top)
            return self._several(kinds, tests, in_browser)
        commands = {kind: self._command(kind, tests) for kind in kinds}
        return [Suite(entry.name, entry.folder, commands, entry.result_files, entry.coverage_files)]

    def _command(self, kind: Kind, tests: list[Candidate]) -> Command:
        if given := self._given(kind):
            return given
        chosen = tests if kind is Kind.TEST else self._checks(kind, [self._top])
        return Outcomes(kind, self._entry.name).of(chosen) if chosen else self._absent(kind)

    def _several(
        self, kinds: tuple[Kind, ...], tests: list[Candidate], in_browser: list[Folder]
    ) -> list[Suite]:
        """A suite for each test command, and for each part that only a browser tests.

        A folder's other checks go with its first suite.
        """
        homes = list(map(_home, tests))
        suites = [
            self._suite(test, home, kinds, homes.count(home) > 1)
            for test, home in zip(tests, homes, strict=True)
        ]
        wanted = [_home(test) for test in tests if not test.found.optional]
        folders = list(dict.fromkeys((self._top, *wanted, *in_browser)))
        for kind in (kind for kind in kinds if kind is not Kind.TEST):
            given = self._given(kind)
            chosen = [] if given else self._checks(kind, folders)
            found = {self._top: given} if given else {}
            for home in dict.fromkeys(map(_home, chosen)):
                own = [each for each in chosen if _home(each) == home]
                found[home] = self._in_its_folder(kind, own)
            for home, command in found.items():
                if home not in homes:
                    homes.append(home)
                    suites.append(self._suite(None, home, kinds, False))
                suites[homes.index(home)].commands[kind] = command
        return suites

    def _suite(
        self, test: Candidate | None, home: Folder, kinds: tuple[Kind, ...], is_shared: bool
    ) -> Suite:
        """Named for its folder, and for its stack where two share one."""
        entry, at_top = self._entry, home == self._top
        name = entry.name if at_top else home.shown(".")
        stack = min(area.stack for area in test.areas) if test and is_shared else ""
        own = self._in_its_folder(Kind.TEST, [test]) if test else ELSEWHERE
        commands = {kind: own if kind is Kind.TEST else self._absent(kind) for kind in kinds}
        reports = (entry.result_files, entry.coverage_files) if at_top else ((), ())
        name = "-".join(filter(None, (name, stack))) or "root"
        return Suite(name, home.shown("."), commands, *reports)

    def _in_its_folder(self, kind: Kind, chosen: list[Candidate]) -> Command:
        """What runs has no `cd` to the suite's folder, though `declared` stays as it is written."""
        moved = [
            replace(
                x, folder=_home(x), found=replace(x.found, command=leading_cd(x.found.command)[1])
            )
            for x in chosen
        ]
        command = Outcomes(kind, self._entry.name).of(moved)
        is_one = len(chosen) == 1 and command.declared
        return replace(command, declared=chosen[0].found.command) if is_one else command

    def _checks(self, kind: Kind, folders: list[Folder]) -> list[Candidate]:
        return [] if kind is Kind.COVERAGE else self._discovery.checks(kind, folders)

    def _given(self, kind: Kind) -> Command | None:
        outcomes, declared = Outcomes(kind, self._entry.name), self._entry.commands.get(kind)
        if kind in self._overrides:
            return outcomes.confirmed(*self._overrides[kind], self._top)
        if declared is None:
            return None
        if declared.text:
            return outcomes.confirmed(
                Source.CONFIG, Found(declared.text, declared.origin), self._top
            )
        reason, fix = f'the config says {kind} = ""', f"Give a command at {declared.origin}."
        return Command(None, None, Source.CONFIG, declared.origin, Obstacle.ABSENT, reason, fix)

    def _absent(self, kind: Kind) -> Command:
        reason = f"no {kind} command was found"
        if kind is Kind.COVERAGE:
            reason = "no coverage command is declared"
        elif kind is Kind.E2E and not self._top.first("playwright.config.*"):
            reason = "Playwright is not configured"
        return Outcomes(kind, self._entry.name).absent(reason)


def _home(chosen: Candidate) -> Folder:
    return chosen.folder.below(leading_cd(chosen.found.command)[0])
