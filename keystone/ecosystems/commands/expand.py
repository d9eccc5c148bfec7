"""What a command really runs, once package scripts and Make targets are looked up."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import islice

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.makefile import make_call, read_makefile
from keystone.ecosystems.commands.shell import Simple, is_literal, split_commands
from keystone.ecosystems.commands.wrappers import Words, unwrap
from keystone.ecosystems.javascript.package_scripts import nearest_package, script_call, scripts_in

MAX_DEPTH = 10
MAX_LOOKUPS = 500

_SCRIPT_LISTS = ("npm-run-all", "npm-run-all2", "run-s", "run-p")

Inner = list[tuple[str, Folder]]


@dataclass(frozen=True)
class Step:
    simple: Simple
    folder: Folder  # where it runs


def expand(command: str, folder: Folder) -> tuple[Step, ...]:
    """The simple commands in order, without `cd`. A call that cannot be looked up stays."""
    return tuple(_expand(command, folder, 0, iter(range(MAX_LOOKUPS))))


def steps_of(command: str, folder: Folder) -> Iterator[Step]:
    """The simple commands as written, each in the folder that `cd` has led to."""
    for simple in split_commands(command):
        if simple.words[:1] == ("cd",) and len(simple.words) == 2 and is_literal(simple.words[1]):
            folder = folder.below(simple.words[1])
        else:
            yield Step(simple, folder)


def _expand(command: str, folder: Folder, depth: int, budget: Iterator[int]) -> Iterator[Step]:
    for step in steps_of(command, folder):
        may_look = depth < MAX_DEPTH and next(budget, None) is not None
        inner = _inner(unwrap(step.simple.words), step.folder) if may_look else []
        for text, place in inner:
            yield from _expand(text, place, depth + 1, budget)
        if not inner:
            yield step


def _inner(words: Words, folder: Folder) -> Inner:
    if words[:1] in (("sh",), ("bash",)) and words[1:2] == ("-c",):
        return [(text, folder) for text in words[2:3]]
    if words and words[0] in (*_SCRIPT_LISTS, "concurrently"):
        return _listed_scripts(words, nearest_package(folder))
    return _script(words, folder) or _recipes(words, folder)


def _script(words: Words, folder: Folder) -> Inner:
    call = script_call(words)
    if not call or call.in_workspaces:
        return []
    package = nearest_package(folder.below(call.folder))
    scripts = scripts_in(package)
    if call.name not in scripts:
        return []
    main = f"{scripts[call.name]} {shlex.join(call.arguments)}"
    texts = (scripts.get(f"pre{call.name}"), main, scripts.get(f"post{call.name}"))
    return [(text, package) for text in texts if text]


def _listed_scripts(words: Words, package: Folder) -> Inner:
    scripts = scripts_in(package)
    inner = []
    for word in words[1:]:
        pattern = word.partition(":")[2] if word.startswith(("npm:", "pnpm:", "yarn:")) else word
        # One star stops at a colon: `lint:*` leaves out `lint:js:fix`.
        names = [
            name
            for name in scripts
            if fnmatchcase(name, pattern)
            and ("**" in word or name.count(":") == pattern.count(":"))
        ]
        inner += [f"npm run {shlex.quote(name)}" for name in names] or [word] * (" " in word)
    return [(text, package) for text in inner]


def _recipes(words: Words, folder: Folder) -> Inner:
    call = make_call(words)
    if not call:
        return []
    folder = folder.below(call.folder)
    makefile = read_makefile(folder, call.file)
    if not makefile:
        return []
    default = islice((name for name in makefile.targets if not name.startswith(".")), 1)
    lines: list[str] = []
    seen: set[str] = set()

    def visit(name: str, depth: int) -> None:
        if name in makefile.targets and name not in seen and depth < MAX_DEPTH:
            seen.add(name)
            target = makefile.targets[name]
            for needed in makefile.substitute(" ".join(target.prerequisites), {}).split():
                visit(needed, depth + 1)
            lines.extend(target.recipe)

    for name in call.targets or makefile.variables.get(".DEFAULT_GOAL", "").split() or default:
        visit(name, 0)
    return [(makefile.substitute(line, call.overrides), folder) for line in lines]
