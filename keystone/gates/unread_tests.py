"""Test files that changed and could not be compared, since we do not read their language."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from keystone.ecosystems.registry import is_foreign, language_of
from keystone.model.results import SuiteRun
from keystone.model.verdict import Finding
from keystone.project.products import looks_like_source
from keystone.text.clean import listed
from keystone.vcs.changes import changed_files
from keystone.vcs.history import files_at

_NAMED_AS_TESTS = re.compile(r"(?:^|[._-])(?:tests?|specs?)[._-]|(?:Tests?|Spec)\.|\.(?:t|bats)$")
_NOT_TESTS = (".md", ".rst", ".toml", ".yaml", ".yml", ".ini", ".cfg", ".css", ".scss", ".sql")


def unread_findings(root: Path, base: str, runs: Sequence[SuiteRun]) -> list[Finding]:
    ran = {test.file for run in runs for test in run.tests if test.file}
    suffixes = {PurePosixPath(path).suffix for path in ran}
    older = sorted(files_at(root, base).keys() & set(changed_files(root, base)))
    changed = [path for path in older if not (language_of(path) or is_foreign(path))]
    unread = [path for path in changed if path in ran or _may_hold_tests(path, suffixes)]
    defect = (
        f"not compared, since we do not read its language: read the diff of {listed(unread, 8)}"
    )
    return [Finding("not_compared", defect, unread[0])] if unread else []


def _may_hold_tests(path: str, suffixes: set[str]) -> bool:
    file = PurePosixPath(path)
    is_code = looks_like_source(path) or file.suffix in {*suffixes, ".t", ".bats"}
    return is_code and file.suffix not in _NOT_TESTS and bool(_NAMED_AS_TESTS.search(file.name))
