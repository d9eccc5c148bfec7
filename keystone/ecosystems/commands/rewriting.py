"""Telling the commands that are meant to change the project's files."""

import re
from collections.abc import Iterator

from keystone.ecosystems.commands.expand import Step, expand, shell_script
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.shell import Simple
from keystone.ecosystems.commands.task_files import task_lines
from keystone.ecosystems.commands.wrappers import (
    commands_of,
    skip_options,
    tool_words,
    unwrap,
)
from keystone.ecosystems.registry import ECOSYSTEMS, pattern

_FLAG = re.compile(
    r"(?:--fix(?:-only|-all)?|--write|--auto-?fix|--auto-?correct(?:-all)?|--bless|-update"
    r"|--(?:test-)?update-?snapshots?|--snapshot-update|--update-goldens?|--force-regen)"
    r"(?:=(?:true|1|all|changed))?|--inline-snapshot=.*(?:fix|create|update).*",
    re.I,
)
_VARIABLE = re.compile(
    r"(?:UPDATE_\w*(?:SNAP|GOLDEN|EXPECT)\w*|(?:INSTA|SNAPSHOTS?)_UPDATE)=(?:1|true|yes|always)"
)
_NEGATIONS = frozenset({"--no-fix", "--fix=false", "--diff", "--dry-run"})
_TOOL_FLAGS = {
    tool: flags.split()
    for table in (
        {
            "shfmt buf": "-w",
            "codespell typos": "-w --write-changes",
            "clang-format": "-i --in-place",
        },
        *(each.commands.rewriting_flags for each in ECOSYSTEMS),
    )
    for tools, flags in table.items()
    for tool in tools.split()
}
# These rewrite unless they are told only to check.
_FORMATTER = re.compile(
    r"(?:(?:deno|dprint|taplo|terraform) fmt|(?:mix|dotnet) format|(?:pre-commit|prek) run)(?: |$)|"
    + pattern(lambda each: each.commands.formatters)
)
_CHECK_ONLY = re.compile(
    r"--?check(?:-only)?|-c|-d|--version|--verify-no-changes|--check-formatted|--output=none|none"
)
_OFFERS_TO_FIX = re.compile(
    r"""(?:fix|write|update)[\w-]{0,20}["']?(?:[)|]| \])|\$\{?\w{0,20}(?:FIX|UPDATE)""", re.I
)
_NOT_A_TOOL = ("echo", "printf", "grep", "test", "[", "[[")


def rewriting_part(command: str, folder: Folder) -> str | None:
    """The first simple command that rewrites files, however deep in scripts and recipes."""
    for step in expand(command, folder):
        for inner in (step, *_in_shell_script(step), *_in_task(step), *_in_workspaces(step)):
            simple = inner.simple
            if _rewrites(simple) and (simple.text in command or not _tidies_output(simple)):
                return simple.text
    return None


def _tidies_output(simple: Simple) -> bool:
    """A script that formats files by name has just generated them."""
    words = unwrap(simple.words)
    files = [word for word in words[1:] if not word.startswith("-") and word != "format"]
    named = files and all(re.fullmatch(r"[\w./-]*\w\.\w+", name) for name in files)
    return bool(named) and not {"--write", "-w"}.isdisjoint(words)


def _rewrites(simple: Simple) -> bool:
    words = tool_words(simple.words)
    if not words or words[0] in _NOT_A_TOOL or _NEGATIONS.intersection(words):
        return False
    if _FORMATTER.match(" ".join((words[0], *skip_options(words[1:])))):
        return not any(map(_CHECK_ONLY.fullmatch, words))
    flags = _TOOL_FLAGS.get(words[0], ())
    return any(_FLAG.fullmatch(word) or word in flags for word in words[1:]) or any(
        map(_VARIABLE.fullmatch, (*simple.variables, *simple.words))
    )


def _in_shell_script(step: Step) -> tuple[Step, ...]:
    """A script's lines. If it offers an option to fix, only those that run without one."""
    text = shell_script(step).replace("\\\n", " ")
    if _OFFERS_TO_FIX.search(text):
        text = "\n".join(re.findall(r"^(?!if |case |\[)\S.*", text, re.M))
    return expand(text, step.folder)


def _in_task(step: Step) -> tuple[Step, ...]:
    return expand("\n".join(task_lines(step.simple.words, step.folder)), step.folder)


def _in_workspaces(step: Step) -> Iterator[Step]:
    words = unwrap(step.simple.words)
    for each in commands_of(words):
        for command, package in each.also_starts(words, step.folder) or ():
            yield from expand(command, package)
