"""What a command really runs, once package scripts and Make targets are looked up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.makefile import make_call, read_makefile
from keystone.ecosystems.commands.shell import Simple, is_literal, split_commands
from keystone.ecosystems.commands.wrappers import Words, commands_of, unwrap
from keystone.ecosystems.registry import is_foreign, names

MAX_DEPTH = 10
MAX_LOOKUPS = 500

_SHELL_WORD = re.compile(
    r"[.:]|alias|builtin|case|cd|command|declare|echo|eval|exec|exit|export|false|for|function"
    r"|hash|kill|let|local|popd|printf|pushd|pwd|read|readonly|select|set|shift|shopt|source|test"
    r"|time|trap|true|type|typeset|ulimit|umask|unset|wait"
)
_SEARCH_PATHS = ("PATH=", *names(lambda each: each.commands.search_paths))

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


def first_program(command: str, folder: Folder) -> Step | None:
    """The first step, if the command cannot succeed without it and it is plain to read."""
    step = next(steps_of(command, folder), None)
    if not step or not step.simple.words or "||" in command or step.simple.then == "(":
        return None
    program = step.simple.words[0]
    elsewhere = any(variable.startswith(_SEARCH_PATHS) for variable in step.simple.variables)
    conditional = command.lstrip().startswith(("if ", "while ", "until ", "! "))
    unclear = elsewhere or conditional or _SHELL_WORD.fullmatch(program) or not is_literal(program)
    return None if unclear else step


def shell_script(step: Step) -> str:
    """The text of the project's own shell script that a step starts, if it starts one."""
    words = step.simple.words
    name = "".join(words[1:2] if words[:1] in (("sh",), ("bash",)) else words[:1])
    if name.startswith("/") or is_foreign(name) or not ("/" in name or name.endswith(".sh")):
        return ""
    text = step.folder.text(name)
    return text if name.endswith(".sh") or re.match(r"#!.*sh\b", text) else ""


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
    scripts = (each.stands_for(words, folder) for each in commands_of(words))
    return next(filter(None, scripts), None) or _recipes(words, folder)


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
