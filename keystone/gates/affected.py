"""Sharing a change out among the suites, and asking each one's ecosystem for its tests."""

import re
from collections.abc import Sequence
from pathlib import Path
from posixpath import basename

from keystone.ecosystems.affected.consumers import CODE, check_consumers
from keystone.ecosystems.affected.protocol import DoubtError, Ecosystem, Selection, Target
from keystone.ecosystems.affected.search import holding
from keystone.ecosystems.commands.expand import expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.go import affected as go
from keystone.ecosystems.javascript import affected as javascript
from keystone.ecosystems.python import affected as python
from keystone.ecosystems.rust import affected as cargo
from keystone.evidence.areas import is_prose
from keystone.model.commands import Kind, Suite
from keystone.vcs.files import project_files

ECOSYSTEMS: tuple[Ecosystem, ...] = (python, javascript, go, cargo)

_RUNS_DOCUMENTS = r"doctest[-_]glob|\b(?:sybil|mktestdocs|markdown[-_]docs|pytest[-_]examples)\b"
_SETTINGS = re.compile(r"(?:^|/)(?:pyproject\.toml|pytest\.ini|tox\.ini|setup\.cfg|Makefile)$")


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
    ecosystem = next((each for each in ECOSYSTEMS if each.starts_runner(target.words)), None)
    return ecosystem.select(target) if ecosystem else None


def _check_documents(
    root: Path, files: Sequence[str], suites: Sequence[Suite], documents: Sequence[str]
) -> None:
    """A document affects no test, unless code opens it or its examples are run."""
    if not documents:
        return
    commands = " ".join(suite.commands[Kind.TEST].declared or "" for suite in suites)
    named = any(basename(path) in commands for path in documents)
    runs_them = next(holding(root, filter(_SETTINGS.search, files), _RUNS_DOCUMENTS), None)
    if named or runs_them or re.search(_RUNS_DOCUMENTS, commands):
        raise DoubtError(f"the tests may run the examples in {documents[0]}")
    names = {basename(path) for path in documents}
    names |= {path.partition("/")[0] for path in documents} - {".."}
    quoted = (
        rf"""["'][\w./*-]*(?<![\w-])(?:{"|".join(map(re.escape, names))}|\*\.(?:md|rst))["'/]"""
    )
    readers = (p for p in files if p.endswith(CODE) and not re.search(r"(?:setup|conf)\.py$", p))
    if reader := next(holding(root, readers, quoted), None):
        raise DoubtError(f"{reader} may read {documents[0]}")
