"""Running what a plan calls for: each suite's tests, and the commands of its `run:` lines."""

from collections.abc import Collection, Iterable, Sequence

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.rewriting import rewriting_part
from keystone.ecosystems.running.environment import survey_env
from keystone.evidence.criteria import rests_on_commands
from keystone.evidence.linking import Linker
from keystone.evidence.runs import as_evidence
from keystone.gates.suites import run_tests
from keystone.model.commands import Kind, Obstacle, Suite
from keystone.model.plans import Criterion, LinkKind
from keystone.model.receipt import CommandEvidence
from keystone.model.results import CommandRun, SuiteRun
from keystone.model.verdict import Code, Reason
from keystone.project.executor import Executor


def lack_of_command(suites: Iterable[Suite], criteria: Sequence[Criterion] = ()) -> list[Reason]:
    """Why the tests cannot run. In a monorepo, a suite may say that it has none."""
    commands = [(suite.name, suite.commands[Kind.TEST]) for suite in suites]
    if rests_on_commands(criteria):
        commands = [(name, x) for name, x in commands if x.obstacle is not Obstacle.ABSENT]
    can_run = any(command.command for _, command in commands)
    return [
        Reason(
            Code.RUNNER_MISSING if command.obstacle is Obstacle.TOOL_MISSING else Code.NO_COMMAND,
            f"{name}: {command.reason}" if name else command.reason or "",
            command.fix or "",
        )
        for name, command in commands
        if not command.command and not (can_run and command.is_needless)
    ]


def skipped(reason: Reason) -> CommandEvidence:
    return CommandEvidence("", None, f"skipped: {reason.detail}")


def run_suites(
    executor: Executor,
    suites: Iterable[Suite],
    *,
    coverage: bool = False,
    survey: bool = False,
    names: Collection[str] = (),
) -> tuple[SuiteRun, ...]:
    """A `survey` expects failures, and may be narrowed to the tests with these `names`."""
    env = survey_env(names) if survey else None
    return tuple(
        run_tests(
            executor, command, suite, coverage=coverage and not coverage_command(suite), env=env
        )
        for suite in suites
        if (command := suite.commands[Kind.TEST].command)
    )


def test_names(linker: Linker, criteria: Iterable[Criterion]) -> set[str]:
    """The names of the linked tests; none unless the sources show them all."""
    linked = [linker.links(each) for each in criteria]
    if not all(links and all(link.sources for link in links) for links in linked):
        return set()
    return {source.name for links in linked for link in links for source in link.sources}


def coverage_command(suite: Suite) -> str | None:
    """A declared command that measures coverage in a run of its own."""
    declared = suite.commands.get(Kind.COVERAGE)
    is_own = declared and declared.command != suite.commands[Kind.TEST].command
    return declared.command if declared and is_own else None


def run_linked_commands(executor: Executor, criteria: Iterable[Criterion]) -> dict[str, CommandRun]:
    root = executor.project.root
    commands = (x.target for each in criteria for x in each.links if x.kind is LinkKind.RUN)
    return {
        command: as_evidence(run_tests(executor, command, Suite("", ".", {}), label="run"))
        for command in dict.fromkeys(commands)
        if not rewriting_part(command, Folder(root, root))
    }
