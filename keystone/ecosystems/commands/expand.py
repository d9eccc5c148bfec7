"""What a command really runs, once package scripts and Make targets are looked up."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from msgspec import Struct

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.makefile import make_call, read_makefile
from keystone.ecosystems.commands.shell import Simple, is_literal, split_commands
from keystone.ecosystems.commands.tasks import task_lines
from keystone.ecosystems.commands.wrappers import Words, commands_of, unwrap
from keystone.ecosystems.registry import is_foreign, names
from keystone.text.patterns import regex

MAX_DEPTH = 10
MAX_LOOKUPS = 500

_BUILT_IN = regex(
    r"[.:]|\[+|alias|builtin|cd|command|declare|echo|eval|exec|exit|export|false|hash|kill|let"
    r"|local|popd|printf|pushd|pwd|read|readonly|set|shift|shopt|source|test|time|trap|true|type"
    r"|typeset|ulimit|umask|unset|wait"
)
_IDLE = regex(r"[.:]|cat|cd|cp|echo|exit|export|ls|mkdir|printf|pwd|rm|set|sleep|touch|true")
_OFFERS_TO_FIX = regex(
    r"""(?:fix|write|update)[\w-]{0,20}["']?(?:[)|]| \])|\$\{?\w{0,20}(?:FIX|UPDATE)""", re.I
)
_SEARCH_PATHS = ("PATH=", *names(lambda each: each.commands.search_paths))

Inner = list[tuple[str, Folder]]


class Step(Struct, frozen=True):
    simple: Simple
    folder: Folder  # where it runs
    is_call: bool = False  # it only starts the steps that follow


def expand(command: str, folder: Folder) -> tuple[Step, ...]:
    """The simple commands in order, without `cd`. A call that cannot be looked up stays."""
    return tuple(_expand(command, folder, 0, iter(range(MAX_LOOKUPS)), False))


def everything_started(command: str, folder: Folder) -> tuple[Step, ...]:
    """Each call and what it starts, also in shell scripts, tasks and other packages."""
    return tuple(_expand(command, folder, 0, iter(range(MAX_LOOKUPS)), True))


def steps_of(command: str, folder: Folder) -> Iterator[Step]:
    """The simple commands as written, each in the folder that `cd` has led to."""
    for simple in split_commands(command):
        if simple.words[:1] == ("cd",) and len(simple.words) == 2 and is_literal(simple.words[1]):
            folder = folder.below(simple.words[1])
        else:
            yield Step(simple, folder)


def leading_cd(command: str) -> tuple[str, str]:
    """The folder of a `cd x &&` at the start, and the rest."""
    first = next(iter(split_commands(command)), Simple(()))
    if first.words[:1] != ("cd",) or first.then != "&&" or not command.startswith(first.text):
        return ".", command
    return first.words[-1], command.removeprefix(first.text).lstrip(" &")


def does_work(step: Step) -> bool:
    """Whether it may check something by itself, as `echo` and a call of a script do not."""
    return not step.is_call and not all(map(_IDLE.fullmatch, step.simple.words[:1]))


def first_program(command: str, folder: Folder) -> Step | None:
    """The first step, if the command cannot succeed without it and it is plain to read."""
    step = next(steps_of(command, folder), None)
    if not step or not step.simple.words or "||" in command or step.simple.in_logic:
        return None
    program = step.simple.words[0]
    elsewhere = any(variable.startswith(_SEARCH_PATHS) for variable in step.simple.variables)
    unclear = elsewhere or _BUILT_IN.fullmatch(program) or not is_literal(program)
    return None if unclear else step


def shell_script(step: Step) -> str:
    """The text of the project's own shell script that a step starts, if it starts one."""
    words = step.simple.words
    name = "".join(words[1:2] if words[:1] in (("sh",), ("bash",)) else words[:1])
    if name.startswith("/") or is_foreign(name) or not ("/" in name or name.endswith(".sh")):
        return ""
    text = step.folder.text(name)
    return text if name.endswith(".sh") or re.match(r"#!.*sh\b", text) else ""


def _expand(
    command: str, folder: Folder, depth: int, budget: Iterator[int], deep: bool
) -> Iterator[Step]:
    for step in steps_of(command, folder):
        words, inner = unwrap(step.simple.words), []
        if depth < MAX_DEPTH and next(budget, None) is not None:
            inner = _inner(words, step.folder) or (_further(words, step) if deep else [])
        if deep or not inner:
            yield Step(step.simple, step.folder, bool(inner))
        for text, place in inner:
            yield from _expand(text, place, depth + 1, budget, deep)


def _further(words: Words, step: Step) -> Inner:
    """Of a script that offers an option to fix, only the lines that run without one."""
    script = shell_script(step)
    if _OFFERS_TO_FIX.search(script):
        script = "\n".join(each.text for each in split_commands(script) if not each.in_logic)
    elsewhere = (each.also_starts(words, step.folder) or () for each in commands_of(words))
    started = (*task_lines(words, step.folder), *chain.from_iterable(elsewhere))
    return [(script, step.folder)] if script else list(started)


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
