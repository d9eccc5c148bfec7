"""The commands that a document offers, each in the folder where it is meant to run."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.instructions import wording
from keystone.ecosystems.commands.instructions.roles import (
    ANY_STACK,
    Fit,
    Role,
    has_placeholder,
    role_of,
)
from keystone.ecosystems.commands.instructions.snippets import Snippet
from keystone.ecosystems.commands.instructions.tools import MANIFESTS
from keystone.ecosystems.commands.shell import Simple, split_commands
from keystone.model.commands import Kind

_UNKNOWN = "<unknown>"
_NAMED_FOLDER = re.compile(
    r"(?i)\b(?:from|inside|within|in|cd)(?: the| into)? `([\w.][\w./-]*)`"
    r"|\(`?([\w./-]+)/`?\)"
)
_NOT_A_WORKING_FOLDER = re.compile(r"(?i).*(?:tests?|specs?)_*/?|.*\w\.\w+|.*file|src|\.|\.\..*")


@dataclass(frozen=True)
class Mention:
    command: str  # with its `cd`
    place: str  # the folder that it runs in
    role: Role
    snippet: Snippet
    alone: bool  # not cut out of a longer chain


def mentions_in(snippets: list[Snippet], folder: Folder) -> Iterator[Mention]:
    entries = set(folder.matching("*"))
    for _, section in groupby(snippets, lambda snippet: snippet.headings):
        shell = _Shell(folder, entries)
        for _, block in groupby(section, _block_of):
            lines = list(block)
            for snippet in lines:
                yield from shell.read(snippet)
            shell.end_block(lines)


def has_manifest(folder: Folder, family: str) -> bool:
    return folder.first(*MANIFESTS.get(family, ())) is not None


def _block_of(snippet: Snippet) -> object:
    """The lines of a fence share a block; a code span is one by itself."""
    return object() if snippet.fence is None else snippet.fence


class _Shell:
    """Follows the `cd` and `export` lines of one section, as a reader typing them would."""

    def __init__(self, folder: Folder, entries: set[str]) -> None:
        self.folder = folder
        self.entries = entries
        self.place: str | None = None
        self.visited = "."  # the latest `cd`, even if it no longer holds
        self.family = ""  # of the first command that ran there
        self.cloned = False
        self.exports: list[str] = []

    def read(self, snippet: Snippet) -> Iterator[Mention]:
        simples = split_commands(snippet.code)
        start, worked = self.place, False
        alone = sum(simple.words[:1] not in (("cd",), ("source",)) for simple in simples) == 1
        plain = all(simple.then in ("", "&&", ";", ")") for simple in simples)
        for simple in simples:
            if simple.words[:1] == ("cd",):
                self._move(" ".join(simple.words[1:]), simple.text)
            elif simple.words[:2] in (("git", "clone"), ("gh", "repo")):
                self.cloned = True
            elif simple.words[:1] == ("export",) and not has_placeholder(simple.text):
                self.exports += _test_settings(simple)
            elif role := _role(simple, snippet):
                place = (
                    self._place_for(role.family, snippet)
                    if role.folder == "."
                    else self.place or "."
                )
                worked, self.family = True, self.family or role.family
                literal = not has_placeholder(_as_written(simple, snippet))
                if plain and literal and place != _UNKNOWN:
                    command = self._command(simple, _build_before(simple, simples, role), place)
                    home = posixpath.normpath(f"{place}/{role.folder}")
                    yield Mention(command, home, role, snippet, alone)
        # A list of `cd x && ...` one-liners starts afresh on each line.
        if snippet.code.startswith("(") or (worked and self.place != _UNKNOWN):
            self.place = start

    def end_block(self, lines: list[Snippet]) -> None:
        """A `cd` reaches the next block only when it is a step of its own."""
        self.exports = []
        if not all(re.fullmatch(r"cd [^&;]+", line.code) for line in lines):
            self.place = None

    def _command(self, simple: Simple, earlier: list[str], place: str) -> str:
        move = [f"cd {shlex.quote(place)}"] if place != "." else []
        return " && ".join((*move, *earlier, " ".join((*self.exports, simple.text))))

    def _move(self, target: str, text: str) -> None:
        itself = self.cloned or target.partition("/")[0] == self.folder.path.name
        base = self.visited if target.startswith("..") else self.place or "."
        nested = posixpath.normpath(f"{base}/{target}")
        if itself and not self._stacks_in(target):
            self.place = posixpath.normpath(target.partition("/")[2] or ".")
        elif has_placeholder(f"{text} {nested}") or target[:1] in "/~-" or nested.startswith(".."):
            self.place = _UNKNOWN
        elif target.startswith("..") or self.folder.has(nested):
            self.place = nested
        else:
            self.place = posixpath.normpath(target)
        self.visited, self.family, self.cloned = self.place, "", False

    def _stacks_in(self, place: str) -> set[str]:
        return {family for family in MANIFESTS if has_manifest(self.folder.below(place), family)}

    def _place_for(self, family: str, snippet: Snippet) -> str:
        if self.place is not None:
            there = self._stacks_in(self.place) | {self.family} - {"", ANY_STACK}
            # `cd web`, `npm test`, `pytest`: the writer has silently gone back.
            gone_back = self.family and there and family not in (*there, ANY_STACK)
            return "." if gone_back else self.place
        at_root = has_manifest(self.folder, family)
        context = (snippet.nearby, snippet.intro, *reversed(snippet.headings))
        for match in (match for text in context for match in _NAMED_FOLDER.finditer(text)):
            name = posixpath.normpath(match[1] or match[2])
            told = match[0].lower().startswith(("from", "cd")) and match[0].endswith("/`")
            if not _NOT_A_WORKING_FOLDER.fullmatch(name) and (
                told or family in self._stacks_in(name)
            ):
                return name
        if at_root:
            return "."
        # "### Backend", with the only manifest in backend/.
        words = re.findall(
            r"[a-z][\w-]+", " ".join((snippet.before, snippet.after, *context)).lower()
        )
        named = (self.visited, *sorted(self.entries.intersection(words), key=words.index))
        homes = (name for name in named if has_manifest(self.folder.below(name), family))
        return next(homes, _UNKNOWN if self.visited == _UNKNOWN else ".")


def _role(simple: Simple, snippet: Snippet) -> Role | None:
    """Where a command's own words leave doubt, its description decides."""
    role = role_of(simple.words)
    if not role or role.fit is not Fit.WIDER:
        return role
    if wording.says_just_tests(snippet):
        return replace(role, kind=Kind.TEST, fit=Fit.VARIANT)
    return replace(role, kind=Kind.TEST) if role.kind or wording.says_whole_suite(snippet) else None


def _build_before(simple: Simple, line: tuple[Simple, ...], role: Role) -> list[str]:
    """In `npm run build && npm test`, the tests need what was built."""
    first, *rest = [other for other in line if other.words[:1] != ("cd",)]
    built = role_of(first.words)
    paired = rest == [simple] and first.then == "&&" and line[-2] is first
    needed = paired and role.kind is Kind.TEST and built and built.kind is Kind.BUILD
    return [first.text] if needed and not has_placeholder(first.text) else []


def _as_written(simple: Simple, snippet: Snippet) -> str:
    """With the `>` that closes a final `<placeholder>`, which the shell takes for a redirection."""
    return simple.text if simple.then else snippet.code[snippet.code.rfind(simple.text) :]


def _test_settings(export: Simple) -> list[str]:
    """The variables of an `export` line, but not the sample keys and addresses."""
    sample = re.search(r"(?i)KEY|TOKEN|SECRET|PASS|URL|\$", export.text)
    return [] if sample else [export.text.removeprefix("export").strip()]
