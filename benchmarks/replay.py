"""Replays a project's history through the `--base` comparison, and lists every alarm.

Each first-parent commit is compared with its parent. With `--command`, that is all that `gate
--base` does: the suite runs, and so do the old versions of the changed tests. Without it no code
is run, and a test is taken to have run unless its source or a setting switches it off.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.sources.read import may_hold_tests
from keystone.ecosystems.sources.settings.read import may_hold_settings
from keystone.errors import KeystoneError
from keystone.evidence.baseline.compare import compare
from keystone.evidence.baseline.results import completed
from keystone.evidence.baseline.test_files import belongs_to_tests
from keystone.gates.baseline import Comparer, baseline_at, diff_of, is_product_code
from keystone.model.baseline import Baseline, Comparison, Terms, Today
from keystone.model.commands import Command, Kind, Source, Suite
from keystone.model.results import Channel, CommandRun, SuiteRun
from keystone.project.executor import Executor
from keystone.project.project import open_project
from keystone.text.clean import printable
from keystone.vcs.git import git, split_paths
from keystone.vcs.history import files_at, read_blobs

GREEN_SUMMARY = SuiteRun(CommandRun("", 0, 0.0, ""), channel=Channel.CONSOLE)


def commits_of(clone: Path, revisions: str, count: int) -> list[tuple[str, str, str]]:
    """Commit, parent and subject, oldest first."""
    options = ("--first-parent", "--min-parents=1", "--reverse", f"--max-count={count}")
    log = git(clone, "log", *options, "--format=%H%x09%P%x09%s", revisions, "--")
    rows = (line.split("\t", 2) for line in log.decode(errors="replace").split("\n")[:-1])
    return [(commit, parents.split()[0], subject) for commit, parents, subject in rows]


def changed_paths(clone: Path, commit: str, parent: str) -> list[str]:
    return split_paths(git(clone, "diff", "--name-only", "--no-renames", "-z", parent, commit))


def touches_tests(clone: Path, commit: str, parent: str) -> bool:
    return any(
        may_hold_tests(path) or may_hold_settings(path) or belongs_to_tests(path)
        for path in changed_paths(clone, commit, parent)
    )


def from_sources(clone: Path, base: Baseline, now: Baseline) -> Today:
    """What can be known of a commit without running it."""
    commit, parent = str(now.commit), str(base.commit)
    paths = changed_paths(clone, commit, parent)
    before, after = read_blobs(clone, parent, paths), read_blobs(clone, commit, paths)
    changed = {path: (before.get(path), after.get(path)) for path in paths}

    def product() -> dict[str, bytes]:
        return read_blobs(clone, commit, filter(is_product_code, files_at(clone, commit)))

    diff = diff_of(changed, base.files, now.files, product)
    return Today(now.files, (GREEN_SUMMARY,), now.settings, diff)


def compared(clone: Path, base: Baseline, now: Baseline, command: str | None) -> Comparison | None:
    """None if the run did not complete."""
    if command is None:
        return compare(base, from_sources(clone, base, now), Terms())
    git(clone, "checkout", "--quiet", "--force", "--detach", str(now.commit))
    suite = Suite("replay", ".", {Kind.TEST: Command(command, command, Source.FLAG)})
    executor = Executor(open_project(clone))
    runs = [executor.run_tests(command, suite)]
    comparer = Comparer(executor, [suite], now.files, runs)
    return comparer.against(base, Terms()) if completed(runs) else None


def replay(
    clone: Path, commits: list[tuple[str, str, str]]
) -> Iterator[tuple[str, Baseline, Baseline]]:
    """The commits that touch a test or a setting, each with its parent's sources and its own."""
    latest = Baseline()
    for commit, parent, subject in commits:
        if touches_tests(clone, commit, parent):
            base = latest if latest.commit == parent else baseline_at(clone, parent, latest.files)
            latest = baseline_at(clone, commit, base.files)
            yield f"{commit[:10]} {printable(subject)}", base, latest


def planted_deletion(clone: Path, base: Baseline, now: Baseline) -> bool | None:
    """Whether deleting the older test nearest to the commit's first new one would be noticed.

    That is where a new test is likeliest to be mistaken for the old one, renamed and edited.
    The test stands for one that the commit broke, so that its old version's run excuses nothing.
    None when the commit adds no test beside an older one.
    """
    bodies = {test.key: test.body for file in base.files for test in file.tests}
    for file in now.files:
        new = [test for test in file.tests if test.key not in bodies]
        kept = [x for x in file.tests if new and not x.skip and bodies.get(x.key) == x.body]
        if kept:
            victim = min(kept, key=lambda test: abs(test.lines[0] - new[0].lines[0]))
            cut = replace(file, tests=tuple(test for test in file.tests if test is not victim))
            files = tuple(cut if each is file else each for each in now.files)
            today = from_sources(clone, base, replace(now, files=files))
            reasons = compare(base, today, Terms()).reasons
            return any(victim.key in reason.subjects for reason in reasons)
    return None


def report(clone: Path, options: argparse.Namespace) -> None:
    commits = commits_of(clone, options.revisions, options.count)
    outcomes, planted = [], []
    for title, base, now in replay(clone, commits):
        comparison = compared(clone, base, now, options.command)
        outcomes.append(comparison)
        planted.append(planted_deletion(clone, base, now))
        if comparison is None:
            print(f"{title}\n  not judged: the run did not complete")
            continue
        lines = [f"  {reason.code}: {reason.detail}" for reason in comparison.reasons]
        if options.findings:
            lines += [f"  ({each.kind}) {each.defect}" for each in comparison.findings]
        if lines:
            print(title, *lines, sep="\n", flush=True)
    judged = [comparison for comparison in outcomes if comparison]
    print(
        f"{len(commits)} commits; {len(outcomes)} touch tests or settings;"
        f" {len(outcomes) - len(judged)} not judged;"
        f" {sum(bool(each.reasons) for each in judged)} failed;"
        f" {sum(bool(each.findings) for each in judged)} with findings;"
        f" {planted.count(True)} of {len(planted) - planted.count(None)} planted deletions caught"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a local repository, which is only read")
    parser.add_argument("revisions", nargs="?", default="HEAD", help="a commit, or a range A..B")
    parser.add_argument("--count", type=int, default=100, help="how many commits, newest first")
    parser.add_argument("--command", help="a test command to run at each commit, in a clone")
    parser.add_argument("--findings", action="store_true", help="list the findings too")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="keystone-replay-") as scratch:
        clone, source = Path(scratch, "clone"), str(options.repository.resolve())
        try:
            git(Path(scratch), "clone", "--quiet", "--shared", "--no-checkout", source, str(clone))
            report(clone, options)
        except KeystoneError as error:
            sys.exit(f"{error.cause}\n{error.fix}")


if __name__ == "__main__":
    main()
