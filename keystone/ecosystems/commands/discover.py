"""Finding a command that nobody configured: instructions, stack, Makefile, README."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.instructions.files import Document, instruction_files, readme
from keystone.ecosystems.commands.makefile import read_makefile
from keystone.ecosystems.commands.protocol import Found
from keystone.ecosystems.commands.shell import split_commands
from keystone.ecosystems.commands.wrappers import script_call
from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.model.commands import Kind, Source

if TYPE_CHECKING:
    from keystone.ecosystems.commands.instructions.choice import Advice

_TARGETS = {
    Kind.TEST: ("test", "tests"),
    Kind.LINT: ("lint",),
    Kind.TYPECHECK: ("typecheck", "type-check", "mypy"),
    Kind.BUILD: ("build",),
    Kind.E2E: ("e2e", "test-e2e"),
}


class Discovery:
    """One folder's commands. Each document is parsed once, and only when it is needed."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._finders = [
            find
            for each in ECOSYSTEMS
            if not each.commands.needs_manifest or folder.first(*each.files.manifests.split())
            for find in each.commands.finders
        ]

    def candidates(self, kind: Kind) -> Iterator[tuple[Source, list[Found]]]:
        """Each source's equally good candidates, in order of precedence."""
        stacks = [found for find in self._finders if (found := find(self.folder, kind))]
        advised = self._instructions.best(kind, stacks) if self._instructions else []
        yield Source.DOCS, [found for found in advised if not found.last_resort]
        yield Source.STACK, [found for found in stacks if not found.last_resort]
        yield Source.MAKEFILE, self._make_target(kind)
        yield Source.DOCS, advised
        described = self._readme.best(kind, stacks) if self._readme else []
        yield Source.README, [found for found in described if not found.last_resort]
        yield Source.STACK, stacks
        if kind is Kind.LINT and self._instructions:
            yield Source.DOCS, self._instructions.fixing_linter()

    def ban_on(self, command: str) -> str | None:
        """Where this folder's instructions, or those above it, forbid the command."""
        ban = self._instructions.ban_on(command) if self._instructions else None
        above = self.folder.upward()[1:2]
        return ban or (Discovery(above[0]).ban_on(command) if above else None)

    def _make_target(self, kind: Kind) -> list[Found]:
        makefile = read_makefile(self.folder)
        targets = makefile.targets if makefile else {}
        names = [name for name in _TARGETS[kind] if name in targets]
        return [Found(f"make {name}", targets[name].origin) for name in names[:1]]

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

        return Advice(documents, self.folder, readme)


def unattended(command: str, kind: Kind) -> str:
    """A package script from a document gets `CI=true`, as the stack's does, lest it watch."""
    last = split_commands(command)[-1]
    if kind not in (Kind.TEST, Kind.E2E) or not script_call(last.words) or "CI=" in last.text:
        return command
    return f"{command.removesuffix(last.text)}CI=true {last.text}"
