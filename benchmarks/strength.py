"""Replays a project's history through `gate --base --strength`: its verdicts, and its cost.

It takes the newest first-parent commits that add lines to the product and add or edit a test, and
runs their code. Cost is processor time, as a multiple of one run of the whole suite.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.replay import commits_of
from keystone.ecosystems.registry import is_test_file, language_of
from keystone.errors import KeystoneError
from keystone.evidence.strength.claims import edited_tests
from keystone.gates.baseline import baseline_at, current_tests
from keystone.gates.strength.change import ProductChange
from keystone.gates.strength.pull_request import with_strength
from keystone.gates.suites import find_suites
from keystone.gates.unit import run_unit
from keystone.model.commands import Kind
from keystone.model.strength import Strength
from keystone.project.executor import Executor
from keystone.project.project import open_project
from keystone.text.clean import one_line
from keystone.vcs.git import git, split_paths

MOST_COMMITS = 1000  # to look through


@dataclass(frozen=True)
class Outcome:
    strength: Strength
    suite_seconds: float
    strength_seconds: float

    @property
    def verdict(self) -> str:
        return (
            "weak" if self.strength.weak else "strong" if self.strength.strong else "not measured"
        )


def processor_seconds() -> float:
    """Ours, and that of the children that have ended."""
    return sum(os.times()[:4])


def adds_code_with_tests(clone: Path, commit: str, parent: str) -> bool:
    """Checks the commit out, if it may."""
    paths = split_paths(git(clone, "diff", "--name-only", "--no-renames", "-z", parent, commit))
    if {is_test_file(path) for path in paths if language_of(path)} != {True, False}:
        return False
    git(clone, "checkout", "--quiet", "--force", "--detach", commit)
    then = baseline_at(clone, parent).files
    files = current_tests(clone, then)
    if not edited_tests(then, files):
        return False
    return ProductChange(open_project(clone), parent, files).breakage.has_code


def measure(clone: Path, parent: str, command: str) -> Outcome | None:
    """None if the suite is not green here."""
    project = open_project(clone)
    suites, executor = find_suites(project, [Kind.TEST], command), Executor(project)
    started = processor_seconds()
    unit = run_unit(executor, suites, {}, "")
    tested = processor_seconds()
    if unit.reasons:
        print(f"  left out: {one_line(unit.detail)}")
        return None
    _, strength, _ = with_strength(executor, suites, parent, [unit])
    return Outcome(strength, tested - started, processor_seconds() - tested)


def report(clone: Path, options: argparse.Namespace) -> None:
    outcomes: list[Outcome] = []
    for commit, parent, subject in reversed(commits_of(clone, options.revisions, MOST_COMMITS)):
        if len(outcomes) == options.count:
            break
        if not adds_code_with_tests(clone, commit, parent):
            continue
        print(commit[:10], one_line(subject, 80), flush=True)
        subprocess.run(options.setup, shell=True, cwd=clone, check=True)
        if outcome := measure(clone, parent, options.command):
            outcomes.append(outcome)
            strength = outcome.strength
            print(
                f"  {outcome.verdict}; {strength.killed} of {strength.mutants} killed;"
                f" suite {outcome.suite_seconds:.1f} s, strength {outcome.strength_seconds:.1f} s",
                *strength.weak,
                *strength.not_measured,
                sep="\n  ",
                flush=True,
            )
    verdicts = [each.verdict for each in outcomes]
    costs = [each.strength_seconds / each.suite_seconds for each in outcomes] or [0]
    print(
        f"{len(outcomes)} commits; {verdicts.count('weak')} weak;"
        f" {verdicts.count('not measured')} not measured;"
        f" median cost {statistics.median(costs):.1f} suite runs"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a local repository, which is only read")
    parser.add_argument("revisions", nargs="?", default="HEAD", help="a commit, or a range A..B")
    parser.add_argument("--command", required=True, help="the test command")
    parser.add_argument("--setup", default="", help="a command to run after each checkout")
    parser.add_argument("--count", type=int, default=10, help="how many commits to measure")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="keystone-strength-") as scratch:
        clone, source = Path(scratch, "clone").resolve(), str(options.repository.resolve())
        try:
            git(Path(scratch), "clone", "--quiet", "--shared", "--no-checkout", source, str(clone))
            report(clone, options)
        except KeystoneError as error:
            sys.exit(f"{error.cause}\n{error.fix}")


if __name__ == "__main__":
    main()
