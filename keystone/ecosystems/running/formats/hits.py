"""Adding up which lines ran, from any number of processes and LCOV files."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from keystone.ecosystems.running.formats.files import BadReportError
from keystone.ecosystems.running.formats.lines import read_lines
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.protocol import Launch
from keystone.model.results import FileCoverage, LineCoverage
from keystone.text.patterns import regex

_LINE = regex(r"DA:(\d{1,9}),(-|0*[1-9])?")


class Hits:
    def __init__(self) -> None:
        self._ran: defaultdict[str, dict[int, bool]] = defaultdict(dict)

    def add(self, file: str | None, line: int, ran: bool) -> None:
        """A line is covered if any record says so. No file means one outside the project."""
        if file and line > 0:
            self._ran[file][line] = ran or self._ran[file].get(line, False)

    def coverage(self, if_none: str = "it names no file of this project") -> LineCoverage:
        files = {
            file: FileCoverage(
                covered=frozenset(line for line, ran in lines.items() if ran),
                missed=frozenset(line for line, ran in lines.items() if not ran),
            )
            for file, lines in self._ran.items()
        }
        return LineCoverage(files, "" if files else if_none)


def read_lcov(path: Path, sources: Sources, hits: Hits) -> None:
    """Adds the file's lines to `hits`. Raises BadReportError for a file that is not whole."""
    # Tools mostly write `coverage/lcov.info` below the folder that the paths start from.
    bases = (path.parent.parent, path.parent)
    file, in_record, records = None, False, 0
    for line in read_lines(path):
        if line.startswith("SF:"):
            file, in_record = sources.find(line[3:].strip(), bases), True
        elif line.startswith("end_of_record"):
            file, in_record, records = None, False, records + 1
        elif found := _LINE.match(line):
            hits.add(file, int(found[1]), found[2] not in (None, "-"))
    if in_record:
        raise BadReportError("is cut short")
    if not records:
        raise BadReportError("is not LCOV, Cobertura or JaCoCo")


def read_our_lcov(launch: Launch, paths: Iterable[Path], if_none: str) -> LineCoverage:
    """What our reporters wrote. A process that was killed may have left half a file, or none."""
    sources, hits = Sources(launch), Hits()
    for path in paths:
        with suppress(OSError, BadReportError):
            read_lcov(path, sources, hits)
    return hits.coverage(if_none)
