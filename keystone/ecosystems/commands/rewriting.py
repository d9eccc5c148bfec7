"""Telling the commands that are meant to change the project's files."""

import re

from keystone.ecosystems.commands.expand import everything_started
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.shell import Simple
from keystone.ecosystems.commands.wrappers import skip_options, tool_words, unwrap
from keystone.ecosystems.registry import ECOSYSTEMS, pattern
from keystone.text.patterns import regex

_FLAG = regex(
    r"(?:--fix(?:-only|-all)?|--write|--auto-?fix|--auto-?correct(?:-all)?|--bless|-update"
    r"|--(?:test-)?update-?snapshots?|--snapshot-update|--update-goldens?|--force-regen)"
    r"(?:=(?:true|1|all|changed))?|--inline-snapshot=.*(?:fix|create|update).*",
    re.I,
)
_VARIABLE = regex(
    r"(?:UPDATE_\w*(?:SNAP|GOLDEN|EXPECT)\w*|(?:INSTA|SNAPSHOTS?)_UPDATE)=(?:1|true|yes|always)"
)
_NEGATIONS = frozenset({"--no-fix", "--fix=false", "--diff", "--dry-run"})
_TOOL_FLAGS = {
    tool: flags.split()
    for table in (
        {
            "shfmt buf": "-w",
            "codespell typos": "-w --write-changes",
        },
        *(each.commands.rewriting_flags for each in ECOSYSTEMS),
    )
    for tools, flags in table.items()
    for tool in tools.split()
}
# These rewrite unless they are told only to check.
_FORMATTER = regex(
    r"(?:(?:deno|dprint|taplo|terraform) fmt|(?:pre-commit|prek) run)(?: |$)|"
    + pattern(lambda each: each.commands.formatters)
)
_CHECK_ONLY = regex(
    r"--?check(?:-only)?|-c|-d|--test|--version|"
    r"--verify-no-changes|--check-formatted|--output=none|none"
)


def rewriting_part(command: str, folder: Folder) -> str | None:
    """The first simple command that rewrites files, however deep in scripts and recipes."""
    simples = (step.simple for step in everything_started(command, folder))
    found = (s.text for s in simples if _rewrites(s) and (s.text in command or not _tidies(s)))
    return next(found, None)


def _tidies(simple: Simple) -> bool:
    """A script that formats files by name has just generated them."""
    words = unwrap(simple.words)
    files = [word for word in words[1:] if not word.startswith("-") and word != "format"]
    named = files and all(re.fullmatch(r"[\w./-]*\w\.\w+", name) for name in files)
    return bool(named) and not {"--write", "-w"}.isdisjoint(words)


def _rewrites(simple: Simple) -> bool:
    words = tool_words(simple.words)
    if (
        not words
        or words[0] in ("echo", "printf", "grep", "test", "[", "[[")
        or _NEGATIONS.intersection(words)
    ):
        return False
    if _FORMATTER.match(" ".join((words[0], *skip_options(words[1:])))):
        return not any(map(_CHECK_ONLY.fullmatch, words))
    flags = _TOOL_FLAGS.get(words[0], ())
    return any(_FLAG.fullmatch(word) or word in flags for word in words[1:]) or any(
        map(_VARIABLE.fullmatch, (*simple.variables, *simple.words))
    )
