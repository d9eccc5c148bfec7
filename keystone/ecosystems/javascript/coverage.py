"""Line coverage from the LCOV files that JavaScript runners wrote for us."""

from collections.abc import Sequence
from pathlib import Path

from keystone.ecosystems.running.formats.hits import read_our_lcov
from keystone.ecosystems.running.formats.lines import read_lines
from keystone.ecosystems.running.protocol import Launch
from keystone.model.results import FileCoverage, LineCoverage
from keystone.text.patterns import regex

# V8 counts characters, not statements, so it also has an opinion on blanks, comments and brackets.
_NOT_CODE = regex(r"[\s{}()\[\];,]*(?://.*|/\*.*\*/\s*)?|\s*(?:/\*(?!.*\*/).*|\*[ /].*|\*)")


def read_coverage(launch: Launch, folders: Sequence[Path]) -> LineCoverage:
    """Each folder holds an `lcov.info`, or an `unavailable.txt` that says why not."""
    notes = [note.read_text() for folder in folders for note in folder.glob("unavailable.txt")]
    reason = notes[-1] if notes else "the run measured no file of this project"
    measured = read_our_lcov(launch, (folder / "lcov.info" for folder in folders), reason)
    files = {name: _code_only(launch.root / name, lines) for name, lines in measured.files.items()}
    return LineCoverage(files, measured.unavailable)


def _code_only(path: Path, lines: FileCoverage) -> FileCoverage:
    numbered = enumerate(read_lines(path), 1)
    idle = {number for number, line in numbered if _NOT_CODE.fullmatch(line[:500])}
    return FileCoverage(lines.covered - idle, lines.missed - idle)
