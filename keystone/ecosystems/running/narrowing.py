"""Running only some tests of a suite. It saves time and decides nothing: more of them may run."""

from collections.abc import Sequence
from pathlib import Path

from keystone.ecosystems.affected.protocol import Selection, Target
from keystone.ecosystems.commands.expand import expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.model.results import TestResult

MOST_TESTS = 500  # a longer list would not fit in one argument


def narrowed(
    command: str, root: Path, folder: str, runners: Sequence[str], tests: Sequence[TestResult]
) -> Selection:
    """`runners` and `tests` are from an earlier run of the command."""
    place = Folder(root, root).below(folder)
    steps = expand(command, place)
    # A parameter's or a subtest's results all come from one definition.
    tests = list({(test.file, test.folder, test.name): test for test in tests}.values())
    if steps and len(set(runners)) == 1 and 0 < len(tests) <= MOST_TESTS:
        target = Target(command, place, steps[-1], (), (), "")
        for each in ECOSYSTEMS:
            found = each.running.only(target, runners[0], tests)
            if found and found.command:
                return found
    return Selection(command)
