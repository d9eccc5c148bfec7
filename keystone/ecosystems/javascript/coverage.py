"""Line coverage from the LCOV files that JavaScript runners wrote for us."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from keystone.ecosystems.running.formats.files import BadReportError
from keystone.ecosystems.running.formats.hits import Hits
from keystone.ecosystems.running.formats.lcov import read_lcov
from keystone.ecosystems.running.formats.lines import read_lines
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.protocol import Launch
from keystone.model.results import FileCoverage, LineCoverage

# V8 counts characters, not statements, so it also has an opinion on blanks, comments and brackets.
_NOT_CODE = re.compile(r"[\s{}()\[\];,]*(?://.*|/\*.*\*/\s*)?|\s*(?:/\*(?!.*\*/).*|\*[ /].*|\*)")


def read_coverage(launch: Launch, folders: Sequence[Path]) -> LineCoverage:
    """Each folder holds an `lcov.info`, or an `unavailable.txt` that says why not."""
    sources, hits = Sources(launch), Hits()
    reason = "the run measured no file of this project"
    for folder in folders:
        with suppress(OSError, BadReportError):
            read_lcov(folder / "lcov.info", sources, hits)
        with suppress(OSError):
            reason = (folder / "unavailable.txt").read_text()
    measured = hits.coverage(reason)
    files = {name: _code_only(launch.root / name, lines) for name, lines in measured.files.items()}
    return LineCoverage(files, measured.unavailable)


def _code_only(path: Path, lines: FileCoverage) -> FileCoverage:
    numbered = enumerate(read_lines(path), 1)
    idle = {number for number, line in numbered if _NOT_CODE.fullmatch(line[:500])}
    return FileCoverage(lines.covered - idle, lines.missed - idle)
