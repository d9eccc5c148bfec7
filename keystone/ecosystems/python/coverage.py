"""Line coverage from the lines that each Python process saw run."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from keystone.ecosystems.python.statements import statements_in
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.journal import coverage_folder
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.model.results import FileCoverage, LineCoverage

NO_TRACER = "before Python 3.12, coverage needs the `coverage` package in the project's environment"
NOT_MEASURED = frozenset({"setup.py", "conftest.py", "noxfile.py"})


class _Measured(msgspec.Struct):
    """What one process wrote as it ended."""

    lines: dict[str, list[int]]
    narrowed: bool  # by the project's own coverage settings, so an unseen file may have run


def read_coverage(launch: Launch, reports: list[Report]) -> LineCoverage:
    tests = (test for report in reports for test in report.tests)
    # Parsing test files would only cost time. A module that holds doctests is not one.
    test_files = {test.file for test in tests if test.groups or test.name.startswith("test")}
    sources = Sources(launch)
    processes = list(_processes(launch))
    if not processes:
        was_cut_short = any(report.incomplete for report in reports)
        return LineCoverage(unavailable="the run ended early" if was_cut_short else NO_TRACER)
    ran: defaultdict[str, set[int]] = defaultdict(set)
    for process in processes:
        for name, lines in process.lines.items():
            if file := sources.exact(name):
                ran[file].update(lines)
    names = set(ran)
    if not any(process.narrowed for process in processes):
        folders = {(launch.root / name).parent for name in names - test_files}
        modules = _modules_in(folders | {launch.folder, launch.folder / "src"})
        names.update(filter(None, map(sources.exact, modules)))
    files = {
        name: found
        for name in sorted(names - test_files)
        if name.rpartition("/")[2] not in NOT_MEASURED
        and (found := _file_coverage(launch.root / name, ran[name]))
    }
    return LineCoverage(files, "" if files else "no code of this project ran")


def _processes(launch: Launch) -> Iterator[_Measured]:
    for path in coverage_folder(launch).glob("*.python.json"):
        try:
            yield msgspec.json.decode(path.read_bytes(), type=_Measured)
        except msgspec.DecodeError:  # the process was killed as it wrote
            continue


def _modules_in(folders: set[Path]) -> Iterator[str]:
    """The modules in these folders and their packages, so that one never imported counts too."""
    seen: set[str] = set()
    for top in folders:
        for folder, children, names in os.walk(top):
            if folder in seen:
                children.clear()
                continue
            seen.add(folder)
            children[:] = [c for c in children if os.path.isfile(f"{folder}/{c}/__init__.py")]
            yield from (f"{folder}/{name}" for name in names if name.endswith(".py"))


def _file_coverage(path: Path, ran: set[int]) -> FileCoverage | None:
    statements = statements_in(path)
    covered = frozenset(first for first, span in statements.items() if not ran.isdisjoint(span))
    return FileCoverage(covered, frozenset(statements) - covered) if statements else None
