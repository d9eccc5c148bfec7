"""Resolving each suite's commands: flag, variable, config, and then what can be found."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.commands.discover import Discovery
from keystone.ecosystems.commands.entry import ELSEWHERE, Entry, Overrides
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found
from keystone.errors import KeystoneError
from keystone.model.commands import Kind, Source, Suite
from keystone.model.config import Config, SuiteConfig

TEST_FLAG = "--test-cmd"
_VARIABLES = {Kind.TEST: "PROJECT_TEST_CMD", Kind.COVERAGE: "PROJECT_COVERAGE_CMD"}


def resolve_suites(
    root: Path,
    config: Config,
    kinds: Iterable[Kind],
    test_flag: str | None = None,
    *,
    sealed: str = "",
    files: Sequence[str] | None = None,
) -> tuple[Suite, ...]:
    """Each suite, with a command or the reason for none for each of `kinds`.

    A flag or a variable stands for the whole project. With `[[suite]]` entries it becomes one
    more suite at the root, and the entries show that kind as absent. `files` stands in for the
    listing of a project that is only partly on the disk.
    """
    kinds = tuple(kinds)
    overrides = _overrides(kinds, test_flag)
    if sealed:
        overrides[Kind.TEST] = (Source.SEAL, Found(sealed, "the approved plan"))
    discovery = Discovery(Folder(root, root), files)

    def suites_of(entry: SuiteConfig, kinds: tuple[Kind, ...], given: Overrides) -> list[Suite]:
        return Entry(discovery, entry, given).suites(kinds)

    if not overrides or [entry.folder for entry in config.suites] == ["."]:
        return tuple(x for entry in config.suites for x in suites_of(entry, kinds, overrides))
    whole = SuiteConfig(
        "root",
        result_files=tuple(f"{e.folder}/{glob}" for e in config.suites for glob in e.result_files),
        coverage_files=tuple(
            f"{e.folder}/{glob}" for e in config.suites for glob in e.coverage_files
        ),
    )
    others = tuple(kind for kind in kinds if kind not in overrides)
    suites = suites_of(whole, tuple(overrides), overrides)
    suites += [x for entry in config.suites if others for x in suites_of(entry, others, {})]
    elsewhere = dict.fromkeys(kinds, ELSEWHERE)
    return tuple(replace(suite, commands=elsewhere | suite.commands) for suite in suites)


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
