"""What a stack module provides."""

from dataclasses import dataclass
from typing import Protocol

from keystone.ecosystems.commands.folder import Folder
from keystone.model.commands import Kind, Obstacle


@dataclass(frozen=True)
class Found:
    """A command that a project declares or implies, not yet confirmed."""

    command: str
    origin: str  # `package.json:7`
    last_resort: bool = False  # a mere convention: the Makefile and the README know better


@dataclass(frozen=True)
class Problem:
    """Why a command cannot be run."""

    obstacle: Obstacle
    reason: str
    remedy: str = ""  # a clause such as "run `uv sync`"


class Stack(Protocol):
    """Satisfied by a module."""

    def find(self, folder: Folder, kind: Kind) -> Found | None:
        """This stack's command of that kind, judged from files alone."""
