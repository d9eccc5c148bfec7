"""Every command that one folder offers, in order of precedence."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from keystone.ecosystems.commands.areas import Area, areas_of
from keystone.ecosystems.commands.ci import Workflows
from keystone.ecosystems.commands.expand import does_work, everything_started
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.instructions.files import Document, instruction_files, readme
from keystone.ecosystems.commands.own_tasks import (
    calls_in_tasks,
    in_place_of,
    is_plain,
    named_task,
    with_own_arguments,
)
from keystone.ecosystems.commands.parts import Layout
from keystone.ecosystems.commands.protocol import Found
from keystone.ecosystems.commands.rewriting import rewriting_part
from keystone.ecosystems.commands.roles import ANY_STACK, Fit, role_of, tool_in
from keystone.ecosystems.commands.shell import split_commands
from keystone.ecosystems.commands.wrappers import unwrap
from keystone.ecosystems.protocol import Ecosystem
from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.model.commands import Kind, Source

if TYPE_CHECKING:
    from keystone.ecosystems.commands.instructions.choice import Advice


class Candidate(Struct, frozen=True):
    source: Source
    found: Found
    folder: Folder  # where the command, as it is written, starts
    areas: frozenset[Area]
    is_empty: bool = False  # it has no unit tests to run
    rivals: tuple[Found, ...] = ()  # equally good, for the same code
    ban: str | None = None  # where it is forbidden
    left_out: str = ""  # why it is only mentioned


class Offers:
    """One folder's commands. Each document is parsed once, and only when it is needed."""

    def __init__(self, folder: Folder, layout: Layout, workflows: Workflows) -> None:
        self.folder, self._layout, self._workflows = folder, layout, workflows
        self._ecosystems = [
            each
            for each in ECOSYSTEMS
            if folder.first(*each.files.manifests.split())
            or not (each.commands.needs_manifest or folder in layout.parts)
        ]
        self._stacks: dict[Kind, list[Candidate]] = {}

    def firm(self, kind: Kind) -> Iterator[list[Candidate]]:
        """What the project says, and then what its manifests imply."""
        yield [each for each in self._advised(kind) if not each.found.last_resort]
        stacks = [each for each in self.stacks(kind) if not each.found.last_resort]
        usual = [each.found for each in stacks]
        source, task = self._task(kind)
        if task and (own := in_place_of(task, usual, self.folder, kind)):
            yield [self._candidate(source, own, kind)]
        yield stacks

    def doubtful(self, kind: Kind) -> Iterator[list[Candidate]]:
        """For want of a firm one."""
        source, task = self._task(kind)
        if task:
            programs = {
                w for x in everything_started(task.command, self.folder) for w in x.simple.words
            }
            is_guess = kind is Kind.BUILD or not programs.isdisjoint(("pre-commit", "prek"))
            yield [self._candidate(source, replace(task, optional=is_guess), kind)]
        yield self._advised(kind)
        described = self._readme.best(kind, self._usual(kind)) if self._readme else []
        yield [self._candidate(Source.README, x, kind) for x in described if not x.last_resort]
        yield self.stacks(kind)
        if kind is Kind.LINT and self._instructions:
            yield [
                self._candidate(Source.DOCS, x, kind) for x in self._instructions.fixing_linter()
            ]
        if kind is Kind.TEST:
            yield self._tests_in_ci()[:1]

    def stacks(self, kind: Kind) -> list[Candidate]:
        if kind not in self._stacks:
            self._stacks[kind] = [x for each in self._ecosystems for x in self._stack(each, kind)]
        return self._stacks[kind]

    def ban_on(self, command: str) -> str | None:
        return self._instructions.ban_on(command) if self._instructions else None

    def runs_in_ci(self, found: Found) -> bool:
        """Whether CI starts the same task here, or the same program."""
        words = split_commands(found.command)[0].words
        role, steps = role_of(words), [step for step, _ in self._workflows.steps]
        if role and not tool_in(words):
            return any(x.folder == self.folder and role_of(x.simple.words) == role for x in steps)
        return any(unwrap(step.simple.words)[:1] == unwrap(words)[:1] for step in steps)

    def _task(self, kind: Kind) -> tuple[Source, Found | None]:
        """Not one that we cannot read, where CI leaves it aside for the stack's own tool."""
        source, task = named_task(self.folder, kind) or (Source.NONE, None)
        if task and {x.stack for x in areas_of(task.command, self.folder, kind)} == {ANY_STACK}:
            is_passed_over = any(map(self.runs_in_ci, self._usual(kind)))
            return source, None if is_passed_over and not self.runs_in_ci(task) else task
        return source, task

    def _stack(self, ecosystem: Ecosystem, kind: Kind) -> Iterator[Candidate]:
        """Of two builds of the same code either will do, so CI's is taken."""
        founds = [x for find in ecosystem.commands.finders if (x := find(self.folder, kind))]
        if not founds:
            return
        found = next(filter(self.runs_in_ci, founds if founds[1:] else ()), founds[0])
        if found.guessed_arguments:
            own = calls_in_tasks(self.folder, ecosystem.commands.tasks(self.folder) or ())

            found = with_own_arguments(found, self.folder, chain(own, self._workflows.steps))
        candidate = self._candidate(Source.STACK, found, kind)
        if kind is Kind.TEST and not self._layout.has_tests(self.folder, ecosystem):
            candidate = replace(candidate, is_empty=True)
        yield candidate

    def _candidate(self, source: Source, found: Found, kind: Kind) -> Candidate:
        steps = everything_started(found.command, self.folder) if kind is Kind.TEST else ()
        tools = [tool_in(step.simple.words) for step in steps if does_work(step)]
        kinds = {tool[1].kind for tool in tools if tool}
        is_empty = Kind.E2E in kinds and Kind.TEST not in kinds
        areas = areas_of(found.command, self.folder, kind)
        return Candidate(source, found, self.folder, areas, is_empty)

    def _advised(self, kind: Kind) -> list[Candidate]:
        best = self._instructions.best(kind, self._usual(kind)) if self._instructions else []
        return [self._candidate(Source.DOCS, found, kind) for found in best]

    def _usual(self, kind: Kind) -> list[Found]:
        return [each.found for each in self.stacks(kind)]

    def _tests_in_ci(self) -> list[Candidate]:
        return [
            self._candidate(Source.CI, Found(step.simple.text, origin), Kind.TEST)
            for step, origin in self._workflows.steps
            if step.folder == self.folder and is_plain(step.simple)
            if (role := role_of(step.simple.words)) and role.kind is Kind.TEST
            if role.fit >= Fit.VARIANT and not rewriting_part(step.simple.text, self.folder)
        ]

    @cached_property
    def _instructions(self) -> "Advice | None":
        return self._advice(instruction_files(self.folder), readme=False)

    @cached_property
    def _readme(self) -> "Advice | None":
        return self._advice(readme(self.folder), readme=True)

    def _advice(self, documents: list[Document], readme: bool) -> "Advice | None":
        if not documents:
            return None
        from keystone.ecosystems.commands.instructions.choice import Advice

        return Advice(documents, self.folder, readme, self._layout.parts)
