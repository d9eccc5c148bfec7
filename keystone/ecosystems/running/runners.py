"""Asking the runners of each ecosystem that a project has to report, and hearing them out."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import filter as matching
from pathlib import Path
from posixpath import basename, splitext

from msgspec.structs import replace

from keystone.ecosystems.protocol import Ecosystem
from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.scripts import script_text
from keystone.ecosystems.running.shims.records import records
from keystone.ecosystems.running.shims.watch import intercept
from keystone.model.results import LineCoverage
from keystone.vcs.files import project_files

_HOME = Path(__file__).parents[1]


def ecosystems_in(launch: Launch) -> list[Ecosystem]:
    """Those of which the project has a file, or its scripts name a program or a file."""
    words = set(re.findall(r"[\w.+-]+", script_text(launch)))
    names = words.union(map(basename, project_files(launch.root)))
    suffixes = {splitext(name)[1] for name in names}
    return [
        each
        for each in ECOSYSTEMS
        if not suffixes.isdisjoint(each.files.suffixes)
        or not words.isdisjoint(each.commands.programs.split())
        or any(matching(names, manifest) for manifest in each.files.manifests.split())
    ]


def prepare(launch: Launch, ecosystems: Iterable[Ecosystem]) -> Launch:
    for each in ecosystems:
        for script, programs in each.running.watchers.items():
            launch = intercept(launch, _HOME / each.name / "injected" / script, *programs.split())
        for step in each.running.prepare:
            launch = step(launch)
    return launch


def collect(launch: Launch, ecosystems: Iterable[Ecosystem]) -> Iterator[Report]:
    for running in (each.running for each in ecosystems):
        for step in running.collect:
            yield from step(launch)
        unmeasured = LineCoverage(unavailable=running.no_coverage)
        for runner, read in running.readers.items():
            for report in filter(None, (read(each, launch) for each in records(launch, runner))):
                yield replace(report, coverage=report.coverage or unmeasured)
