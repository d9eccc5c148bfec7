"""Line coverage in a few figures. It informs a reviewer, and never decides."""

from collections.abc import Callable, Container, Iterable, Mapping

from keystone.model.receipt import CoverageSummary
from keystone.model.results import LineCoverage


def summarise(
    measured: Iterable[LineCoverage],
    changed: Mapping[str, Container[int]],
    is_test_file: Callable[[str], bool],
) -> CoverageSummary:
    covered: dict[str, set[int]] = {}
    missed: dict[str, set[int]] = {}
    why_not = "no file of the project's own was measured"
    for coverage in measured:
        why_not = coverage.unavailable or why_not
        for path, lines in coverage.files.items():
            if not is_test_file(path):
                covered.setdefault(path, set()).update(lines.covered)
                missed.setdefault(path, set()).update(lines.missed)
    missed = {path: lines - covered[path] for path, lines in sorted(missed.items())}
    ran = sum(map(len, covered.values()))
    total = ran + sum(map(len, missed.values()))
    if not total:
        return CoverageSummary(unavailable=why_not)
    uncovered = {
        path: tuple(sorted(line for line in lines if line in changed.get(path, ())))
        for path, lines in missed.items()
    }
    # Rounded down, so that 100 means every line.
    percent = 1000 * ran // total / 10
    return CoverageSummary(percent, ran, total, {p: n for p, n in uncovered.items() if n})
