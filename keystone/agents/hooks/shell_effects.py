"""What one simple command evidently does: the files it writes, and the Keystone command it runs."""

import glob
import os
import re
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise

from msgspec import Struct

from keystone.agents.hooks.shell import Command, resolve
from keystone.store import layout
from keystone.text.patterns import regex

Words = Sequence[str]

_KEYSTONE = ("keystone", "keystone-workflow", "-mkeystone")
# These start another program, named somewhere among their arguments.
_LAUNCHER = regex(
    r"sudo|doas|env|time|timeout|nohup|nice|command|exec|xargs|stdbuf|python[\d.]*"
    r"|uvx?|pipx|poetry|pdm|hatch|pipenv|pixi|rye|conda|(micro)?mamba|mise|direnv"
)
_ROOT_FLAG = "--project-root"


class KeystoneCall(Struct, frozen=True):
    command: str  # its first two words
    root: str


def keystone_call(command: Command) -> KeystoneCall | None:
    program, arguments = _program(command.words, _KEYSTONE)
    if not program or "--help" in arguments:
        return None
    root = command.variables.get(layout.ROOT_VARIABLE)
    words, rest = [], iter(arguments)
    for word in rest:
        if word.partition("=")[0] == _ROOT_FLAG:
            root = word.partition("=")[2] or next(rest, None)
        elif not word.startswith("-") and word not in _KEYSTONE:
            words.append(word)
    found = resolve(root, command.folder) if root else layout.nearest_root(command.folder)
    return KeystoneCall(" ".join(words[:2]), found)


def written_paths(command: Command) -> list[str]:
    """Those that it creates, changes or removes."""
    program, arguments = _program(command.words, _WRITERS)
    targets = _WRITERS[program](arguments, command.folder) if program else []
    paths = (resolve(word, command.folder) for word in (*command.outputs, *targets))
    return [match for path in paths for match in _expanded(path)]


def _program(words: Words, known: Collection[str]) -> tuple[str | None, Words]:
    names = [os.path.basename(word) for word in words]
    if names[:1] == ["git"]:
        names = names[:2] if names[1:2] in (["rm"], ["mv"]) and "--cached" not in words else []
    elif names and not _LAUNCHER.fullmatch(names[0]):
        names = names[:1]
    at = next((at for at, name in enumerate(names) if name in known), None)
    return (None, ()) if at is None else (names[at], words[at + 1 :])


def _expanded(path: str) -> list[str]:
    """A pattern is expanded only if it may name our folder, so that `/*/*/*` costs nothing."""
    is_ours = re.search(r"/\.(k|[*?])", path)
    return (glob.glob(path) if is_ours else []) or [path]


def _operands(arguments: Words, folder: str = "") -> Words:
    return [word for word in arguments if not word.startswith("-")]


def _edited_in_place(arguments: Words, folder: str) -> Words:
    in_place = any(re.match(r"-[0-9a-zE]*i|--in-place", word) for word in arguments)
    files = (word for word in _operands(arguments) if glob.glob(resolve(word, folder)))
    return list(files) if in_place else []


def _sources_and_target(arguments: Words) -> tuple[Words, str]:
    pairs = pairwise(arguments)
    target = next((word for flag, word in pairs if flag in ("-t", "--target-directory")), None)
    operands = _operands(arguments)
    if target is not None:
        return [word for word in operands if word != target], target
    return operands[:-1], operands[-1] if operands[1:] else ""


def _copied_to(arguments: Words, folder: str) -> Words:
    sources, target = _sources_and_target(arguments)
    if not os.path.isdir(resolve(target, folder)):
        return [target]
    return [os.path.join(target, os.path.basename(source.rstrip("/"))) for source in sources]


def _moved(arguments: Words, folder: str) -> Words:
    return [*_sources_and_target(arguments)[0], *_copied_to(arguments, folder)]


def _output_of_dd(arguments: Words, folder: str) -> Words:
    return [word.removeprefix("of=") for word in arguments if word.startswith("of=")]


def _deleted_by_find(arguments: Words, folder: str) -> Words:
    return arguments[:1] if "-delete" in arguments or "rm" in arguments else []


_WRITERS: dict[str, Callable[[Words, str], Words]] = {
    **dict.fromkeys(("rm", "rmdir", "unlink", "tee", "sponge", "touch", "truncate"), _operands),
    **dict.fromkeys(("cp", "ln", "install", "rsync"), _copied_to),
    **dict.fromkeys(("sed", "perl"), _edited_in_place),
    "mv": _moved,
    "dd": _output_of_dd,
    "find": _deleted_by_find,
}
