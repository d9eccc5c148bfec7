"""Line coverage from the files that the config names."""

from collections.abc import Iterable
from pathlib import Path

from keystone.ecosystems.running.formats.cobertura import read_cobertura
from keystone.ecosystems.running.formats.files import BadReportError, explain, find_fresh, head_of
from keystone.ecosystems.running.formats.hits import Hits
from keystone.ecosystems.running.formats.jacoco import read_jacoco
from keystone.ecosystems.running.formats.lcov import read_lcov
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.protocol import Launch
from keystone.model.results import LineCoverage


def read_coverage_files(launch: Launch, patterns: Iterable[str], started_ns: int) -> LineCoverage:
    """All the files together. One that is stale or broken spoils the figure, so gives none."""
    sources, hits = Sources(launch), Hits()
    for pattern in patterns:
        matches = find_fresh(launch, pattern, started_ns)
        if matches.problem:
            return LineCoverage(unavailable=matches.problem)
        for path in matches.fresh:
            try:
                _read(path, sources, hits)
            except (BadReportError, OSError) as error:
                return LineCoverage(unavailable=explain(launch, path, error))
    return hits.coverage("the coverage files name no file of this project")


def _read(path: Path, sources: Sources, hits: Hits) -> None:
    head = head_of(path)
    if not head.startswith("<"):
        read_lcov(path, sources, hits)
    elif "<report" in head:
        read_jacoco(path, sources, hits)
    elif "<coverage" in head and "<project" not in head:  # Clover has the same root element
        read_cobertura(path, sources, hits)
    else:
        raise BadReportError("is not LCOV, Cobertura or JaCoCo")
