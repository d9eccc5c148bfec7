"""The commands that a document offers, each in the folder where it is meant to run."""

import os
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from keystone.ecosystems.commands.confirm import undeclared
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.instructions import wording
from keystone.ecosystems.commands.instructions.snippets import Snippet
from keystone.ecosystems.commands.roles import (
    ANY_STACK,
    Fit,
    Role,
    has_manifest,
    role_of,
    unknown_role,
)
from keystone.ecosystems.commands.shell import Simple, split_commands
from keystone.model.commands import Kind
from keystone.text.patterns import regex

_UNKNOWN = "…"
_PLACEHOLDER = regex(
    r"[\[\]{}]|(?<!/)\.\.\.|path/to|\$(?!\(nproc\)|PWD|\w*PATH)|\byour[_-]|[^ -~]|=xxx"
)
_SAMPLE = regex(r"(?i)KEY|TOKEN|SECRET|PASS|URL|\$")
_FROM_FOLDER = regex(r"(?i)\b(?:from|cd)(?: the)? `(\w[\w/-]*)/`")


class Mention(Struct, frozen=True):
    command: str  # with its `cd`
    place: str  # the folder that it runs in
    role: Role
    snippet: Snippet
    alone: bool  # not cut out of a longer chain


def mentions_in(
    snippets: list[Snippet], folder: Folder, parts: Sequence[Folder]
) -> Iterator[Mention]:
    for _, section in groupby(snippets, lambda snippet: snippet.headings):
        shell = _Shell(folder, parts)
        for _, block in groupby(
            section, lambda line: object() if line.fence is None else line.fence
        ):
            lines = list(block)
            for snippet in lines:
                yield from shell.read(snippet, snippet is lines[-1])
            shell.exports = []
            if not all(re.fullmatch(r"cd [^&;]+", line.code) for line in lines):
                shell.place = None  # a `cd` reaches the next block only as a step of its own


class _Shell:
    """Follows the `cd` and `export` lines of one section, as a reader typing them would."""

    def __init__(self, folder: Folder, parts: Sequence[Folder]) -> None:
        self.folder = folder
        self.parts = [each for each in parts if folder.path in each.path.parents]
        self.place: str | None = None
        self.cloned = False
        self.exports: list[str] = []

    def read(self, snippet: Snippet, is_last: bool) -> Iterator[Mention]:
        line = split_commands(re.sub(r"<[^<>]*>", _UNKNOWN, snippet.code))
        work = [simple for simple in line if simple.words[:1] not in (("cd",), ("source",))]
        plain = all(simple.then in ("", "&&", ";", ")") for simple in line)
        start, worked = self.place, False
        for simple in line:
            if simple.words[:1] == ("cd",):
                self._move(" ".join(simple.words[1:]))
            elif simple.words[:2] in (("git", "clone"), ("gh", "repo")):
                self.cloned = True
            elif simple.words[:1] == ("export",) and not _SAMPLE.search(simple.text):
                self.exports.append(simple.text.removeprefix("export").strip())
            elif role := _role(simple, snippet, is_last and simple is line[-1]):
                place = self._place_for(role, simple, snippet)
                move = [f"cd {shlex.quote(place)}"] if place != "." else []
                own = " ".join((*self.exports, simple.text))
                command, worked = " && ".join((*move, *_build_before(simple, work), own)), True
                if plain and not _PLACEHOLDER.search(command):
                    home = posixpath.normpath(f"{place}/{role.folder}")
                    yield Mention(command, home, role, snippet, len(work) == 1)
        # A list of `cd x && ...` one-liners starts afresh on each line.
        if snippet.code.startswith("(") or (worked and self.place != _UNKNOWN):
            self.place = start

    def _move(self, target: str) -> None:
        first, _, inside = target.partition("/")
        nested = posixpath.normpath(f"{self.place or '.'}/{target}")
        if (self.cloned or first == self.folder.path.name) and not self.folder.has(target):
            self.place = posixpath.normpath(inside or ".")
        elif _PLACEHOLDER.search(nested) or target[:1] in "/~-":
            self.place = _UNKNOWN
        elif first == ".." or self.folder.has(nested):
            self.place = re.sub(r"^(?:\.\./?)+", "", nested) or "."
        else:
            self.place = posixpath.normpath(target)
        self.cloned = False

    def _place_for(self, role: Role, simple: Simple, snippet: Snippet) -> str:
        """After no `cd`, or one to a folder that it cannot run in, the words around it tell."""
        is_lost = self.place and self.folder.has(self.place) and not self._fits(self.place, role)
        if role.folder != "." or (self.place and not is_lost):
            return self.place or "."
        context = " ".join((snippet.nearby, snippet.before, snippet.after, snippet.intro))
        if told := _FROM_FOLDER.search(context):
            return told[1]
        # "### Backend", with the only manifest in backend/.
        words = re.findall(r"\w[\w/-]*\w", " ".join((context, *reversed(snippet.headings))))
        named = (".", *(name for word in words for name in (word.lower(), word)))
        homes = [name for name in named if has_manifest(self.folder.below(name), role.stack)]
        homes.sort(key=lambda name: bool(undeclared(simple.words, self.folder.below(name))))
        own = [each for each in self.parts if has_manifest(each, role.stack)]
        is_sole = len(own) == 1 and role.stack != ANY_STACK and not self.folder.first("test*/")
        sole = os.path.relpath(own[0].path, self.folder.path) if is_sole else "."
        return next(iter(homes), self.place or sole)

    def _fits(self, place: str, role: Role) -> bool:
        return role.stack == ANY_STACK or has_manifest(self.folder.below(place), role.stack)


def _role(simple: Simple, snippet: Snippet, is_last: bool) -> Role | None:
    """Where a command's own words leave doubt, its description decides.

    The lines above the last of a block may only prepare for the tests that it speaks of.
    """
    known = role_of(simple.words)
    role = known or unknown_role(simple.words)
    if not role or role.fit is not Fit.WIDER:
        return role
    names_tests = any(re.fullmatch(r"(?:run)?tests?", word) for word in simple.words[1:2])
    if not (known or names_tests or (snippet.listed and (is_last or snippet.after))):
        return None
    is_titled = (names_tests or (known and not role.kind)) and wording.is_under_tests(snippet)
    if wording.says_just_tests(snippet):
        return replace(role, kind=Kind.TEST, fit=Fit.VARIANT)
    is_said = wording.says_whole_suite(snippet) and (known or wording.says_to_run(snippet))
    return replace(role, kind=Kind.TEST) if role.kind or is_said or is_titled else None


def _build_before(simple: Simple, work: list[Simple]) -> list[str]:
    """In `npm run build && npm test`, the tests need what was built."""
    kinds = [role and role.kind for role in (role_of(each.words) for each in work)]
    return [work[0].text] if kinds == [Kind.BUILD, Kind.TEST] and simple is work[1] else []
