"""Line coverage from the LCOV, Cobertura or JaCoCo files that the config names."""

from collections.abc import Iterable
from pathlib import Path

from keystone.ecosystems.running.formats.fields import number
from keystone.ecosystems.running.formats.files import BadReportError, explain, find_fresh, head_of
from keystone.ecosystems.running.formats.hits import Hits, read_lcov
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.formats.xml import elements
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
        _read_jacoco(path, sources, hits)
    elif "<coverage" in head and "<project" not in head:  # Clover has the same root element
        _read_cobertura(path, sources, hits)
    else:
        raise BadReportError("is not LCOV, Cobertura or JaCoCo")


def _read_cobertura(path: Path, sources: Sources, hits: Hits) -> None:
    bases: list[Path] = []
    for element, _ in elements(path):
        if element.tag == "source":
            # A relative one starts where the tool ran, which is mostly above its report.
            source = (element.text or "").strip()
            bases += dict.fromkeys(folder / source for folder in (*path.parents, sources.folder))
        elif element.tag == "class":
            file = sources.find(element.get("filename", ""), bases)
            for line in element.iterfind("lines/line"):
                hits.add(file, int(number(line.get("number"))), number(line.get("hits")) > 0)
            element.clear()


def _read_jacoco(path: Path, sources: Sources, hits: Hits) -> None:
    """It names sources by package, and not by path."""
    for element, around in elements(path):
        if element.tag == "sourcefile" and around:
            tail = f"{around[-1].get('name', '')}/{element.get('name', '')}".lstrip("/")
            file = sources.ending_in(tail, near=path.parent)
            for line in element.iterfind("line"):
                hits.add(file, int(number(line.get("nr"))), number(line.get("ci")) > 0)
        if element.tag in ("sourcefile", "class"):
            element.clear()
