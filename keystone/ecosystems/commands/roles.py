"""What a command is for, judged by its words alone."""

import re
from enum import IntEnum

from msgspec import Struct
from msgspec.structs import replace

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.makefile import make_call
from keystone.ecosystems.commands.wrappers import (
    Words,
    program_name,
    script_call,
    skip_options,
    tool_words,
    unwrap,
)
from keystone.ecosystems.protocol import Tool
from keystone.ecosystems.registry import ECOSYSTEMS, names, pattern, starting
from keystone.model.commands import Kind
from keystone.text.patterns import regex

ANY_STACK = "tasks"  # Make and its like may run the tests of every stack in the project

# By stack: an ecosystem's name, or `other` for those of which we know only the command.
_MANIFESTS = {
    **{x.name: f"{x.files.manifests} {x.commands.signs}" for x in ECOSYSTEMS},
    "other": "Package.swift deno.json* build.zig build.sbt",
    ANY_STACK: "[Mm]akefile* Rakefile [Jj]ustfile* Taskfile* *mise.toml script*",
}
_TOOLS = (
    *((each.name, tool) for each in ECOSYSTEMS for tool in each.commands.tools),
    ("other", Tool(Kind.TEST, r"(?:swift|deno|zig build|sbt) test")),
    ("other", Tool(Kind.BUILD, "(?:swift|zig) build")),
)


class Fit(IntEnum):
    """How surely a command is the project's one command of its kind."""

    DOUBTFUL = 1  # `test:unit`, `-m "not slow"`, `jest` without `npx`
    WIDER = 2  # `mvn verify`, which runs the tests among other things
    VARIANT = 3  # `test:ci`, or in a container
    TOOL = 4  # `pytest`
    ENTRY = 5  # `npm test`, `make test`


class Role(Struct, frozen=True):
    kind: Kind | None  # None for a task whose name says nothing
    stack: str
    name: str  # commands with the same name differ only in options and wrappers
    fit: Fit
    folder: str = "."  # as given by `make -C` or `npm --prefix`


_TASKS = (
    (Kind.TEST, Fit.ENTRY, r"(?:run-?)?(?:all-)?tests?"),
    (Kind.TEST, Fit.VARIANT, r"tests?-(?:all|full|ci|run|once)|ci-test|pytest"),
    (Kind.TEST, Fit.DOUBTFUL, r"tests?-(?:unit|integration)|(?:unit|integration)-?tests?"),
    (Kind.TEST, Fit.DOUBTFUL, r"tests?-(?:race|cov|coverage)"),
    (Kind.LINT, Fit.ENTRY, r"lint"),
    (Kind.LINT, Fit.VARIANT, r"lint-(?:check|all|ci)|check-lint|clippy|eslint"),
    (Kind.TYPECHECK, Fit.ENTRY, r"type-?check|check-types?"),
    (Kind.TYPECHECK, Fit.VARIANT, r"type-?check-all|test-types|mypy|pyright"),
    (Kind.BUILD, Fit.ENTRY, r"build"),
    (Kind.BUILD, Fit.VARIANT, r"build-all"),
    (Kind.E2E, Fit.ENTRY, r"(?:tests?-)?e2e(?:-tests?)?"),
    (None, Fit.WIDER, r"check|spec|verify|ci|default"),
)
_TASK_RUNNER = regex(
    r"(?:just|task|mise(?: run)?|deno task|"
    rf"{pattern(lambda each: each.commands.task_runners)}) (\S+)(.*)"
)
_NEVER = regex(
    r"--?(?:watch\w*(?!\w|=false)|ui|help|version|list|pdb|debug|inspect|headed|dry-run|no-run"
    r"|collect-?only|co|lf|last-failed|only-?changed|changed|shard|filter|grep|bench|fuzz|h)"
    r"(?:=.*)?",
    re.I,
)
_HARMLESS_ARGUMENT = regex(r"--[\w-]+(?:=.*)?|-[vqxs]+")
_WHOLE_TREE = regex(
    r"(?:\./)?(?:\.|\.\.\.|tests?|spec|src|__tests__|)/?|(?://)?\.\.\.|[\w-]+/tests/?|work"
)
_OTHER_WORK = regex(
    r"\b(?:install|set-?up|sync|build|start|serve|up|clean|deploy|release|publish|migrate|watch"
    r"|lint|fmt|format|e2e|integration|bench)\b"
)
_NO_RUNNER = regex(r"git|pip3?|apt(?:-get)?|brew|sudo|echo|cat|cp|mkdir|rm|chmod|open|curl|\.")
_LOCAL_TOOLS = names(lambda each: each.commands.local_tools)
_SCRIPT_PATH = regex(r"\./[\w.-]+|(?:\./)?(?:scripts?|bin|tools|hack|ci|dev|tests?)/[\w.-]+")
_SCRIPT_NAME = regex(r"[\w-]+\.(?:sh|py)")
_CONTAINER = regex(r"docker[ -]compose (?:-f \S+ )?(?:run|exec) (?:-[\w-]+ )*[\w-]+ (.+)")


def has_manifest(folder: Folder, stack: str) -> bool:
    return folder.first(*_MANIFESTS[stack].split()) is not None


def tool_in(words: Words) -> tuple[str, Tool] | None:
    """The known tool that the words start, whatever its arguments, with its stack."""
    lines = [" ".join(form) + " " for form in (unwrap(words), tool_words(words))]
    known = (x for line in lines for x in _TOOLS if re.match(f"(?:{x[1].start}) ", line))
    return next(known, None)


def unknown_role(words: Words) -> Role | None:
    """For a script, a task or a runner that we do not know, should the text call it the tests."""
    tool, line = unwrap(words), " ".join(words)
    if not tool or tool_in(words) or any(map(_NEVER.fullmatch, words)) or _OTHER_WORK.search(line):
        return None
    if call := script_call(tool):
        may_be = not (call.in_workspaces or call.arguments)
    elif make := make_call(tool):
        may_be = bool(make.targets) and not make.overrides
    else:
        is_known = starting(tool[0]) or _NO_RUNNER.fullmatch(tool[0])
        may_be = bool(not is_known or _script_path(words) or _TASK_RUNNER.match(" ".join(tool)))
    return Role(None, ANY_STACK, " ".join(tool), Fit.WIDER) if may_be else None


def role_of(words: Words) -> Role | None:
    """None for anything else, and for a variant that watches or runs chosen tests."""
    if not words or any(map(_NEVER.fullmatch, words)):
        return None
    if contained := _CONTAINER.fullmatch(" ".join(words)):
        role = role_of(tuple(contained[1].split()))
        return role and replace(role, fit=min(role.fit, Fit.VARIANT))
    tool = unwrap(words)
    if call := script_call(tool):
        if call.in_workspaces and not {"-r", "--recursive", "--workspaces", "-ws"} & set(tool):
            return None
        stack = starting(call.manager)[0].name
        role = _task(call.name, call.arguments, stack) or _tool((call.name, *call.arguments))
        return role and replace(role, folder=call.folder)
    if make := make_call(tool):
        plain = len(make.targets) == 1 and not make.overrides
        role = _task(make.targets[0], (), ANY_STACK) if plain else None
        return role and replace(role, folder=make.folder)
    if tool in (("rake",), ("nox",)):
        return _task("default", (), ANY_STACK)
    if words[0] in _LOCAL_TOOLS and (role := _tool(tool)):
        return replace(role, fit=Fit.DOUBTFUL)
    return _tool(tool) or _runner_task(words) or _runner_task(tool) or _script(words)


def _runner_task(words: Words) -> Role | None:
    match = _TASK_RUNNER.fullmatch(" ".join((program_name(words[0]), *words[1:])))
    return _task(match[1], tuple(match[2].split()), ANY_STACK) if match else None


def _script_path(words: Words) -> Words | None:
    """`script/test`, `bash run_tests.sh`, `./dev.sh test`: the path and its arguments."""
    program, *arguments = unwrap(words)
    if program in ("sh", "bash", "python") and arguments:
        is_file = _SCRIPT_PATH.fullmatch(arguments[0]) or _SCRIPT_NAME.fullmatch(arguments[0])
        return tuple(arguments) if is_file else None
    return words if _SCRIPT_PATH.fullmatch(words[0]) else None


def _script(words: Words) -> Role | None:
    if not (called := _script_path(words)):
        return None
    path, *rest = called
    stem = re.sub(r"\.(?:sh|bash|py)$", "", program_name(path))
    if rest and not rest[0].startswith("-"):
        stem, *rest = rest
    # A script's own options are unknown to us, and may well choose among the tests.
    return None if rest else _task(stem, (), ANY_STACK)


def _task(name: str, arguments: Words, stack: str) -> Role | None:
    spelt = re.sub(r"[:_]", "-", name)
    options = [word for word in arguments if word != "--"]
    if not all(map(_HARMLESS_ARGUMENT.fullmatch, options)) or any(
        re.match(r"--(?:test[A-Z-]|project|package|unit|only)", word) for word in options
    ):
        return None
    for kind, fit, form in _TASKS:
        if re.fullmatch(form, spelt):
            return Role(kind, stack, spelt.removesuffix("s"), fit)
    return None


def _tool(words: Words) -> Role | None:
    line = " ".join(words) + " "
    for stack, tool in _TOOLS:
        if match := re.match(f"(?:{tool.start}) ", line):
            fit = _fit(tool, words[len(match[0].split()) :], " ".join(words))
            return Role(tool.kind, stack, tool.start, fit) if fit else None
    return None


def _fit(tool: Tool, arguments: Words, line: str) -> Fit | None:
    if not re.search(tool.needs, line) or (tool.selects and re.search(tool.selects, line)):
        return None
    while arguments := skip_options(arguments, tool.values.split()):
        target, arguments = arguments[0], arguments[1:]
        folder = tool.kind in (Kind.LINT, Kind.TYPECHECK) and not re.search(r"\w\.\w+$", target)
        if not (folder or target.isdigit() or _WHOLE_TREE.fullmatch(target)):
            return None
    if tool.excludes and re.search(tool.excludes, line):
        return Fit.DOUBTFUL
    return Fit.WIDER if tool.does_more else Fit.TOOL
