"""LCOV tracefiles."""

import re
from pathlib import Path

from keystone.ecosystems.running.formats.files import BadReportError
from keystone.ecosystems.running.formats.hits import Hits
from keystone.ecosystems.running.formats.lines import read_lines
from keystone.ecosystems.running.formats.sources import Sources

_LINE = re.compile(r"DA:(\d{1,9}),(-|0*[1-9])?")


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
