"""The project's own way to run a check, in a Makefile or the like, against our guess."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from keystone.ecosystems.commands.expand import Step, does_work, everything_started, expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.makefile import read_makefile
from keystone.ecosystems.commands.protocol import Found
from keystone.ecosystems.commands.rewriting import rewriting_part
from keystone.ecosystems.commands.roles import role_of, tool_in
from keystone.ecosystems.commands.shell import Simple, is_literal, split_commands
from keystone.ecosystems.commands.tasks import line_of, task_files
from keystone.ecosystems.commands.wrappers import Words, unwrap
from keystone.ecosystems.registry import pattern
from keystone.model.commands import Kind, Source
from keystone.text.patterns import regex

_NAMES = {
    Kind.TEST: ("test", "tests"),
    Kind.LINT: ("lint",),
    Kind.TYPECHECK: ("typecheck", "type-check", "typing", "mypy", "pyright"),
    Kind.BUILD: ("build",),
    Kind.E2E: ("e2e", "test-e2e"),
}
_INSTALLS = regex(rf"{pattern(lambda each: each.commands.installs)}(?: |$)")
# These change what is printed or measured, and not what is checked.
_COSMETIC = regex(
    r"-[vqxs]+|-r\w+|--?(?:verbose|quiet|colou?r|(?:no-)?cov|durations|tb|junit|output-format"
    r"|no-fix|basetemp)[\w-]*(?:=.*)?|\./?|discover|[${].*|.*\}\}"
)
_COSMETIC_VARIABLES = ("CI=", "FORCE_COLOR=", "COVERAGE_")


def named_task(folder: Folder, kind: Kind) -> tuple[Source, Found] | None:
    """The task whose name says that it is this check."""
    makefile = read_makefile(folder)
    for name in _NAMES[kind]:
        if makefile and name in makefile.targets:
            return Source.MAKEFILE, Found(f"make {name}", makefile.targets[name].origin)
        for runner, file, tasks in task_files(folder):
            if name in tasks:
                origin = folder.search(rf"^\W*(?:tasks\W+)?{name}\b", file)
                return Source.TASK, Found(f"{runner} {name}", origin or folder.shown(file))
    return None


def in_place_of(task: Found, usual: Sequence[Found], folder: Folder, kind: Kind) -> Found | None:
    """The task, if it checks with other paths, settings or a script than the usual commands do."""
    steps = _checking(task.command, folder, kind)
    own = set(map(_meaning, steps))
    if not own or kind is Kind.BUILD or rewriting_part(task.command, folder):
        return None
    if any(own <= set(map(_meaning, _checking(each.command, folder, kind))) for each in usual):
        return None
    if not any(map(_installs, everything_started(task.command, folder))):
        return task
    # We install nothing, so only its other lines can be run.
    lines = [step for step in expand(task.command, folder) if not _installs(step)]
    can_stand_alone = all(step.folder == folder and is_plain(step.simple) for step in lines)
    if can_stand_alone and all(step in lines for step in steps):
        return replace(task, command=" && ".join(step.simple.text for step in lines))
    return None


def with_own_arguments(guess: Found, folder: Folder, calls: Iterable[tuple[Step, str]]) -> Found:
    """Our way to start a tool, with what the first of the project's own calls gives to it."""
    ours = Step(split_commands(guess.command)[-1], folder)
    tool = tool_in(ours.simple.words)
    for step, origin in calls:
        words = step.simple.words
        if step.folder != folder or not tool or tool_in(words) != tool or _installs(step):
            continue
        is_whole = role_of(words) or tool[1].kind is Kind.TYPECHECK
        if is_whole and is_plain(step.simple) and not rewriting_part(step.simple.text, folder):
            if _meaning(step) == _meaning(ours):
                return guess
            launcher = ours.simple.words[: -len(unwrap(ours.simple.words))]
            return replace(guess, command=shlex.join((*launcher, *unwrap(words))), origin=origin)
    return guess


def calls_in_tasks(folder: Folder, others: Iterable[Found]) -> Iterator[tuple[Step, str]]:
    """What any task in the folder starts, whatever its name, and where that task stands."""
    lines = [(found.command, found.origin) for found in others]
    if makefile := read_makefile(folder):
        targets = makefile.targets.values()
        lines += [
            (makefile.substitute(x, {}), each.origin) for each in targets for x in each.recipe
        ]
    for _, file, tasks in task_files(folder):
        written = (line for task in tasks.values() for line in task.lines if line)
        lines += [(line, line_of(folder, line, file)) for line in written]
    return ((step, origin) for line, origin in lines for step in everything_started(line, folder))


def is_plain(simple: Simple) -> bool:
    """Whether it means the same outside the file that it stands in."""
    is_alone = simple.then in ("", "&&", ";") and not (simple.in_logic or simple.outputs)
    return is_alone and all(map(is_literal, (*simple.variables, *simple.words)))


def essential_words(words: Words) -> Words:
    """The tool and its arguments, without those that only change what it prints."""
    words = unwrap(words)
    with_values = known[1].values.split() if (known := tool_in(words)) else []
    return tuple(
        word
        for before, word in zip(("", *words), words, strict=False)
        if not (
            _COSMETIC.fullmatch(word) or (before in with_values and _COSMETIC.fullmatch(before))
        )
    )


def _checking(command: str, folder: Folder, kind: Kind) -> list[Step]:
    """Its steps, but not those that prepare, report, or make a check of another kind."""

    def is_aside(step: Step) -> bool:
        known = tool_in(step.simple.words)
        is_report = unwrap(step.simple.words)[:1] == ("coverage",)
        return is_report or _installs(step) or (known is not None and known[1].kind is not kind)

    steps = everything_started(command, folder)
    return [step for step in steps if does_work(step) and not is_aside(step)]


def _installs(step: Step) -> bool:
    return _INSTALLS.match(" ".join(unwrap(step.simple.words))) is not None


def _meaning(step: Step) -> tuple[Folder, Words]:
    variables = (each for each in step.simple.variables if not each.startswith(_COSMETIC_VARIABLES))
    return step.folder, (*variables, *essential_words(step.simple.words))
