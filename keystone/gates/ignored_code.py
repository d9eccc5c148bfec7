"""Code that a change imports and git ignores. It is here, and no commit will have it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from keystone.ecosystems.registry import SUFFIXES, is_foreign
from keystone.model.gates import Change, GateReport, Tier
from keystone.model.verdict import Finding
from keystone.project.products import output_folder
from keystone.text.clean import listed
from keystone.text.patterns import regex
from keystone.vcs.changes import changed_lines
from keystone.vcs.files import UNTRACKED_CLUTTER, ignored_entries, is_installed, project_files, walk
from keystone.vcs.git import ask, top_level

_IMPORT = regex(rb"\s*(?:from|use|mod|#include)\b|.*\b(?:import|require\w*|from ['\"])")
_MADE_BY_A_TOOL = regex(rb"generated|do not edit|^\S*version\.", re.I)
_HEADER_BYTES = 500


def with_ignored_code(root: Path, report: GateReport, change: Change) -> GateReport:
    """Only a whole full run can authorise a push. A rule that names the very file is meant."""
    imported = (
        _ignored_imports(root, change) if report.tier is Tier.FULL and not report.only else []
    )
    if not imported:
        return report
    defect = f"git ignores {listed(imported)}, which the code imports: no commit will have it"
    return replace(
        report,
        findings=(*report.findings, Finding("ignored_code", defect, imported[0])),
        ignored=tuple(path for path in imported if not _is_ignored_by_name(root, path)),
    )


def _ignored_imports(root: Path, change: Change) -> list[str]:
    """With nothing changed, all the code is asked."""
    ignored = list(_ignored_code(root)) if top_level(root) else []
    if not ignored:
        return []
    code = [path for path in project_files(root) if path.endswith(SUFFIXES)]
    # A file that has a namesake in the project may be compiled from it, or be the one imported.
    wanted = _imported_words(root, code, change) - {_name(path) for path in code}
    return [path for path in ignored if _name(path) in wanted and not _is_generated(root, path)]


def _ignored_code(root: Path) -> Iterator[str]:
    for entry in ignored_entries(root):
        is_installed_or_built = (
            is_foreign(entry) or output_folder(entry) or is_installed(root / entry)
        )
        if is_installed_or_built or PurePosixPath(entry).name in UNTRACKED_CLUTTER:
            continue
        if not entry.endswith("/"):
            yield from [entry] if entry.endswith(SUFFIXES) else []
        elif not (root / entry / ".git").exists() and not PurePosixPath(entry).name.startswith("."):
            yield from (entry + path for path in walk(root / entry) if path.endswith(SUFFIXES))


def _imported_words(root: Path, code: list[str], change: Change) -> set[str]:
    added = changed_lines(root, change.commit if change.files else None)
    lines = (
        line
        for path in code
        if path in added
        for number, line in enumerate((root / path).read_bytes().split(b"\n"), 1)
        if number in added[path] and _IMPORT.match(line[:500])
    )
    return {word for line in lines for word in re.findall(r"[\w-]+", line.decode(errors="replace"))}


def _name(path: str) -> str:
    """The name that it is imported by."""
    file = PurePosixPath(path)
    stem = file.name.partition(".")[0]
    return file.parent.name if stem in ("__init__", "index", "mod") else stem


def _is_generated(root: Path, path: str) -> bool:
    with (root / path).open("rb") as file:
        return bool(_MADE_BY_A_TOOL.search(os.fsencode(path) + file.read(_HEADER_BYTES)))


def _is_ignored_by_name(root: Path, path: str) -> bool:
    rule = (ask(root, "check-ignore", "--verbose", "--", path) or "").partition("\t")[0]
    return rule.endswith(PurePosixPath(path).name)
