"""Finding a command that nobody configured: instructions, stack, Makefile, README."""

from collections.abc import Iterator

from keystone.model.commands import Kind, Source
from keystone.stacks.folder import Folder
from keystone.stacks.makefile import read_makefile
from keystone.stacks.protocol import Found
from keystone.stacks.registry import STACKS

_TARGETS = {
    Kind.TEST: ("test", "tests"),
    Kind.LINT: ("lint",),
    Kind.TYPECHECK: ("typecheck", "type-check", "mypy"),
    Kind.BUILD: ("build",),
    Kind.E2E: ("e2e", "test-e2e"),
}


def candidates(folder: Folder, kind: Kind) -> Iterator[tuple[Source, list[Found]]]:
    """Each source's equally good candidates, in order of precedence."""
    stacks = [found for stack in STACKS if (found := stack.find(folder, kind))]
    yield Source.STACK, [found for found in stacks if not found.last_resort]
    yield Source.MAKEFILE, _make_target(folder, kind)
    yield Source.STACK, [found for found in stacks if found.last_resort]


def _make_target(folder: Folder, kind: Kind) -> list[Found]:
    makefile = read_makefile(folder)
    targets = makefile.targets if makefile else {}
    names = [name for name in _TARGETS[kind] if name in targets]
    return [Found(f"make {name}", targets[name].origin) for name in names[:1]]
