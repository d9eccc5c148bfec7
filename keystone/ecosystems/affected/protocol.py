"""What an ecosystem's module is asked, and what it may answer."""

import shlex
from collections.abc import Iterable

from msgspec import Struct

from keystone.ecosystems.commands.expand import Step, expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.shell import split_commands
from keystone.ecosystems.commands.wrappers import Words, tool_words


class DoubtError(Exception):
    """The affected tests cannot be told for sure. The message says why, and the gate escalates."""


class Selection(Struct, frozen=True):
    command: str | None  # None when no test is affected
    env: dict[str, str] = {}
    may_be_empty: bool = False  # the runner makes the choice, and may find nothing


class Target(Struct, frozen=True):
    """A suite whose command starts one runner, and the changed files that belong to it."""

    command: str
    folder: Folder
    step: Step  # the runner's, behind any script or Make target
    changed: tuple[str, ...]  # from the project root, like `files`; all of them exist
    files: tuple[str, ...]  # all of the project's
    commit: str

    @property
    def words(self) -> Words:
        return tool_words(self.step.simple.words)

    @property
    def is_direct(self) -> bool:
        return [simple.words for simple in split_commands(self.command)] == [self.step.simple.words]

    def require_suffix(self, *suffixes: str) -> None:
        for path in self.changed:
            if not path.endswith(suffixes):
                raise DoubtError(f"any test may read {path}")

    def with_arguments(self, arguments: Iterable[str]) -> str | None:
        """The command with more arguments for the runner; None if they would not reach it."""
        added = tuple(arguments)
        for separator in (" ", " -- "):
            longer = self.command + separator + shlex.join(added)
            if expand(longer, self.folder)[-1].simple.words == (*self.step.simple.words, *added):
                return longer
        return None
