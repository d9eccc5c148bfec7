"""`keystone doctor`: what stands in a project's way, and the evidence that it can expect."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from keystone.ecosystems.commands.areas import areas_of
from keystone.ecosystems.commands.expand import everything_started, expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.roles import has_manifest
from keystone.ecosystems.protocol import Ecosystem
from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.ecosystems.running.console import is_out_of_sight
from keystone.errors import RefusedError
from keystone.model.commands import Kind, Obstacle, Suite
from keystone.model.config import CONFIG_FILE
from keystone.model.doctor import Evidence, Missing
from keystone.project.project import Project
from keystone.reports.config_toml import config_text
from keystone.store import disk
from keystone.vcs.history import head


def what_is_missing(project: Project, suites: Sequence[Suite]) -> list[Missing]:
    """A check that the project simply does not have is not missing, unless it is required."""
    found = []
    for suite in suites:
        for kind, command in suite.commands.items():
            is_due = kind is Kind.TEST or kind in project.config.required_gates
            is_lacking = is_due and not any(each.commands[kind].command for each in suites)
            is_required = command.obstacle is not Obstacle.ABSENT or is_lacking
            if not command.command and command.fix and (is_required or command.declared):
                found.append(
                    Missing(suite.name, kind, command.reason or "", command.fix, is_required)
                )
    return found


def expected_evidence(project: Project, suites: Sequence[Suite]) -> list[Evidence]:
    """Judged from the files alone. Only a run shows what a script really starts."""
    has_base = head(project.root) is not None
    return [
        Evidence(suite.name, kind, available, detail)
        for suite in suites
        if suite.commands[Kind.TEST].declared and not suite.commands[Kind.TEST].is_needless
        for kind, available, detail in _evidence(project.root, suite, has_base)
    ]


def write_config(root: Path, suites: Sequence[Suite]) -> None:
    path = root / CONFIG_FILE
    if path.exists() or path.is_symlink():
        fix = "Edit it, or move it away and run `keystone doctor --write-config` again."
        raise RefusedError(f"{CONFIG_FILE} exists, and was left as it is.", fix)
    disk.make_home(root)
    with disk.writing(path), path.open("x", encoding="utf-8") as file:
        file.write(config_text(suites))


def _evidence(root: Path, suite: Suite, has_base: bool) -> Iterator[tuple[str, bool, str]]:
    test, folder = suite.commands[Kind.TEST], Folder(root, root).below(suite.folder)
    command = test.command or test.declared or ""
    families = {area.family for area in areas_of(command, folder, Kind.TEST)}
    started = [each for each in ECOSYSTEMS if each.name in families]
    written_in = started or [each for each in ECOSYSTEMS if has_manifest(folder, each.name)]
    lines = "\n".join(step.simple.text for step in everything_started(command, folder))
    has_reader = any(each.running.readers for each in started)
    is_heard = has_reader or (bool(started) and not is_out_of_sight(lines))
    source = "the runner" if is_heard else "the report files" if suite.result_files else ""
    weaker = "the console or the exit code, which is weaker: name a file under [reports] results"
    yield "results", bool(source), f"each test's, from {source}" if source else f"only {weaker}"

    why_not = _why_no_coverage(started if is_heard else [])
    has_coverage = bool(suite.coverage_files) or not why_not
    yield "coverage", has_coverage, "lines, in `verify`" if has_coverage else why_not

    code = [each.test_code for each in written_in if each.test_code]
    lack = "" if code else "its language is not read"
    lack = lack or ("" if has_base else "there is no commit to compare with")
    yield "lost_tests", not lack, lack or "deleted, skipped and weakened tests are noticed"

    can_break = is_heard and any(each.mutation for each in code)
    yield (
        "strength",
        can_break,
        "mutants, with `verify --strength`" if can_break else "not measured",
    )

    can_narrow = len(expand(command, folder)) == 1 and any(x.running.narrows for x in started)
    scope = "only the affected tests, where the runner allows" if can_narrow else "the whole suite"
    yield "light_gate", can_narrow, f"it runs {scope}"


def _why_no_coverage(started: Sequence[Ecosystem]) -> str:
    if not started:
        return "name a file under [reports] coverage"
    return next((each.running.no_coverage for each in started if each.running.no_coverage), "")
