"""`keystone doctor`: what stands in a project's way, and the evidence that it can expect."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from keystone.ecosystems.commands.areas import areas_of
from keystone.ecosystems.commands.expand import everything_started, expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.roles import has_manifest
from keystone.ecosystems.protocol import Ecosystem
from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.ecosystems.running.console import is_out_of_sight
from keystone.errors import RefusedError
from keystone.gates.suites import find_suites
from keystone.model.commands import Kind, Obstacle, Suite
from keystone.model.config import CONFIG_FILE
from keystone.model.doctor import Checkup, Evidence, Hooks, Missing
from keystone.project.project import Project
from keystone.reports.config_toml import config_text
from keystone.store import disk
from keystone.vcs.history import head


def examine(project: Project, hooks: Iterable[Hooks]) -> Checkup:
    """It runs no check, so only a run shows what a script really starts."""
    suites, has_base = find_suites(project, Kind, None), head(project.root) is not None
    evidence = (each for suite in suites for each in _evidence(project.root, suite, has_base))
    return Checkup(suites, tuple(_missing(project, suites)), tuple(hooks), tuple(evidence))


def write_config(root: Path, suites: Sequence[Suite]) -> None:
    path = root / CONFIG_FILE
    if path.exists() or path.is_symlink():
        fix = "Edit it, or move it away and run `keystone doctor --write-config` again."
        raise RefusedError(f"{CONFIG_FILE} exists, and was left as it is.", fix)
    disk.make_home(root)
    with disk.writing(path), path.open("x", encoding="utf-8") as file:
        file.write(config_text(suites))


def _missing(project: Project, suites: Sequence[Suite]) -> Iterator[Missing]:
    """A check that the project simply does not have is not missing, unless it is required."""
    for suite in suites:
        for kind, command in suite.commands.items():
            is_due = kind is Kind.TEST or kind in project.config.required_gates
            is_lacking = is_due and not any(each.commands[kind].command for each in suites)
            is_required = command.obstacle is not Obstacle.ABSENT or is_lacking
            if not command.command and command.fix and (is_required or command.declared):
                yield Missing(suite.name, kind, command.reason or "", command.fix, is_required)


def _evidence(root: Path, suite: Suite, has_base: bool) -> Iterator[Evidence]:
    test, folder = suite.commands[Kind.TEST], Folder(root, root).below(suite.folder)
    command = test.command or test.declared
    if not command or test.is_needless:
        return

    def row(kind: str, given: str, why_not: str) -> Evidence:
        return Evidence(suite.name, kind, not why_not, why_not or given)

    heard = _reporting(command, folder)
    why_not = "only the console or the exit code; name a report file under [reports] results"
    yield row("results", "each test's own", "" if heard or suite.result_files else why_not)

    reasons = [each.running.no_coverage for each in heard] or ["name a file under [reports]"]
    why_not = "" if suite.coverage_files or not all(reasons) else reasons[0]
    yield row("coverage", "lines, in `verify`, if the runner's coverage tool is installed", why_not)

    written_in = heard or [each for each in ECOSYSTEMS if has_manifest(folder, each.name)]
    why_not = "" if has_base else "there is no commit to compare with"
    if not any(each.test_code for each in written_in):
        why_not = "Keystone cannot read tests in this language"
    yield row("lost_tests", "deleted, skipped and emptied tests are noticed", why_not)

    can_break = any(each.test_code and each.test_code.mutation for each in heard)
    why_not = "" if can_break else "mutants are not tried for this language or runner"
    yield row("strength", "`verify --strength` breaks changed lines to try the tests", why_not)

    can_narrow = len(expand(command, folder)) == 1 and any(x.running.narrows for x in heard)
    why_not = "" if can_narrow else "it runs the whole suite"
    yield row("light_gate", "it runs only the affected tests, where the runner allows", why_not)


def _reporting(command: str, folder: Folder) -> list[Ecosystem]:
    """The ecosystems whose runners the command starts where we can hear them."""
    stacks = {area.stack for area in areas_of(command, folder, Kind.TEST)}
    lines = "\n".join(step.simple.text for step in everything_started(command, folder))
    started = (each for each in ECOSYSTEMS if each.name in stacks)
    return [each for each in started if each.running.readers or not is_out_of_sight(lines)]
