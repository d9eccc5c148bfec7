"""Git worktrees inside the project, whose tests are another tree's."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.running.protocol import Report
from keystone.model.results import Counts
from keystone.vcs.git import ask


def nested_worktrees(root: Path) -> list[Path]:
    lines = (ask(root, "worktree", "list", "--porcelain") or "").split("\n")
    places = (Path(x.removeprefix("worktree ")) for x in lines if x.startswith("worktree "))
    return [root / x.relative_to(root.resolve()) for x in places if root.resolve() in x.parents]


def without_nested(reports: Sequence[Report], root: Path) -> tuple[list[Report], bool]:
    """The reports less what they say of those worktrees, and whether that held a failure."""
    nested = tuple(f"{place.relative_to(root)}/" for place in nested_worktrees(root))
    kept = [
        replace(
            report,
            tests=tuple(x for x in report.tests if not (x.file or "").startswith(nested)),
            errors=tuple(x for x in report.errors if not (x.file or "").startswith(nested)),
        )
        for report in reports
    ]
    return kept, _failures(kept) < _failures(reports)


def _failures(reports: Sequence[Report]) -> int:
    return sum(Counts.of(report.tests).failed + len(report.errors) for report in reports)
