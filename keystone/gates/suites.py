"""Finding the suites, running one, and the evidence line of a run: for a gate or a stage."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.commands.expand import expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.resolve import resolve_suites
from keystone.ecosystems.commands.wrappers import unwrap
from keystone.ecosystems.registry import language_of, names
from keystone.ecosystems.sources.read import may_focus, may_hold_tests, read_test_files
from keystone.evidence.focus import hidden_by_focus
from keystone.evidence.runs import evidence_line
from keystone.gates.lint.fixing import refuse_hidden_fixers
from keystone.model.commands import Kind, Suite
from keystone.model.receipt import CommandEvidence
from keystone.model.results import CommandRun, SuiteRun
from keystone.project.executor import Executor
from keystone.project.project import Project
from keystone.text.secrets import mask
from keystone.vcs.files import project_files

# Programs that run others which we cannot list, or that stop at the first part that fails.
_OPAQUE = {"sh", "bash", "zsh", "make", "just", "task", *names(lambda x: x.running.stepwise)}


def find_suites(
    project: Project, kinds: Iterable[Kind], test_flag: str | None, sealed: str = ""
) -> tuple[Suite, ...]:
    suites = resolve_suites(project.root, project.config, kinds, test_flag, sealed=sealed)
    return refuse_hidden_fixers(project.root, suites)


def run_tests(
    executor: Executor,
    command: str,
    suite: Suite,
    *,
    coverage: bool = False,
    env: Mapping[str, str] | None = None,
    label: str = "test",
) -> SuiteRun:
    run = executor.run_tests(command, suite, coverage=coverage, env=env, label=label)
    return replace(
        run, focus=(run.tests and _focus_in_sources(executor.project.root, run)) or run.focus
    )


def evidence_of(executor: Executor, run: SuiteRun | CommandRun) -> CommandEvidence:
    process = run.process if isinstance(run, SuiteRun) else run
    return CommandEvidence(
        mask(process.command, executor.secrets),
        process.exit_status,
        mask(evidence_line(run), executor.secrets),
        round(process.duration, 3),
        executor.project.shown(process.log),
    )


def is_one_program(root: Path, run: SuiteRun) -> bool:
    """Whether the command comes down to one call of a runner, through any scripts and targets."""
    steps = expand(run.process.command, Folder(root, root / run.folder))
    calls = [words for step in steps if (words := unwrap(step.simple.words)) and words[0] != "echo"]
    return len(calls) == 1 and calls[0][0] not in _OPAQUE


def _focus_in_sources(root: Path, run: SuiteRun) -> tuple[str, ...]:
    """Most runners leave no trace of a `.only`, so the sources have to tell."""
    paths = [
        path
        for path in filter(may_hold_tests, project_files(root))
        if (language := language_of(path)) and language.focus
    ]
    if not any(may_focus(path, (root / path).read_bytes()) for path in paths):
        return ()
    return hidden_by_focus(read_test_files(root, paths), run)
