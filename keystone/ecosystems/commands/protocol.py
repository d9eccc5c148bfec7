"""What looking for a command, and confirming it, may give."""

from msgspec import Struct

from keystone.model.commands import Obstacle


class Found(Struct, frozen=True):
    """A command that a project declares or implies, not yet confirmed."""

    command: str
    origin: str  # `package.json:7`
    last_resort: bool = False  # a mere convention: the Makefile and the README know better
    guessed_arguments: bool = False  # so the project's own call of the tool knows better
    optional: bool = False  # the project does not ask for it, so a missing tool is no fault
    direct: str = ""  # the same check without its task runner, which would install things


class Problem(Struct, frozen=True):
    """Why a command cannot be run."""

    obstacle: Obstacle
    reason: str
    remedy: str = ""  # a clause such as "run `uv sync`"
