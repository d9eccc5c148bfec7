"""Resolving each suite's commands: flag, variable, config, and then what can be found."""

import json
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from keystone.ecosystems.commands.confirm import confirm
from keystone.ecosystems.commands.discover import Discovery, unattended
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found, Problem
from keystone.errors import KeystoneError
from keystone.model.commands import Command, Kind, Obstacle, Source, Suite
from keystone.model.config import CONFIG_FILE, Config, SuiteConfig
from keystone.text.clean import listed

TEST_FLAG = "--test-cmd"
_VARIABLES = {Kind.TEST: "PROJECT_TEST_CMD", Kind.COVERAGE: "PROJECT_COVERAGE_CMD"}
# Two stacks' linters are no rivals: each checks what the other does not.
_ADDITIVE = (Kind.LINT, Kind.TYPECHECK, Kind.BUILD)

Overrides = dict[Kind, tuple[Source, Found]]


def resolve_suites(
    root: Path, config: Config, kinds: Iterable[Kind], test_flag: str | None = None
) -> tuple[Suite, ...]:
    """Each suite, with a command or the reason for none for each of `kinds`.

    A flag or a variable stands for the whole project. With `[[suite]]` entries it becomes one
    more suite at the root, and the entries show that kind as absent.
    """
    kinds = tuple(kinds)
    overrides = _overrides(kinds, test_flag)
    if not overrides or [entry.folder for entry in config.suites] == ["."]:
        return tuple(_suite(root, entry, kinds, overrides) for entry in config.suites)
    whole = SuiteConfig(
        "root",
        result_files=tuple(f"{e.folder}/{glob}" for e in config.suites for glob in e.result_files),
        coverage_files=tuple(
            f"{e.folder}/{glob}" for e in config.suites for glob in e.coverage_files
        ),
    )
    others = tuple(kind for kind in kinds if kind not in overrides)
    suites = [_suite(root, whole, tuple(overrides), overrides)]
    suites += [_suite(root, entry, others, {}) for entry in config.suites if others]
    elsewhere = Command(None, None, Source.CONFIG, "", Obstacle.ABSENT, "another suite runs it")
    return tuple(
        replace(suite, commands=dict.fromkeys(kinds, elsewhere) | suite.commands)
        for suite in suites
    )


def _overrides(kinds: tuple[Kind, ...], test_flag: str | None) -> Overrides:
    overrides = {
        kind: (Source.ENV, Found(text, name))
        for kind, name in _VARIABLES.items()
        if kind in kinds and (text := os.environ.get(name, "").strip())
    }
    if test_flag is not None and Kind.TEST in kinds:
        if not test_flag.strip():
            raise KeystoneError(f"{TEST_FLAG} is empty.", "Give a command, or leave the flag out.")
        overrides[Kind.TEST] = (Source.FLAG, Found(test_flag.strip(), TEST_FLAG))
    return overrides


def _suite(root: Path, entry: SuiteConfig, kinds: tuple[Kind, ...], overrides: Overrides) -> Suite:
    folder = Folder(root, root).below(entry.folder)
    if not os.path.isdir(folder.path):
        cause = f"{CONFIG_FILE}: the folder of suite `{entry.name}`, {entry.folder}, is missing."
        raise KeystoneError(cause, "Give `folder` as a path from the project's root.")
    discovery = Discovery(folder)
    commands = {kind: _command(discovery, entry, kind, overrides) for kind in kinds}
    return Suite(entry.name, entry.folder, commands, entry.result_files, entry.coverage_files)


def _command(discovery: Discovery, entry: SuiteConfig, kind: Kind, overrides: Overrides) -> Command:
    folder = discovery.folder
    if kind in overrides:
        return _confirmed(*overrides[kind], folder, entry, kind)
    if declared := entry.commands.get(kind):
        if declared.text:
            found = Found(declared.text, declared.origin)
            return _confirmed(Source.CONFIG, found, folder, entry, kind)
        reason, fix = f'the config says {kind} = ""', f"Give a command at {declared.origin}."
        return Command(None, None, Source.CONFIG, declared.origin, Obstacle.ABSENT, reason, fix)
    if kind is Kind.COVERAGE:
        return _absent("no coverage command is declared", entry, kind)
    if kind is Kind.E2E and not folder.first("playwright.config.*"):
        return _absent("Playwright is not configured", entry, kind)
    return _discovered(discovery, entry, kind)


def _discovered(discovery: Discovery, entry: SuiteConfig, kind: Kind) -> Command:
    for source, options in discovery.candidates(kind):
        bans = {} if source is Source.DOCS else {f: discovery.ban_on(f.command) for f in options}
        allowed = [found for found in options if not bans.get(found)]
        if len(allowed) > 1 and kind not in _ADDITIVE:
            return _ambiguous(allowed, entry, kind)
        if allowed:
            return _joined([_confirmed(source, f, discovery.folder, entry, kind) for f in allowed])
        if options:  # a later source would most likely wrap the same command
            return _forbidden(options[0], bans[options[0]] or "", entry, kind)
    return _absent(f"no {kind} command was found", entry, kind)


def _confirmed(
    source: Source, found: Found, folder: Folder, entry: SuiteConfig, kind: Kind
) -> Command:
    problem = confirm(found.command, folder)
    if not problem:
        documented = source in (Source.DOCS, Source.README)
        command = unattended(found.command, kind) if documented else found.command
        return Command(command, found.command, source, found.origin)
    fix = _fix(problem, source, found, entry, kind)
    return Command(None, found.command, source, found.origin, problem.obstacle, problem.reason, fix)


def _joined(parts: list[Command]) -> Command:
    """One command that runs them all, or the first that cannot run."""
    if len(parts) == 1:
        return parts[0]
    if stopped := next((part for part in parts if part.obstacle), None):
        return stopped
    commands = (part.command or "" for part in parts)
    line = " && ".join(f"({each})" if each.startswith("cd ") else each for each in commands)
    return replace(parts[0], command=line, declared=line)


def _fix(problem: Problem, source: Source, found: Found, entry: SuiteConfig, kind: Kind) -> str:
    other = "a read-only command" if problem.obstacle is Obstacle.REWRITES else "another command"
    if source in (Source.FLAG, Source.ENV):
        ways = [problem.remedy, f"give {other} in {found.origin}"]
    else:
        place = f"at {found.origin}" if source is Source.CONFIG else _place(entry)
        without = "" if kind is Kind.TEST else f' (`{kind} = ""` to go without)'
        ways = [problem.remedy, f"set `{kind}` to {other} {place}{without}"]
    sentence = ", or ".join(filter(None, ways))
    return f"{sentence[0].upper()}{sentence[1:]}."


def _ambiguous(options: list[Found], entry: SuiteConfig, kind: Kind) -> Command:
    shown = listed([f"`{found.command}` ({found.origin})" for found in options])
    return Command(
        None,
        None,
        Source.NONE,
        options[0].origin,
        Obstacle.AMBIGUOUS,
        f"equally good candidates: {shown}",
        f"Choose one, as in {_setting(entry, kind, options[0].command)}, "
        "or give each a [[suite]] of its own.",
        tuple(found.command for found in options),
    )


def _forbidden(found: Found, ban: str, entry: SuiteConfig, kind: Kind) -> Command:
    reason = f"{ban} says not to run `{found.command}`"
    problem = Problem(Obstacle.FORBIDDEN, reason)
    fix = _fix(problem, Source.NONE, found, entry, kind)
    return Command(None, None, Source.NONE, ban, problem.obstacle, reason, fix, (found.command,))


def _absent(reason: str, entry: SuiteConfig, kind: Kind) -> Command:
    fix = f"Set {_setting(entry, kind, '...')}."
    return Command(None, None, Source.NONE, "", Obstacle.ABSENT, reason, fix)


def _setting(entry: SuiteConfig, kind: Kind, command: str) -> str:
    return f"`{kind} = {json.dumps(command, ensure_ascii=False)}` {_place(entry)}"


def _place(entry: SuiteConfig) -> str:
    table = f"the [[suite]] `{entry.name}`" if entry.name else "[commands]"
    return f"under {table} in {CONFIG_FILE}"
