"""Sharing a change out among the suites, and asking each one's ecosystem for its tests."""

import re
from collections.abc import Sequence
from pathlib import Path
from posixpath import basename

from keystone.ecosystems.affected.consumers import CODE, check_consumers
from keystone.ecosystems.affected.protocol import DoubtError, Selection, Target
from keystone.ecosystems.affected.search import holding
from keystone.ecosystems.commands.expand import expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.registry import ECOSYSTEMS, names, pattern
from keystone.ecosystems.sources.settings.read import may_hold_settings
from keystone.evidence.areas import is_prose
from keystone.model.commands import Kind, Suite
from keystone.vcs.files import project_files

_RUNS_DOCUMENTS = pattern(lambda each: each.running.runs_documents)
_NO_READERS = names(lambda each: each.running.packaging)


def select_tests(
    root: Path, suites: Sequence[Suite], changed: Sequence[str], commit: str
) -> dict[str, Selection]:
    """By the suite's name; one that is left out runs whole. Raises `DoubtError`."""
    files = tuple(project_files(root))
    tested = [suite for suite in suites if suite.commands[Kind.TEST].declared]
    code = [path for path in changed if not is_prose(path)]
    _check_documents(root, files, tested, [path for path in changed if is_prose(path)])
    for path in code:
        if path.startswith("../") or (tested and not _owners(path, tested)):
            raise DoubtError(f"{path} is outside the tested folders, and any test may use it")
        if not (root / path).is_file():
            raise DoubtError(f"{path} was deleted or moved, and any test may have used it")
    check_consumers(root, files, code, [suite.folder for suite in tested])
    selections = {}
    for suite in tested:
        own = tuple(path for path in code if suite in _owners(path, tested))
        if selection := _select(root, suite, own, files, commit) if own else Selection(None):
            selections[suite.name] = selection
    return selections


def _owners(path: str, suites: Sequence[Suite]) -> list[Suite]:
    return [each for each in suites if each.folder == "." or path.startswith(f"{each.folder}/")]


def _select(
    root: Path, suite: Suite, changed: tuple[str, ...], files: tuple[str, ...], commit: str
) -> Selection | None:
    """Only a command that starts one runner and does nothing else can be narrowed."""
    command = suite.commands[Kind.TEST].command or ""
    folder = Folder(root, root).below(suite.folder)
    steps = expand(command, folder)
    if len(steps) != 1:
        return None
    target = Target(command, folder, steps[0], changed, files, commit)
    for running in (each.running for each in ECOSYSTEMS):
        if running.narrows and re.match(f"(?:{running.narrows}) ", " ".join((*target.words, ""))):
            return running.select(target)
    return None


def _check_documents(
    root: Path, files: Sequence[str], suites: Sequence[Suite], documents: Sequence[str]
) -> None:
    """A document affects no test, unless code opens it or its examples are run."""
    if not documents:
        return
    commands = " ".join(suite.commands[Kind.TEST].declared or "" for suite in suites)
    named = any(basename(path) in commands for path in documents)
    runs_them = next(holding(root, filter(may_hold_settings, files), _RUNS_DOCUMENTS), None)
    if named or runs_them or re.search(_RUNS_DOCUMENTS, commands):
        raise DoubtError(f"the tests may run the examples in {documents[0]}")
    known = {basename(path) for path in documents}
    known |= {path.partition("/")[0] for path in documents} - {".."}
    quoted = (
        rf"""["'][\w./*-]*(?<![\w-])(?:{"|".join(map(re.escape, known))}|\*\.(?:md|rst))["'/]"""
    )
    readers = (p for p in files if p.endswith(CODE) and not p.endswith(_NO_READERS))
    if reader := next(holding(root, readers, quoted), None):
        raise DoubtError(f"{reader} may read {documents[0]}")
