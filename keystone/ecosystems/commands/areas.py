"""Which code a command checks, so that two commands can be told to be rivals or both needed."""

from collections.abc import Collection

from msgspec import Struct

from keystone.ecosystems.commands.expand import Step, everything_started
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.roles import ANY_STACK, role_of, tool_in
from keystone.ecosystems.commands.wrappers import unwrap
from keystone.ecosystems.registry import ECOSYSTEMS, starting
from keystone.model.commands import Kind


class Area(Struct, frozen=True):
    """One stack's code in one folder."""

    stack: str
    folder: Folder

    def includes(self, other: "Area") -> bool:
        if self.stack not in (ANY_STACK, other.stack):
            return False
        if self.folder.path not in other.folder.path.parents:
            return self.folder == other.folder
        own = (each.commands for each in ECOSYSTEMS if each.name == self.stack)
        return all(commands.includes(self.folder, other.folder) for commands in own)


def areas_of(command: str, folder: Folder, kind: Kind) -> frozenset[Area]:
    """By the tools that it starts, else by their language. Failing that, it may check anything."""
    steps = everything_started(command, folder)
    found = {Area(stack, _place(step)) for step in steps if (stack := _checks(step, kind))}
    found = found or {Area(stack, _place(step)) for step in steps if (stack := _language(step))}
    # A script that goes on into packages checks those, and not the ones that it passes by.
    inner = {a for a in found if not any(a != b and a.includes(b) for b in found)}
    return frozenset(inner or {Area(ANY_STACK, _place(steps[0]) if steps else folder)})


def overlap(some: Collection[Area], others: Collection[Area]) -> bool:
    return any(a.includes(b) or b.includes(a) for a in some for b in others)


def _place(step: Step) -> Folder:
    """Where it runs, also after `make -C` and the like."""
    role = role_of(step.simple.words)
    return step.folder.below(role.folder) if role else step.folder


def _checks(step: Step, kind: Kind) -> str | None:
    if known := tool_in(step.simple.words):
        return known[0] if known[1].kind is kind else None
    role = role_of(step.simple.words)
    return role.stack if role and role.kind is kind and role.stack != ANY_STACK else None


def _language(step: Step) -> str | None:
    program = "".join(unwrap(step.simple.words)[:1])
    written_in = (each for each in ECOSYSTEMS if program.endswith(each.files.suffixes))
    return next((each.name for each in (*starting(program), *written_in)), None)
